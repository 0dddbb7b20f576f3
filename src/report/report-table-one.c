/* Table 1: the patients by outcome. It is exact, but no figure in it is of a handful of patients.
 */
#include "base/i18n.h"
#include "report/report-parts.h"
#include "report/small-counts.h"

enum {
    MAX_GROUPS = 4,
    MAX_LEVELS = 10, /* of one column; the rest are pooled */
    MAX_VARIABLES = 60,
    /* A category's counts are by place: its levels, then the pooled ones, then the missing. */
    MAX_PLACES = MAX_LEVELS + 2,
    LEFT_OUT = G_MAXUINT8,
};

typedef struct {
    VeilDocument *document;
    guint32 count;
    guint8 *groups; /* each patient's column, or LEFT_OUT */
    guint group_count;
    guint32 sizes[MAX_GROUPS];
    guint32 total;
    const char *names[MAX_GROUPS]; /* of the class; NULL for several */
} TableOne;

/* Gives the `most` commonest values that are not rare a place each, in their own order, and all
 * others the next. Returns how many have their own. */
static guint place_common(const guint32 *sizes, guint32 count, guint most, guint8 *places)
{
    g_autofree gboolean *is_chosen = g_new0(gboolean, count + 1);
    guint chosen = 0;
    for (; chosen < most; chosen++) {
        guint best = VEIL_UNSET;
        for (guint32 i = 0; i < count; i++)
            if (!is_chosen[i] && sizes[i] >= VEIL_LEAST_COUNT &&
                (best == VEIL_UNSET || sizes[i] > sizes[best]))
                best = i;
        if (best == VEIL_UNSET)
            break;
        is_chosen[best] = TRUE;
    }
    for (guint32 i = 0, next = 0; i < count; i++)
        places[i] = (guint8)(is_chosen[i] ? next++ : chosen);
    return chosen;
}

/* The patients without a column of their own share the last, unless they are too few for one. */
static void form_groups(TableOne *table, const VeilReportPatients *patients)
{
    const guint32 classes = patients->class_count;
    g_autofree guint32 *sizes = veil_report_count_classes(patients);
    g_autofree guint8 *places = g_new(guint8, classes + 1);
    const guint most = classes + (sizes[classes] > 0) <= MAX_GROUPS ? MAX_GROUPS : MAX_GROUPS - 1;
    const guint own = place_common(sizes, classes, most, places);
    places[classes] = (guint8)own;
    guint32 rest = 0;
    for (guint32 label = 0; label <= classes; label++) {
        if (places[label] < own)
            table->names[places[label]] = patients->class_names[label];
        else
            rest += sizes[label];
    }
    table->group_count = own + (rest >= VEIL_LEAST_COUNT);
    for (guint32 row = 0; row < patients->count; row++) {
        const gint32 label = patients->labels[row];
        const guint8 group = places[label != VEIL_NO_LABEL ? (guint32)label : classes];
        table->groups[row] = group < table->group_count ? group : LEFT_OUT;
        if (group < table->group_count) {
            table->sizes[group]++;
            table->total++;
        }
    }
}

/* A single group would only repeat the column of all patients. */
static guint count_cells(const TableOne *table)
{
    return table->group_count > 1 ? table->group_count + 1 : 1;
}

/* `cells` has one for all patients and then one for each group. Takes them. */
static void add_row(const TableOne *table, const char *name, char **cells, const char *missing)
{
    const char *texts[MAX_GROUPS + 3] = {name};
    guint count = 1;
    for (guint i = 0; i < count_cells(table); i++)
        texts[count++] = cells[i];
    texts[count] = missing;
    veil_document_add_row(table->document, texts);
    for (guint i = 0; i <= table->group_count; i++)
        g_free(cells[i]);
}

/* ---- Numbers ---- */

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Interpolated as R and NumPy do by default. */
static VeilNumberText show_quantile(const GArray *sorted, double share)
{
    const double place = share * (sorted->len - 1);
    const double *below = &g_array_index(sorted, double, (guint)place);
    const double value = below[0] + (place - floor(place)) * (below[1] - below[0]);
    return fabs(value) >= 1000 && fabs(value) < 1e9 ? veil_number_show_fixed(value, 0)
                                                    : veil_number_show(value, 3);
}

static char *show_quartiles(GArray *values)
{
    if (values->len < VEIL_LEAST_COUNT)
        return g_strdup("–");
    g_array_sort(values, compare_numbers);
    return g_strdup_printf("%s [%s;\u00a0%s]", show_quantile(values, 0.5).text,
                           show_quantile(values, 0.25).text, show_quantile(values, 0.75).text);
}

