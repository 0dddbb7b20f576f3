/* The exports, run in Python, R and Chromium, against what `predict` gives. */
#include "base/json-read.h"
#include "export/export.h"
#include "release/predict.h"
#include "release/release-train.h"
#include "support/intake.h"
#include "support/support.h"

#define TOLERANCE 1e-5

enum {
    COLUMNS = 6,
    CLASSES = 3,
    WARDS = 6,
};

static const char *const names[COLUMNS + 1] = {"a\"b\\n'); `x` ${y} %s",
                                               "</script><img src=x><!--",
                                               "NA",
                                               "__proto__",
                                               "Größe 体重 😀",
                                               "{0} @DATA@"};
static const char *const wards[WARDS] = {"Straße", "two\nlines",        "NA",
                                         "1",      "<b>\"\\`</script>", "한글"};
static const char *const classes[CLASSES] = {"</script>'ill'", "NULL", "gé\"ne\\sen"};

/* As people type them: a number, a number in kg, a listed category, a hashed one, and two whose
 * types nobody declared. */
static const char *const patients[][COLUMNS] = {
    {"61", "80", "Straße", "red", "0.25", "x"},
    {" 45.5 ", "70 KG", "two\nlines", " RED ", "-1e-1", "X"},
    {"250", "1e2kg", "NA", "dark  blue", "True", "y"},
    {"-5", "<40", "1", "1.0", "−0.5", ""},
    {"998", "-9.0", "<b>\"\\`</script>", "true", "", "N/A"},
    {"NA", ".a", "한글", "ÉCRU", "1 000", "-"},
    {"５２", "-", "", "e\u0301cru", "0.5", "İıẞς한"},
    {"33", "", "1", "unknown", "#N/A", "Na"},
    {"70", "95.125", "Straße", "e\u0302\u0323 ﬁ ΟΔΟΣ ᾳ\u0301", "1e30", "NA"},
    /* From here on, cells that a form does not take. */
    {"yes", "77", "STRASSE", "?", "0", "x"},
    {"50", "60", "two   LINES", "red", "1", "y"},
    {"51", "61", "TRUE", "red", "1", "y"},
    {"52", "62", "unlisted", "red", "1", "y"},
    {"53", "63", "1,00", "red", "1", "y"},
};
static const guint form_rows = 9;

static void append_cell(GString *csv, const char *text, const char *end)
{
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, strpbrk(text, "\",;\n") != NULL ? "\"%s\"%s" : "%s%s", cell->str,
                           end);
}

static char *write_ranges(guint class_count)
{
    g_autofree char *listed =
        g_strjoin("|", wards[0], wards[1], wards[2], wards[3], wards[4], wards[5], NULL);
    g_autofree char *outcomes =
        g_strjoin("|", classes[0], classes[1], class_count > 2 ? classes[2] : NULL, NULL);
    const char *const rests[COLUMNS] = {
        ",0,110,,,,997..999\n", ",,,,number,kg,-9\n", ",,,", ",,,,category,,unknown\n", "\n", "\n"};
    GString *csv = g_string_new(NULL);
    for (int i = 0; i < COLUMNS; i++) {
        append_cell(csv, names[i], rests[i]);
        if (i == 2)
            append_cell(csv, listed, "\n");
    }
    g_string_append(csv, "outcome,,,");
    append_cell(csv, outcomes, "\n");
    return g_string_free(csv, FALSE);
}

static char *write_cohort(guint class_count)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    GString *csv = g_string_new(NULL);
    for (int i = 0; i < COLUMNS; i++)
        append_cell(csv, names[i], ",");
    g_string_append(csv, "outcome\n");
    for (guint row = 0; row < 600; row++) {
        const guint label = row % class_count;
        g_string_append_printf(csv, "%.0f,%.0f,", 50 + 8 * label + 12 * veil_random_normal(random),
                               80 - 6.0 * label + 10 * veil_random_normal(random));
        append_cell(csv, wards[(label + row / 6 % 5) % WARDS], ",");
        g_string_append_printf(csv, "%s,%.2f,%s,", row % 5 > label ? "red" : "écru",
                               0.4 * label + veil_random_normal(random),
                               row % 7 > label ? "x" : "y");
        append_cell(csv, classes[label], "\n");
    }
    return g_string_free(csv, FALSE);
}

