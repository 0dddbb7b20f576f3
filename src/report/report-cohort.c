/* The report's summary of the cohort: its outcomes, its columns and how it was read. */
#include "base/i18n.h"
#include "base/number.h"
#include "cohort/encode.h"
#include "cohort/leak.h"
#include "report/report-parts.h"
#include "table/condition.h"
#include "table/visits.h"

enum {
    MAX_NAMED = 5, /* columns in one warning */
    MAX_UNUSED = 30,
    MAX_CLASSES = 4, /* that have a line each */
};

guint32 *veil_report_count_classes(const VeilReportPatients *patients)
{
    guint32 *sizes = g_new0(guint32, (size_t)patients->class_count + 1);
    for (guint32 row = 0; row < patients->count; row++) {
        const gint32 label = patients->labels[row];
        sizes[label != VEIL_NO_LABEL ? (guint32)label : patients->class_count]++;
    }
    return sizes;
}

static void add_outcomes(const VeilReportPatients *patients, VeilDocument *document)
{
    const guint32 classes = patients->class_count;
    g_autofree guint32 *sizes = veil_report_count_classes(patients);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint32 i = 0; i < classes + (sizes[classes] > 0); i++)
        g_string_append_printf(
            text, "%s%s: %s (%s)",
            i == 0                   ? ""
            : classes <= MAX_CLASSES ? "\n"
                                     : "; ",
            veil_report_shorten(i < classes ? patients->class_names[i] : _("No outcome")).text,
            veil_number_show_count(sizes[i]).text,
            veil_number_show_percent((double)sizes[i] / MAX(patients->count, 1), 1).text);
    g_autofree char *term =
        patients->outcome != NULL
            ? g_strdup_printf(_("Outcome “%s”"), veil_report_shorten(patients->outcome).text)
            : g_strdup(_("Outcome"));
    veil_document_add_fact(document, term, "%s", text->str);
}

/* For each of the table's columns, whether it is among the patients'. The caller frees them. */
static gboolean *mark_used(const VeilReportPatients *patients, const VeilTable *table)
{
    gboolean *is_used = g_new0(gboolean, table->column_count);
    for (guint32 i = 0; i < patients->column_count; i++) {
        guint32 column = 0;
        if (patients->columns != NULL)
            is_used[g_array_index(patients->columns, guint32, i)] = TRUE;
        else if (veil_table_find_column(table, veil_report_patients_name_column(patients, i),
                                        &column, NULL))
            is_used[column] = TRUE;
    }
    return is_used;
}

static void add_unused(const VeilReportPatients *patients, const VeilTable *table,
                       const gboolean *is_used, VeilDocument *document)
{
    guint32 outcome = VEIL_UNSET;
    veil_table_find_column(table, patients->outcome, &outcome, NULL);
    g_autoptr(GPtrArray) names = veil_report_new_names();
    for (guint32 i = 0; i < table->column_count; i++)
        if (!is_used[i] && i != outcome)
            g_ptr_array_add(names, table->columns[i].name);
    veil_report_add_names(_("Not used"), names, MAX_UNUSED, document);
}

static void add_step(const char *term, GStrv texts, VeilDocument *document)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (char **text = texts; text != NULL && *text != NULL; text++)
        g_string_append_printf(list, "%s%s", text > texts ? "; " : "",
                               veil_report_shorten(*text).text);
    if (list->len > 0)
        veil_document_add_fact(document, term, "%s", list->str);
}

/* The column that a condition tests. A named one follows a colon, and may be a column alone. */
static const char *find_tested(const VeilTable *table, const char *text, gboolean is_named)
{
    const char *colon = is_named ? strchr(text, ':') : NULL;
    const char *rest = colon != NULL ? colon + 1 : text;
    VeilCondition condition;
    return veil_condition_parse(table, rest, &condition, NULL) ||
                   veil_table_find_column(table, rest, &condition.column, NULL)
               ? table->columns[condition.column].name
               : "…";
}

static void add_conditions(const char *term, const VeilTable *table, GStrv texts, gboolean is_named,
                           VeilDocument *document)
{
    g_autofree GStrv columns = g_new0(char *, texts != NULL ? g_strv_length(texts) + 1 : 1);
    for (guint i = 0, count = 0; texts != NULL && texts[i] != NULL; i++) {
        const char *column = find_tested(table, texts[i], is_named);
        if (!g_strv_contains((const char *const *)columns, column))
            columns[count++] = (char *)column;
    }
    add_step(term, columns, document);
}

static void add_steps(const VeilTable *table, VeilDocument *document)
{
    const VeilTableSettings *settings = &table->settings;
    if (settings->missing != NULL && settings->missing[0] != NULL)
        veil_document_add_fact(document, _("Taken as missing"), "%s",
                               _("Further codes that the data holder gave"));
    add_step(_("Types given"), settings->types, document);
    add_step(_("Columns renamed"), settings->rename, document);
    add_conditions(_("Rows chosen by"), table, settings->where, FALSE, document);
    add_conditions(_("Values grouped in"), table, settings->group, TRUE, document);
    if (settings->per_patient == NULL)
        return;
    veil_document_add_fact(document, _("One row a patient"),
                           settings->visit == VEIL_VISIT_FIRST ? _("The first row of each “%s”")
                                                               : _("The last row of each “%s”"),
                           veil_report_shorten(settings->per_patient).text);
    add_step(_("In the order of"), (char *[]){settings->order_by, NULL}, document);
    add_conditions(_("Outcome from"), table, (char *[]){settings->outcome_from, NULL}, TRUE,
                   document);
}

/* Of the layout, only the sheet says anything about who the patients are. */
static void add_reading(const VeilTable *table, VeilDocument *document)
{
    if (table->reading.sheet != NULL)
        veil_document_add_fact(document, _("Sheet"), "%s",
                               veil_report_shorten(table->reading.sheet).text);
    add_steps(table, document);
}

