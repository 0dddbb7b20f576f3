#include "table/visits.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "table/levels.h"

#include <math.h>

#define NO_ROW G_MAXUINT32

enum {
    CHECK_ROWS = 4096
};

void veil_visits_clear(VeilVisits *visits)
{
    veil_patients_clear(&visits->patients);
    g_free(visits->order);
    g_free(visits->has_outcome);
    g_free(visits->meets);
}

const char *veil_visit_name(guint visit)
{
    return visit == VEIL_VISIT_FIRST ? "first" : visit == VEIL_VISIT_LAST ? "last" : NULL;
}

void veil_patients_clear(VeilPatients *patients)
{
    g_clear_pointer(&patients->of_rows, g_free);
}

void veil_row_filter_clear(VeilRowFilter *selection)
{
    g_clear_pointer(&selection->rows, g_free);
    g_clear_pointer(&selection->outcome_rows, g_free);
}

gboolean veil_table_find_patients(const VeilTable *table, guint32 column, VeilPatients *patients,
                                  VeilJob *job, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    *patients = (VeilPatients){.of_rows = g_new(guint32, table->row_count)};
    for (guint32 row = 0; row < table->row_count; row++) {
        if (row % CHECK_ROWS == 0 && !veil_job_check(job, error))
            return FALSE;
        g_autofree char *id = veil_cell_fold(veil_table_cell(table, row, column));
        guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(known, id));
        if (number == 0) {
            number = ++patients->count;
            if (!veil_table_is_missing(table, row, column))
                g_hash_table_insert(known, g_steal_pointer(&id), GUINT_TO_POINTER(number));
        }
        patients->of_rows[row] = number - 1;
    }
    return TRUE;
}

guint32 veil_table_count_varying(const VeilTable *table, guint32 identifier, guint32 column,
                                 VeilJob *job)
{
    g_auto(VeilPatients) patients = {0};
    if (!veil_table_find_patients(table, identifier, &patients, job, NULL) ||
        patients.count == table->row_count)
        return 0;
    g_auto(VeilLevels) levels = veil_table_get_levels(table, column);
    /* For each patient: 0 at first, then their level from 1, and -1 once they are counted. */
    g_autofree gint32 *states = g_new0(gint32, patients.count);
    guint32 varying = 0;
    for (guint32 row = 0; row < table->row_count; row++) {
        gint32 *state = &states[patients.of_rows[row]];
        if (levels.of_rows[row] == VEIL_NO_LEVEL || *state < 0)
            continue;
        *state = *state == 0 || *state == levels.of_rows[row] + 1 ? levels.of_rows[row] + 1 : -1;
        varying += *state < 0;
    }
    return varying;
}

/* Whether `row` displaces `held`, which lies above it. A row with no place in the order is taken
 * only if the patient has no other. */
static gboolean displaces(const VeilVisits *visits, guint32 row, guint32 held, VeilVisit visit)
{
    const double *order = visits->order;
    if (held == NO_ROW)
        return TRUE;
    if (order != NULL && !isnan(order[row]) != !isnan(order[held]))
        return isnan(order[held]);
    if (order == NULL || !islessgreater(order[row], order[held]))
        return visit == VEIL_VISIT_LAST;
    return (order[row] > order[held]) == (visit == VEIL_VISIT_LAST);
}

/* For each patient, the first or last of the `eligible` rows, or NO_ROW. */
static guint32 *pick_rows(const VeilVisits *visits, const gboolean *eligible, VeilVisit visit)
{
    guint32 *picked = g_new(guint32, visits->patients.count);
    memset(picked, 0xFF, visits->patients.count * sizeof *picked);
    for (guint32 row = 0; row < visits->row_count; row++) {
        guint32 *held = &picked[visits->patients.of_rows[row]];
        if (eligible[row] && displaces(visits, row, *held, visit))
            *held = row;
    }
    return picked;
}

static void take_outcomes(const VeilVisits *visits, VeilRowFilter *selection)
{
    const VeilVisit source = visits->outcome_source;
    g_autofree guint32 *recorded = pick_rows(visits, visits->has_outcome,
                                             source == VEIL_VISIT_FIRST ? source : VEIL_VISIT_LAST);
    g_autofree guint32 *meeting = NULL;
    if (source == VEIL_VISIT_ANY) {
        g_autofree gboolean *meets = g_new(gboolean, visits->row_count);
        for (guint32 row = 0; row < visits->row_count; row++)
            meets[row] = visits->meets[row] && visits->has_outcome[row];
        meeting = pick_rows(visits, meets, VEIL_VISIT_FIRST);
    }
    selection->outcome = visits->outcome;
    selection->outcome_rows = g_memdup2(selection->rows, selection->count * sizeof(guint32));
    for (guint32 i = 0; i < selection->count; i++) {
        const guint32 patient = visits->patients.of_rows[selection->rows[i]];
        if (meeting != NULL && meeting[patient] != NO_ROW)
            selection->outcome_rows[i] = meeting[patient];
        else if (recorded[patient] != NO_ROW)
            selection->outcome_rows[i] = recorded[patient];
    }
}

