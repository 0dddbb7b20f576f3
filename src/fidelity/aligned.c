#include "fidelity/aligned.h"

#include "base/number.h"
#include "table/cell.h"

enum {
    MOST_CODES = 10,   /* the values of a number that counts as a category */
    MOST_LEVELS = 40,  /* of words in one column */
    ALL_LEVELS = 2000, /* in all columns together, so that the correlations stay quick */
};

/* ---- The columns ---- */

static void clear_column(gpointer data)
{
    VeilAlignedColumn *column = data;
    g_free(column->name);
    g_strfreev(column->levels);
    g_clear_pointer(&column->places, g_hash_table_unref);
}

/* 1.0 is 1, and case and spacing do not matter. */
static char *make_key(const char *text)
{
    double number = 0;
    return veil_number_parse(text, &number) ? g_strdup(veil_number_print(number + 0.0).text)
                                            : veil_cell_fold(text);
}

/* Takes `levels`. */
static VeilAlignedColumn make_column(const char *name, GStrv levels)
{
    VeilAlignedColumn column = {.name = g_strdup(name), .levels = levels};
    column.places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; levels != NULL && levels[column.level_count] != NULL; column.level_count++)
        g_hash_table_insert(column.places, make_key(levels[column.level_count]),
                            GUINT_TO_POINTER(column.level_count + 1));
    return column;
}

static const char *get_word(const VeilRows *rows, guint32 patient, guint column)
{
    return rows->words != NULL ? rows->words[(size_t)patient * rows->dictionary->rows->len + column]
                               : NULL;
}

static gboolean holds_words(const VeilRows *rows, guint column)
{
    const guint type = veil_ranges_get(rows->dictionary, column)->type;
    gint64 lead = 0;
    for (guint32 patient = 0; type == VEIL_UNSET && patient < rows->count; patient++)
        lead += !isnan(veil_rows_get_numbers(rows, patient)[column])
                    ? -1
                    : get_word(rows, patient, column) != NULL;
    return type == VEIL_COLUMN_CATEGORY || lead > 0;
}

typedef struct {
    const char *text;
    guint32 patients;
} Word;

static int compare_words(gconstpointer a, gconstpointer b)
{
    const Word *first = a;
    const Word *second = b;
    if (first->patients != second->patients)
        return first->patients < second->patients ? 1 : -1;
    return strcmp(first->text, second->text);
}

/* The commonest first. */
static GStrv list_words(const VeilRows *rows, guint column)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 patient = 0; patient < rows->count; patient++) {
        const char *text = get_word(rows, patient, column);
        if (text == NULL)
            continue;
        if (!g_hash_table_contains(seen, text)) {
            g_hash_table_insert(seen, (gpointer)text, GUINT_TO_POINTER(words->len));
            g_array_append_vals(words, &(Word){.text = text}, 1);
        }
        g_array_index(words, Word, GPOINTER_TO_UINT(g_hash_table_lookup(seen, text))).patients++;
    }
    g_array_sort(words, compare_words);
    const guint most = MIN(ALL_LEVELS / rows->dictionary->rows->len, MOST_LEVELS);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) levels = g_strv_builder_new();
    for (guint i = 0; i < words->len && g_hash_table_size(keys) < most; i++)
        if (g_hash_table_add(keys, make_key(g_array_index(words, Word, i).text)))
            g_strv_builder_add(levels, g_array_index(words, Word, i).text);
    return g_strv_builder_end(levels);
}

