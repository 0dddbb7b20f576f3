/* A stand-in's rehearsal, which must keep up with a slider, and the whole of graphveil-cli
 * synthesise, both on two threads. */
#include "bench.h"
#include "fidelity/rehearsal.h"
#include "release/intake.h"
#include "support/support.h"
#include "wide-table.h"

enum {
    REPEATS = 9
};

static VeilIntake *take_in(const VeilWideTable *table)
{
    g_autofree char *patients = veil_bench_write_wide_patients(table);
    g_autofree char *path = veil_bench_write_wide_ranges(table);
    g_autoptr(VeilRanges) ranges = veil_ranges_read(path, NULL, NULL);
    VeilTableSettings reading;
    veil_settings_init(veil_table_settings, &reading);
    char outcome[] = "outcome";
    const VeilIntakeRequest request = {patients, &reading, &(VeilCohortSettings){.label = outcome},
                                       ranges, TRUE};
    return veil_intake_read(&request, NULL, NULL);
}

static void time_rehearsal(gconstpointer data)
{
    const VeilWideTable *table = data;
    g_autoptr(VeilIntake) intake = take_in(table);
    g_autoptr(VeilJob) job = veil_job_new(2);
    double first_halves[REPEATS];
    double milliseconds[REPEATS];
    for (guint i = 0; i < REPEATS; i++) {
        const VeilStandInRehearsalSettings settings = {.epsilon = 1 + i, .delta = 1e-5};
        const double start = veil_bench_now();
        g_autoptr(VeilStandInRehearsal) begun =
            veil_stand_in_rehearsal_begin(intake->rows, &settings, job, NULL);
        first_halves[i] = 1000 * (veil_bench_now() - start);
        g_autoptr(VeilStandInRehearsal) rehearsal =
            veil_stand_in_rehearsal_finish(begun, intake->rows, job, NULL);
        milliseconds[i] = 1000 * (veil_bench_now() - start);
        g_assert_nonnull(rehearsal);
    }
    g_autofree char *work =
        g_strdup_printf("Rehearsing a stand-in of %u rows of %u columns, from %s", table->patients,
                        table->columns, table->has_ranges ? "ranges" : "names");
    veil_bench_at_most(work, veil_bench_median(milliseconds, REPEATS), 300, "ms");
    veil_bench_note("Of that, until the window can redraw",
                    veil_bench_median(first_halves, REPEATS), "ms");
}

static void time_command(gconstpointer data)
{
    const VeilWideTable *table = data;
    g_autofree char *patients = veil_bench_write_wide_patients(table);
    g_autofree char *ranges = veil_bench_write_wide_ranges(table);
    g_autofree char *output = veil_test_scratch_path("stand-in.csv");
    const double start = veil_bench_now();
    g_autoptr(JsonObject) card =
        veil_test_run_cli_json("synthesise '%s' --label outcome --id patient --ranges '%s' "
                               "--cohort Wide --epsilon 1 --threads 2 -o '%s'",
                               patients, ranges, output);
    g_autofree char *work =
        g_strdup_printf("Releasing a stand-in of %u rows of %u columns, from %s", table->patients,
                        table->columns, table->has_ranges ? "ranges" : "names");
    veil_bench_at_most(work, veil_bench_now() - start, 15, "s");
    veil_bench_at_most("The most memory of a release so far", veil_bench_child_peak_mebibytes(),
                       500, "MiB");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    static const VeilWideTable tables[] = {
        {600, 30, TRUE}, {600, 30, FALSE}, {100000, 40, TRUE}, {100000, 40, FALSE}};
    g_test_add_data_func("/stand-in/rehearsal/ranges", &tables[0], time_rehearsal);
    g_test_add_data_func("/stand-in/rehearsal/names", &tables[1], time_rehearsal);
    g_test_add_data_func("/stand-in/command/ranges", &tables[2], time_command);
    g_test_add_data_func("/stand-in/command/names", &tables[3], time_command);
    return g_test_run();
}
