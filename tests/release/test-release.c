#include "base/error.h"
#include "base/json-read.h"
#include "base/number.h"
#include "methods/list.h"
#include "methods/replay.h"
#include "privacy/gaussian.h"
#include "privacy/ledger.h"
#include "release/predict.h"
#include "release/release.h"
#include "support/intake.h"
#include "support/support.h"

enum {
    PATIENTS = 437
};

static const char *const methods[] = {"mlp", "anchor", "additive"};

static char *write_table(const char *added_row)
{
    GString *csv = g_string_new("age,dose,ward,outcome\n");
    g_autoptr(VeilRandom) random = veil_random_new(3);
    for (guint i = 0; i < PATIENTS; i++) {
        const double age = 40 + 15 * (i % 2) + 8 * veil_random_normal(random);
        const double dose = i % 10 == 0 ? -9999 : 5 + (i % 2) + veil_random_normal(random);
        g_string_append_printf(csv, "%s,%s,%s,%s\n", veil_number_print(age).text,
                               veil_number_print(dose).text, i % 3 == 0 ? "east" : "west",
                               i % 2 == 0 ? "well" : "ill");
    }
    g_string_append(csv, added_row);
    return g_string_free(csv, FALSE);
}

static VeilIntake *read_patients(const char *added_row)
{
    g_autofree char *csv = write_table(added_row);
    g_autoptr(GError) error = NULL;
    VeilIntake *intake =
        veil_test_take_in(csv, "ward,,,east|west\nage,0,110,\ndose,0,12,\noutcome,,,well|ill\n",
                          "--label outcome --missing dose=-9999", &error);
    g_assert_no_error(error);
    return intake;
}

static VeilReleaseSettings make_settings(const char *method)
{
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    settings.cohort = (char *)g_test_get_path();
    settings.are_other_patients = TRUE; /* the tests share a table and a ledger */
    settings.method = veil_method_index(veil_method_find(method));
    settings.epsilon = 5;
    return settings;
}

static VeilPredictions *predict(const VeilReleased *model, const char *csv, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(csv, strlen(csv));
    return veil_released_predict_bytes(model, bytes, &(VeilPredictionRequest){.source = "new.csv"},
                                       NULL, error);
}

/* What one added patient did to the sums of a release. */
typedef struct {
    Replay replay;
    double strength; /* the sum of (movement / deviation)², which is what privacy really costs */
    guint training_moved;
    gboolean counts_moved;
} Watch;

static void watch_sum(const VeilNoisySum *sum, gpointer data)
{
    Watch *watch = data;
    VeilNoisySum numbered = *sum;
    numbered.index = watch->replay.is_replaying ? watch->replay.replayed : 0;
    watch->replay.worst = 0;
    before_noise(&numbered, &watch->replay);
    if (!watch->replay.is_replaying || watch->replay.worst < 1e-3)
        return;
    g_assert_cmpfloat(watch->replay.worst, <=, 1 + 1e-3);
    watch->strength += pow(sum->sensitivity / sum->deviation, 2);
    if (numbered.index + 1 == watch->replay.exact->len)
        watch->counts_moved = TRUE;
    else
        watch->training_moved++;
}

static void replay_sum(const VeilNoisySum *sum, gpointer data)
{
    Watch *watch = data;
    VeilNoisySum numbered = *sum;
    numbered.index = watch->replay.replayed - 1;
    after_noise(&numbered, &watch->replay);
}

/* A patient moves the training sums or the counts, and both only if the card says so. All that they
 * move costs no more than the ledger charges. */
static void test_replay(gconstpointer method)
{
    g_autoptr(VeilIntake) without = read_patients("");
    g_autoptr(VeilIntake) with = read_patients("500,-3,north,ill\n");
    VeilReleaseSettings settings = make_settings(method);
    settings.steps = 6;
    guint tested = 0;
    guint trained = 0;
    for (guint64 seed = 0; seed < 16; seed++) {
        Watch watch = {.replay = new_replay(0, 0)};
        const VeilNoiseTap tap = {watch_sum, replay_sum, &watch};
        g_autoptr(VeilRandom) random = veil_random_new(seed);
        g_autoptr(VeilReleased) one =
            veil_release_train(without->rows, &settings, random, &tap, NULL, NULL);
        watch.replay.is_replaying = TRUE;
        g_autoptr(VeilReleased) other =
            veil_release_train(with->rows, &settings, random, &tap, NULL, NULL);
        g_assert_cmpint(watch.counts_moved + (watch.training_moved > 0), ==,
                        1 + one->counted_trained);
        g_assert_cmpfloat(sqrt(watch.strength), <=, veil_gaussian_strength(5, 1e-5) * (1 + 1e-12));
        tested += watch.counts_moved;
        trained += watch.training_moved > 0;

        /* Given the same noisy sums, nothing else of the table reaches the file. */
        g_autofree char *one_text = veil_released_to_text(one);
        g_autofree char *other_text = veil_released_to_text(other);
        g_assert_cmpstr(one_text, ==, other_text);
        clear_replay(&watch.replay);
    }
    g_assert_cmpuint(tested, >, 0);
    g_assert_cmpuint(trained, >, 8);
}

