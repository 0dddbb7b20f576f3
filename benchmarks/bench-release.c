/* The whole of graphveil-cli release, on two threads, for made-up patients. */
#include "base/number.h"
#include "base/random.h"
#include "bench.h"
#include "support/support.h"

#include <math.h>
#include <sys/resource.h>

typedef struct {
    const char *method;
    guint patients;
    guint columns; /* of which every fourth is a category if there are no ranges */
    gboolean has_ranges;
} Trial;

static char *write_patients(const Trial *trial)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autoptr(GString) csv = g_string_new("patient");
    for (guint column = 0; column < trial->columns; column++)
        g_string_append_printf(csv, ",x%u", column);
    g_string_append(csv, ",outcome\n");
    for (guint patient = 0; patient < trial->patients; patient++) {
        const gboolean is_ill = patient % 4 == 0;
        g_string_append_printf(csv, "P%u", patient);
        for (guint column = 0; column < trial->columns; column++) {
            const double value = 0.4 * is_ill + veil_random_normal(random);
            if (trial->has_ranges || column % 4 != 0)
                g_string_append_printf(csv, ",%s",
                                       veil_number_print(round(1e4 * value) / 1e4).text);
            else
                g_string_append_printf(csv, ",ward %d", (int)(3 * value));
        }
        g_string_append(csv, is_ill ? ",ill\n" : ",well\n");
    }
    return veil_test_write_file("patients.csv", csv->str, -1);
}

static char *write_ranges(const Trial *trial)
{
    g_autoptr(GString) csv = g_string_new("column,min,max,categories\noutcome,,,well|ill\n");
    for (guint column = 0; column < trial->columns; column++)
        g_string_append_printf(csv, trial->has_ranges ? "x%u,-10,10,\n" : "x%u,,,\n", column);
    return veil_test_write_file("ranges.csv", csv->str, -1);
}

static void time_release(gconstpointer data)
{
    const Trial *trial = data;
    g_autofree char *patients = write_patients(trial);
    g_autofree char *ranges = write_ranges(trial);
    g_autofree char *model = veil_test_scratch_path("model");
    const double start = veil_bench_now();
    g_autoptr(JsonObject) card =
        veil_test_run_cli_json("release '%s' --label outcome --id patient --ranges '%s' --cohort "
                               "%s --other-patients --method %s "
                               "--epsilon 1 --threads 2 -o '%s'",
                               patients, ranges, g_test_get_path(), trial->method, model);
    g_autofree char *work =
        g_strdup_printf("Releasing %s on %u rows of %u columns, from %s", trial->method,
                        trial->patients, trial->columns, trial->has_ranges ? "ranges" : "names");
    veil_bench_at_most(work, veil_bench_now() - start, 10, "s");
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    veil_bench_at_most("The most memory of a release so far", (double)usage.ru_maxrss / 1024, 500,
                       "MiB");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    static const Trial trials[] = {{"mlp", 50000, 10, TRUE},
                                   {"anchor", 50000, 10, TRUE},
                                   {"additive", 100000, 40, TRUE},
                                   {"additive", 100000, 40, FALSE}};
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        g_autofree char *path = g_strdup_printf("/release/%zu-%s", i, trials[i].method);
        g_test_add_data_func(path, &trials[i], time_release);
    }
    return g_test_run();
}
