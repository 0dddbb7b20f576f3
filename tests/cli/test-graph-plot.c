#include "support/support.h"

static char *save_places(guint seed, guint threads)
{
    g_autofree char *plot = veil_test_scratch_path("graph.svg");
    g_autofree char *csv = veil_test_scratch_path("graph.csv");
    g_auto(VeilCliResult) result = veil_test_run_cli(
        "graph sample:breast-cancer --plot '%s' --csv '%s' --seed %u --threads %u", plot, csv, seed,
        threads);
    g_assert_cmpint(result.status, ==, 0);
    g_assert_true(g_file_test(plot, G_FILE_TEST_IS_REGULAR));
    char *places = NULL;
    g_assert_true(g_file_get_contents(csv, &places, NULL, NULL));
    return places;
}

static void test_the_seed_decides_the_picture(void)
{
    g_autofree char *first = save_places(0, 1);
    g_autofree char *again = save_places(0, 2);
    g_autofree char *other = save_places(1, 1);
    g_assert_true(g_str_equal(first, again));
    g_assert_false(g_str_equal(first, other));
}

static void test_the_table_is_never_replaced(void)
{
    g_autofree char *table = veil_test_write_file("table.csv", "age,ill\n1,yes\n2,no\n", -1);
    g_auto(VeilCliResult) result =
        veil_test_run_cli("graph '%s' --label ill --csv '%s'", table, table);
    g_assert_cmpint(result.status, ==, 1);
    veil_assert_contains(result.errors, "an input");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/graph-plot/seed", test_the_seed_decides_the_picture);
    g_test_add_func("/graph-plot/table-kept", test_the_table_is_never_replaced);
    return g_test_run();
}