static void test_counts_have_their_noise(gconstpointer method)
{
    g_autoptr(VeilIntake) intake = read_patients("");
    VeilReleaseSettings settings = make_settings(method);
    settings.steps = 1;
    settings.epsilon = 1;
    settings.threshold = 0; /* everybody is named ill, so the first column is exactly 0 */
    settings.positive = (char *)"ill";
    const double deviation = 1 / 0.268051 / (g_str_equal(method, "additive") ? sqrt(0.05) : 1);
    double squares = 0;
    for (guint64 seed = 0; seed < 100; seed++) {
        g_autoptr(VeilRandom) random = veil_random_new(seed);
        g_autoptr(VeilReleased) released =
            veil_release_train(intake->rows, &settings, random, NULL, NULL, NULL);
        g_assert_cmpfloat_with_epsilon(released->confusion_noise, deviation, 1e-3);
        squares += pow(released->confusion[0], 2) + pow(released->confusion[2], 2);
    }
    g_assert_cmpfloat_with_epsilon(sqrt(squares / 200) / deviation, 1, 0.15);
}

static void test_file_predicts_as_trained(gconstpointer method)
{
    g_autoptr(VeilIntake) intake = read_patients("");
    VeilReleaseSettings settings = make_settings(method);
    settings.threshold = 0.2;
    settings.positive = (char *)"ill";
    g_autoptr(VeilReleased) released = veil_release_run(intake, &settings, NULL, NULL);
    g_autofree char *path = veil_test_scratch_path("model");
    veil_test_enter_comma_locale();
    g_assert_true(veil_released_save(released, path, NULL));
    g_autoptr(VeilReleased) loaded = veil_released_load(path, NULL, NULL);
    veil_test_leave_comma_locale();
    g_autoptr(VeilReleased) kept = veil_released_load_from_ledger(released->number, NULL);
    g_autofree char *text = veil_released_to_text(released);
    g_autofree char *loaded_text = veil_released_to_text(loaded);
    g_autofree char *kept_text = veil_released_to_text(kept);
    g_assert_cmpstr(loaded_text, ==, text);
    g_assert_cmpstr(kept_text, ==, text);

    g_autofree char *csv = write_table("");
    g_autoptr(VeilPredictions) all = predict(loaded, csv, NULL);
    guint right = 0;
    guint moved_by_threshold = 0;
    for (guint32 row = 0; row < PATIENTS; row++) {
        const float ill = veil_matrix_row(all->probabilities, row)[1];
        g_assert_cmpuint(all->classes[row], ==, ill >= 0.2);
        right += (ill > 0.5) == intake->rows->labels[row];
        moved_by_threshold += ill >= 0.2 && ill < 0.5;
    }
    g_assert_cmpfloat((double)right / PATIENTS, >, 0.7);
    g_assert_cmpuint(moved_by_threshold, >, 0);
}

static VeilReleased *load_fixture(void)
{
    g_autoptr(GError) error = NULL;
    VeilReleased *model = veil_released_load(
        g_test_get_filename(G_TEST_DIST, "fixtures", "model-1.veilmodel", NULL), NULL, &error);
    g_assert_no_error(error);
    return model;
}

static void test_version_1(void)
{
    g_autoptr(VeilReleased) model = load_fixture();
    g_assert_cmpstr(model->cohort, ==, "Made up");
    g_assert_cmpfloat_with_epsilon(model->guarantee.epsilon, 5, 1e-6);
    g_assert_true(model->guarantee.covers & VEIL_ASPECT(ANCHORS));
    g_assert_true(model->guarantee.not_covered & VEIL_ASPECT(CHOSEN_SETTINGS));
    g_assert_cmpfloat(model->decision.threshold, ==, 0.4);
    g_assert_false(veil_released_gives_risks(model) || model->counted_trained);
    g_autoptr(VeilPredictions) predictions =
        predict(model, "ward,age,dose\neast,35,5\nwest,70,-9999\nwest,52,4\n", NULL);
    const double as_first_released[] = {0.001498, 0.998147, 0.920001};
    for (size_t row = 0; row < G_N_ELEMENTS(as_first_released); row++)
        g_assert_cmpfloat_with_epsilon(veil_matrix_row(predictions->probabilities, row)[1],
                                       as_first_released[row], 1e-4);
}

