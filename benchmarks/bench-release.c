/* The whole of graphveil-cli release, on two threads, for made-up patients. */
#include "bench.h"
#include "support/support.h"
#include "wide-table.h"

typedef struct {
    const char *method;
    VeilWideTable table;
} Trial;

static void time_release(gconstpointer data)
{
    const Trial *trial = data;
    g_autofree char *patients = veil_bench_write_wide_patients(&trial->table);
    g_autofree char *ranges = veil_bench_write_wide_ranges(&trial->table);
    g_autofree char *model = veil_test_scratch_path("model");
    const double start = veil_bench_now();
    g_autoptr(JsonObject) card =
        veil_test_run_cli_json("release '%s' --label outcome --id patient --ranges '%s' --cohort "
                               "%s --other-patients --method %s "
                               "--epsilon 1 --threads 2 -o '%s'",
                               patients, ranges, g_test_get_path(), trial->method, model);
    g_autofree char *work = g_strdup_printf(
        "Releasing %s on %u rows of %u columns, from %s", trial->method, trial->table.patients,
        trial->table.columns, trial->table.has_ranges ? "ranges" : "names");
    veil_bench_at_most(work, veil_bench_now() - start, 10, "s");
    veil_bench_at_most("The most memory of a release so far", veil_bench_child_peak_mebibytes(),
                       500, "MiB");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    static const Trial trials[] = {{"mlp", {50000, 10, TRUE}},
                                   {"anchor", {50000, 10, TRUE}},
                                   {"additive", {100000, 40, TRUE}},
                                   {"additive", {100000, 40, FALSE}}};
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        g_autofree char *path = g_strdup_printf("/release/%zu-%s", i, trials[i].method);
        g_test_add_data_func(path, &trials[i], time_release);
    }
    return g_test_run();
}
