#include "base/random.h"
#include "learn/risk-scores.h"
#include "support/support.h"

#include <math.h>

/* The figures are scikit-learn's, and DeLong's from a table of every pair. Each risk is tied. */
static void test_matches_peers(void)
{
    double risks[200];
    guint8 outcomes[200];
    for (int i = 0; i < 200; i++) {
        risks[i] = (i * 37 % 50 + 1) / 52.0;
        outcomes[i] = (i * 61 % 101) / 101.0 < risks[i] * risks[i];
    }
    const VeilRiskScores scores = veil_risk_scores(risks, outcomes, 200);
    g_assert_cmpuint(scores.cases, ==, 66);
    g_assert_cmpfloat_with_epsilon(scores.auc, 0.8609226594, 1e-9);
    g_assert_cmpfloat_with_epsilon(scores.auc_low, 0.79768775, 1e-7);
    g_assert_cmpfloat_with_epsilon(scores.auc_high, 0.90670444, 1e-7);
    g_assert_cmpfloat_with_epsilon(scores.brier, 0.1703772189, 1e-9);
    g_assert_cmpfloat_with_epsilon(scores.mean_risk, 0.4903846154, 1e-9);
    g_assert_cmpfloat_with_epsilon(scores.observed, 0.33, 1e-12);
    g_assert_cmpfloat_with_epsilon(scores.calibration_slope, 1.2094183, 1e-6);
    g_assert_cmpfloat_with_epsilon(scores.slope_high, 1.2094183 + 0.3585846, 1e-6);
}

/* Cases lie `shift` standard deviations above the others, so the true AUC is known. */
static void test_interval_covers(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    const size_t case_counts[] = {1, 3, 10, 20, 50};
    for (int shift = 0; shift <= 3; shift++) {
        const double truth = erfc(-shift / 2.0) / 2;
        for (size_t size = 0; size < G_N_ELEMENTS(case_counts); size++) {
            int covered = 0;
            for (int trial = 0; trial < 400; trial++) {
                double risks[100];
                guint8 outcomes[100];
                for (size_t i = 0; i < 100; i++) {
                    outcomes[i] = i < case_counts[size];
                    risks[i] = 1 / (1 + exp(-veil_random_normal(random) - shift * outcomes[i]));
                }
                const VeilRiskScores scores = veil_risk_scores(risks, outcomes, 100);
                g_assert_true(scores.auc_low >= 0 && scores.auc_high <= 1);
                covered += scores.auc_low <= truth && truth <= scores.auc_high;
            }
            g_test_message("AUC %.3f, %zu cases: %d of 400", truth, case_counts[size], covered);
            g_assert_cmpint(covered, >=, 360);
        }
    }
}

static void test_undefined(void)
{
    const guint8 outcomes[] = {0, 0, 1, 1};
    const VeilRiskScores perfect = veil_risk_scores((double[]){0, 0.2, 0.7, 1}, outcomes, 4);
    g_assert_true(perfect.auc == 1 && perfect.auc_high == 1 && perfect.auc_low < 0.5);
    g_assert_true(isnan(perfect.calibration_slope));

    const VeilRiskScores flat = veil_risk_scores((double[]){0.3, 0.3, 0.3, 0.3}, outcomes, 4);
    g_assert_true(flat.auc == 0.5 && flat.auc_low < 0.2 && flat.auc_high > 0.8);
    g_assert_true(isnan(flat.calibration_slope));

    const VeilRiskScores certain = veil_risk_scores((double[]){0, 1, 0, 1}, outcomes, 4);
    g_assert_cmpfloat_with_epsilon(certain.calibration_slope, 0, 1e-6);

    const VeilRiskScores one_class = veil_risk_scores((double[]){0.1, 0.3}, outcomes, 2);
    g_assert_true(isnan(one_class.auc) && isnan(one_class.auc_low));
    g_assert_cmpfloat_with_epsilon(one_class.brier, 0.05, 1e-12);
    g_assert_true(isnan(veil_risk_scores(NULL, NULL, 0).brier));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/risk-scores/peers", test_matches_peers);
    g_test_add_func("/risk-scores/coverage", test_interval_covers);
    g_test_add_func("/risk-scores/undefined", test_undefined);
    return g_test_run();
}
