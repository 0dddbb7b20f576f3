#include "support/support.h"

#include <glib/gstdio.h>

/* A table and a ring of links, as the options that open them. */
static char *write_ring(void)
{
    g_autoptr(GString) table = g_string_new("id,age,ill\n");
    g_autoptr(GString) edges = g_string_new(NULL);
    for (guint i = 0; i < 60; i++) {
        g_string_append_printf(table, "P %u,%u,%s\n", i, 30 + i * 7 % 41, i < 30 ? "y" : "n");
        g_string_append_printf(edges, "P %u;P %u\n", i, (i + 1) % 60);
    }
    g_autofree char *table_path = veil_test_write_file("ring.csv", table->str, -1);
    g_autofree char *edges_path = veil_test_write_file("links.csv", edges->str, -1);
    return g_strdup_printf("%s --label ill --id id --edges %s", table_path, edges_path);
}

static void test_export_opens_again(void)
{
    g_autofree char *ring = write_ring();
    g_autofree char *path = veil_test_scratch_path("ring.graphml");
    g_autoptr(JsonObject) first = veil_test_run_cli_json("graph %s -o %s", ring, path);
    g_autoptr(JsonObject) again = veil_test_run_cli_json("graph %s", path);
    g_assert_cmpint(json_object_get_int_member(again, "edges"), ==, 120);
    g_assert_cmpint(json_object_get_int_member(again, "links"), ==, 60);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(first, "homophily"), 58.0 / 60,
                                   1e-9);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(again, "homophily"), 58.0 / 60,
                                   1e-9);
    g_autoptr(JsonObject) table = veil_test_run_cli_json("inspect %s", path);
    g_assert_cmpint(json_object_get_int_member(table, "rows"), ==, 60);
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
}

static void test_given_k_outranks_the_file(void)
{
    g_autofree char *path = veil_test_scratch_path("nearest.graphml");
    json_object_unref(veil_test_run_cli_json("graph sample:breast-cancer --k 3 -o %s", path));
    g_autoptr(JsonObject) kept = veil_test_run_cli_json("graph %s", path);
    g_autoptr(JsonObject) changed = veil_test_run_cli_json("graph %s --k 5", path);
    g_assert_cmpint(json_object_get_int_member(kept, "edges"), ==, 569L * 3);
    g_assert_cmpint(json_object_get_int_member(changed, "edges"), ==, 569L * 5);
}

static void assert_refused(const char *command, const char *options, const char *message)
{
    g_autofree char *ring = write_ring();
    g_auto(VeilCliResult) result = veil_test_run_cli("%s %s %s", command, ring, options);
    g_assert_cmpint(result.status, !=, 0);
    veil_assert_contains(result.errors, message);
}

static void test_refusals(void)
{
    g_autofree char *folder = veil_test_scratch_path("");
    g_autofree char *twice = g_strdup_printf("-o %s/x.csv --csv %s/./x.csv", folder, folder);
    g_autofree char *over = g_strdup_printf("-o %s/links.csv", folder);
    assert_refused("graph", twice, "the same file");
    assert_refused("graph", over, "an input");
    assert_refused("graph", "--k 3", "does not apply to links that are supplied");
    assert_refused("train", "--method gcn --epsilon 5 --neighbours 2,3", "cannot be varied");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/graph-files/export", test_export_opens_again);
    g_test_add_func("/graph-files/given-k", test_given_k_outranks_the_file);
    g_test_add_func("/graph-files/refusals", test_refusals);
    return g_test_run();
}