static void add_number(const TableOne *table, const VeilCharacteristic *variable)
{
    char *cells[MAX_GROUPS + 1] = {0};
    guint32 present = 0;
    for (guint cell = 0; cell <= table->group_count; cell++) {
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
        for (guint32 row = 0; row < table->count; row++)
            if (!isnan(variable->numbers[row]) &&
                (cell == 0 ? table->groups[row] != LEFT_OUT : table->groups[row] == cell - 1))
                g_array_append_val(values, variable->numbers[row]);
        present = MAX(present, values->len);
        cells[cell] = show_quartiles(values);
    }
    VeilShownCount shown[2];
    veil_hide_small_counts((guint32[]){table->total - present, present}, 2, shown);
    const VeilShortName name = veil_report_shorten(variable->name);
    g_autofree char *title =
        variable->unit != NULL
            ? g_strdup_printf("%s (%s)", name.text, veil_report_shorten(variable->unit).text)
            : g_strdup(name.text);
    add_row(table, title, cells, veil_shown_count_print(shown[0]).text);
}

/* ---- Categories ---- */

typedef struct {
    guint level_count; /* that are named */
    const char *names[MAX_LEVELS];
    guint32 totals[MAX_PLACES];
    VeilShownCount shown[MAX_GROUPS][MAX_PLACES];
} Counts;

static Counts count_levels(const TableOne *table, const VeilCharacteristic *variable)
{
    const guint32 levels = variable->values->len;
    g_autofree guint32 *sizes = g_new0(guint32, levels + 1);
    for (guint32 row = 0; row < table->count; row++)
        if (table->groups[row] != LEFT_OUT && variable->levels[row] != VEIL_NO_LEVEL)
            sizes[variable->levels[row]]++;
    g_autofree guint8 *places = g_new(guint8, levels + 1);
    Counts counts = {.level_count = place_common(sizes, levels, MAX_LEVELS, places)};
    /* Where even the commonest values are a minority, they may name people with several rows. */
    gint64 lead = 0;
    for (guint32 level = 0; level < levels; level++)
        lead += places[level] < counts.level_count ? sizes[level] : -(gint64)sizes[level];
    if (lead < 0)
        counts.level_count = place_common(sizes, levels, 0, places);
    for (guint32 level = 0; level < levels; level++)
        if (places[level] < counts.level_count)
            counts.names[places[level]] = variable->values->pdata[level];

    guint32 exact[MAX_GROUPS][MAX_PLACES] = {0};
    for (guint32 row = 0; row < table->count; row++) {
        const gint32 level = variable->levels[row];
        const guint place = level != VEIL_NO_LEVEL ? places[level] : counts.level_count + 1;
        if (table->groups[row] != LEFT_OUT) {
            exact[table->groups[row]][place]++;
            counts.totals[place]++;
        }
    }
    /* Rows that nobody is in are known to be empty, so they must not widen the ranges. */
    for (guint group = 0; group < table->group_count; group++) {
        guint32 filled[MAX_PLACES];
        VeilShownCount shown[MAX_PLACES];
        guint length = 0;
        for (guint place = 0; place < MAX_PLACES; place++)
            if (counts.totals[place] > 0)
                filled[length++] = exact[group][place];
        veil_hide_small_counts(filled, length, shown);
        for (guint place = 0, next = 0; place < MAX_PLACES; place++)
            if (counts.totals[place] > 0)
                counts.shown[group][place] = shown[next++];
    }
    return counts;
}

/* From what is shown of the groups, since an exact total would give a hidden count away. */
static VeilShownCount add_up(const TableOne *table, const Counts *counts, guint place)
{
    if (counts->totals[place] > 0 && counts->totals[place] < VEIL_LEAST_COUNT)
        return (VeilShownCount){0, VEIL_LEAST_COUNT - 1};
    VeilShownCount sum = {0};
    for (guint group = 0; group < table->group_count; group++) {
        sum.low += counts->shown[group][place].low;
        sum.high += counts->shown[group][place].high;
    }
    return sum;
}

static char *show_share(VeilShownCount count, guint32 whole)
{
    if (count.low == 0)
        return g_strdup(veil_shown_count_print(count).text);
    const double low = (double)count.low / whole;
    const double high = (double)count.high / whole;
    if (count.low == count.high || round(100 * low) == round(100 * high))
        return g_strdup_printf("%s (%s)", veil_shown_count_print(count).text,
                               veil_number_show_percent(low, count.low == count.high).text);
    /* A word joiner keeps the line from breaking after the dash. */
    return g_strdup_printf("%s (%s–\u2060%s)", veil_shown_count_print(count).text,
                           veil_number_show_fixed(100 * low, 0).text,
                           veil_number_show_percent(high, 0).text);
}

