/* Columns of new patients that do not hold what a model learnt from. */
#include "base/number.h"
#include "release/predict.h"
#include "release/release.h"
#include "support/intake.h"
#include "support/support.h"

/* How the columns of a table are written. */
typedef struct {
    guint rows;
    double scale; /* of ef */
    double shift;
    const char *units[2]; /* after the weights of odd and even rows */
    const char *flags[2];
} Style;

static const Style plain = {40, 1, 0, {"", ""}, {"0", "1"}};

static char *write_table(Style style)
{
    g_autoptr(VeilRandom) random = veil_random_new(5);
    GString *csv = g_string_new("ef,weight,flag,outcome\n");
    for (guint row = 0; row < style.rows; row++) {
        const double ef = round(50 - 10.0 * (row % 2) + 10 * veil_random_normal(random));
        g_string_append_printf(
            csv, "%s,%u%s,%s,%s\n",
            isnan(style.scale) ? "" : veil_number_print(ef * style.scale + style.shift).text,
            60 + row % 40, style.units[row % 2], style.flags[row % 10 == 0],
            row % 2 == 0 ? "well" : "ill");
    }
    return g_string_free(csv, FALSE);
}

static VeilReleased *train(double epsilon, guint64 seed)
{
    Style style = plain;
    style.rows = 1000;
    g_autofree char *csv = write_table(style);
    g_autoptr(VeilIntake) intake =
        veil_test_take_in(csv, "ef,0,100,\nweight,30,250,,,kg\nflag,0,1,\noutcome,,,well|ill\n",
                          "--label outcome", NULL);
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    settings.epsilon = epsilon;
    g_autoptr(VeilRandom) secret = veil_random_new(seed);
    return veil_release_train(intake->rows, &settings, secret, NULL, NULL, NULL);
}

static VeilPredictions *predict_text(const VeilReleased *model, const char *csv,
                                     gboolean allows_mismatch, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(csv, strlen(csv));
    const VeilPredictionRequest request = {.source = "new.csv", .allows_mismatch = allows_mismatch};
    return veil_released_predict_bytes(model, bytes, &request, NULL, error);
}

/* `cause` is NULL if the table must be accepted. */
static void check(const VeilReleased *model, Style style, const char *cause)
{
    g_autofree char *csv = write_table(style);
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilPredictions) strict = predict_text(model, csv, FALSE, &error);
    if (cause == NULL) {
        g_assert_no_error(error);
        return;
    }
    g_assert_error(error, VEIL_ERROR, VEIL_ERROR_MISMATCH);
    veil_assert_contains(error->message, cause);
    g_autoptr(VeilPredictions) allowed = predict_text(model, csv, TRUE, NULL);
    veil_assert_contains(allowed->warnings[0], cause);
}

static void test_mismatches(void)
{
    for (guint64 seed = 0; seed < 5; seed++) {
        g_autoptr(VeilReleased) model = train(1, seed);
        check(model, plain, NULL);
        check(model, (Style){40, 1, 15, {" kg", "KG"}, {"1", "1"}}, NULL);
        check(model, (Style){2, 1, 0, {" kg", " lb"}, {"0", "1"}}, "“weight” has numbers in");
        check(model, (Style){20, 0.01, 0, {"", ""}, {"0", "1"}}, "“ef” lies far below");
        check(model, (Style){20, 100, 0, {"", ""}, {"0", "1"}}, "“ef” lies far above");
        check(model, (Style){19, 0.01, 0, {"", ""}, {"0", "1"}}, NULL);
        check(model, (Style){20, NAN, 0, {"", ""}, {"0", "1"}}, "“ef” is empty");
        check(model, (Style){19, NAN, 0, {"", ""}, {"0", "1"}}, NULL);
        check(model, (Style){20, 1, 0, {"", ""}, {"nein", "ja"}}, "“flag” is empty");
    }
}

/* At this epsilon the centre may be anywhere, and the model's own patients must still pass. */
static void test_noisy_centre(void)
{
    for (guint64 seed = 0; seed < 40; seed++) {
        g_autoptr(VeilReleased) model = train(0.1, seed);
        check(model, plain, NULL);
    }
}

static void test_centre_noise_is_as_described(void)
{
    double squares = 0;
    for (guint64 seed = 0; seed < 60; seed++) {
        g_autoptr(VeilReleased) model = train(1, seed);
        const VeilColumnScale scale = model->weights.scaler.columns[0];
        squares += pow((scale.centre - 45) / scale.centre_noise, 2);
    }
    g_assert_cmpfloat(sqrt(squares / 60), >, 0.3);
    g_assert_cmpfloat(sqrt(squares / 60), <, 1.2);
}

static void test_spellings(void)
{
    static const char *const files[] = {
        "ef,weight,flag\n38.125,70,1\n61.5,80,0\n",
        "ef,weight,flag\n\"38,125\",70 kg,True\n\"61,5\",80,false\n",
        "New patients\nflag;W_eight;r\xE9sum\xE9;EF\n1;70;a;38,125\n0;80;b;61,5\n",
    };
    g_autoptr(VeilReleased) model = train(1, 0);
    g_autoptr(VeilPredictions) reference = predict_text(model, files[0], FALSE, NULL);
    for (size_t i = 1; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(VeilPredictions) other = predict_text(model, files[i], FALSE, &error);
        g_assert_no_error(error);
        g_assert_cmpmem(other->probabilities.cells, other->probabilities.rows * 2 * sizeof(float),
                        reference->probabilities.cells, 4 * sizeof(float));
    }
}

static VeilReleased *load_fixture(const char *name)
{
    return veil_released_load(g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL), NULL, NULL);
}

static void test_version_1_takes_any_one_unit(void)
{
    g_autoptr(VeilReleased) model = load_fixture("model-1.veilmodel");
    g_autoptr(VeilPredictions) one =
        predict_text(model, "ward,age,dose\nwest,52,4 mg\neast,35,5\n", FALSE, NULL);
    g_assert_cmpfloat_with_epsilon(one->probabilities.cells[1], 0.920001, 1e-4);
    g_autoptr(GError) error = NULL;
    g_assert_null(predict_text(model, "ward,age,dose\nwest,52,4 mg\neast,35,5 g\n", FALSE, &error));
    veil_assert_contains(error->message, "“dose” has numbers in two units");
}

static void test_version_2(void)
{
    g_autoptr(VeilReleased) model = load_fixture("model-2.veilmodel");
    g_assert_cmpstr(model->class_names[model->decision.positive], ==, "ill");
    g_assert_cmpfloat(model->decision.threshold, ==, model->prevalence[1]);
    g_assert_cmpfloat(model->guarantee.delta, ==, 1e-8);
    g_autoptr(VeilPredictions) predictions = predict_text(
        model, "age,weight,ward,sex\n35,70 kg,S\303\274d,f\n998,90,north,m\n80,,,F\n", FALSE, NULL);
    const double as_first_released[] = {0.065223, 0.15911, 0.7465};
    for (size_t row = 0; row < G_N_ELEMENTS(as_first_released); row++)
        g_assert_cmpfloat_with_epsilon(veil_matrix_row(predictions->probabilities, row)[1],
                                       as_first_released[row], 1e-4);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/predict/mismatches", test_mismatches);
    g_test_add_func("/predict/noisy-centre", test_noisy_centre);
    g_test_add_func("/predict/centre-noise", test_centre_noise_is_as_described);
    g_test_add_func("/predict/spellings", test_spellings);
    g_test_add_func("/predict/version-1", test_version_1_takes_any_one_unit);
    g_test_add_func("/predict/version-2", test_version_2);
    return g_test_run();
}
