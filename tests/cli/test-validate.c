/* `validate`, and matching columns by hand. */
#include "support/hospital.h"
#include "support/support.h"

#include <glib/gstdio.h>
#include <math.h>

enum {
    PATIENTS = 300
};

static const char *const own_classes[] = {"well", "ill"};

static double get(JsonObject *object, const char *key)
{
    return json_object_get_double_member(object, key);
}

#define assert_figure(object, key, wanted)                                                         \
    g_assert_cmpfloat_with_epsilon(get(object, key), wanted, 1e-9)

static char *write_own(const char *more)
{
    return veil_test_write_hospital("own.csv", "age,ef,outcome", own_classes, PATIENTS, more);
}

typedef struct {
    double risks[PATIENTS];
    gboolean is_ill[PATIENTS];
} Patients;

static void read_patients(Patients *patients, const char *model, const char *table)
{
    g_autoptr(JsonObject) predicted = veil_test_run_cli_json("predict '%s' '%s'", model, table);
    JsonArray *rows = json_object_get_array_member(predicted, "probabilities");
    g_autofree char *csv = NULL;
    g_assert_true(g_file_get_contents(table, &csv, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);
    for (guint i = 0; i < PATIENTS; i++) {
        patients->risks[i] =
            json_array_get_double_element(json_array_get_array_element(rows, i), 1);
        patients->is_ill[i] = g_str_has_suffix(lines[i + 1], "ill");
    }
}

static void check_threshold(const Patients *patients, JsonObject *result, gboolean has_rates)
{
    const double threshold = get(result, "threshold");
    double counts[2][2] = {{0}}; /* by outcome, and then by flag */
    for (guint i = 0; i < PATIENTS; i++)
        counts[patients->is_ill[i]][patients->risks[i] >= threshold]++;
    const double odds = threshold / (1 - threshold);
    const double ill = counts[1][0] + counts[1][1];
    assert_figure(result, "net_benefit", (counts[1][1] - odds * counts[0][1]) / PATIENTS);
    assert_figure(result, "treat_all", (ill - odds * (PATIENTS - ill)) / PATIENTS);
    if (!has_rates)
        return;
    assert_figure(result, "observed", ill / PATIENTS);
    assert_figure(result, "sensitivity", counts[1][1] / ill);
    assert_figure(result, "specificity", counts[0][0] / (PATIENTS - ill));
    assert_figure(result, "ppv", counts[1][1] / (counts[1][1] + counts[0][1]));
    assert_figure(result, "npv", counts[0][0] / (counts[0][0] + counts[1][0]));
}

static void test_figures_follow_from_predictions(void)
{
    g_autofree char *model = veil_test_release_hospital();
    g_autofree char *table = write_own("");
    Patients patients;
    read_patients(&patients, model, table);
    g_autoptr(JsonObject) result =
        veil_test_run_cli_json("validate '%s' '%s' --threshold 0.15", model, table);
    double wins = 0;
    double pairs = 0;
    double squares = 0;
    for (guint i = 0; i < PATIENTS; i++) {
        squares += pow(patients.risks[i] - patients.is_ill[i], 2);
        for (guint j = 0; j < PATIENTS && patients.is_ill[i]; j++) {
            const double lead = patients.risks[i] - patients.risks[j];
            wins += patients.is_ill[j] ? 0 : (lead > 0) + 0.5 * (lead == 0);
            pairs += !patients.is_ill[j];
        }
    }
    assert_figure(result, "patients", PATIENTS);
    assert_figure(result, "auc", wins / pairs);
    assert_figure(result, "brier", squares / PATIENTS);
    assert_figure(result, "threshold", 0.15);
    check_threshold(&patients, result, TRUE);
    JsonArray *curve = json_object_get_array_member(result, "decision_curve");
    for (guint i = 0; i < json_array_get_length(curve); i++)
        check_threshold(&patients, json_array_get_object_element(curve, i), FALSE);

    JsonArray *groups = json_object_get_array_member(result, "calibration");
    g_assert_cmpuint(json_array_get_length(groups), ==, 10);
    double risk = 0;
    double observed = 0;
    for (guint i = 0; i < 10; i++) {
        JsonObject *group = json_array_get_object_element(groups, i);
        risk += get(group, "patients") * get(group, "mean_risk") / PATIENTS;
        observed += get(group, "patients") * get(group, "observed") / PATIENTS;
    }
    assert_figure(result, "mean_risk", risk);
    assert_figure(result, "observed", observed);

    g_autoptr(JsonObject) own = veil_test_run_cli_json("validate '%s' '%s'", model, table);
    g_autoptr(JsonObject) mirrored =
        veil_test_run_cli_json("validate '%s' '%s' --positive Well", model, table);
    assert_figure(mirrored, "observed", 1 - observed);
    assert_figure(mirrored, "sensitivity", get(own, "specificity"));
}

static void test_matching(void)
{
    static const struct {
        const char *header;
        const char *classes[2];
        const char *options;
    } tables[] = {
        {"Years,a=b,Status", {"Well ", "ILL"}, "--match AGE=years --match ef=a=b --label Status"},
        {"ef,age,y", {"well", "ill"}, "--match age=ef --match ef=age --match outcome=y"},
        {"x,y,z", {"well", "ill"}, "--match age=1 --match ef=2 --label 3"},
        {"age,ef,outcome", {"1.0", "2.0"}, "--match-class well=1 --match-class ill=2"},
        {"age,ef,outcome", {"ill", "well"}, "--match-class well=ill --match-class ill=well"},
        {"age,ef,outcome", {"0", "3"}, "--group well:outcome=0 --group 'ill:outcome>0'"},
    };
    g_autofree char *model = veil_test_release_hospital();
    g_autofree char *own = write_own("");
    g_auto(VeilCliResult) wanted = veil_test_run_cli("validate '%s' '%s' --json", model, own);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *table = veil_test_write_hospital("other.csv", tables[i].header,
                                                          tables[i].classes, PATIENTS, "");
        g_auto(VeilCliResult) found =
            veil_test_run_cli("validate '%s' '%s' --json %s", model, table, tables[i].options);
        g_assert_cmpstr(found.errors, ==, "");
        g_assert_cmpstr(found.output, ==, wanted.output);
    }
    g_autofree char *swapped =
        veil_test_write_hospital("other.csv", "ef,age,y", own_classes, PATIENTS, "");
    g_auto(VeilCliResult) plain = veil_test_run_cli("predict '%s' '%s'", model, own);
    g_auto(VeilCliResult) matched =
        veil_test_run_cli("predict '%s' '%s' --match age=ef --match ef=age", model, swapped);
    g_assert_cmpint(matched.status, ==, 0);
    g_assert_cmpstr(matched.output, ==, plain.output);
}

