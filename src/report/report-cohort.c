/* The report's summary of the cohort: its outcomes, its columns and how it was read. */
#include "base/i18n.h"
#include "base/number.h"
#include "cohort/encode.h"
#include "cohort/leak.h"
#include "cohort/similarity.h"
#include "report/report-parts.h"
#include "table/condition.h"
#include "table/visits.h"

enum {
    MAX_TABLED_COLUMNS = 40, /* more are run together in paragraphs */
    MAX_LISTED_COLUMNS = 100,
    MAX_LEAKS = 40,
};

typedef enum {
    ROLE_OUTCOME,
    ROLE_IDENTIFIER,
    ROLE_USED,
    ROLE_TEXT,
    ROLE_CONSTANT,
    ROLE_DROPPED,
    ROLE_COUNT
} Role;

static const char *const role_titles[ROLE_COUNT] = {
    N_("Outcome"),        N_("Identifier; not used"),        N_("Used"),
    N_("Left out: text"), N_("Left out: empty or constant"), N_("Left out by choice"),
};

/* One for each of the table's columns. The caller frees them. */
static Role *find_roles(const VeilCohort *cohort)
{
    const VeilTable *table = cohort->table;
    Role *roles = g_new(Role, table->column_count);
    for (guint32 i = 0; i < table->column_count; i++) {
        if (table->columns[i].type == VEIL_COLUMN_TEXT)
            roles[i] = i == cohort->id_column ? ROLE_IDENTIFIER : ROLE_TEXT;
        else if (!veil_column_is_informative(&table->columns[i]))
            roles[i] = ROLE_CONSTANT;
        else
            roles[i] = i == cohort->id_column ? ROLE_IDENTIFIER : ROLE_DROPPED;
    }
    g_autoptr(GArray) used = veil_cohort_list_feature_columns(cohort);
    for (guint i = 0; i < used->len; i++)
        roles[g_array_index(used, guint32, i)] = ROLE_USED;
    /* A model that is given public ranges reads every column that they list. */
    const GArray *declared = cohort->declared.columns;
    for (guint i = 0; declared != NULL && i < declared->len; i++)
        roles[g_array_index(declared, guint32, i)] = ROLE_USED;
    roles[cohort->outcome_column] = ROLE_OUTCOME;
    return roles;
}

static void add_size(const VeilCohort *cohort, const Role *roles, VeilDocument *document)
{
    const VeilTable *table = cohort->table;
    guint32 used = 0;
    guint64 missing = 0;
    const VeilColumn *emptiest = NULL;
    for (guint32 i = 0; i < table->column_count; i++) {
        const VeilColumn *column = &table->columns[i];
        if (roles[i] != ROLE_USED)
            continue;
        used++;
        missing += column->missing_count;
        if (emptiest == NULL || column->missing_count > emptiest->missing_count)
            emptiest = column;
    }
    veil_document_add_fact(
        document, _("Columns"), _("%s in all: the outcome, %s used to predict it, and %s left out"),
        veil_number_show_count(table->column_count).text, veil_number_show_count(used).text,
        veil_number_show_count(table->column_count - used - 1).text);
    const double share = (double)missing / ((double)MAX(used, 1) * table->row_count);
    if (emptiest == NULL || missing == 0)
        veil_document_add_fact(document, _("Missing values"), "%s",
                               _("None in the columns that are used"));
    else
        veil_document_add_fact(
            document, _("Missing values"),
            _("%s, which is %s of the cells that are used. The most, %s, are in “%s”."),
            veil_number_show_count(missing).text,
            veil_number_show_percent(share, share < 0.001 ? 3 : 1).text,
            veil_number_show_count(emptiest->missing_count).text,
            veil_report_shorten(emptiest->name).text);
}

static void add_outcomes(const VeilCohort *cohort, VeilDocument *document)
{
    const guint32 classes = cohort->class_count;
    g_autofree guint32 *counts = g_new0(guint32, (size_t)classes + 1);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++)
        counts[cohort->labels[patient] >= 0 ? (guint32)cohort->labels[patient] : classes]++;
    const VeilDocumentColumn columns[] = {
        {_("Outcome"), 4, FALSE}, {_("Patients"), 1, TRUE}, {_("Share"), 1, TRUE}};
    veil_document_begin_table(document, columns, G_N_ELEMENTS(columns));
    for (guint32 i = 0; i < classes + (counts[classes] > 0); i++) {
        const VeilShortName name =
            veil_report_shorten(i < classes ? cohort->class_names[i] : _("No outcome"));
        const VeilNumberText count = veil_number_show_count(counts[i]);
        const VeilNumberText share =
            veil_number_show_percent((double)counts[i] / cohort->patient_count, 1);
        veil_document_add_row(document, (const char *[]){name.text, count.text, share.text});
    }
}

static void tabulate_columns(const VeilTable *table, const Role *roles, VeilDocument *document)
{
    static const char *const types[] = {[VEIL_COLUMN_NUMBER] = N_("Number"),
                                        [VEIL_COLUMN_CATEGORY] = N_("Category"),
                                        [VEIL_COLUMN_TEXT] = N_("Text")};
    const VeilDocumentColumn columns[] = {{_("Column"), 3.6, FALSE},
                                          {_("Type"), 1.2, FALSE},
                                          {_("Role"), 2.7, FALSE},
                                          {_("Missing"), 1.1, TRUE}};
    veil_document_begin_table(document, columns, G_N_ELEMENTS(columns));
    for (guint32 i = 0; i < table->column_count; i++) {
        const VeilColumn *column = &table->columns[i];
        const VeilShortName name = veil_report_shorten(column->name);
        const VeilNumberText missing = veil_number_show_count(column->missing_count);
        veil_document_add_row(document, (const char *[]){name.text, _(types[column->type]),
                                                         _(role_titles[roles[i]]), missing.text});
    }
}

