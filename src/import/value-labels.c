#include "import/value-labels.h"

#include "base/number.h"
#include "table/tally.h"

enum {
    CHECK_ROWS = 4096,
};

/* The labelled codes that occur, and whether they outnumber the column's other values. */
static gboolean find_used(const VeilGrid *grid, guint32 column, GHashTable *labels,
                          GHashTable *used, gboolean *is_category, VeilJob *job, GError **error)
{
    GHashTable *missing = veil_grid_declared(grid, column)->missing;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gint64 lead = 0;
    for (guint32 row = 1; row < grid->rows->len; row++) {
        if (row % CHECK_ROWS == 1 && !veil_job_check(job, error))
            return FALSE;
        const char *code = veil_grid_cell(grid, row, column);
        if (*code == '\0' || !g_hash_table_add(seen, (char *)code))
            continue;
        gpointer key = NULL;
        const gboolean is_labelled = g_hash_table_lookup_extended(labels, code, &key, NULL);
        if (is_labelled)
            g_hash_table_add(used, key);
        if (!g_hash_table_contains(missing, code))
            lead += is_labelled ? 1 : -1;
    }
    *is_category = lead > 0;
    return TRUE;
}

/* How many of the codes have each label, however it is spelt. */
static GHashTable *count_bearers(GHashTable *labels)
{
    GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter iter;
    gpointer label = NULL;
    g_hash_table_iter_init(&iter, labels);
    while (g_hash_table_iter_next(&iter, NULL, &label)) {
        char *key = veil_cell_fold(label);
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
        g_hash_table_insert(counts, key, GUINT_TO_POINTER(count + 1));
    }
    return counts;
}

/* Two codes with one label stay apart, and so does a label that could be taken for a code. */
static char *spell_label(const char *code, const char *label, GHashTable *bearers)
{
    g_autofree char *key = veil_cell_fold(label);
    double number = 0;
    const gboolean is_number = veil_number_parse(label, &number);
    const gboolean is_unclear = GPOINTER_TO_UINT(g_hash_table_lookup(bearers, key)) > 1 ||
                                (is_number && !g_str_equal(label, code));
    return is_unclear ? g_strdup_printf("%s (%s)", label, code) : g_strdup(label);
}

/* Returns where the label is stored. */
static guint32 store_label(VeilGrid *grid, VeilDeclaredColumn *declared, const char *code,
                           const char *label, GHashTable *bearers)
{
    g_autofree char *text = spell_label(code, label, bearers);
    const guint32 start = veil_grid_store_text(grid, text, strlen(text));
    const char *cell = grid->text->str + start;
    if (start == 0)
        return 0;
    g_hash_table_insert(declared->codes, g_strdup(cell), g_strdup(code));
    g_hash_table_add(g_hash_table_contains(declared->missing, code) ? declared->missing
                                                                    : declared->values,
                     g_strdup(cell));
    return start;
}

static void show_labels(VeilGrid *grid, guint32 column, GHashTable *starts)
{
    for (guint32 row = 1; row < grid->rows->len; row++) {
        const guint32 start =
            GPOINTER_TO_UINT(g_hash_table_lookup(starts, veil_grid_cell(grid, row, column)));
        if (start != 0)
            g_array_index(grid->starts, guint32, veil_grid_row(grid, row)->first_cell + column) =
                start;
    }
}

gboolean veil_grid_apply_labels(VeilGrid *grid, guint32 column, GHashTable *labels, VeilJob *job,
                                GError **error)
{
    VeilDeclaredColumn *declared = veil_grid_declared(grid, column);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean is_category = FALSE;
    if (!find_used(grid, column, labels, used, &is_category, job, error))
        return FALSE;
    g_autoptr(GHashTable) bearers = is_category ? count_bearers(labels) : NULL;
    g_autoptr(GHashTable) starts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree gpointer *codes = g_hash_table_get_keys_as_array(used, NULL);
    for (gpointer *code = codes; *code != NULL; code++) {
        const char *label = g_hash_table_lookup(labels, *code);
        if (is_category)
            g_hash_table_insert(
                starts, *code,
                GUINT_TO_POINTER(store_label(grid, declared, *code, label, bearers)));
        else
            g_hash_table_insert(declared->labels, g_strdup(*code), g_strdup(label));
    }
    if (is_category) {
        declared->type = VEIL_COLUMN_CATEGORY;
        show_labels(grid, column, starts);
    }
    return TRUE;
}

static int compare_codes(gconstpointer a, gconstpointer b)
{
    double first = 0;
    double second = 0;
    const gboolean is_first_number = veil_number_parse(a, &first);
    if (is_first_number != veil_number_parse(b, &second))
        return is_first_number ? -1 : 1;
    return is_first_number ? (first > second) - (first < second) : strcmp(a, b);
}

void veil_grid_attach_labels(VeilGrid *grid, guint32 column, GHashTable *labels)
{
    VeilDeclaredColumn *declared = veil_grid_declared(grid, column);
    g_autoptr(GHashTable) bearers = count_bearers(labels);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) codes = g_list_sort(g_hash_table_get_keys(labels), compare_codes);
    for (const GList *link = codes; link != NULL; link = link->next) {
        const char *code = link->data;
        const char *plain = g_hash_table_lookup(labels, code);
        double number = 0;
        char *label =
            veil_number_parse(plain, &number) ? spell_label(code, plain, bearers) : g_strdup(plain);
        g_hash_table_insert(declared->labels, g_strdup(code), label);
        if (!veil_cell_is_missing_number(code) &&
            !veil_codes_cover(declared->missing_codes, code) &&
            g_hash_table_add(listed, veil_cell_fold(label)))
            g_ptr_array_add(declared->categories, g_strdup(label));
    }
}
