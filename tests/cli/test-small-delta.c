/* The fixtures are a release at a delta of 1e-8, which they spell 1e-08.0, and its ledger. */
#include "privacy/ledger-file.h"
#include "privacy/ledger.h"
#include "support/support.h"

static const char *find_fixture(const char *name)
{
    return g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL);
}

static void assert_predicts(const char *model)
{
    g_autofree char *table = veil_test_write_file("new.csv", "age,crp\n40,70\n60,10\n55,30\n", -1);
    g_autoptr(JsonObject) result = veil_test_run_cli_json("predict '%s' '%s'", model, table);
    g_assert_cmpuint(json_array_get_length(json_object_get_array_member(result, "predictions")), ==,
                     3);
}

static void test_stored_model(void)
{
    assert_predicts(find_fixture("model-1-small-delta.veilmodel"));
}

static void test_stored_ledger(void)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(
        g_file_get_contents(find_fixture("ledger-1-small-delta.sqlite"), &bytes, &size, NULL));
    g_autofree char *ledger = veil_ledger_dup_path();
    g_autofree char *folder = g_path_get_dirname(ledger);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
    g_assert_true(g_file_set_contents(ledger, bytes, (gssize)size, NULL));

    g_autofree char *model = veil_test_scratch_path("model");
    g_autoptr(JsonObject) listed = veil_test_run_cli_json("ledger --release 1 -o '%s'", model);
    assert_predicts(model);
    /* JSON-GLib's own parser mends nothing. */
    g_autoptr(JsonParser) parser = json_parser_new();
    g_assert_true(json_parser_load_from_file(parser, model, NULL));
    JsonObject *root = json_node_get_object(json_parser_get_root(parser));
    JsonObject *guarantee = json_object_get_object_member(root, "guarantee");
    g_assert_cmpfloat(json_object_get_double_member(guarantee, "delta"), ==, 1e-8);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/small-delta/stored-model", test_stored_model);
    g_test_add_func("/small-delta/stored-ledger", test_stored_ledger);
    return g_test_run();
}