static void test_matches_by_name(void)
{
    g_autoptr(VeilReleased) model = load_fixture();
    g_autoptr(VeilPredictions) plain = predict(model, "age,dose,ward\n52,,west\n", NULL);
    g_autoptr(VeilPredictions) shuffled =
        predict(model, "Ward;note;DOSE;age\n WEST;x;-9999;52,0\neast;y;1;200\n", NULL);
    g_assert_cmpfloat_with_epsilon(plain->probabilities.cells[1], shuffled->probabilities.cells[1],
                                   1e-6);
    g_assert_null(plain->warnings[0]);
    veil_assert_contains(shuffled->warnings[0], "clamped");

    g_autoptr(GError) error = NULL;
    g_assert_null(predict(model, "age,weight\n52,70\n", &error));
    veil_assert_contains(error->message, "“dose”, “ward”");
}

static void assert_refused(JsonObject *object, const char *reason)
{
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
    g_autofree char *text = json_to_string(root, FALSE);
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_released_from_text(text, strlen(text), "x.veilmodel", &error));
    veil_assert_contains(error->message, "x.veilmodel");
    veil_assert_contains(error->message, reason);
}

static void test_damaged_files(void)
{
    g_autoptr(VeilReleased) model = load_fixture();
    g_autofree char *text = veil_released_to_text(model);
    g_autoptr(JsonObject) whole = veil_json_parse_object(text, strlen(text));
    g_autoptr(GList) names = json_object_get_members(whole);
    for (const GList *name = names; name != NULL; name = name->next) {
        g_autoptr(JsonObject) object = veil_json_parse_object(text, strlen(text));
        json_object_set_member(object, name->data, json_from_string("[[-1], [0, 1]]", NULL));
        assert_refused(object, "model");
    }
    json_object_set_double_member(veil_json_get_object(whole, "guarantee"), "epsilon", 1);
    assert_refused(whole, "“guarantee”");
    json_object_set_int_member(whole, "version", 3);
    assert_refused(whole, "newer");

    g_autofree char *brackets = g_strnfill(1000000, '[');
    g_assert_null(veil_released_from_text(brackets, strlen(brackets), "x", NULL));
    g_assert_null(veil_released_from_text(text, strlen(text) / 2, "x", NULL));
}

static gboolean release_slowly(VeilJob *job, gpointer intake, GError **error)
{
    VeilReleaseSettings settings = make_settings("mlp");
    settings.steps = 1000000;
    g_autoptr(VeilReleased) released = veil_release_run(intake, &settings, job, error);
    return released != NULL;
}

static void test_stopped_stays_charged(void)
{
    g_autoptr(VeilIntake) intake = read_patients("");
    g_autoptr(VeilJob) job = veil_job_new(1);
    veil_job_start(job, release_slowly, intake, NULL);
    while (veil_job_get_status(job).stage == NULL)
        g_usleep(1000);
    veil_job_stop(job);
    veil_job_wait_for_all();
    g_assert_cmpint(veil_job_get_status(job).state, ==, VEIL_JOB_STOPPED);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find(g_test_get_path(), NULL);
    g_assert_cmpuint(account->entries->len, ==, 1);
    g_assert_false(g_array_index(account->entries, VeilLedgerEntry, 0).is_finished);
    g_assert_cmpfloat_with_epsilon(account->epsilon_total, 5, 1e-9);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        g_autofree char *replay = g_strconcat("/release/replay/", methods[i], NULL);
        g_autofree char *file = g_strconcat("/release/file/", methods[i], NULL);
        g_test_add_data_func(replay, methods[i], test_replay);
        g_test_add_data_func(file, methods[i], test_file_predicts_as_trained);
    }
    g_test_add_data_func("/release/count-noise/mlp", "mlp", test_counts_have_their_noise);
    g_test_add_data_func("/release/count-noise/additive", "additive", test_counts_have_their_noise);
    g_test_add_func("/release/version-1", test_version_1);
    g_test_add_func("/release/matches-by-name", test_matches_by_name);
    g_test_add_func("/release/damaged-files", test_damaged_files);
    g_test_add_func("/release/stopped-stays-charged", test_stopped_stays_charged);
    return g_test_run();
}