guint32 veil_count_below(const double *values, guint32 count, double value)
{
    guint32 low = 0;
    while (low < count) {
        const guint32 middle = low + (count - low) / 2;
        if (values[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Ascending; NULL if there are too many. */
static GStrv list_codes(const VeilRows *rows, guint column)
{
    double codes[MOST_CODES] = {0};
    guint32 count = 0;
    for (guint32 patient = 0; patient < rows->count; patient++) {
        const double number = veil_rows_get_numbers(rows, patient)[column];
        const guint32 place = veil_count_below(codes, count, number);
        if (isnan(number) || (place < count && codes[place] == number))
            continue;
        if (count == MOST_CODES)
            return NULL;
        memmove(codes + place + 1, codes + place, (count++ - place) * sizeof *codes);
        codes[place] = number;
    }
    GStrv levels = g_new0(char *, count + 1);
    for (guint32 i = 0; i < count; i++)
        levels[i] = g_strdup(veil_number_print(codes[i] + 0.0).text);
    return levels;
}

GArray *veil_aligned_columns_new(const VeilRows *rows)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(VeilAlignedColumn));
    g_array_set_clear_func(columns, clear_column);
    for (guint i = 0; i < rows->dictionary->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(rows->dictionary, i);
        const VeilAlignedColumn column =
            make_column(range->column, range->categories != NULL ? g_strdupv(range->categories)
                                       : holds_words(rows, i)    ? list_words(rows, i)
                                                                 : list_codes(rows, i));
        g_array_append_val(columns, column);
    }
    const VeilAlignedColumn outcome = make_column(rows->outcome, g_strdupv(rows->class_names));
    return g_array_append_val(columns, outcome);
}

/* ---- The cells ---- */

static double read_text(const VeilAlignedColumn *column, const char *text)
{
    double number = NAN;
    if (column->levels == NULL)
        return veil_number_parse(text, &number) ? number : NAN;
    g_autofree char *key = make_key(text);
    const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(column->places, key));
    return place > 0 ? place - 1 : column->level_count;
}

/* Reads the cells of one column, and remembers what the first few distinct ones were. */
typedef struct {
    const VeilAlignedColumn *column;
    guint count;
    struct {
        const char *text;
        double number;
        double cell;
    } known[2 * MOST_LEVELS];
} Reader;

/* One of `text` and `number` is unset. Texts are told apart by their addresses. */
static double read_cell(Reader *reader, const char *text, double number)
{
    if (text == NULL && (isnan(number) || reader->column->levels == NULL))
        return number;
    for (guint i = 0; i < reader->count; i++)
        if (text != NULL ? reader->known[i].text == text : reader->known[i].number == number)
            return reader->known[i].cell;
    const double cell =
        read_text(reader->column, text != NULL ? text : veil_number_print(number).text);
    if (reader->count < G_N_ELEMENTS(reader->known)) {
        reader->known[reader->count].text = text;
        reader->known[reader->count].number = number;
        reader->known[reader->count++].cell = cell;
    }
    return cell;
}

static VeilAligned make_table(const VeilAlignedColumn *columns, guint32 width, guint32 count)
{
    return (VeilAligned){columns, width, count, g_new0(double, (size_t)width *count + 1)};
}

VeilAligned veil_align_real(const GArray *columns, const VeilRows *rows, const guint32 *patients,
                            guint32 count)
{
    VeilAligned table = make_table((gpointer)columns->data, columns->len, count);
    for (guint32 column = 0; column + 1 < table.width; column++) {
        const gboolean is_listed = veil_ranges_get(rows->dictionary, column)->categories != NULL;
        const gboolean is_worded = !is_listed && holds_words(rows, column);
        Reader reader = {.column = &table.columns[column]};
        for (size_t row = 0; row < count; row++) {
            const gint16 code = veil_rows_get_codes(rows, patients[row])[column];
            double *cell = &table.cells[row * table.width + column];
            if (is_listed)
                *cell = code >= 0 ? (double)code : NAN;
            else if (is_worded)
                *cell = read_cell(&reader, get_word(rows, patients[row], column), NAN);
            else
                *cell =
                    read_cell(&reader, NULL, veil_rows_get_numbers(rows, patients[row])[column]);
        }
    }
    for (size_t row = 0; row < count; row++) {
        const gint32 label = rows->labels[patients[row]];
        table.cells[(row + 1) * table.width - 1] = label != VEIL_NO_LABEL ? (double)label : NAN;
    }
    return table;
}

VeilAligned veil_align_made(const GArray *columns, const VeilStandIn *stand_in, VeilRandom *random)
{
    VeilAligned table = make_table((gpointer)columns->data, columns->len, stand_in->row_count);
    g_autofree guint32 *order = veil_random_permutation(random, table.count);
    for (guint32 column = 0; column < table.width; column++) {
        const guint32 from = column + 1 < table.width
                                 ? column + (column >= stand_in->outcome_column)
                                 : stand_in->outcome_column;
        const GStrv levels = stand_in->columns[from].levels;
        const GStrv real_levels = table.columns[column].levels;
        const gboolean is_as_real =
            levels != NULL && real_levels != NULL &&
            g_strv_equal((const char *const *)levels, (const char *const *)real_levels);
        Reader reader = {.column = &table.columns[column]};
        for (size_t row = 0; row < table.count; row++) {
            const double cell = veil_stand_in_get_cell(stand_in, order[row], from);
            table.cells[row * table.width + column] =
                is_as_real || isnan(cell) ? cell
                : levels != NULL          ? read_cell(&reader, levels[(size_t)cell], NAN)
                                          : read_cell(&reader, NULL, cell);
        }
    }
    return table;
}

void veil_aligned_clear(VeilAligned *table)
{
    g_clear_pointer(&table->cells, g_free);
}

VeilAligned veil_aligned_keep_labelled(VeilAligned table, guint32 most)
{
    VeilAligned kept = make_table(table.columns, table.width, MIN(most, table.count));
    kept.count = 0;
    for (guint32 row = 0; row < table.count && kept.count < most; row++)
        if (!isnan(veil_aligned_get(table, row, table.width - 1)))
            memcpy(kept.cells + (size_t)kept.count++ * table.width,
                   table.cells + (size_t)row * table.width, table.width * sizeof(double));
    return kept;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

GArray *veil_aligned_sort(VeilAligned table, guint32 column)
{
    GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(double), table.count + 1);
    for (guint32 row = 0; row < table.count; row++) {
        const double cell = veil_aligned_get(table, row, column);
        if (!isnan(cell))
            g_array_append_val(values, cell);
    }
    g_array_sort(values, compare_numbers);
    return values;
}

/* ---- Features ---- */

/* A category has two more: for a blank, and for a value that is none of its levels. */
static size_t count_features(const VeilAlignedColumn *column)
{
    return column->levels != NULL ? column->level_count + 2 : 1;
}

static void standardise(VeilAligned table, VeilAligned reference, guint32 column,
                        VeilMatrix features, size_t feature)
{
    g_autoptr(GArray) sorted = veil_aligned_sort(reference, column);
    const double *values = (gpointer)sorted->data;
    if (sorted->len == 0)
        return;
    const double median = values[(sorted->len - 1) / 2] / 2 + values[sorted->len / 2] / 2;
    const double unit = fmax(median - values[0], values[sorted->len - 1] - median);
    double mean = 0;
    double squares = 0;
    for (guint i = 0; i < sorted->len && unit > 0; i++) {
        mean += (values[i] - median) / unit / reference.count;
        squares += pow((values[i] - median) / unit, 2) / reference.count;
    }
    const double deviation = sqrt(squares - mean * mean);
    for (guint32 row = 0; row < table.count && deviation > 0; row++) {
        const double cell = veil_aligned_get(table, row, column);
        const double score = ((isnan(cell) ? 0 : (cell - median) / unit) - mean) / deviation;
        veil_matrix_row(features, row)[feature] = (float)fmax(fmin(score, 1e6), -1e6);
    }
}

VeilMatrix veil_aligned_encode(VeilAligned table, VeilAligned reference)
{
    size_t width = 0;
    for (guint32 column = 0; column + 1 < table.width; column++)
        width += count_features(&table.columns[column]);
    VeilMatrix features = veil_matrix_new(table.count, width);
    size_t first = 0;
    for (guint32 column = 0; column + 1 < table.width; column++) {
        if (table.columns[column].levels == NULL)
            standardise(table, reference, column, features, first);
        for (guint32 row = 0; row < table.count && table.columns[column].levels != NULL; row++) {
            const double cell = veil_aligned_get(table, row, column);
            veil_matrix_row(features, row)[first + (isnan(cell) ? 0 : (size_t)cell + 1)] = 1;
        }
        first += count_features(&table.columns[column]);
    }
    return features;
}

gint32 *veil_aligned_list_labels(VeilAligned table)
{
    gint32 *labels = g_new0(gint32, table.count + 1);
    for (guint32 row = 0; row < table.count; row++)
        labels[row] = (gint32)veil_aligned_get(table, row, table.width - 1);
    return labels;
}
