/* The neighbour graph and two private methods on the 101,766 rows of the Diabetes 130-US hospitals
 * table, on two threads. Without that table, on made-up patients of the same shape. */
#include "base/startup.h"
#include "bench.h"
#include "cohort/open.h"
#include "cohort/synthetic.h"
#include "graph/nearest.h"
#include "study/run.h"
#include "study/study.h"
#include "support/support.h"

enum {
    THREADS = 2,
    DEFAULT_REPEATS = 5,
    BLOCK = 1024,
    TIMED_BLOCKS = 600,
};

static void set(const VeilSetting *table, gpointer values, const char *name, const char *text)
{
    if (!veil_setting_parse(veil_settings_find(table, name), values, text, NULL))
        g_error("Cannot set %s", name);
}

static VeilCohort *open_cohort(VeilJob *job, GError **error)
{
    g_autofree char *path = veil_test_shared_path("data/cohorts/diabetic_data.csv.gz");
    VeilTableSettings table;
    VeilCohortSettings cohort;
    veil_settings_init(veil_table_settings, &table);
    veil_settings_init(veil_cohort_settings, &cohort);
    if (path == NULL) {
        cohort.patients = 101766;
        cohort.features = 200;
        return veil_cohort_new_synthetic(&cohort, 0, job, error);
    }
    set(veil_cohort_settings, &cohort, "label", "readmitted");
    set(veil_cohort_settings, &cohort, "drop", "encounter_id,patient_nbr,discharge_disposition_id");
    set(veil_table_settings, &table, "type", "admission_type_id=category");
    set(veil_table_settings, &table, "type", "admission_source_id=category");
    VeilCohort *opened = veil_cohort_open(path, &table, &cohort, job, error);
    veil_settings_clear(veil_table_settings, &table);
    veil_settings_clear(veil_cohort_settings, &cohort);
    return opened;
}

static gboolean multiply_blocks(G_GNUC_UNUSED VeilJob *job, G_GNUC_UNUSED size_t thread,
                                gpointer data, G_GNUC_UNUSED GError **error)
{
    const VeilMatrix *features = data;
    g_auto(VeilMatrix) products = veil_matrix_new(BLOCK, BLOCK);
    for (size_t i = 0; i < TIMED_BLOCKS / THREADS; i++)
        veil_matrix_multiply(
            VEIL_PRODUCT_ABT, veil_matrix_view(*features, 0, BLOCK),
            veil_matrix_view(*features, (i % (features->rows / BLOCK - 1) + 1) * BLOCK, BLOCK), 0,
            products);
    return TRUE;
}

static void measure_graph(const VeilCohort *cohort, VeilJob *job)
{
    VeilMatrix features = cohort->features;
    double start = veil_bench_now();
    veil_job_for_each(job, THREADS, multiply_blocks, &features, NULL);
    const double blocks = (double)features.rows / BLOCK;
    const double bare = (veil_bench_now() - start) / TIMED_BLOCKS * blocks * (blocks + 1) / 2;

    start = veil_bench_now();
    g_autoptr(VeilGraph) graph = veil_graph_new_nearest(features, 5, job, NULL);
    const double nearest = veil_bench_now() - start;
    veil_bench_note("Its neighbour graph, k = 5", nearest, "s");
    veil_bench_note("  the bare products, each pair once", bare, "s");
    veil_bench_at_most("  graph over baseline", nearest / bare, 1.5, "×");
    veil_bench_at_most("  peak memory", veil_bench_peak_mebibytes(), 1024, "MiB");
}

static gboolean measure_method(const VeilCohort *cohort, const char *method, guint repeats,
                               VeilJob *job, GError **error)
{
    VeilStudySettings settings;
    veil_settings_init(veil_study_settings, &settings);
    set(veil_study_settings, &settings, "method", method);
    set(veil_study_settings, &settings, "epsilon", "5");
    settings.repeats = repeats;
    const double start = veil_bench_now();
    g_autoptr(VeilStudy) study = veil_study_run(cohort, &settings, job, error);
    if (study == NULL)
        return FALSE;
    g_autofree char *work = g_strdup_printf("%s at epsilon 5, repeats: %u", method, repeats);
    veil_bench_at_most(work, veil_bench_now() - start, 20, "s");
    veil_bench_note("  accuracy", 100 * study->points[0].scores[VEIL_SCORE_ACCURACY].mean, "%");
    veil_bench_at_most("  peak memory", veil_bench_peak_mebibytes(), 2048, "MiB");
    return TRUE;
}

static gboolean work(VeilJob *job, G_GNUC_UNUSED gpointer data, GError **error)
{
    const double start = veil_bench_now();
    g_autoptr(VeilCohort) cohort = open_cohort(job, error);
    if (cohort == NULL)
        return FALSE;
    g_autofree char *opening =
        g_strdup_printf("Opening %u patients with %zu features, graph and all",
                        cohort->patient_count, cohort->features.columns);
    veil_bench_note(opening, veil_bench_now() - start, "s");
    measure_graph(cohort, job);
    return measure_method(cohort, "mlp", 1, job, error) &&
           measure_method(cohort, "gap", 1, job, error) &&
           measure_method(cohort, "mlp", DEFAULT_REPEATS, job, error) &&
           measure_method(cohort, "gap", DEFAULT_REPEATS, job, error);
}

int main(void)
{
    veil_startup();
    g_autoptr(VeilJob) job = veil_job_new(THREADS);
    veil_job_start(job, work, NULL, NULL);
    veil_job_wait_for_all();
    const GError *error = veil_job_get_status(job).error;
    if (error != NULL)
        g_printerr("%s\n", error->message);
    return error != NULL;
}
