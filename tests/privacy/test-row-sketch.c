/* With `-m thorough --verbose`, this prints the rates that docs/measurements.md gives. */
#include "privacy/row-sketch.h"
#include "support/support.h"

/* How rows are drawn: all different, or as yes/no columns with or without a running number. */
typedef struct {
    guint columns; /* 0 for rows that never coincide */
    double yes;
    gboolean is_numbered;
} Kind;

static guint64 mix(guint64 bits)
{
    for (int i = 0; i < 3; i++)
        bits = (bits ^ (bits >> 32)) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93) + 1;
    return bits;
}

static guint64 *draw_rows(GRand *random, Kind kind, guint count)
{
    guint64 *rows = g_new(guint64, count);
    for (guint i = 0; i < count; i++) {
        guint64 row = kind.is_numbered ? i : 0;
        for (guint column = 0; column < kind.columns; column++)
            row = 2 * row + (g_rand_double(random) < kind.yes);
        for (int half = 0; kind.columns == 0 && half < 2; half++)
            row = row << 32 | g_rand_int(random);
        rows[i] = mix(row);
    }
    return rows;
}

/* The first goes through its stored form, as in the ledger. */
static gboolean match(const guint64 *first, guint first_count, const guint64 *second,
                      guint second_count)
{
    g_autoptr(VeilRowSketch) made = veil_row_sketch_new(first, first_count);
    g_autoptr(GBytes) bytes = veil_row_sketch_to_bytes(made);
    g_assert_cmpuint(g_bytes_get_size(bytes), <=, 272 + MAX(first_count, 1));
    g_autoptr(VeilRowSketch) a = veil_row_sketch_from_bytes(bytes);
    g_autoptr(VeilRowSketch) b = veil_row_sketch_new(second, second_count);
    g_assert_cmpint(veil_row_sketch_matches(a, b), ==, veil_row_sketch_matches(b, a));
    return veil_row_sketch_matches(a, b);
}

typedef struct {
    const char *name;
    guint first; /* the sizes of two files, and how many rows the second takes from the first */
    guint second;
    guint shared;
    Kind kind;
    double second_yes;
    double least; /* the share of such pairs that must match */
    double most;
} Pairs;

static const Pairs pairs[] = {
    {"cut/30-of-100000", 100000, 30, 30, {0}, 0, 1, 1},
    {"cut/30-of-1000000", 1000000, 30, 30, {0}, 0, 1, 1},
    {"cut/30-of-100000-with-3-edits", 100000, 30, 27, {0}, 0, 1, 1},
    {"cut/6-of-1000", 1000, 6, 6, {0}, 0, 1, 1},
    {"cut/4-of-1000", 1000, 4, 4, {0}, 0, 0, 0},
    {"edits/2-of-30", 30, 30, 28, {0}, 0, 1, 1},
    {"edits/300-of-1000", 1000, 1000, 700, {0}, 0, 0.95, 1},
    {"edits/500-of-1000", 1000, 1000, 500, {0}, 0, 0.2, 0.9},
    {"edits/800-of-1000", 1000, 1000, 200, {0}, 0, 0, 0},
    {"yes-no/30-of-1000-in-11-columns", 1000, 30, 30, {11, 0.5, FALSE}, 0.5, 0.95, 1},
    {"yes-no/500-of-1000-in-10-columns", 1000, 500, 500, {10, 0.5, FALSE}, 0.5, 0.95, 1},
    {"yes-no/500-of-1000-in-6-columns", 1000, 500, 500, {6, 0.5, FALSE}, 0.5, 0, 0},
    {"yes-no/all-in-3-columns", 1000, 1000, 1000, {3, 0.5, FALSE}, 0.5, 1, 1},
    {"unrelated/30-and-100000", 100000, 30, 0, {0}, 0, 0, 0},
    {"unrelated/6-and-1000", 1000, 6, 0, {0}, 0, 0, 0.001},
    {"unrelated/1000", 1000, 1000, 0, {0}, 0, 0, 0},
    {"unrelated/3-columns", 300, 300, 0, {3, 0.5, FALSE}, 0.5, 0, 0},
    {"unrelated/6-columns", 60, 60, 0, {6, 0.5, FALSE}, 0.5, 0, 0},
    {"unrelated/10-columns", 1000, 1000, 0, {10, 0.5, FALSE}, 0.5, 0, 0.001},
    {"unrelated/10-columns-30-and-5000", 5000, 30, 0, {10, 0.5, FALSE}, 0.5, 0, 0},
    {"unrelated/16-rare-columns", 1000, 1000, 0, {16, 0.1, FALSE}, 0.1, 0, 0},
    {"unrelated/16-columns-rarer-in-one", 1000, 1000, 0, {16, 0.2, FALSE}, 0.05, 0, 0.05},
    {"unrelated/numbered-3-columns", 1000, 1000, 0, {3, 0.5, TRUE}, 0.5, 0, 0},
    {"unrelated/numbered-3-rare-columns", 1000, 1000, 0, {3, 0.2, TRUE}, 0.2, 0, 0.1},
    /* The known false alarm: over half of these rows are equal, and none has a twin. */
    {"unrelated/numbered-3-rarer-columns", 1000, 1000, 0, {3, 0.1, TRUE}, 0.1, 0.5, 1},
};

static void test_pairs(gconstpointer data)
{
    const Pairs *kind = data;
    const guint trials = g_test_thorough() ? CLAMP(20000000 / kind->first, 1, 10000)
                                           : CLAMP(200000 / kind->first, 1, 100);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Kind other = kind->kind;
    other.yes = kind->second_yes;
    guint matches = 0;
    for (guint trial = 0; trial < trials; trial++) {
        g_autofree guint64 *first = draw_rows(random, kind->kind, kind->first);
        g_autofree guint64 *second = draw_rows(random, other, kind->second);
        for (guint i = 0; i < kind->shared; i++)
            second[i] = first[kind->first - 1 - i];
        matches += match(first, kind->first, second, kind->second);
    }
    g_test_message("%s: %u of %u", kind->name, matches, trials);
    g_assert_cmpfloat(matches, >=, kind->least * trials);
    g_assert_cmpfloat(matches, <=, kind->most * trials);
}

static void test_every_row_twice(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree guint64 *rows = draw_rows(random, (Kind){0}, 400);
    memcpy(rows + 200, rows, 200 * sizeof *rows);
    g_assert_true(match(rows, 400, rows, 200));
    g_assert_false(match(NULL, 0, rows, 200));
}

static void test_damage(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree guint64 *rows = draw_rows(random, (Kind){0}, 100);
    g_autoptr(VeilRowSketch) sketch = veil_row_sketch_new(rows, 100);
    g_autoptr(GBytes) bytes = veil_row_sketch_to_bytes(sketch);
    for (gsize size = 0; size < g_bytes_get_size(bytes); size++) {
        g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(bytes, NULL), size);
        g_assert_null(veil_row_sketch_from_bytes(cut));
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *path = g_strconcat("/row-sketch/", pairs[i].name, NULL);
        g_test_add_data_func(path, &pairs[i], test_pairs);
    }
    g_test_add_func("/row-sketch/every-row-twice", test_every_row_twice);
    g_test_add_func("/row-sketch/damage", test_damage);
    return g_test_run();
}
