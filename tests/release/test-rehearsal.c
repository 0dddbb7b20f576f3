#include "release/rehearsal.h"
#include "study/plan.h"
#include "study/test-predictions.h"
#include "support/support.h"

#include <math.h>

enum {
    PATIENTS = 300,
    MOST_REPEATS = 20
};

/* A study whose predictions are made up. A model's log odds for a patient are their `luck`, plus
 * the model's shift, plus its skill if they have the outcome. */
typedef struct {
    VeilStudy study;
    VeilStudyPoint points[2];
    double luck[PATIENTS];
    GArray *risks[2]; /* Risk, for each point */
} Trial;

typedef struct {
    guint repeat;
    gboolean is_case;
    double log_odds;
} Risk;

static double draw_normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static void begin_trial(Trial *trial, GRand *random, guint repeats)
{
    gint32 labels[PATIENTS];
    *trial = (Trial){0};
    for (guint i = 0; i < PATIENTS; i++) {
        labels[i] = i % 4 == 0;
        trial->luck[i] = draw_normal(random);
    }
    g_auto(VeilMatrix) features = veil_matrix_new(PATIENTS, 1);
    g_autoptr(VeilGraph) graph = veil_graph_new_from_edges(PATIENTS, NULL, 0);
    trial->study = (VeilStudy){
        .cohort = veil_cohort_new_from_parts(features, labels, 2, graph, VEIL_GRAPH_NEAREST, 1),
        .settings = {.repeats = repeats, .seed = g_rand_int(random)},
        .point_count = 2,
        .points = trial->points};
    trial->study.test_predictions = veil_test_predictions_new(&trial->study, 10000, NULL, NULL);
    for (int point = 0; point < 2; point++)
        trial->risks[point] = g_array_new(FALSE, FALSE, sizeof(Risk));
}

static void end_trial(Trial *trial)
{
    veil_test_predictions_unref(trial->study.test_predictions);
    veil_cohort_unref(trial->study.cohort);
    for (int point = 0; point < 2; point++)
        g_array_unref(trial->risks[point]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, end_trial)

static void predict(Trial *trial, guint point, guint repeat, double skill, double shift)
{
    const VeilCohort *cohort = trial->study.cohort;
    g_auto(VeilSplit) split = veil_study_make_split(cohort, trial->study.settings.seed, repeat);
    g_auto(VeilMatrix) logits = veil_matrix_new(split.test.count, 2);
    for (guint32 i = 0; i < split.test.count; i++) {
        const guint32 patient = split.test.patients[i];
        const Risk risk = {repeat, cohort->labels[patient],
                           trial->luck[patient] + shift + skill * cohort->labels[patient]};
        veil_matrix_row(logits, i)[1] = (float)risk.log_odds;
        g_array_append_val(trial->risks[point], risk);
    }
    veil_test_predictions_put(trial->study.test_predictions, point, repeat, logits);
    trial->points[point].kept_repeats |= G_GUINT64_CONSTANT(1) << repeat;
}

static void predict_all(Trial *trial, guint point, double skill, double shift)
{
    for (guint repeat = 0; repeat < trial->study.settings.repeats; repeat++)
        predict(trial, point, repeat, skill, shift);
}

static double share_flagged(const GArray *risks, gboolean is_case, double cut)
{
    double flagged = 0;
    double all = 0;
    for (guint i = 0; i < risks->len; i++) {
        const Risk risk = g_array_index(risks, Risk, i);
        all += risk.is_case == is_case;
        flagged += risk.is_case == is_case && risk.log_odds >= cut;
    }
    return flagged / all;
}

/* Tries every patient's risk as the threshold. */
static double find_most(const GArray *risks, double false_alarms)
{
    double most = 0;
    for (guint i = 0; i < risks->len; i++) {
        const double cut = g_array_index(risks, Risk, i).log_odds;
        if (share_flagged(risks, FALSE, cut) <= false_alarms)
            most = fmax(most, share_flagged(risks, TRUE, cut));
    }
    return most;
}

static VeilRehearsedDecision decide(Trial *trial, VeilDecision chosen)
{
    VeilRehearsedClass classes[] = {{.prevalence = 0.75}, {.prevalence = 0.25}};
    return veil_rehearsal_decide(&(VeilRehearsal){&trial->study, classes}, chosen);
}

static void test_equal_false_alarms(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Trial) trial;
    begin_trial(&trial, random, 5);
    predict_all(&trial, VEIL_REHEARSAL_PRIVATE, 0.2, 0);
    predict_all(&trial, VEIL_REHEARSAL_PLAIN, 2, -2);
    for (int percent = 10; percent < 100; percent += 10) {
        const double cut = log(percent / (100.0 - percent));
        const double flagged = share_flagged(trial.risks[0], FALSE, cut);
        const VeilRehearsedDecision found = decide(&trial, (VeilDecision){1, percent / 100.0});
        g_assert_cmpfloat_with_epsilon(found.flagged, flagged, 1e-12);
        g_assert_cmpfloat_with_epsilon(found.missed, 1 - share_flagged(trial.risks[0], TRUE, cut),
                                       1e-12);
        g_assert_cmpfloat_with_epsilon(
            found.missed - found.missed_without_privacy,
            find_most(trial.risks[1], flagged) - find_most(trial.risks[0], flagged), 1e-12);
    }
    /* At one threshold for both, this near coin toss would seem to miss fewer than its rival. */
    const VeilRehearsedDecision even = decide(&trial, (VeilDecision){1, 0.5});
    g_assert_cmpfloat(even.missed, <=, 1 - share_flagged(trial.risks[1], TRUE, 0));
    g_assert_cmpfloat(even.missed, >, even.missed_without_privacy + 0.3);
}

