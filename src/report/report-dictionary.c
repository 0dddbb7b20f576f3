/* The data dictionary: what was declared of each column, and how the others were read. */
#include "base/i18n.h"
#include "base/number.h"
#include "report/report-parts.h"

enum {
    MAX_TABLED_COLUMNS = 100,
    MAX_LISTED_VALUES = 30,
};

static gboolean has_details(const VeilRange *range)
{
    return veil_range_is_complete(range) || range->missing[0] != NULL ||
           (range->unit != NULL && !g_str_equal(range->unit, VEIL_ANY_UNIT));
}

static char *describe_range(const VeilRange *range)
{
    GString *text = g_string_new(NULL);
    if (range->categories != NULL) {
        g_autofree char *values =
            veil_report_list_names((const char *const *)range->categories, MAX_LISTED_VALUES);
        g_string_append(text, values);
    } else if (!isnan(range->min)) {
        VEIL_SAY(text, _("%s to %s"), veil_number_show(range->min, 7).text,
                 veil_number_show(range->max, 7).text);
    }
    if (range->unit != NULL && !g_str_equal(range->unit, VEIL_ANY_UNIT))
        VEIL_SAY(text, "%s", veil_report_shorten(range->unit).text);
    /* Such a code may be a remark about one patient. */
    const guint codes = g_strv_length(range->missing);
    if (codes > 0)
        VEIL_SAY(text, ngettext("(%u code for missing)", "(%u codes for missing)", codes), codes);
    return g_string_free(text, FALSE);
}

/* `is_category` may be NULL. */
static void tabulate_ranges(const VeilRanges *ranges, const gboolean *is_category,
                            VeilDocument *document)
{
    static const char *const terms[] = {N_("Numbers"), N_("Categories"), N_("By name alone"),
                                        N_("By name alone, read as numbers"),
                                        N_("By name alone, read as categories")};
    const VeilDocumentColumn columns[] = {
        {_("Column"), 2.4, FALSE}, {_("Type"), 1, FALSE}, {_("Range or values"), 3, FALSE}};
    g_autofree guint *kinds = g_new(guint, ranges->rows->len + 1);
    guint tabled = 0;
    for (guint i = 0; i < ranges->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(ranges, i);
        const gboolean is_open = range->type == VEIL_UNSET;
        const gboolean has_levels =
            is_open ? is_category != NULL && is_category[i] : range->type == VEIL_COLUMN_CATEGORY;
        kinds[i] = (is_open ? 2 + (is_category != NULL) : 0) + (has_levels != FALSE);
        if (!has_details(range) || ++tabled > MAX_TABLED_COLUMNS)
            continue;
        if (tabled == 1)
            veil_document_begin_table(document, columns, G_N_ELEMENTS(columns));
        const VeilShortName name = veil_report_shorten(range->column);
        const char *type = is_open ? "–" : has_levels ? _("Category") : _("Number");
        g_autofree char *values = describe_range(range);
        veil_document_add_row(document, (const char *[]){name.text, type, values});
        kinds[i] = VEIL_UNSET;
    }
    if (tabled > MAX_TABLED_COLUMNS)
        veil_document_add(document, VEIL_TEXT_BODY,
                          _("The ranges of the other columns are left out here."));
    for (guint kind = 0; kind < G_N_ELEMENTS(terms); kind++) {
        g_autoptr(GPtrArray) names = veil_report_new_names();
        for (guint i = 0; i < ranges->rows->len; i++)
            if (kinds[i] == kind)
                g_ptr_array_add(names, veil_ranges_get(ranges, i)->column);
        veil_report_add_names(_(terms[kind]), names, VEIL_MAX_LISTED_COLUMNS, document);
    }
}

static void add_source(const VeilReportSource *source, VeilDocument *document)
{
    g_autofree char *classes =
        veil_report_list_names((const char *const *)source->classes, MAX_LISTED_VALUES);
    veil_document_add_fact(document, _("Outcome"), "%s (%s)",
                           veil_report_shorten(source->outcome).text, classes);
    tabulate_ranges(source->dictionary, source->is_category, document);
}

static void add_guesses(const VeilReportPatients *patients, VeilDocument *document)
{
    g_autoptr(GPtrArray) numbers = veil_report_new_names();
    g_autoptr(GPtrArray) categories = veil_report_new_names();
    for (guint32 i = 0; i < patients->column_count; i++) {
        const VeilColumn *column =
            &patients->table->columns[g_array_index(patients->columns, guint32, i)];
        g_ptr_array_add(column->type == VEIL_COLUMN_NUMBER ? numbers : categories, column->name);
    }
    veil_document_add(document, VEIL_TEXT_INTRODUCTION,
                      _("Nothing has been declared yet. These types were found from the table."));
    veil_report_add_names(_("Numbers"), numbers, VEIL_MAX_LISTED_COLUMNS, document);
    veil_report_add_names(_("Categories"), categories, VEIL_MAX_LISTED_COLUMNS, document);
}

void veil_report_add_dictionary(VeilReport *report, VeilDocument *document)
{
    const VeilReportSource *source = veil_report_get_source(report);
    const VeilCohort *cohort = report->findings->cohort;
    if (source == NULL && report->patients.table == NULL)
        return;
    veil_report_begin_part(report, VEIL_REPORT_DICTIONARY, document);
    if (source == NULL && !veil_cohort_has_ranges(cohort)) {
        add_guesses(&report->patients, document);
        return;
    }
    veil_document_add(document, VEIL_TEXT_INTRODUCTION,
                      _("The data holder declared this to be public knowledge. A release reads no "
                        "other column, and estimates from noisy sums whatever was not declared."));
    if (source == NULL) {
        tabulate_ranges(cohort->declared.rows->dictionary, NULL, document);
        return;
    }
    const gboolean has_two = report->of_stand_in != NULL &&
                             !veil_report_sources_declare_alike(source, report->of_stand_in);
    if (has_two)
        veil_document_add(document, VEIL_TEXT_SUBHEADING, _("The model"));
    add_source(source, document);
    if (has_two) {
        veil_document_add(document, VEIL_TEXT_SUBHEADING, _("The stand-in"));
        add_source(report->of_stand_in, document);
    }
}