static void test_recipe_shapes_the_outcome(void)
{
    g_autofree char *model = veil_test_release_hospital();
    g_autofree char *table =
        veil_test_write_hospital("a.csv", "age,ef,stage", (const char *[]){"0", "3"}, PATIENTS, "");
    g_autofree char *recipe = veil_test_write_file(
        "a.recipe.json",
        "{\"format\": \"graphveil-recipe\", \"version\": 1, \"cohort\": {\"label\": \"stage\"},"
        " \"table\": {\"group\": [\"well:stage=0\", \"ill:stage>0\"]}}",
        -1);
    g_autoptr(JsonObject) result =
        veil_test_run_cli_json("validate '%s' '%s' --recipe '%s'", model, table, recipe);
    assert_figure(result, "patients", PATIENTS);
    g_assert_cmpfloat(get(result, "auc"), >, 0.7);
}

static void test_refusals(void)
{
    static const char *const cases[][3] = {
        {"age,ef\n50,40\n60,30\n", "", "lacks the outcome “outcome”"},
        {"age,outcome\n50,ill\n60,well\n", "",
         "“ef”. Add it, or match the column that holds it (--match"},
        {"age,ef,outcome\n50,40,ill\n60,30,ill\n", "", "only one class, “ill”"},
        {"age,ef,outcome\n50,40,well\n60,30,\n", "", "only one class, “well”"},
        {"age,ef,outcome\n50,40,\n60,30,NA\n", "", "“outcome” is empty"},
        {"age,ef,outcome\n50,40,ill\n60,30,well\n70,20,dead\n", "", "holds “dead”, which"},
        {NULL, "--positive dead", "no class “dead”"},
        {NULL, "--label age", "predicts from “age”"},
        {NULL, "--label death", "no column “death”"},
        {NULL, "--match weight=age", "“weight=age” does not match a column"},
        {NULL, "--match age=weight", "no column “weight”"},
        {NULL, "--match age=ef", "both as “age” and as “ef”"},
        {NULL, "--match-class dead=ill", "“dead=ill” does not match a class"},
    };
    g_autofree char *model = veil_test_release_hospital();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *table =
            cases[i][0] != NULL ? veil_test_write_file("odd.csv", cases[i][0], -1) : write_own("");
        g_auto(VeilCliResult) result =
            veil_test_run_cli("validate '%s' '%s' %s", model, table, cases[i][1]);
        g_assert_cmpint(result.status, ==, 1);
        veil_assert_contains(result.errors, cases[i][2]);
    }
}

