#include "cohort/open.h"
#include "methods/list.h"
#include "study/plan.h"
#include "study/run.h"
#include "study/test-predictions.h"
#include "support/support.h"
#include "who-pays/who-pays.h"

enum {
    PATIENTS = 1200
};

/* Three outcomes that `marker` predicts at site A alone; "c" is rare. `site` is no feature. */
static VeilCohort *open_cohort(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) csv = g_string_new("outcome,marker,age,dose,site,coin,grade\n");
    for (guint i = 0; i < PATIENTS; i++) {
        const int label = i % 10 == 0 ? 2 : i % 10 < 4;
        const gboolean is_main = g_rand_boolean(random);
        const char *site = i < 3 ? "C" : i < 8 ? "D" : i < 12 ? "" : is_main ? "A" : "B";
        g_string_append_printf(csv, "%c,%d,%u,%u,%s,%s,%u\n", 'a' + label,
                               is_main * 100 * label + g_rand_int_range(random, 0, 120),
                               20 + i / 15, i % 7 == 0 ? i + 1 : 0, site,
                               g_rand_boolean(random) ? "heads" : "tails", 7 - i % 3 * (i % 3));
    }
    g_autofree char *path = veil_test_write_file("cohort.csv", csv->str, -1);
    char *dropped[] = {(char *)"site,coin,dose,age,grade", NULL};
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)"outcome";
    settings.drop = dropped;
    g_autoptr(GError) error = NULL;
    VeilCohort *cohort = veil_cohort_open(path, NULL, &settings, NULL, &error);
    g_assert_no_error(error);
    return cohort;
}

/* At `epsilon` and without privacy. */
static VeilStudy *run_study(const VeilCohort *cohort, const char *method, double epsilon,
                            guint repeats)
{
    VeilStudySettings settings;
    veil_settings_init(veil_study_settings, &settings);
    settings.methods = (VeilNumberList){1, {veil_method_index(veil_method_find(method))}};
    settings.epsilons = (VeilNumberList){2, {epsilon, INFINITY}};
    settings.repeats = repeats;
    settings.steps = 30;
    return veil_study_run(cohort, &settings, NULL, NULL);
}

static guint32 decide_plainly(const float *row, VeilDecision decision)
{
    const double logits[] = {row[0], row[1], row[2]};
    const double total = exp(logits[0]) + exp(logits[1]) + exp(logits[2]);
    if (exp(logits[decision.positive]) / total >= decision.threshold)
        return decision.positive;
    guint32 best = 3;
    for (guint32 i = 0; i < 3; i++)
        if ((isnan(decision.threshold) || i != decision.positive) &&
            (best == 3 || logits[i] > logits[best]))
            best = i;
    return best;
}

/* Trains the first point again, and fills a confusion matrix for site A, site B and the rest. */
static void count_plainly(const VeilStudy *study, VeilDecision decision, guint counts[3][3][3])
{
    const VeilCohort *cohort = study->cohort;
    for (guint repeat = 0; repeat < study->settings.repeats; repeat++) {
        g_auto(VeilSplit) split = veil_study_make_split(cohort, study->settings.seed, repeat);
        g_autoptr(VeilRandom) random =
            veil_study_new_random(study->settings.seed, study->points, repeat);
        const VeilFit fit = {.cohort = cohort,
                             .split = &split,
                             .recipe =
                                 veil_study_make_recipe(cohort, &study->settings, study->points),
                             .random = random};
        g_autoptr(VeilModel) model = veil_method_fit(study->points->method, &fit, NULL);
        g_auto(VeilMatrix) logits = veil_matrix_new(split.test.count, 3);
        g_assert_true(veil_model_predict(model, split.test.patients, logits, NULL, NULL));
        for (guint32 i = 0; i < split.test.count; i++) {
            const guint32 patient = split.test.patients[i];
            const char site = *veil_table_cell(cohort->table, patient, 4);
            counts[site == 'A'   ? 0
                   : site == 'B' ? 1
                                 : 2][cohort->labels[patient]]
                  [decide_plainly(veil_matrix_row(logits, i), decision)]++;
        }
    }
}

static void check_counts(const VeilRates *rates, guint matrices[][3][3], guint count,
                         guint32 positive)
{
    guint cells[2][2] = {{0}};
    for (guint i = 0; i < 9 * count; i++)
        cells[i / 3 % 3 == positive][i % 3 == positive] += matrices[i / 9][i / 3 % 3][i % 3];
    g_assert_cmpuint(rates->counts.found, ==, cells[1][1]);
    g_assert_cmpuint(rates->counts.missed, ==, cells[1][0]);
    g_assert_cmpuint(rates->counts.false_alarms, ==, cells[0][1]);
    g_assert_cmpuint(rates->counts.cleared, ==, cells[0][0]);
    g_assert_cmpfloat(rates->of[VEIL_RATE_SENSITIVITY].value, ==,
                      (double)cells[1][1] / (cells[1][1] + cells[1][0]));
    g_assert_cmpfloat(rates->of[VEIL_RATE_SPECIFICITY].value, ==,
                      (double)cells[0][0] / (cells[0][0] + cells[0][1]));
}