static void test_the_same_ranking_costs_nothing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_auto(Trial) trial;
    begin_trial(&trial, random, 5);
    predict_all(&trial, VEIL_REHEARSAL_PRIVATE, 3, -3);
    predict_all(&trial, VEIL_REHEARSAL_PLAIN, 3, -1);
    for (int percent = 1; percent < 100; percent += 7) {
        const VeilRehearsedDecision found = decide(&trial, (VeilDecision){1, percent / 100.0});
        g_assert_cmpfloat_with_epsilon(found.missed, found.missed_without_privacy, 1e-12);
    }
    const VeilDecision unchosen = decide(&trial, (VeilDecision){VEIL_UNSET, NAN}).decision;
    g_assert_cmpuint(unchosen.positive, ==, 1);
    g_assert_cmpfloat(unchosen.threshold, ==, 0.25);
    g_assert_cmpfloat(decide(&trial, (VeilDecision){0, NAN}).decision.threshold, ==, 0.75);
}

static double count_pairs(const GArray *risks, guint repeat)
{
    double won = 0;
    double pairs = 0;
    for (guint i = 0; i < risks->len * risks->len; i++) {
        const Risk a = g_array_index(risks, Risk, i / risks->len);
        const Risk b = g_array_index(risks, Risk, i % risks->len);
        if (a.repeat == repeat && b.repeat == repeat && a.is_case && !b.is_case) {
            won += a.log_odds > b.log_odds;
            pairs++;
        }
    }
    return won / pairs;
}

static void test_auc_counts_pairs(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(Trial) trial;
    begin_trial(&trial, random, 4);
    g_assert_true(isnan(veil_study_estimate_auc(&trial.study, 0, 1).value));
    double mean = 0;
    /* One repeat is unfinished, and each other has its own shift, which must not matter. */
    for (guint repeat = 1; repeat < 4; repeat++) {
        predict(&trial, 0, repeat, 1, repeat - 2.0);
        mean += count_pairs(trial.risks[0], repeat) / 3;
    }
    for (guint32 label = 0; label < 2; label++)
        g_assert_cmpfloat_with_epsilon(veil_study_estimate_auc(&trial.study, 0, label).value, mean,
                                       1e-3);
}

/* A model of skill d has an AUC of Φ(d / √2) on new patients. */
static void check_coverage(double skill, double spread, double widest)
{
    enum {
        TRIALS = 200
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    guint covered = 0;
    double width = 0;
    for (guint i = 0; i < TRIALS; i++) {
        g_auto(Trial) trial;
        begin_trial(&trial, random, MOST_REPEATS);
        for (guint repeat = 0; repeat < MOST_REPEATS; repeat++)
            predict(&trial, 0, repeat, skill + spread * draw_normal(random), 0);
        const VeilRate auc = veil_study_estimate_auc(&trial.study, 0, 1);
        const double truth = erfc(-(skill + spread * draw_normal(random)) / 2) / 2;
        covered += auc.low <= truth && truth <= auc.high;
        width += (auc.high - auc.low) / TRIALS;
    }
    g_test_message("covered %u of %d, width %g", covered, TRIALS, width);
    g_assert_cmpuint(covered, >=, 0.9 * TRIALS);
    g_assert_cmpfloat(width, <, widest);
}

static void test_the_interval_covers_one_more_model(void)
{
    check_coverage(1, 0, 0.2);
    check_coverage(3, 0.3, 0.1);
    check_coverage(0.3, 0.4, 0.55);
}

static VeilWorth judge(double auc, double reach, double plain)
{
    return veil_rehearsal_judge(&(VeilRehearsedClass){
        .auc = {auc, auc - reach, auc + reach, 100},
        .plain_auc = {plain, plain - 0.05, plain + 0.05, 100},
    });
}

static void test_verdicts(void)
{
    g_assert_cmpint(judge(NAN, 0, NAN), ==, VEIL_WORTH_UNKNOWN);
    g_assert_cmpint(judge(0.55, 0.1, 0.53), ==, VEIL_WORTH_NO_SIGNAL);
    g_assert_cmpint(judge(0.7, 0.21, 0.76), ==, VEIL_WORTH_CHANCE);
    g_assert_cmpint(judge(0.69, 0.02, 0.9), ==, VEIL_WORTH_LITTLE);
    g_assert_cmpint(judge(0.71, 0.02, 0.9), ==, VEIL_WORTH_USEFUL);
    g_assert_cmpint(judge(0.7, 0.02, 0.5), ==, VEIL_WORTH_USEFUL);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/rehearsal/equal-false-alarms", test_equal_false_alarms);
    g_test_add_func("/rehearsal/same-ranking", test_the_same_ranking_costs_nothing);
    g_test_add_func("/rehearsal/auc", test_auc_counts_pairs);
    g_test_add_func("/rehearsal/interval", test_the_interval_covers_one_more_model);
    g_test_add_func("/rehearsal/verdicts", test_verdicts);
    return g_test_run();
}