/* ---- Warnings, a line for each kind. They give names alone, since the reader's quote cells. ----
 */

static void warn(const char *term, const GPtrArray *names, VeilDocument *document)
{
    veil_report_add_names(term, names, MAX_NAMED, document);
}

static gboolean count_columns(const VeilReportPatients *patients, VeilDocument *document,
                              VeilJob *job, GError **error)
{
    guint constants = 0;
    for (guint32 i = 0; i < patients->column_count && veil_job_check(job, NULL); i++) {
        g_auto(VeilCharacteristic) variable = veil_report_patients_read(patients, i);
        constants += veil_characteristic_is_constant(&variable);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    VEIL_SAY(text, _("%s besides the outcome."),
             veil_number_show_count(patients->column_count).text);
    if (constants > 0)
        VEIL_SAY(text,
                 ngettext("%u of them is constant or empty.", "%u of them are constant or empty.",
                          constants),
                 constants);
    veil_document_add_fact(document, _("Columns used"), "%s", text->str);
    return veil_job_check(job, error);
}

static void warn_of_misfits(const VeilMisfits *misfits, VeilDocument *document)
{
    g_autoptr(GPtrArray) outside = veil_report_new_names();
    g_autoptr(GPtrArray) unread = veil_report_new_names();
    for (guint i = 0; i < misfits->list->len; i++) {
        const VeilMisfit *misfit = &g_array_index(misfits->list, VeilMisfit, i);
        GPtrArray *names = misfit->kind == VEIL_MISFIT_OUTSIDE ? outside : unread;
        if (!g_ptr_array_find_with_equal_func(names, misfit->column, g_str_equal, NULL))
            g_ptr_array_add(names, misfit->column);
    }
    warn(_("Some cells out of range"), outside, document);
    warn(_("Some cells did not fit"), unread, document);
}

static void warn_of_types(const VeilReportSource *source, VeilDocument *document)
{
    const VeilRows *rows = source->intake->rows;
    g_autoptr(GPtrArray) names = veil_report_new_names();
    for (guint32 i = 0; i < rows->dictionary->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(rows->dictionary, i);
        if (range->type == VEIL_UNSET && source->is_category[i] == veil_rows_hold_numbers(rows, i))
            g_ptr_array_add(names, range->column);
    }
    warn(_("Type mistaken through noise"), names, document);
}

static void warn_of_leaks(const VeilCohort *cohort, const gboolean *is_used, VeilDocument *document,
                          VeilJob *job)
{
    g_autoptr(GPtrArray) names = veil_report_new_names();
    for (guint32 i = 0; i < cohort->table->column_count && veil_job_check(job, NULL); i++) {
        const VeilColumn *column = &cohort->table->columns[i];
        if (is_used[i] && veil_column_is_informative(column) &&
            veil_cohort_find_leak(cohort, column) != VEIL_LEAK_NONE)
            g_ptr_array_add(names, column->name);
    }
    warn(_("May give the outcome away"), names, document);
}

static void count_warnings(GStrv warnings, VeilDocument *document)
{
    const guint count = warnings != NULL ? g_strv_length(warnings) : 0;
    if (count > 0)
        veil_document_add_fact(document, _("Warnings and notes"),
                               ngettext("%u, not copied here, since it may quote a record.",
                                        "%u, not copied here, since they may quote a record.",
                                        count),
                               count);
}

/* ---- The whole ---- */

static const char *introduce(const VeilReportSource *source)
{
    if (source->match == VEIL_SOURCE_SAME)
        return _("These are the rows as the release read them. The counts are exact, so they "
                 "may differ from the noisy ones on the privacy card.");
    if (source->match == VEIL_SOURCE_COPY)
        return _(
            "The file could not be read again, so this is the project’s copy of it, read by "
            "the release’s dictionary. The release may have counted a few rows otherwise, "
            "such as totals or those without an identifier. The privacy card’s counts are noisy.");
    return _("This is the project’s table, and not the one that was released.");
}

gboolean veil_report_add_cohort(VeilReport *report, VeilDocument *document, VeilJob *job,
                                GError **error)
{
    const VeilReportPatients *patients = &report->patients;
    const VeilReportSource *source = veil_report_get_source(report);
    const VeilCohort *cohort = report->findings->cohort;
    if (patients->labels == NULL)
        return TRUE;
    veil_document_add(document, VEIL_TEXT_HEADING, _("The patients"));
    veil_report_list_page(report, _("The patients"), _("The patients"));
    if (source != NULL)
        veil_document_add(document, VEIL_TEXT_INTRODUCTION, introduce(source));
    veil_document_add_fact(document, patients->are_rows ? _("Rows") : _("Patients"), "%s",
                           veil_number_show_count(patients->count).text);
    add_outcomes(patients, document);
    if (patients->outcome == NULL)
        return TRUE;
    if (!count_columns(patients, document, job, error))
        return FALSE;
    if (cohort != NULL && cohort->table != NULL) {
        const VeilTable *table = cohort->table;
        g_autofree gboolean *is_used = mark_used(patients, table);
        add_unused(patients, table, is_used, document);
        add_reading(table, document);
        if (g_str_equal(table->columns[cohort->outcome_column].name, patients->outcome))
            warn_of_leaks(cohort, is_used, document, job);
    }
    if (source != NULL && source->intake != NULL) {
        warn_of_misfits(source->intake->misfits, document);
        if (source == report->of_model)
            warn_of_types(source, document);
        count_warnings(source->intake->warnings, document);
    } else if (cohort != NULL) {
        count_warnings(cohort->warnings, document);
    }
    return veil_job_check(job, error);
}