static VeilWhoPays *ask(const VeilStudy *study, VeilDecision decision, guint column)
{
    VeilWhoPaysQuestion question = veil_who_pays_question(decision);
    question.column = column;
    return veil_who_pays_new(study, &question, NULL, NULL);
}

static void test_counts_match_brute_force(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort();
    g_autoptr(VeilStudy) study = run_study(cohort, "mlp", 2, 3);
    const VeilDecision decisions[] = {{2, NAN}, {2, 0.1}, {2, 0.0731}, {0, 0.7}, {1, 0.3}};
    for (size_t i = 0; i < G_N_ELEMENTS(decisions); i++) {
        guint counts[3][3][3] = {{{0}}};
        count_plainly(study, decisions[i], counts);
        g_autoptr(VeilWhoPays) by_class = ask(study, decisions[i], VEIL_UNSET);
        g_autoptr(VeilWhoPays) by_site = ask(study, decisions[i], 4);
        check_counts(&by_class->everyone[0], counts, 3, decisions[i].positive);
        for (guint32 label = 0; label < 3; label++)
            check_counts(veil_who_pays_at(by_class, 0, label), counts, 3, label);
        for (guint site = 0; site < 2; site++) {
            const VeilRates *rates = veil_who_pays_at(by_site, 0, site);
            check_counts(rates, counts + site, 1, decisions[i].positive);
            g_assert_cmpuint(rates->counts.right, ==,
                             counts[site][0][0] + counts[site][1][1] + counts[site][2][2]);
        }
    }
    for (guint i = 0; i < study->point_count; i++)
        g_assert_cmpfloat_with_epsilon(
            veil_study_rate(study, i, decisions[0]).of[VEIL_RATE_ACCURACY].value,
            study->points[i].scores[VEIL_SCORE_ACCURACY].mean, 1e-12);
}

/* The ends of Wilson's interval are where the score test just rejects. */
static void test_intervals(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort();
    g_autoptr(VeilStudy) once = run_study(cohort, "mlp", 2, 1);
    const VeilRate rate = veil_study_rate(once, 1, (VeilDecision){2, NAN}).of[VEIL_RATE_ACCURACY];
    g_assert_cmpuint(rate.patients, ==, PATIENTS / 5);
    const double ends[] = {rate.low, rate.high};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        g_assert_cmpfloat_with_epsilon(
            fabs(rate.value - ends[i]) / sqrt(ends[i] * (1 - ends[i]) / rate.patients), 1.96, 1e-3);

    /* Testing the same patients again is no new evidence, and noisy training is less. */
    g_autoptr(VeilStudy) often = run_study(cohort, "mlp", 0.001, 12);
    const VeilRate open = veil_study_rate(often, 1, (VeilDecision){2, NAN}).of[VEIL_RATE_ACCURACY];
    const VeilRate noisy = veil_study_rate(often, 0, (VeilDecision){2, NAN}).of[VEIL_RATE_ACCURACY];
    g_assert_cmpuint(open.patients, <=, PATIENTS);
    g_assert_cmpfloat_with_epsilon(
        (noisy.high - noisy.low) / 2,
        2.201 * often->points[0].scores[VEIL_SCORE_ACCURACY].sd / sqrt(12), 0.01);
}

static void check_groups(const VeilCohort *cohort, guint column, const char *expected)
{
    VeilSubgroups subgroups = veil_subgroups_new(cohort, column);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint group = 0; group < subgroups.count; group++) {
        guint size = 0;
        for (guint i = 0; i < PATIENTS; i++)
            size += subgroups.of_patients[i] == group;
        g_string_append_printf(found, "%s: %u; ", subgroups.names[group], size);
    }
    veil_assert_contains(found->str, expected);
    veil_subgroups_clear(&subgroups);
}

static void test_subgroups(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort();
    check_groups(cohort, 2,
                 "under 40: 300; 40 to under 60: 300; 60 to under 80: 300; 80 or more: 300");
    check_groups(cohort, 3, "under 1: 1028; ");
    check_groups(cohort, 4, "; 2 rarer values: 8; not recorded: 4; ");
    check_groups(cohort, 6, "3: 400; 6: 400; 7: 400; ");
    g_assert_false(veil_cohort_can_group_by(cohort, cohort->outcome_column));
}

