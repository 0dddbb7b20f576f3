#include "ranges/declared.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

enum {
    COLUMNS_AT_ONCE = 4
};

typedef struct {
    const VeilTable *table;
    const VeilDeclaration *declaration;
    const VeilRange **matches; /* for each column */
    GArray *wanted;            /* guint32: the columns to read, in the order of the ranges */
    VeilRules rules;
    VeilRows *rows;
    size_t width; /* of a row of cells */
} Reading;

static void clear_reading(Reading *reading)
{
    g_free((gpointer)reading->matches);
    g_array_unref(reading->wanted);
    veil_rules_clear(&reading->rules);
    g_clear_pointer(&reading->rows, veil_rows_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, clear_reading)

static gboolean check_outcome(const Reading *reading, GError **error)
{
    const char *name = reading->declaration->ranges->name;
    const guint outcome = reading->declaration->outcome;
    if (outcome == VEIL_UNSET)
        return TRUE;
    const VeilRange *range = reading->matches[outcome];
    if (range == NULL)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The ranges file “%s” has no line for the outcome “%s”. Add one that "
                           "lists its classes, separated by “|”."),
                         name, reading->table->columns[outcome].name);
    return (range->category_count >= 2 && range->category_count <= VEIL_MAX_CLASSES) ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     _("Line %u of the ranges file “%s” must list from 2 to %d classes of the "
                       "outcome “%s” as categories, separated by “|”."),
                     range->line, name, VEIL_MAX_CLASSES, range->column);
}

/* The ranges lie in one array, so their addresses are in the order of their lines. */
static int compare_lines(gconstpointer a, gconstpointer b, gpointer data)
{
    const VeilRange *const *matches = data;
    const VeilRange *first = matches[*(const guint32 *)a];
    const VeilRange *second = matches[*(const guint32 *)b];
    return (first > second) - (first < second);
}

static void choose_columns(Reading *reading)
{
    const VeilDeclaration *declaration = reading->declaration;
    for (guint32 column = 0; column < reading->table->column_count; column++) {
        const VeilRange *range = reading->matches[column];
        if (range == NULL || (column != declaration->outcome && declaration->is_dropped != NULL &&
                              declaration->is_dropped[column]))
            continue;
        reading->width += column != declaration->outcome;
        g_array_append_val(reading->wanted, column);
    }
    g_array_sort_with_data(reading->wanted, compare_lines, (gpointer)reading->matches);
}

static gboolean make_room(Reading *reading, GError **error)
{
    VeilRows *rows = reading->rows;
    const guint32 count = reading->table->row_count;
    size_t width = 0;
    for (guint i = 0; i < reading->wanted->len; i++) {
        const guint32 column = g_array_index(reading->wanted, guint32, i);
        if (column != reading->declaration->outcome)
            width += veil_range_count_features(reading->matches[column]);
    }
    if (width == 0 || width > VEIL_MAX_ENCODED_COLUMNS)
        return veil_fail(error, VEIL_ERROR_LIMIT,
                         _("The ranges file “%s” gives %s encoded columns. List from 1 to %s."),
                         reading->declaration->ranges->name, veil_number_show_count(width).text,
                         veil_number_show_count(VEIL_MAX_ENCODED_COLUMNS).text);
    const size_t cells = reading->width * count;
    if (!veil_check_memory((double)cells *
                               (sizeof *rows->numbers + sizeof *rows->codes + sizeof *rows->words),
                           _("Encoding this table"), error))
        return FALSE;
    rows->count = count;
    rows->numbers = g_new(double, cells + 1);
    rows->codes = g_new(gint16, cells + 1);
    return TRUE;
}

/* A number stands for the name on the header line, so that new patients are matched by name. */
static char *get_name(const VeilColumnValues *values)
{
    char *declared = values->range->column;
    return declared[strspn(declared, G_CSET_DIGITS)] == '\0'
               ? values->tally->table->columns[values->tally->column].name
               : declared;
}

static void take_outcome(VeilRows *rows, const VeilColumnValues *values)
{
    rows->outcome = g_strdup(get_name(values));
    rows->outcome_place = rows->dictionary->rows->len;
    rows->class_count = values->range->category_count;
    rows->class_names = g_strdupv(values->range->categories);
    rows->labels = g_new0(gint32, rows->count + 1);
    for (guint32 row = 0; row < rows->count; row++)
        rows->labels[row] = MAX(veil_values_at(values, row)->category, VEIL_NO_LABEL);
}

