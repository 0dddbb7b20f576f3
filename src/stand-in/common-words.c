#include "stand-in/common-words.h"

#include "base/number.h"
#include "privacy/gaussian.h"
#include "table/cell.h"

enum {
    MOST_LEVELS = 1000
};

typedef struct {
    const char *text;
    guint32 patients;
    float noisy;
} Spelling;

static const char *get_word(const VeilRows *rows, guint32 patient, guint column)
{
    return rows->words[(size_t)patient * rows->dictionary->rows->len + column];
}

static int compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Spelling *)a)->text, ((const Spelling *)b)->text);
}

static int compare_counts(gconstpointer a, gconstpointer b)
{
    const float first = ((const Spelling *)a)->noisy;
    const float second = ((const Spelling *)b)->noisy;
    return first != second ? (first < second) - (first > second) : compare_texts(a, b);
}

/* Each spelling stands alone: to pool "Male" with "male" would need a spelling from some row. */
static GArray *count_spellings(const VeilRows *rows, guint column, const VeilGroup *group)
{
    GArray *spellings = g_array_new(FALSE, FALSE, sizeof(Spelling));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 i = 0; i < group->count; i++) {
        const char *word = get_word(rows, group->patients[i], column);
        if (word == NULL)
            continue;
        if (!g_hash_table_contains(places, word)) {
            g_hash_table_insert(places, (gpointer)word, GUINT_TO_POINTER(spellings->len));
            g_array_append_vals(spellings, &(Spelling){.text = word}, 1);
        }
        g_array_index(spellings, Spelling, GPOINTER_TO_UINT(g_hash_table_lookup(places, word)))
            .patients++;
    }
    g_array_sort(spellings, compare_texts);
    return spellings;
}

/* Leaves those that pass, the commonest first. */
static void keep_common(GArray *spellings, double share, double delta, VeilPurse *purse)
{
    /* The spare cell lets an empty column pay its share too. */
    g_auto(VeilExactSum) sum = veil_exact_sum_new(spellings->len + 1, 1);
    g_autofree float *noisy = g_new(float, sum.length);
    for (guint i = 0; i < spellings->len; i++)
        for (guint32 left = g_array_index(spellings, Spelling, i).patients; left > 0; left--)
            veil_exact_sum_count(&sum, i);
    const double deviation = veil_purse_release(purse, share, &sum, noisy);
    const double margin = 1 + 1e-5; /* more than the grid and a float's rounding can add */
    const double threshold = margin * (1 + deviation * fmax(veil_normal_tail_point(delta), 0));
    guint passed = 0;
    for (guint i = 0; i < spellings->len; i++) {
        g_array_index(spellings, Spelling, i).noisy = noisy[i];
        passed += noisy[i] > threshold;
    }
    g_array_sort(spellings, compare_counts);
    g_array_set_size(spellings, MIN(passed, MOST_LEVELS));
}

static double read_number(gconstpointer spelling)
{
    double number = 0;
    return veil_number_parse(((const Spelling *)spelling)->text, &number) ? number : NAN;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return (read_number(a) > read_number(b)) - (read_number(a) < read_number(b));
}

/* Values that are all numbers are taken to be in order. */
static gboolean put_in_order(GArray *common)
{
    for (guint i = 0; i < common->len; i++)
        if (isnan(read_number(&g_array_index(common, Spelling, i))))
            return FALSE;
    g_array_sort(common, compare_numbers);
    return TRUE;
}

/* Of those that differ only in case or spacing, the commonest names them all. */
static GStrv list_levels(const GArray *common, GHashTable *cells)
{
    g_autoptr(GStrvBuilder) levels = g_strv_builder_new();
    for (guint i = 0; i < common->len; i++) {
        const char *text = g_array_index(common, Spelling, i).text;
        g_autofree char *key = veil_cell_fold(text);
        if (g_hash_table_contains(cells, key) || g_str_equal(key, VEIL_RARE_VALUES))
            continue;
        const guint cell = g_hash_table_size(cells);
        g_hash_table_insert(cells, g_steal_pointer(&key), GUINT_TO_POINTER(cell));
        g_strv_builder_add(levels, text);
    }
    g_strv_builder_add(levels, VEIL_RARE_VALUES);
    return g_strv_builder_end(levels);
}

void veil_margin_find_words(VeilMargin *margin, const VeilRows *rows, guint column,
                            const VeilGroup *group, double share, double delta, VeilPurse *purse)
{
    g_autoptr(GArray) spellings = count_spellings(rows, column, group);
    keep_common(spellings, share, delta, purse);
    margin->is_ordered = put_in_order(spellings);
    g_autoptr(GHashTable) cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    margin->levels = list_levels(spellings, cells);
    margin->cell_count = g_strv_length(margin->levels);
    margin->has_unsure_levels = TRUE;
    for (guint32 i = 0; i < group->count; i++) {
        const char *word = get_word(rows, group->patients[i], column);
        g_autofree char *key = word != NULL ? veil_cell_fold(word) : NULL;
        gpointer cell = GUINT_TO_POINTER(margin->cell_count - (word != NULL));
        if (key != NULL)
            g_hash_table_lookup_extended(cells, key, NULL, &cell);
        margin->real_cells[i] = (guint16)GPOINTER_TO_UINT(cell);
    }
}