static void test_rows_left_out(void)
{
    g_autofree char *model = veil_test_release_hospital();
    g_autofree char *table = write_own("50,40,\n60,30,NA\n70,20,dead\n");
    g_auto(VeilCliResult) result =
        veil_test_run_cli("validate '%s' '%s' --allow-mismatch", model, table);
    veil_assert_contains(result.errors, "2 rows have no “outcome”");
    veil_assert_contains(result.errors,
                         "1 row is left out, since the model does not know its outcome: “dead”");
    veil_assert_contains(result.output, "300 patients");
}

/* The text with each line break as a space. */
static char *validate(const char *model, const char *table, const char *options)
{
    g_auto(VeilCliResult) result =
        veil_test_run_cli("validate '%s' '%s' %s", model, table, options);
    g_assert_cmpint(result.status, ==, 0);
    return g_strdelimit(g_strdup(result.output), "\n", ' ');
}

static char *repeat(const char *lines, int times)
{
    GString *text = g_string_new(NULL);
    while (times-- > 0)
        g_string_append(text, lines);
    return g_string_free(text, FALSE);
}

static void test_verdicts(void)
{
    static const struct {
        guint patients;
        const char *lines; /* added 100 times */
        const char *options;
        const char *verdict;
    } cases[] = {
        {300, "", "", "ranks these patients better than chance"},
        {300, "", "--match-class ill=well --match-class well=ill", "worse than chance"},
        {0, "40,60,ill\n40,60,well\n80,30,ill\n80,30,well\n", "", "no better than chance"},
        {15, "", "", "too few to tell"},
        {300, "", "", "chance could explain"},
        {300, "60,45,ill\n", "", "risks are too low"},
        {300, "85,25,well\n", "", "risks are too high"},
        {1000, "85,25,well\n85,25,ill\n35,65,ill\n35,65,well\n", "", "differ more between"},
        {100, "70,40,ill\n55,50,well\n", "", "differ less between"},
    };
    g_autofree char *model = veil_test_release_hospital();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *more = repeat(cases[i].lines, 100);
        g_autofree char *table = veil_test_write_hospital("a.csv", "age,ef,outcome", own_classes,
                                                          cases[i].patients, more);
        g_autofree char *text = validate(model, table, cases[i].options);
        veil_assert_contains(text, cases[i].verdict);
    }
}

static void test_old_model_gives_scores(void)
{
    const char *model = g_test_get_filename(G_TEST_DIST, "fixtures", "model-1.veilmodel", NULL);
    g_autofree char *rows = repeat("west,52,4,ill\neast,35,5,well\neast,60,2,well\n", 12);
    g_autofree char *csv = g_strconcat("ward,age,dose,outcome\n", rows, NULL);
    g_autofree char *table = veil_test_write_file("old.csv", csv, -1);
    g_autofree char *numbers = veil_test_scratch_path("calibration.csv");
    g_autofree char *options = g_strdup_printf("--figure calibration --csv '%s'", numbers);
    g_autofree char *text = validate(model, table, options);
    g_auto(VeilCliResult) predicted = veil_test_run_cli("predict '%s' '%s'", model, table);
    g_autofree char *figure = NULL;
    g_assert_true(g_file_get_contents(numbers, &figure, NULL, NULL));
    const char *const outputs[] = {text, predicted.output, figure};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        veil_assert_contains(outputs[i], "score");
        g_assert_false(g_regex_match_simple("risk|probabilit", outputs[i], G_REGEX_CASELESS, 0));
    }
    GStatBuf status;
    g_assert_cmpint(g_stat(numbers, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/validate/figures", test_figures_follow_from_predictions);
    g_test_add_func("/validate/matching", test_matching);
    g_test_add_func("/validate/recipe", test_recipe_shapes_the_outcome);
    g_test_add_func("/validate/refusals", test_refusals);
    g_test_add_func("/validate/left-out", test_rows_left_out);
    g_test_add_func("/validate/verdicts", test_verdicts);
    g_test_add_func("/validate/old-model", test_old_model_gives_scores);
    return g_test_run();
}