static void add_category(const TableOne *table, const VeilCharacteristic *variable)
{
    const Counts counts = count_levels(table, variable);
    const guint pooled = counts.level_count;
    /* Of two values, the second says it all. */
    const guint first = pooled == 2 && counts.totals[pooled] == 0;
    const guint end = MAX(pooled + (counts.totals[pooled] > 0), 1);
    const VeilNumberText missing = veil_shown_count_print(add_up(table, &counts, pooled + 1));
    for (guint place = first; place < end; place++) {
        char *cells[MAX_GROUPS + 1] = {show_share(add_up(table, &counts, place), table->total)};
        for (guint group = 0; group < table->group_count; group++)
            cells[group + 1] = show_share(counts.shown[group][place], table->sizes[group]);
        g_autofree char *title =
            g_strdup_printf("%s: %s", veil_report_shorten(variable->name).text,
                            veil_report_shorten(place < pooled ? counts.names[place]
                                                : pooled > 0   ? _("(rarer values)")
                                                               : _("(any value)"))
                                .text);
        add_row(table, title, cells, place == first ? missing.text : "");
    }
}

/* ---- The whole ---- */

static void begin_table(const TableOne *table, const char *outcome)
{
    VeilDocumentColumn columns[MAX_GROUPS + 3] = {{"", 1.15, FALSE}, {_("All"), 1, TRUE}};
    g_auto(GStrv) headings = g_new0(char *, MAX_GROUPS + 1);
    char *sizes[MAX_GROUPS + 1] = {g_strdup(veil_number_show_count(table->total).text)};
    for (guint group = 0; group < table->group_count; group++) {
        headings[group] = table->names[group] != NULL
                              ? g_strdup_printf("%s: %s", veil_report_shorten(outcome).text,
                                                veil_report_shorten(table->names[group]).text)
                              : g_strdup(_("Other or no outcome"));
        columns[group + 2] = (VeilDocumentColumn){headings[group], 1, TRUE};
        sizes[group + 1] = g_strdup(veil_number_show_count(table->sizes[group]).text);
    }
    if (table->group_count == 1 && table->names[0] != NULL)
        columns[1].heading = headings[0];
    const double width = 0.28 + 0.12 * table->group_count;
    columns[count_cells(table) + 1] = (VeilDocumentColumn){_("Missing"), width, TRUE};
    veil_document_begin_table(table->document, columns, count_cells(table) + 2);
    add_row(table, _("Patients"), sizes, "");
}

static gboolean add_variables(const TableOne *table, const VeilReportPatients *patients,
                              VeilJob *job, GError **error)
{
    guint shown = 0;
    for (guint32 column = 0; column < patients->column_count; column++) {
        if (!veil_job_check(job, error))
            return FALSE;
        g_auto(VeilCharacteristic) variable = veil_report_patients_read(patients, column);
        if (!veil_characteristic_is_constant(&variable) && ++shown <= MAX_VARIABLES)
            (variable.numbers != NULL ? add_number : add_category)(table, &variable);
    }
    g_autoptr(GString) note = g_string_new(NULL);
    if (MIN(shown, MAX_VARIABLES) < patients->column_count)
        VEIL_SAY(note,
                 _("The table shows %u of the %u columns: it leaves out constant ones, and stops "
                   "at %d."),
                 MIN(shown, MAX_VARIABLES), patients->column_count, MAX_VARIABLES);
    if (table->total < table->count)
        VEIL_SAY(note, _("Fewer than %d patients with a rare outcome, or none, are left out."),
                 VEIL_LEAST_COUNT);
    VEIL_SAY(note,
             _("So that no patient stands out, nothing is shown of fewer than %d: rarer values are "
               "pooled, and a count is a range where it would reveal a small one."),
             VEIL_LEAST_COUNT);
    veil_document_add(table->document, VEIL_TEXT_SMALL, note->str);
    return TRUE;
}

gboolean veil_report_add_table_one(VeilReport *report, VeilDocument *document, VeilJob *job,
                                   GError **error)
{
    const VeilReportPatients *patients = &report->patients;
    if (patients->outcome == NULL)
        return TRUE;
    g_autofree guint8 *groups = g_new(guint8, patients->count + 1);
    TableOne table = {.document = document, .count = patients->count, .groups = groups};
    form_groups(&table, patients);
    veil_report_begin_part(report, VEIL_REPORT_TABLE_ONE, document);
    if (patients->are_rows || table.group_count == 0) {
        veil_document_add(document, VEIL_TEXT_BODY,
                          patients->are_rows
                              ? _("Left out: some patients have several rows, so even a common "
                                  "value could be one person’s.")
                              : _("Left out: the patients are too few."));
        return TRUE;
    }
    veil_document_add(document, VEIL_TEXT_INTRODUCTION,
                      _("Median [lower; upper quartile] for numbers, and patients (percent of the "
                        "column) for categories."));
    begin_table(&table, patients->outcome);
    return add_variables(&table, patients, job, error);
}