static VeilReleased *train(const char *method, guint class_count, const char *positive)
{
    g_autofree char *csv = write_cohort(class_count);
    g_autofree char *ranges = write_ranges(class_count);
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilIntake) intake = veil_test_take_in(csv, ranges, "--label outcome", &error);
    g_assert_no_error(error);
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    g_assert_true(veil_setting_parse(veil_settings_find(veil_release_settings, "method"), &settings,
                                     method, NULL));
    settings.epsilon = 8;
    settings.steps = 10;
    settings.positive = (char *)positive;
    g_autoptr(VeilRandom) secret = veil_random_new(2);
    VeilReleased *model = veil_release_train(intake->rows, &settings, secret, NULL, NULL, &error);
    g_assert_no_error(error);
    model->cohort = g_strdup("<b>ward</b>");
    model->date = g_strdup("2025-01-01T00:00:00Z");
    model->epsilon_total = model->guarantee.epsilon;
    model->delta_total = model->guarantee.delta;
    return model;
}

static VeilReleased *load_old_model(void)
{
    return veil_released_load(
        g_test_get_filename(G_TEST_DIST, "fixtures", "model-1.veilmodel", NULL), NULL, NULL);
}

static const char *const old_names[] = {"age", "dose", "ward", NULL};
static const char *const old_patients[][COLUMNS] = {
    {"70", "2.5 mg", "east"}, {"200", "-9999", "west"}, {"30", "9", ""}};
static const char old_csv[] = "age,dose,ward\n70,2.5 mg,east\n200,-9999,west\n30,9,\n";

/* The European file has a BOM, a title, CRLF, semicolons, decimal commas and other spellings of the
 * names. Both have the columns in reverse, and one that the model does not need. */
static char *write_patients(gboolean is_european)
{
    const char *separator = is_european ? ";" : ",";
    GString *csv = g_string_new(is_european ? "\uFEFFWard 3\r\n\r\n" : "");
    for (int row = -1; row < (int)G_N_ELEMENTS(patients); row++) {
        for (int i = COLUMNS - 1; i >= 0; i--) {
            g_autofree char *cell = row >= 0      ? g_strdup(patients[row][i])
                                    : is_european ? g_utf8_strup(names[i], -1)
                                                  : g_strdup(names[i]);
            if (is_european && row >= 0 && strpbrk(cell, G_CSET_DIGITS) != NULL)
                g_strdelimit(cell, ".", ',');
            append_cell(csv, cell, separator);
        }
        g_string_append_printf(csv, "id%d%s", row, is_european ? "\r\n" : "\n");
    }
    return g_string_free(csv, FALSE);
}

static VeilPredictions *predict(const VeilReleased *model, const char *csv)
{
    g_autoptr(GBytes) bytes = g_bytes_new(csv, strlen(csv));
    const VeilPredictionRequest request = {.source = "new.csv"};
    g_autoptr(GError) error = NULL;
    VeilPredictions *predictions =
        veil_released_predict_bytes(model, bytes, &request, NULL, &error);
    g_assert_no_error(error);
    return predictions;
}

static double get_risk(const VeilPredictions *predictions, guint row)
{
    return veil_matrix_row(predictions->probabilities,
                           row)[veil_released_get_risk_class(predictions->model)];
}

static char *export(const VeilReleased *model, const char *name)
{
    char *path = veil_test_scratch_path(name);
    g_assert_true(veil_export_save(model, path, NULL));
    return path;
}

/* In the C locale, where text is hardest to keep whole. */
static VeilCliResult run(const char *const *words)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    environment = g_environ_setenv(environment, "R_DEFAULT_PACKAGES", "NULL", TRUE);
    VeilCliResult result = {0};
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, (GStrv)words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &result.output,
                 &result.errors, &result.status, &error);
    g_assert_no_error(error);
    return result;
}

static gboolean skip_without(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    if (path == NULL)
        g_test_skip_printf("%s is not installed", program);
    return path == NULL;
}

/* ---- Scorers ---- */

typedef struct {
    const char *program;
    const char *file;
    const char *evaluate; /* the option that takes code */
    const char *import;   /* code that prints the risk of the first of `old_patients` */
} Language;

static const Language python = {
    "python3", "scorer.py", "-c",
    "import runpy, sys; print(*runpy.run_path(sys.argv[1])['risks']([dict(age=70, dose=2.5, "
    "ward='east')]))"};
static const Language r = {
    "Rscript", "scorer.R", "-e",
    "source(commandArgs(TRUE)); cat(risks(data.frame(age = 70, dose = 2.5, ward = 'east')))"};

static VeilCliResult score(const Language *language, const char *script, const char *csv)
{
    g_autofree char *table = veil_test_write_file("new.csv", csv, -1);
    return run((const char *[]){language->program, script, table, NULL});
}

