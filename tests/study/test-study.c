#include "base/error.h"
#include "cohort/open.h"
#include "study/run.h"
#include "study/study.h"
#include "support/support.h"
#include "support/toy.h"

#include <math.h>

static VeilStudySettings make_settings(const char *options)
{
    VeilStudySettings settings;
    veil_settings_init(veil_study_settings, &settings);
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word != NULL; word += 2)
        g_assert_true(veil_setting_parse(veil_settings_find(veil_study_settings, word[0]),
                                         &settings, word[1], NULL));
    return settings;
}

static VeilStudy *run(const char *options, GError **error)
{
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(300, VEIL_GRAPH_NEAREST);
    const VeilStudySettings settings = make_settings(options);
    return veil_study_run(cohort, &settings, NULL, error);
}

static void test_a_run_ignores_its_company(void)
{
    g_autoptr(VeilStudy) alone = run("method gap epsilon 2 steps 10 repeats 2", NULL);
    g_autoptr(VeilStudy) among = run("method mlp,gap epsilon 1,2 steps 10 repeats 2", NULL);
    g_autoptr(VeilStudy) reseeded = run("method gap epsilon 2 steps 10 repeats 2 seed 1", NULL);
    g_assert_cmpmem(alone->points[0].scores, sizeof alone->points[0].scores,
                    among->points[3].scores, sizeof among->points[3].scores);
    g_assert_cmpfloat(alone->points[0].scores[VEIL_SCORE_AUC].mean, !=,
                      reseeded->points[0].scores[VEIL_SCORE_AUC].mean);
}

static void test_lists_multiply(void)
{
    g_autoptr(VeilStudy) study = run(
        "method mlp,gap,gap-edge epsilon 1,inf hops 1,3 max-degree 2,4 steps 3 repeats 1", NULL);
    g_assert_cmpuint(study->series_count, ==, 1 + 4 + 2);
    g_assert_cmpstr(study->points[8].label, ==, "gap, 3 hops, degree 4");
    for (guint i = 0; i < study->point_count; i++) {
        const VeilCurve *curve = &study->points[i].curve;
        g_assert_cmpuint(curve->steps[curve->count - 1], ==, curve->total_steps);
        g_assert_cmpfloat(curve->test[curve->count - 1], ==,
                          study->points[i].scores[VEIL_SCORE_ACCURACY].mean);
    }

    g_autoptr(GError) error = NULL;
    g_assert_null(run("method gcn hops 3", &error));
    veil_assert_contains(error->message, "gcn looks at most 2 hops");
}

static void check_summary(const char *options, const char *part)
{
    g_autoptr(VeilStudy) study = run(options, NULL);
    g_autofree char *summary = veil_study_summarise(study, VEIL_SCORE_ACCURACY);
    veil_assert_contains(summary, part);
}

static void test_summary_tells_the_truth(void)
{
    check_summary("method mlp epsilon 0.001", "not clearly better than guessing");
    check_summary("method gap epsilon 100 hops 1,2 repeats 2", "too close to call");
    check_summary("method gcn,gap epsilon 30 repeats 2", "per node, gap (");
    check_summary("method gcn,gap epsilon 30 repeats 2", "is ahead of gcn");
    check_summary("method gcn,mlp epsilon 10 repeats 1", "At ε = 10 per patient, mlp scores");
    check_summary("method gcn,mlp epsilon 10 repeats 1", "At ε = 10 per node, gcn scores");
    check_summary("method gap-edge epsilon 1 repeats 1", "protects nothing");
    check_summary("method gap-edge,mlp epsilon 1 repeats 1", "mlp scores");
}

/* The links of a synthetic cohort are as good as its homophily, and chance gives a half. */
static char *summarise_synthetic(const char *options)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open("synthetic", NULL, NULL, NULL, NULL);
    const VeilStudySettings settings = make_settings(options);
    g_autoptr(VeilStudy) study = veil_study_run(cohort, &settings, NULL, NULL);
    return veil_study_summarise(study, VEIL_SCORE_ACCURACY);
}

static void test_summary_explains_an_idle_graph(void)
{
    g_autofree char *idle =
        summarise_synthetic("method gcn epsilon inf steps 20 repeats 1 homophily 0.5");
    g_autofree char *useful =
        summarise_synthetic("method gcn epsilon inf steps 20 repeats 1 homophily 0.9");
    veil_assert_contains(idle, "no clear gain: only");
    veil_assert_contains(idle, "chance gives 50%");
    g_assert_null(strstr(useful, "no clear gain"));
}

