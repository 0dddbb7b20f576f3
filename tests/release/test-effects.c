/* What an additive model learnt, against its own predictions. */
#include "base/number.h"
#include "release/effects-figure.h"
#include "release/predict.h"
#include "release/release-train.h"
#include "support/intake.h"
#include "support/support.h"

static VeilReleased *release(const char *csv, const char *ranges, const char *positive)
{
    g_autoptr(VeilRandom) random = veil_random_new(4);
    g_autoptr(VeilIntake) intake = veil_test_take_in(csv, ranges, "--label outcome", NULL);
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    settings.epsilon = 10;
    settings.steps = 30;
    settings.positive = (char *)positive;
    return veil_release_train(intake->rows, &settings, random, NULL, NULL, NULL);
}

/* Only dose and ward bear on the outcome, and dose the more. */
static VeilReleased *train(guint class_count, const char *positive, guint idle_count)
{
    static const char *const classes[] = {"a", "b", "c"};
    g_autoptr(VeilRandom) random = veil_random_new(3);
    g_autoptr(GString) csv = g_string_new("town,ward,dose,outcome");
    g_autoptr(GString) ranges = g_string_new("town,,,,category\nward,,,east|west\ndose,4,100\n");
    g_string_append_printf(ranges, "outcome,,,a|b%s\n", class_count > 2 ? "|c" : "");
    for (guint i = 0; i < idle_count; i++) {
        g_string_append_printf(csv, ",idle%u", i);
        g_string_append_printf(ranges, "idle%u,-9,9\n", i);
    }
    for (guint row = 0; row < 900; row++) {
        const guint label = row % class_count;
        g_string_append_printf(csv, "\nHamlet,%s,%.1f,%s", row % 7 > 3 * label ? "east" : "west",
                               6 + 3 * label + 1.5 * veil_random_normal(random), classes[label]);
        for (guint i = 0; i < idle_count; i++)
            g_string_append_printf(csv, ",%.1f", veil_random_normal(random));
    }
    return release(csv->str, ranges->str, positive);
}

/* A cell moves the log odds, from those of a patient who lacks it, by just what is drawn. */
static void check_against_predictions(const VeilReleased *model)
{
    g_autoptr(VeilEffects) effects = veil_effects_new(model);
    g_assert_cmpuint(effects->columns->len, ==, 2);
    const VeilEffect *dose = veil_effects_get(effects, 0);
    const VeilEffect *ward = veil_effects_get(effects, 1);
    g_assert_cmpstr(dose->range->column, ==, "dose");
    g_assert_cmpfloat(dose->values[0], ==, 4);
    g_assert_cmpfloat(dose->values[dose->count - 1], <, 25);
    g_autofree char *csv = g_strdup_printf("town,ward,dose\nx1,NA,NA\nx1,NA,%s\nx1,west,NA\n",
                                           veil_number_print(dose->values[9]).text);
    g_autoptr(GBytes) bytes = g_bytes_new(csv, strlen(csv));
    const VeilPredictionRequest request = {.source = "new.csv"};
    g_autoptr(VeilPredictions) predictions =
        veil_released_predict_bytes(model, bytes, &request, NULL, NULL);
    for (guint32 label = 0; label < model->class_count; label++) {
        double odds[3];
        for (size_t row = 0; row < G_N_ELEMENTS(odds); row++) {
            const float *shares = veil_matrix_row(predictions->probabilities, row);
            odds[row] = log((double)shares[label] / shares[effects->reference]);
        }
        g_assert_cmpfloat_with_epsilon(odds[1] - odds[0], veil_effect_at(dose, label, 9), 1e-4);
        g_assert_cmpfloat_with_epsilon(odds[2] - odds[0], veil_effect_at(ward, label, 1), 1e-4);
    }
    g_assert_cmpuint(effects->reference, !=, veil_released_get_risk_class(model));
}

static void test_matches_predictions(void)
{
    g_autoptr(VeilReleased) first_is_positive = train(2, "a", 0);
    check_against_predictions(first_is_positive);
    g_autoptr(VeilReleased) three = train(3, NULL, 0);
    check_against_predictions(three);
}

static void test_says_what_is_left_out(void)
{
    g_autoptr(VeilReleased) model = train(2, NULL, 15);
    g_autoptr(VeilFigure) figure = veil_effects_figure_new(model);
    g_autofree char *description = veil_figure_describe(figure);
    veil_assert_contains(description, "“b”: dose, ward, idle");
    veil_assert_contains(description, "5 less important columns");
    veil_assert_contains(description, "1 column (“town”) lists no categories");
    g_autofree char *csv = veil_figure_to_csv(figure);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(csv), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 1 + 2 + 16 * VEIL_CURVE_POINTS);
    g_autoptr(GBytes) picture = veil_figure_render(figure, VEIL_FIGURE_SVG, NULL, NULL);
    g_assert_nonnull(picture);
}

static void test_flag_shows_both_values(void)
{
    g_autoptr(GString) csv = g_string_new("smoker,outcome\n");
    for (guint row = 0; row < 600; row++)
        g_string_append_printf(csv, "%d,%c\n", row % 5 != 0, "ab"[row % 2]);
    g_autoptr(VeilReleased) model = release(csv->str, "smoker,,,,number\noutcome,,,a|b\n", NULL);
    g_autoptr(VeilEffects) effects = veil_effects_new(model);
    const VeilEffect *smoker = veil_effects_get(effects, 0);
    g_assert_cmpfloat(smoker->values[0], <=, 0);
    g_assert_cmpfloat(smoker->values[smoker->count - 1], >=, 1);
    g_assert_true(isfinite(smoker->importance));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/release/effects/matches-predictions", test_matches_predictions);
    g_test_add_func("/release/effects/says-what-is-left-out", test_says_what_is_left_out);
    g_test_add_func("/release/effects/flag-shows-both-values", test_flag_shows_both_values);
    return g_test_run();
}