static void check_scorer(const Language *language, const VeilReleased *model, const char *csv,
                         guint rows)
{
    g_autofree char *script = export(model, language->file);
    g_autoptr(VeilPredictions) predictions = predict(model, csv);
    g_auto(VeilCliResult) result = score(language, script, csv);
    if (result.status != 0)
        g_error("%s", result.errors);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(result.output), "\n", -1);
    g_assert_cmpuint(predictions->table->row_count, ==, rows);
    g_assert_cmpuint(g_strv_length(lines), ==, rows);
    for (guint row = 0; row < rows; row++)
        g_assert_cmpfloat_with_epsilon(g_ascii_strtod(lines[row], NULL), get_risk(predictions, row),
                                       TOLERANCE);
    g_assert_cmpint(strstr(result.errors, "scores, not risks") == NULL, ==,
                    veil_released_gives_risks(model));
}

static GPtrArray *train_models(void)
{
    GPtrArray *models = g_ptr_array_new_with_free_func((GDestroyNotify)veil_released_unref);
    g_ptr_array_add(models, train("additive", 2, classes[0]));
    g_ptr_array_add(models, train("additive", 3, NULL));
    g_ptr_array_add(models, train("mlp", 2, NULL));
    g_ptr_array_add(models, train("anchor", 3, classes[1]));
    return models;
}

static void test_scorer(gconstpointer data)
{
    const Language *language = data;
    if (skip_without(language->program))
        return;
    g_autoptr(GPtrArray) models = train_models();
    for (guint i = 0; i < models->len; i++) {
        g_autofree char *csv = write_patients(i % 2);
        check_scorer(language, models->pdata[i], csv, G_N_ELEMENTS(patients));
    }
    g_autoptr(VeilReleased) old = load_old_model();
    check_scorer(language, old, old_csv, G_N_ELEMENTS(old_patients));

    g_autofree char *script = export(old, language->file);
    g_autoptr(VeilPredictions) predictions = predict(old, old_csv);
    g_auto(VeilCliResult) result = run(
        (const char *[]){language->program, language->evaluate, language->import, script, NULL});
    g_assert_cmpfloat_with_epsilon(g_ascii_strtod(result.output, NULL), get_risk(predictions, 0),
                                   TOLERANCE);
}

static void test_refusals(gconstpointer data)
{
    static const char *const cases[][2] = {
        {"age,ward\n70,east\n", "needs: \"dose\""},
        {"age,dose,ward\n70,2,5,east\n", "Row 2 has 4 cells"},
        {"age,dose,ward\n70,2,\"east\n71,3,west\n", "quotation mark in row 2"},
        {"age,dose,ward\n70,2,\xe9st\n", "UTF-8"},
        {"id,age,dose,ward\na,70,2,east\nTotal,70,2,\n", "Row 3 (\"Total\")"},
        {"age;dose;ward\n70;2 mg;east\n71;3 g;west\n", "two units"},
        {"age;dose;ward\n70.5;2,5;east\n1.250;3;west\n999.999;3;west\n", "thousands"},
    };
    const Language *language = data;
    if (skip_without(language->program))
        return;
    g_autoptr(VeilReleased) model = load_old_model();
    g_autofree char *script = export(model, language->file);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(VeilCliResult) result = score(language, script, cases[i][0]);
        veil_assert_contains(result.errors, cases[i][1]);
        g_assert_cmpstr(result.output, ==, "");
        g_assert_cmpint(result.status, !=, 0);
    }
}

/* ---- The calculator ---- */

static void add_page(JsonBuilder *json, const VeilReleased *model, guint number)
{
    const gboolean is_old = !veil_released_gives_risks(model);
    g_autofree char *name = g_strdup_printf("%u.html", number);
    g_autofree char *path = export(model, name);
    g_autofree char *text = veil_export_to_text(model, VEIL_EXPORT_CALCULATOR);
    g_assert_false(
        g_regex_match_simple("https?:|<link|<[a-z]+ [^>]*(src|href)=|url\\(|@import", text, 0, 0));
    json_builder_begin_object(json);
    veil_json_add_text(json, "file", name);
    veil_json_add_texts(json, "names", is_old ? old_names : names);
    veil_json_begin_array(json, "rows");
    for (guint row = 0; row < (is_old ? G_N_ELEMENTS(old_patients) : form_rows); row++) {
        json_builder_begin_array(json);
        for (guint i = 0; i < model->dictionary->rows->len; i++)
            json_builder_add_string_value(json, (is_old ? old_patients : patients)[row][i]);
        json_builder_end_array(json);
    }
    json_builder_end_array(json);
    json_builder_end_object(json);
}

