/* Released risks against the true ones, on made-up patients whose risks are known. */
#include "base/number.h"
#include "learn/activation.h"
#include "methods/additive.h"
#include "methods/list.h"
#include "release/predict.h"
#include "release/release.h"
#include "support/intake.h"
#include "support/support.h"

enum {
    PATIENTS = 3000,
    MOST_CLASSES = 3,
};

#define OUTCOME "outcome,,,well|ill\n"
static const char ranges[] = "age,0,120,\nsodium,100,180,\nward,,,Ash|Beech|Cedar\n" OUTCOME;
static const char names_alone[] = "age,,,\nsodium,,,\nward,,,\n" OUTCOME;

typedef struct {
    char *csv;
    VeilMatrix risks;
} Made;

static void clear_made(Made *made)
{
    g_free(made->csv);
    veil_matrix_clear(&made->risks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Made, clear_made)

/* About one in eight is ill: the old, those in Cedar, and those at either end of sodium. A third
 * class, if any, is of the young. Ages are multiplied by `scale`. */
static Made make_patients(guint64 seed, guint32 classes, double scale)
{
    static const char *const wards[] = {"Ash", "Beech", "Cedar"};
    static const char *const outcomes[MOST_CLASSES] = {"well", "ill", "hurt"};
    g_autoptr(VeilRandom) random = veil_random_new(seed);
    GString *csv = g_string_new("age,sodium,ward,outcome\n");
    const VeilMatrix risks = veil_matrix_new(PATIENTS, classes);
    for (guint patient = 0; patient < PATIENTS; patient++) {
        const double age = veil_random_normal(random);
        const double sodium = veil_random_normal(random);
        const guint ward = veil_random_below(random, 3);
        const double logits[] = {0, age + fabs(sodium) + (ward == 2) - 3.5, -1.5 * age - 1.5};
        const VeilMatrix own = veil_matrix_view(risks, patient, 1);
        for (guint32 label = 0; label < MIN(classes, MOST_CLASSES); label++)
            own.cells[label] = (float)logits[label];
        veil_softmax(own, own);
        guint32 label = 0;
        double left = veil_random_uniform(random) - own.cells[0];
        while (left > 0 && label + 1 < MIN(classes, MOST_CLASSES))
            left -= own.cells[++label];
        g_string_append_printf(
            csv, "%s,%s,%s,%s\n", veil_number_print(round(60 + 12 * age) * scale).text,
            veil_number_print(round(139 + 4 * sodium)).text, wards[ward], outcomes[label]);
    }
    return (Made){g_string_free(csv, FALSE), risks};
}

static VeilReleased *release(const Made *made, const char *lines, const char *method)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilIntake) intake = veil_test_take_in(made->csv, lines, "--label outcome", &error);
    g_assert_no_error(error);
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    if (method != NULL)
        settings.method = veil_method_index(veil_method_find(method));
    settings.epsilon = 2;
    settings.hidden = (VeilNumberList){1, {8}};
    g_autoptr(VeilRandom) secret = veil_random_new(1);
    VeilReleased *trained = veil_release_train(intake->rows, &settings, secret, NULL, NULL, NULL);
    trained->cohort = g_strdup("made up");
    trained->date = g_strdup("today");
    trained->delta_total = settings.delta;
    g_autofree char *text = veil_released_to_text(trained);
    veil_released_unref(trained);
    VeilReleased *read = veil_released_from_text(text, strlen(text), "model", &error);
    g_assert_no_error(error);
    return read;
}

static VeilPredictions *predict(const VeilReleased *model, const char *csv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new(csv, strlen(csv));
    VeilPredictions *predictions = veil_released_predict_bytes(
        model, bytes, &(VeilPredictionRequest){.source = "new.csv"}, NULL, &error);
    g_assert_no_error(error);
    return predictions;
}

/* On new patients, each class's mean risk is right, and the risks lie this near the true ones. */
static void assert_risks(const VeilReleased *model, double scale, double mean_distance)
{
    g_auto(Made) fresh = make_patients(99, model->class_count, scale);
    g_autoptr(VeilPredictions) predictions = predict(model, fresh.csv);
    g_assert_null(predictions->warnings[0]);
    for (guint32 label = 0; label < model->class_count; label++) {
        double bias = 0;
        double distance = 0;
        double prevalence = 0;
        for (guint patient = 0; patient < PATIENTS; patient++) {
            const double truth = veil_matrix_row(fresh.risks, patient)[label];
            const double error =
                veil_matrix_row(predictions->probabilities, patient)[label] - truth;
            bias += error / PATIENTS;
            distance += fabs(error) / PATIENTS;
            prevalence += truth / PATIENTS;
        }
        g_assert_cmpfloat(fabs(bias), <, 0.02);
        g_assert_cmpfloat(distance, <, mean_distance);
        g_assert_cmpfloat_with_epsilon(model->prevalence[label], prevalence, 0.025);
    }
}