static void test_risk_scores_by_hand(void)
{
    /* Risks of 0.2 and 0.8 for three patients each, of whom one and two have the outcome. */
    g_auto(VeilMatrix) logits = veil_matrix_new(6, 2);
    const guint32 patients[] = {0, 1, 2, 3, 4, 5};
    const gint32 labels[] = {0, 0, 1, 0, 1, 1};
    for (size_t row = 0; row < 6; row++)
        veil_matrix_row(logits, row)[1] = logf(row < 3 ? 0.25F : 4);
    double scores[VEIL_SCORE_COUNT];
    veil_scores_measure(logits, patients, labels, 1, scores);
    g_assert_cmpfloat_with_epsilon(scores[VEIL_SCORE_BRIER], (4 * 0.04 + 2 * 0.64) / 6, 1e-6);
    g_assert_cmpfloat_with_epsilon(scores[VEIL_SCORE_CALIBRATION_SLOPE], log(2) / log(4), 1e-5);

    logits.rows = 3;
    veil_scores_measure(logits, patients, labels, 0, scores);
    g_assert_cmpfloat_with_epsilon(scores[VEIL_SCORE_MEAN_RISK], 0.8, 1e-6);
    g_assert_cmpfloat_with_epsilon(scores[VEIL_SCORE_OBSERVED], 2.0 / 3, 1e-6);
}

static void test_a_low_brier_score_wins(void)
{
    g_autoptr(VeilStudy) study = run("method gcn,gap epsilon 30 repeats 2", NULL);
    g_assert_cmpfloat(study->points[1].scores[VEIL_SCORE_BRIER].mean, <,
                      study->points[0].scores[VEIL_SCORE_BRIER].mean);
    g_autofree char *summary = veil_study_summarise(study, VEIL_SCORE_BRIER);
    veil_assert_contains(summary, "is ahead of gcn");
}

static void test_one_repeat_has_no_spread(void)
{
    g_autoptr(VeilStudy) study = run("method mlp epsilon 1 steps 5 repeats 1", NULL);
    g_assert_cmpuint(study->logistic.repeats_done, ==, 1);
    for (VeilScore score = 0; score < VEIL_SCORE_COUNT; score++) {
        g_assert_true(isnan(study->points->scores[score].sd));
        g_autofree char *shown = veil_score_show(score, study->points->scores[score]);
        g_assert_null(strstr(shown, "±"));
    }
}

typedef struct {
    VeilCohort *cohort;
    VeilStudySettings settings;
    VeilStudy *latest;
    VeilJobState state;
} Watched;

static gboolean work(VeilJob *job, gpointer data, GError **error)
{
    const Watched *watched = data;
    g_autoptr(VeilStudy) study = veil_study_run(watched->cohort, &watched->settings, job, error);
    return study != NULL;
}

static void stop_at_first_result(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    Watched *watched = data;
    VeilStudy *snapshot = veil_job_take_snapshot(job);
    if (snapshot != NULL) {
        veil_result_unref(watched->latest);
        watched->latest = snapshot;
        if (snapshot->points[0].repeats_done > 0)
            veil_job_stop(job);
    }
    watched->state = status->state;
}

static void test_stopping_keeps_results(void)
{
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(300, VEIL_GRAPH_NEAREST);
    Watched watched = {.cohort = cohort, .settings = make_settings("repeats 1000")};
    g_autoptr(VeilJob) job = veil_job_new(2);
    veil_job_watch(job, stop_at_first_result, &watched);
    veil_job_start(job, work, &watched, NULL);
    while (!veil_job_state_has_ended(watched.state))
        g_main_context_iteration(NULL, TRUE);
    veil_job_wait_for_all();

    g_autoptr(VeilStudy) study = watched.latest;
    g_assert_cmpint(watched.state, ==, VEIL_JOB_STOPPED);
    g_assert_false(study->is_complete);
    g_assert_true(isfinite(study->points[0].scores[VEIL_SCORE_ACCURACY].mean));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/study/independent-runs", test_a_run_ignores_its_company);
    g_test_add_func("/study/lists", test_lists_multiply);
    g_test_add_func("/study/summary", test_summary_tells_the_truth);
    g_test_add_func("/study/idle-graph", test_summary_explains_an_idle_graph);
    g_test_add_func("/study/risk-scores", test_risk_scores_by_hand);
    g_test_add_func("/study/brier", test_a_low_brier_score_wins);
    g_test_add_func("/study/one-repeat", test_one_repeat_has_no_spread);
    g_test_add_func("/study/stop", test_stopping_keeps_results);
    return g_test_run();
}