static void check_words(const VeilStudy *study, double threshold, guint column, double epsilon,
                        const char *part)
{
    const VeilWhoPaysQuestion question = {
        {2, threshold}, 0, column, VEIL_RATE_SENSITIVITY, epsilon};
    g_autoptr(VeilWhoPays) answer = veil_who_pays_new(study, &question, NULL, NULL);
    g_autofree char *summary = veil_who_pays_summarise(answer);
    veil_assert_contains(summary, part);
}

static void test_words(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort();
    g_autoptr(VeilStudy) study = run_study(cohort, "mlp", 100, 5);
    check_words(study, 0.15, 4, INFINITY, "Sensitivity is lower for site “B”");
    check_words(study, 0.15, 5, INFINITY, "Sensitivity by coin is too close to call");
    /* Clipping the gradients is enough to lose the rare class, unless the risks are calibrated. */
    g_autoptr(VeilStudy) uncalibrated = run_study(cohort, "gcn", 100, 5);
    check_words(uncalibrated, 0.15, 4, 100, "falls with privacy");
    check_words(uncalibrated, 0.15, 4, 100,
                "as many false alarms, the model without privacy finds");
    check_words(study, 1e-5, 4, 100, "Who pays for this privacy is too close to call");
    check_words(study, 0.99, VEIL_UNSET, INFINITY, "hides low sensitivity");
}

static void test_little_room_keeps_a_sample(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort();
    VeilStudy draft = {
        .cohort = cohort, .settings.repeats = 1000, .point_count = 1, .test_count = 240};
    g_autoptr(VeilTestPredictions) roomy = veil_test_predictions_new(&draft, 2000, NULL, NULL);
    g_assert_cmpuint(roomy->repeats, ==, 8);
    g_assert_cmpuint(roomy->starts[8], ==, 1920);

    g_autoptr(VeilTestPredictions) tight = veil_test_predictions_new(&draft, 350, NULL, NULL);
    g_assert_cmpuint(tight->repeats, ==, 5);
    g_assert_cmpuint(tight->starts[5], ==, 350);
    /* A model that is always right stays so only if each row meets its own patient. */
    g_auto(VeilSplit) split = veil_study_make_split(cohort, 0, 3);
    g_auto(VeilMatrix) logits = veil_matrix_new(split.test.count, 3);
    for (guint32 i = 0; i < split.test.count; i++)
        veil_matrix_row(logits, i)[cohort->labels[split.test.patients[i]]] = 1e-6F;
    veil_test_predictions_put(tight, 0, 3, logits);
    VeilStudyPoint point = {.kept_repeats = 1 << 3};
    draft.points = &point;
    draft.test_predictions = tight;
    g_assert_cmpuint(veil_study_rate(&draft, 0, (VeilDecision){2, NAN}).counts.right, ==, 70);

    draft.point_count = 2000;
    g_assert_cmpuint(sizeof(guint16) * veil_test_predictions_get_room(&draft) * 2000 * 3, <=,
                     VEIL_MAX_KEPT_BYTES);
}

static void test_packing(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort();
    g_autoptr(VeilStudy) study = run_study(cohort, "mlp", 2, 2);
    g_autoptr(GBytes) bytes = veil_study_pack_predictions(study);
    VeilStudyPoint points[2] = {{0}};
    VeilStudy copy = {.cohort = cohort, .point_count = 2, .points = points};
    for (gsize size = 0; size < g_bytes_get_size(bytes); size += 97) {
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, size);
        g_assert_false(veil_study_unpack_predictions(&copy, cut, NULL));
    }
    g_assert_true(veil_study_unpack_predictions(&copy, bytes, NULL));
    const VeilRates before = veil_study_rate(study, 1, (VeilDecision){1, 0.3});
    const VeilRates after = veil_study_rate(&copy, 1, (VeilDecision){1, 0.3});
    g_assert_cmpuint(after.counts.found, >, 0);
    g_assert_cmpmem(&after.counts, sizeof after.counts, &before.counts, sizeof before.counts);
    veil_test_predictions_unref(copy.test_predictions);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/who-pays/counts-match-brute-force", test_counts_match_brute_force);
    g_test_add_func("/who-pays/intervals", test_intervals);
    g_test_add_func("/who-pays/subgroups", test_subgroups);
    g_test_add_func("/who-pays/words", test_words);
    g_test_add_func("/who-pays/little-room-keeps-a-sample", test_little_room_keeps_a_sample);
    g_test_add_func("/who-pays/packing", test_packing);
    return g_test_run();
}