static void test_networks_are_calibrated(gconstpointer method)
{
    g_auto(Made) made = make_patients(1, 2, 1);
    g_autoptr(VeilReleased) model = release(&made, names_alone, method);
    g_assert_false(model->counted_trained);
    assert_risks(model, 1, 0.065);
}

static void test_default_finds_a_rare_outcome(void)
{
    g_auto(Made) made = make_patients(1, 2, 1);
    g_autoptr(VeilReleased) model = release(&made, ranges, NULL);
    g_assert_true(model->weights.method == &veil_method_additive && model->counted_trained);
    assert_risks(model, 1, 0.03);
    g_assert_cmpfloat(model->decision.threshold, ==, model->prevalence[1]);
    const double *counts = model->confusion;
    g_assert_cmpfloat_with_epsilon(counts[0] + counts[1] + counts[2] + counts[3], PATIENTS, 80);
    g_assert_cmpfloat(counts[3] / (counts[2] + counts[3]), >, 0.6);
    g_assert_cmpfloat(counts[0] / (counts[0] + counts[1]), >, 0.6);
}

static double find_log_odds(const VeilPredictions *predictions, size_t row)
{
    const float *risks = veil_matrix_row(predictions->probabilities, row);
    return log((double)risks[1] / risks[0]);
}

static void test_effects_are_what_predictions_add(void)
{
    g_auto(Made) made = make_patients(1, 2, 1);
    g_autoptr(VeilReleased) model = release(&made, ranges, NULL);
    g_autoptr(VeilPredictions) predictions =
        predict(model, "age,sodium,ward\n60,,\n60,148,Cedar\n");
    const VeilWeights *weights = &model->weights;
    const double high = veil_additive_number_effect(weights, 1, 1, 148);
    const double cedar = veil_additive_category_effect(weights, model->dictionary, 1, 0, 2);
    g_assert_cmpfloat_with_epsilon(find_log_odds(predictions, 1) - find_log_odds(predictions, 0),
                                   high + cedar, 1e-4);
    const double usual = veil_additive_number_effect(weights, 1, 1, 139);
    g_assert_cmpfloat(MIN(high, veil_additive_number_effect(weights, 1, 1, 130)), >, usual + 1);
}

static void test_names_are_enough(void)
{
    const double scales[] = {1, -1e6, 1e-6};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        g_auto(Made) made = make_patients(1, 2, scales[i]);
        g_autoptr(VeilReleased) model = release(&made, names_alone, NULL);
        assert_risks(model, scales[i], 0.03);
        const VeilColumnScale age = model->weights.scaler.columns[0];
        g_assert_cmpfloat_with_epsilon(age.centre / scales[i], 60, 2);
        g_assert_cmpfloat_with_epsilon(age.spread / fabs(scales[i]), 12, 2);
        g_assert_true(veil_range_is_hashed(veil_ranges_get(model->dictionary, 2)));
        g_autofree char *text = veil_released_to_text(model);
        g_autofree char *folded = g_ascii_strdown(text, -1);
        g_assert_null(strstr(folded, "cedar"));
    }
}

/* Seven in ten have the full score, and the risk rises with every point below it. */
static void test_shared_value_hides_no_gradient(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(5);
    GString *csv = g_string_new("coma,outcome\n");
    for (guint patient = 0; patient < PATIENTS; patient++) {
        const guint lost =
            veil_random_below(random, 10) < 7 ? 0 : 1 + veil_random_below(random, 12);
        const gboolean is_ill = veil_random_uniform(random) < 1 / (1 + exp(3 - 0.45 * lost));
        g_string_append_printf(csv, "%u,%s\n", 15 - lost, is_ill ? "ill" : "well");
    }
    g_auto(Made) made = {.csv = g_string_free(csv, FALSE)};
    g_autoptr(VeilReleased) model = release(&made, "coma,,,\n" OUTCOME, NULL);
    g_autoptr(VeilPredictions) predictions = predict(model, "coma\n15\n9\n3\n");
    for (size_t row = 0; row < 3; row++)
        g_assert_cmpfloat_with_epsilon(veil_matrix_row(predictions->probabilities, row)[1],
                                       1 / (1 + exp(3 - 0.45 * 6 * (double)row)), 0.1);
}

static void test_three_classes(void)
{
    g_auto(Made) made = make_patients(1, 3, 1);
    g_autoptr(VeilReleased) model =
        release(&made, "age,,,\nsodium,,,\nward,,,\noutcome,,,well|ill|hurt\n", NULL);
    assert_risks(model, 1, 0.04);
    g_assert_true(isnan(model->decision.threshold));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_data_func("/risks/mlp", "mlp", test_networks_are_calibrated);
    g_test_add_data_func("/risks/anchor", "anchor", test_networks_are_calibrated);
    g_test_add_func("/risks/rare-outcome", test_default_finds_a_rare_outcome);
    g_test_add_func("/risks/effects", test_effects_are_what_predictions_add);
    g_test_add_func("/risks/names-are-enough", test_names_are_enough);
    g_test_add_func("/risks/shared-value", test_shared_value_hides_no_gradient);
    g_test_add_func("/risks/three-classes", test_three_classes);
    return g_test_run();
}
