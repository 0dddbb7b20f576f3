/* The whole of graphveil-cli release, on two threads: 50,000 made-up patients in 10 columns. */
#include "base/number.h"
#include "base/random.h"
#include "bench.h"
#include "support/support.h"

enum {
    PATIENTS = 50000,
    COLUMNS = 10,
};

static char *write_patients(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autoptr(GString) csv = g_string_new("patient");
    for (guint column = 0; column < COLUMNS; column++)
        g_string_append_printf(csv, ",x%u", column);
    g_string_append(csv, ",outcome\n");
    for (guint patient = 0; patient < PATIENTS; patient++) {
        const gboolean is_ill = patient % 4 == 0;
        g_string_append_printf(csv, "P%u", patient);
        for (guint column = 0; column < COLUMNS; column++)
            g_string_append_printf(
                csv, ",%s", veil_number_print(0.4 * is_ill + veil_random_normal(random)).text);
        g_string_append(csv, is_ill ? ",ill\n" : ",well\n");
    }
    return veil_test_write_file("patients.csv", csv->str, -1);
}

static char *write_ranges(void)
{
    g_autoptr(GString) csv = g_string_new("column,min,max,categories\noutcome,,,well|ill\n");
    for (guint column = 0; column < COLUMNS; column++)
        g_string_append_printf(csv, "x%u,-10,10,\n", column);
    return veil_test_write_file("ranges.csv", csv->str, -1);
}

static void time_release(gconstpointer method)
{
    g_autofree char *patients = write_patients();
    g_autofree char *ranges = write_ranges();
    g_autofree char *model = veil_test_scratch_path("model");
    const double start = veil_bench_now();
    g_autoptr(JsonObject) card = veil_test_run_cli_json(
        "release '%s' --label outcome --id patient --ranges '%s' --cohort bench --method %s "
        "--epsilon 1 --threads 2 -o '%s'",
        patients, ranges, (const char *)method, model);
    g_autofree char *work = g_strdup_printf("Releasing %s on 50,000 rows", (const char *)method);
    veil_bench_at_most(work, veil_bench_now() - start, 10, "s");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_data_func("/release/mlp", "mlp", time_release);
    g_test_add_data_func("/release/anchor", "anchor", time_release);
    return g_test_run();
}