VeilRowFilter veil_visits_select(const VeilVisits *visits, const gboolean *passes, VeilVisit visit)
{
    VeilRowFilter selection = {.rows = g_new(guint32, visits->row_count), .outcome = VEIL_UNSET};
    const guint32 *patients = visits->patients.of_rows;
    g_autofree guint32 *picked = patients != NULL ? pick_rows(visits, passes, visit) : NULL;
    for (guint32 row = 0; row < visits->row_count; row++)
        if (picked != NULL ? picked[patients[row]] == row : passes[row])
            selection.rows[selection.count++] = row;
    if (patients != NULL && visits->has_outcome != NULL)
        take_outcomes(visits, &selection);
    return selection;
}

gboolean veil_table_check_visit_settings(const VeilTableSettings *settings, GError **error)
{
    return settings->per_patient != NULL ||
           (settings->outcome_from == NULL && settings->order_by == NULL &&
            settings->visit != VEIL_VISIT_LAST) ||
           veil_fail(error, VEIL_ERROR_USAGE,
                     _("To choose among a patient’s rows, say which column names the patients, "
                       "with --per-patient."));
}

gboolean veil_table_parse_outcome_source(const VeilTable *table, VeilVisit *visit,
                                         VeilCondition *condition, GError **error)
{
    const char *text = table->settings.outcome_from;
    const char *colon = strchr(text, ':');
    static const char *const starts[] = {"first:", "last:", "any:"};
    for (*visit = 0; *visit < G_N_ELEMENTS(starts); ++*visit)
        if (g_str_has_prefix(text, starts[*visit]))
            return *visit == VEIL_VISIT_ANY
                       ? veil_condition_parse(table, colon + 1, condition, error)
                       : veil_table_find_column(table, colon + 1, &condition->column, error);
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("Give --outcome-from as first:COLUMN, last:COLUMN or any:CONDITION, such as "
                       "any:ICU=1."));
}

static gboolean is_any_met(const gboolean *meets, guint32 count)
{
    for (guint32 row = 0; row < count; row++)
        if (meets[row])
            return TRUE;
    return FALSE;
}

/* The condition may name a group, or else speaks of the file's values. */
static gboolean *test_any_row(const VeilTable *table, const VeilCondition *condition,
                              GPtrArray *notes, VeilJob *job, GError **error)
{
    g_autoptr(GPtrArray) unknown = g_ptr_array_new_with_free_func(g_free);
    g_autofree gboolean *meets = NULL;
    if (condition->relation <= VEIL_IS_NOT)
        meets = veil_condition_test(table, condition, unknown, job, NULL);
    if (meets == NULL || unknown->len > 0) {
        g_autofree gboolean *of_groups = g_steal_pointer(&meets);
        if ((meets = veil_condition_test(table->file, condition, notes, job, error)) == NULL)
            return NULL;
        for (guint32 row = 0; of_groups != NULL && row < table->row_count; row++)
            meets[row] = condition->relation == VEIL_IS ? meets[row] || of_groups[row]
                                                        : meets[row] && of_groups[row];
    }
    if (is_any_met(meets, table->row_count))
        return g_steal_pointer(&meets);
    return veil_fail_null(
        error, VEIL_ERROR_INPUT,
        _("No row meets the condition that the outcome is taken from, “%s”. Change it."),
        strchr(table->settings.outcome_from, ':') + 1);
}

static gboolean examine_outcomes(const VeilTable *table, VeilVisits *visits, GPtrArray *notes,
                                 VeilJob *job, GError **error)
{
    VeilCondition condition = {0};
    if (!veil_table_parse_outcome_source(table, &visits->outcome_source, &condition, error))
        return FALSE;
    visits->outcome = condition.column;
    visits->has_outcome = g_new(gboolean, table->row_count);
    for (guint32 row = 0; row < table->row_count; row++)
        visits->has_outcome[row] = !veil_table_is_missing(table, row, condition.column);
    return visits->outcome_source != VEIL_VISIT_ANY ||
           (visits->meets = test_any_row(table, &condition, notes, job, error)) != NULL;
}

static void note_unidentified(const VeilColumn *id, GPtrArray *notes)
{
    if (id->missing_count > 0)
        veil_add_note(notes,
                      ngettext("%s row has no “%s”, and counts as a patient of its own.",
                               "%s rows have no “%s”, and each counts as a patient of its own.",
                               id->missing_count),
                      veil_number_show_count(id->missing_count).text, id->name);
}

static gboolean examine_visits(const VeilTable *table, VeilVisits *visits, GPtrArray *notes,
                               VeilJob *job, GError **error)
{
    const VeilTableSettings *settings = &table->settings;
    guint32 column = 0;
    if (!veil_table_find_column(table, settings->per_patient, &column, error) ||
        !veil_table_find_patients(table, column, &visits->patients, job, error))
        return FALSE;
    note_unidentified(&table->columns[column], notes);
    if (settings->order_by != NULL &&
        (!veil_table_find_column(table, settings->order_by, &column, error) ||
         (visits->order = veil_table_get_order(table, column, job, error)) == NULL))
        return FALSE;
    return settings->outcome_from == NULL || examine_outcomes(table, visits, notes, job, error);
}

gboolean veil_table_select_rows(const VeilTable *table, const gboolean *passes,
                                VeilRowFilter *selection, GPtrArray *notes, VeilJob *job,
                                GError **error)
{
    g_auto(VeilVisits) visits = {.row_count = table->row_count};
    if (!veil_table_check_visit_settings(&table->settings, error) ||
        (table->settings.per_patient != NULL && !examine_visits(table, &visits, notes, job, error)))
        return FALSE;
    *selection = veil_visits_select(&visits, passes, table->settings.visit);
    return TRUE;
}
