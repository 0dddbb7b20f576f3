#include "picture/selection.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

#include <math.h>

VeilSelection *veil_selection_new(guint32 patient_count)
{
    VeilSelection *selection = g_atomic_rc_box_alloc0(sizeof(VeilSelection) + patient_count);
    selection->patient_count = patient_count;
    return selection;
}

VeilSelection *veil_selection_copy(const VeilSelection *selection, guint32 patient_count)
{
    if (selection == NULL)
        return veil_selection_new(patient_count);
    return g_atomic_rc_box_dup(sizeof(VeilSelection) + patient_count, (VeilSelection *)selection);
}

void veil_selection_set(VeilSelection *selection, guint32 patient, gboolean is_selected)
{
    if (selection->has[patient] == (is_selected != FALSE))
        return;
    selection->has[patient] = is_selected != FALSE;
    if (is_selected)
        selection->first = selection->count++ == 0 ? patient : MIN(selection->first, patient);
    else if (--selection->count > 0)
        while (!selection->has[selection->first])
            selection->first++;
}

VEIL_DEFINE_SHARED(VeilSelection, veil_selection, NULL)

/* ---- Searching ---- */

typedef struct {
    const VeilVariable *variable;
    gboolean allows[3]; /* below, equal, above */
    char *value;        /* folded */
    double number;
} Condition;

static char *fold(const char *text, gssize length)
{
    return g_strstrip(g_utf8_casefold(text, length));
}

static gboolean is_folded(const char *text, const char *folded)
{
    g_autofree char *own = fold(text, -1);
    return g_str_equal(own, folded);
}

/* The sign is sought after each variable's name, since a name may hold signs of its own. */
static gboolean parse_condition(const GPtrArray *variables, const char *query, Condition *condition)
{
    for (guint i = 0; i < variables->len; i++) {
        const VeilVariable *variable = variables->pdata[i];
        g_autofree char *name = fold(variable->name, -1);
        if (!g_str_has_prefix(query, name))
            continue;
        const char *sign = query + strlen(name);
        sign += strspn(sign, " ");
        const size_t length = strspn(sign, "<=>");
        if (length == 0)
            continue;
        *condition = (Condition){variable, {0}, fold(sign + length, -1), NAN};
        for (int side = 0; side < 3; side++)
            condition->allows[side] = memchr(sign, "<=>"[side], length) != NULL;
        g_autofree char *digits = g_strdelimit(g_strdup(condition->value), ",", '.');
        const gboolean is_percent = variable->is_share && g_str_has_suffix(digits, "%");
        if (veil_number_parse(g_strchomp(is_percent ? g_strdelimit(digits, "%", ' ') : digits),
                              &condition->number))
            condition->number /= is_percent ? 100 : 1;
        else
            condition->number = NAN;
        return TRUE;
    }
    return FALSE;
}

static gboolean meets(const Condition *condition, guint32 patient)
{
    const VeilVariable *variable = condition->variable;
    double value = veil_variable_get(variable, patient);
    if (variable->type != VEIL_COLUMN_NUMBER) {
        if (variable->type == VEIL_COLUMN_CATEGORY && isnan(value))
            return FALSE;
        g_autofree char *text = veil_variable_show(variable, patient);
        if (is_folded(text, condition->value))
            return condition->allows[1];
        if (condition->allows[0] == condition->allows[2])
            return condition->allows[0];
        if (!veil_number_parse(text, &value)) /* such as a stage from 1 to 4 */
            return FALSE;
    }
    const double limit = variable->floats != NULL ? (float)condition->number : condition->number;
    return !isnan(value) && !isnan(limit) &&
           condition->allows[1 + (value > limit) - (value < limit)];
}

VeilSelection *veil_selection_search(const VeilCohort *cohort, const GPtrArray *variables,
                                     const char *query, VeilJob *job, GError **error)
{
    g_autofree char *wanted = fold(query, -1);
    Condition condition = {0};
    const gboolean is_condition = parse_condition(variables, wanted, &condition);
    g_autofree char *value = condition.value;
    guint64 row = 0;
    if (cohort->id_column == VEIL_UNSET)
        g_ascii_string_to_unsigned(wanted, 10, 1, cohort->patient_count, &row, NULL);

    g_autoptr(VeilSelection) exact = veil_selection_new(cohort->patient_count);
    g_autoptr(VeilSelection) loose = veil_selection_new(cohort->patient_count);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        if (!veil_job_check(job, error))
            return NULL;
        g_autofree char *name = veil_cohort_name_patient(cohort, patient);
        g_autofree char *folded = fold(name, -1);
        veil_selection_set(exact, patient, patient + 1 == row || g_str_equal(folded, wanted));
        veil_selection_set(loose, patient,
                           is_condition ? meets(&condition, patient)
                                        : strstr(folded, wanted) != NULL);
    }
    if (exact->count + loose->count > 0)
        return veil_selection_ref(exact->count > 0 ? exact : loose);
    if (is_condition)
        veil_fail(error, VEIL_ERROR_INPUT, _("No patient has such a value of “%s”"),
                  condition.variable->name);
    else if (cohort->id_column != VEIL_UNSET)
        veil_fail(error, VEIL_ERROR_INPUT,
                  _("Nobody found: type an identifier, or a condition such as age > 70"));
    else
        veil_fail(error, VEIL_ERROR_INPUT,
                  _("Nobody found: type a row’s number, or a condition such as age > 70"));
    return NULL;
}