static JsonObject *open_in_chromium(const GPtrArray *models)
{
    g_autoptr(JsonBuilder) json = json_builder_new();
    json_builder_begin_array(json);
    for (guint i = 0; i < models->len; i++)
        add_page(json, models->pdata[i], i);
    json_builder_end_array(json);
    g_autofree char *pages = veil_json_to_text(json, FALSE);
    g_autofree char *script = g_strconcat("const pages = ", pages, NULL);
    g_free(veil_test_write_file("pages.js", script, -1));
    g_autofree char *driver = NULL;
    g_assert_true(g_file_get_contents(
        g_test_get_filename(G_TEST_DIST, "export", "calculator-driver.html", NULL), &driver, NULL,
        NULL));
    g_autofree char *path = veil_test_write_file("driver.html", driver, -1);
    g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
    g_autofree char *folder = veil_test_scratch_path("profile");
    g_autofree char *profile = g_strconcat("--user-data-dir=", folder, NULL);
    /* The sandbox refuses to run as root. No name resolves, so the browser stays offline. */
    g_auto(VeilCliResult) result = run(
        (const char *[]){"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                         "--disable-dev-shm-usage", "--disable-background-networking",
                         "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
                         "--allow-file-access-from-files", profile, "--dump-dom", address, NULL});
    const char *start = strstr(result.output, ">RESULTS ");
    if (start == NULL)
        g_error("The calculators did not run: %s", result.errors);
    start += strlen(">RESULTS ");
    g_autofree char *text = g_uri_unescape_segment(start, strchr(start, ' '), NULL);
    return veil_json_parse_object(text, strlen(text));
}

static double get_number(JsonObject *page, const char *name, guint row)
{
    return veil_json_node_get_number(json_array_get_element(veil_json_get_array(page, name), row));
}

/* The bars of two patients differ by as much as their log odds. */
static void check_bars(JsonObject *page, const VeilPredictions *predictions)
{
    const guint32 label = veil_released_get_risk_class(predictions->model);
    double rests[2];
    for (guint row = 0; row < 2; row++) {
        const float *shares = veil_matrix_row(predictions->probabilities, row);
        rests[row] =
            log((double)shares[label] / shares[label == 0]) - get_number(page, "added", row);
    }
    g_assert_cmpfloat_with_epsilon(rests[0], rests[1], 0.01 * COLUMNS);
}

static void test_calculator(void)
{
    if (skip_without("chromium"))
        return;
    g_autoptr(GPtrArray) models = train_models();
    g_ptr_array_add(models, load_old_model());
    g_autoptr(JsonObject) shown = open_in_chromium(models);
    g_autofree char *csv = write_patients(FALSE);
    for (guint i = 0; i < models->len; i++) {
        const VeilReleased *model = models->pdata[i];
        const gboolean is_old = !veil_released_gives_risks(model);
        g_autoptr(VeilPredictions) predictions = predict(model, is_old ? old_csv : csv);
        JsonObject *page = veil_json_array_get_object(veil_json_get_array(shown, "results"), i);
        g_auto(GStrv) decisions = veil_json_dup_texts(page, "decisions");
        for (guint row = 0; row < (is_old ? G_N_ELEMENTS(old_patients) : form_rows); row++) {
            g_assert_cmpfloat_with_epsilon(get_number(page, "risks", row),
                                           get_risk(predictions, row), TOLERANCE);
            veil_assert_contains(decisions[row], model->class_names[predictions->classes[row]]);
        }
        if (g_str_equal(model->weights.method->name, "additive"))
            check_bars(page, predictions);
        g_autofree char *refusal = g_strdup_printf("–Correct “%s”.", is_old ? "age" : names[0]);
        g_assert_cmpstr(veil_json_get_text(page, "refusal"), ==, refusal);
        g_assert_cmpfloat(veil_json_get_number(page, "strays"), ==, 0);
    }
}

static void test_command(void)
{
    const char *model = g_test_get_filename(G_TEST_DIST, "fixtures", "model-1.veilmodel", NULL);
    g_autofree char *path = veil_test_scratch_path("model");
    g_autoptr(JsonObject) done = veil_test_run_cli_json("export '%s' -o '%s.r'", model, path);
    g_assert_false(json_object_get_boolean_member(done, "gives_risks"));
    g_auto(VeilCliResult) unknown = veil_test_run_cli("export '%s' -o '%s.txt'", model, path);
    veil_assert_contains(unknown.errors, "in .py or .R");
    g_auto(VeilCliResult) bare = veil_test_run_cli("export '%s'", model);
    g_assert_cmpint(bare.status, ==, 2);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_data_func("/export/python/matches-predict", &python, test_scorer);
    g_test_add_data_func("/export/python/refusals", &python, test_refusals);
    g_test_add_data_func("/export/r/matches-predict", &r, test_scorer);
    g_test_add_data_func("/export/r/refusals", &r, test_refusals);
    g_test_add_func("/export/calculator", test_calculator);
    g_test_add_func("/export/command", test_command);
    return g_test_run();
}
