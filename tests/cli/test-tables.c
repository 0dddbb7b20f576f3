/* The inspect and graph commands. */
#include "support/support.h"

#include <glib/gstdio.h>

#define WARD "id;dose;y\n=A;0,5;u\nB;0,7;u\nC;;v\nD;2,1;v\nE;2,3;v\n"

static void test_inspect(void)
{
    g_autofree char *path = veil_test_write_file("ward.csv", WARD, -1);
    g_autoptr(JsonObject) result = veil_test_run_cli_json("inspect '%s'", path);
    JsonObject *dose =
        json_array_get_object_element(json_object_get_array_member(result, "columns"), 1);
    g_assert_cmpint(json_object_get_int_member(result, "rows"), ==, 5);
    g_assert_cmpstr(json_object_get_string_member(dose, "name"), ==, "dose");
    g_assert_cmpstr(json_object_get_string_member(dose, "type"), ==, "number");
    g_assert_cmpint(json_object_get_int_member(dose, "missing"), ==, 1);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(dose, "mean"), 1.4, 1e-12);
    g_assert_cmpuint(json_array_get_length(json_object_get_array_member(result, "warnings")), ==,
                     1);

    g_auto(VeilCliResult) readable = veil_test_run_cli("inspect '%s'", path);
    veil_assert_contains(readable.output, "mean 1.4");
    veil_assert_contains(readable.errors, "“id” looks like an identifier");
}

static void test_edges(void)
{
    g_autofree char *path = veil_test_write_file("ward.csv", WARD, -1);
    g_autofree char *edges = veil_test_scratch_path("edges.csv");
    g_autoptr(JsonObject) result =
        veil_test_run_cli_json("graph '%s' --label y --k 1 --missing 2.3 -o '%s'", path, edges);
    g_assert_cmpint(json_object_get_int_member(result, "edges"), ==, 5);
    g_autofree char *csv = NULL;
    g_assert_true(g_file_get_contents(edges, &csv, NULL, NULL));
    g_assert_cmpstr(csv, ==, "source,target\n'=A,B\nB,C\nC,B\nD,B\nE,B\n");
    GStatBuf status;
    g_assert_cmpint(g_stat(edges, &status), ==, 0);
    g_assert_cmpuint(status.st_mode & 0777, ==, 0600);

    g_auto(VeilCliResult) over = veil_test_run_cli("graph '%s' --label y -o '%s'", path, path);
    veil_assert_contains(over.errors, "an input");
}

static void test_statuses(void)
{
    g_autofree char *path = veil_test_write_file("ward.csv", WARD, -1);
    g_auto(VeilCliResult) unlabelled = veil_test_run_cli("graph '%s'", path);
    g_assert_cmpint(unlabelled.status, ==, 2);
    veil_assert_contains(unlabelled.errors, "--label");
    g_auto(VeilCliResult) absent = veil_test_run_cli("graph '%s.gone' --label y", path);
    g_assert_cmpint(absent.status, ==, 1);
    veil_assert_contains(absent.errors, "does not exist");
}

static void assert_graph(const char *source, const char *options, gint64 nodes, double homophily)
{
    g_autoptr(JsonObject) result = veil_test_run_cli_json("graph '%s' %s", source, options);
    g_assert_cmpint(json_object_get_int_member(result, "nodes"), ==, nodes);
    g_assert_cmpint(json_object_get_int_member(result, "edges"), ==, 5 * nodes);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(result, "homophily"), homophily,
                                   0.002);
}

static void test_sample(void)
{
    assert_graph("sample:breast-cancer", "", 569, 0.948);
}

/* The expected figures were computed with an independent implementation. */
static void test_public_cohorts(void)
{
    static const struct {
        const char *file;
        const char *options;
        gint64 nodes;
        double homophily;
    } cohorts[] = {
        {"wdbc.data", "--label 2 --id 1", 569, 0.948},
        {"heart_failure_clinical_records_dataset.csv", "--label DEATH_EVENT --drop time", 299,
         0.647},
        {"DARWIN.csv", "--label class", 174, 0.698},
        {"diabetes.arff", "--label class", 768, 0.690},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cohorts); i++) {
        g_autofree char *relative = g_build_filename("data", "cohorts", cohorts[i].file, NULL);
        g_autofree char *path = veil_test_shared_path(relative);
        if (path == NULL)
            return;
        assert_graph(path, cohorts[i].options, cohorts[i].nodes, cohorts[i].homophily);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/tables/inspect", test_inspect);
    g_test_add_func("/tables/edges", test_edges);
    g_test_add_func("/tables/statuses", test_statuses);
    g_test_add_func("/tables/sample", test_sample);
    g_test_add_func("/tables/public-cohorts", test_public_cohorts);
    return g_test_run();
}