static void list_columns(const VeilTable *table, const Role *roles, Role role,
                         VeilDocument *document)
{
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = 0;
    for (guint32 i = 0; i < table->column_count; i++) {
        const VeilColumn *column = &table->columns[i];
        if (roles[i] != role || ++count > MAX_LISTED_COLUMNS)
            continue;
        g_string_append_printf(list, "%s%s", count > 1 ? "; " : "",
                               veil_report_shorten(column->name).text);
        if (column->missing_count > 0)
            g_string_append_printf(list, _(" (%s missing)"),
                                   veil_number_show_count(column->missing_count).text);
    }
    if (count > MAX_LISTED_COLUMNS) {
        const guint more = count - MAX_LISTED_COLUMNS;
        g_string_append_printf(list, ngettext("; and %u more", "; and %u more", more), more);
    }
    if (count > 0)
        veil_document_printf(document, VEIL_TEXT_SMALL, "%s (%s): %s", _(role_titles[role]),
                             veil_number_show_count(count).text, list->str);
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

static void add_mark(const char *term, char mark, VeilDocument *document)
{
    static const char marks[] = ",.;\t ";
    const char *const names[] = {_("Comma"), _("Point"), _("Semicolon"), _("Tab"), _("Space")};
    if (mark == 0)
        return;
    const char *known = strchr(marks, mark);
    veil_document_add_fact(document, term, "%s",
                           known != NULL ? names[known - marks] : (char[]){mark, 0});
}

static void add_reading(const VeilTable *table, VeilDocument *document)
{
    const VeilTableReading *reading = &table->reading;
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("How the file was read"));
    if (reading->format != NULL)
        veil_document_add_fact(document, _("Format"), "%s",
                               g_str_equal(reading->format, "text") ? _("Delimited text")
                                                                    : reading->format);
    if (reading->sheet != NULL)
        veil_document_add_fact(document, _("Sheet"), "%s",
                               veil_report_shorten(reading->sheet).text);
    if (reading->header > 0)
        veil_document_add_fact(document, _("Column names"), _("On line %u"), reading->header);
    add_mark(_("Separator"), reading->separator, document);
    add_mark(_("Decimal mark"), reading->decimal, document);
    if (reading->encoding != NULL)
        veil_document_add_fact(document, _("Encoding"), "%s", reading->encoding);
    add_steps(table, document);
}

/* Lists the columns that give the outcome away, by name alone, since warnings may quote cells. */
static void add_leaks(const VeilCohort *cohort, VeilDocument *document)
{
    g_autoptr(GArray) used = veil_cohort_list_feature_columns(cohort);
    for (guint i = 0, count = 0; i < used->len && count < MAX_LEAKS; i++) {
        const VeilColumn *column = &cohort->table->columns[g_array_index(used, guint32, i)];
        const VeilLeak leak = veil_cohort_find_leak(cohort, column);
        if (leak == VEIL_LEAK_NONE)
            continue;
        g_autofree char *finding = veil_leak_describe(leak, veil_report_shorten(column->name).text);
        veil_document_add_item(document, "•", finding);
        count++;
    }
}

static void add_warnings(const VeilCohort *cohort, VeilDocument *document)
{
    const guint count = cohort->warnings != NULL ? g_strv_length(cohort->warnings) : 0;
    if (count == 0)
        return;
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("Warnings and notes"));
    veil_document_printf(
        document, VEIL_TEXT_BODY,
        ngettext("Reading the table gave %u warning or note. The data holder can "
                 "see it in Graphveil; it is not copied here, since it may quote a "
                 "patient’s record.",
                 "Reading the table gave %u warnings and notes. The data holder "
                 "can see them in Graphveil; they are not copied here, since they "
                 "may quote a patient’s record.",
                 count),
        count);
    if (cohort->table != NULL)
        add_leaks(cohort, document);
}

void veil_report_add_cohort(const VeilCohort *cohort, VeilDocument *document)
{
    const VeilTable *table = cohort->table;
    g_autofree Role *roles = table != NULL ? find_roles(cohort) : NULL;
    veil_document_add(document, VEIL_TEXT_HEADING, _("The patients"));
    veil_document_add_fact(document, _("Cohort"), "%s", veil_report_shorten(cohort->name).text);
    veil_document_add_fact(document, cohort->has_repeated_patients ? _("Rows") : _("Patients"),
                           "%s", veil_number_show_count(cohort->patient_count).text);
    if (table != NULL)
        add_size(cohort, roles, document);
    add_outcomes(cohort, document);
    add_warnings(cohort, document);
    if (table == NULL)
        return;

    add_reading(table, document);
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("Columns"));
    if (table->column_count <= MAX_TABLED_COLUMNS)
        tabulate_columns(table, roles, document);
    else
        for (Role role = 0; role < ROLE_COUNT; role++)
            list_columns(table, roles, role, document);
}