static void take_cells(const Reading *reading, const VeilColumnValues *values)
{
    const VeilRows *rows = reading->rows;
    const VeilRange *range = values->range;
    /* A code that the file labels is a word, unless somebody declared the column a number. */
    const gboolean are_labels_words = values->type == VEIL_UNSET || range->is_inferred;
    size_t cell = rows->dictionary->rows->len;
    for (guint32 row = 0; row < rows->count; row++, cell += reading->width) {
        const VeilCellValue *value = veil_values_at(values, row);
        const gboolean is_number = !veil_values_are_categories(values) && !isnan(value->number) &&
                                   !(are_labels_words && value->spelling->alias != NULL);
        rows->numbers[cell] = is_number ? fmax(fmin(value->number, range->max), range->min) : NAN;
        rows->codes[cell] = (gint16)value->category;
    }
}

static void take_words(const Reading *reading, const VeilColumnValues *values)
{
    VeilRows *rows = reading->rows;
    if (rows->words == NULL) {
        rows->spellings = g_string_chunk_new(4096);
        rows->words = g_new0(const char *, reading->width * rows->count + 1);
    }
    const VeilTally *tally = values->tally;
    g_autofree const char **kept = g_new0(const char *, tally->count + 1);
    for (guint32 i = 0; i < tally->count; i++)
        if (values->of_spellings[i].category >= 0)
            kept[i] = g_string_chunk_insert(rows->spellings,
                                            veil_spelling_get_word(&tally->spellings[i]));
    for (guint32 row = 0; row < rows->count; row++)
        rows->words[row * reading->width + rows->dictionary->rows->len] = kept[tally->of_rows[row]];
}

static gboolean take_column(Reading *reading, const VeilColumnValues *values, GError **error)
{
    const VeilDeclaration *declaration = reading->declaration;
    if (declaration->review != NULL)
        declaration->review(values, declaration->review_data);
    veil_misfits_collect(declaration->misfits, values);
    if (values->tally->column == declaration->outcome) {
        take_outcome(reading->rows, values);
        return TRUE;
    }
    take_cells(reading, values);
    if (values->range->categories == NULL && values->type != VEIL_COLUMN_NUMBER)
        take_words(reading, values);
    VeilRange entry = *values->range;
    entry.type = veil_values_are_categories(values) ? VEIL_COLUMN_CATEGORY : values->type;
    entry.column = get_name(values);
    entry.line = 0;
    entry.missing = (GStrv)values->codes->pdata;
    return veil_ranges_add_known(reading->rows->dictionary, &entry, error);
}

/* A few columns, whose cells are judged side by side. */
typedef struct {
    const Reading *reading;
    const guint32 *columns;
    VeilColumnValues *values[COLUMNS_AT_ONCE];
} Batch;

static gboolean judge_column(VeilJob *job, size_t index, gpointer data, GError **error)
{
    Batch *batch = data;
    const Reading *reading = batch->reading;
    const guint32 column = batch->columns[index];
    batch->values[index] = veil_values_read(reading->table, &reading->rules, column,
                                            reading->matches[column], job, error);
    return batch->values[index] != NULL;
}

static gboolean read_columns(Reading *reading, guint first, VeilJob *job, GError **error)
{
    const guint count = MIN(reading->wanted->len - first, COLUMNS_AT_ONCE);
    Batch batch = {reading, .columns = &g_array_index(reading->wanted, guint32, first)};
    gboolean is_read = veil_job_for_each(job, count, judge_column, &batch, error);
    for (guint i = 0; i < count; i++) {
        g_autoptr(VeilColumnValues) values = batch.values[i];
        is_read = is_read && values != NULL && take_column(reading, values, error);
    }
    return is_read;
}

VeilRows *veil_table_declare(const VeilTable *table, const VeilDeclaration *declaration,
                             VeilJob *job, GError **error)
{
    g_auto(Reading) reading = {
        .table = table,
        .declaration = declaration,
        .matches =
            veil_ranges_match_columns(declaration->ranges, table, declaration->warnings, error),
        .wanted = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .rows = veil_rows_new(),
    };
    reading.rows->dictionary = veil_ranges_new(_("the model"));
    if (reading.matches == NULL || !check_outcome(&reading, error))
        return NULL;
    choose_columns(&reading);
    if (!make_room(&reading, error) || !veil_rules_init(&reading.rules, table, error))
        return NULL;
    for (guint first = 0; first < reading.wanted->len; first += COLUMNS_AT_ONCE)
        if (!read_columns(&reading, first, job, error))
            return NULL;
    veil_misfits_finish(declaration->misfits, table->grid->separator);
    return veil_rows_make_keys(reading.rows, job, error) ? g_steal_pointer(&reading.rows) : NULL;
}
