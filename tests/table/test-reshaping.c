/* Renaming, filters, groups, one row a patient, recipes, and what a preview warns of. */
#include "cohort/open.h"
#include "cohort/preview.h"
#include "cohort/recipe.h"
#include "import/read.h"
#include "support/support.h"

typedef struct {
    VeilTableSettings table;
    VeilCohortSettings cohort;
} Import;

static void clear_import(Import *import)
{
    veil_settings_clear(veil_table_settings, &import->table);
    veil_settings_clear(veil_cohort_settings, &import->cohort);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, clear_import)

/* `options` are such as "where age>50;label ICU". */
static Import make_import(const char *options)
{
    Import import;
    veil_settings_init(veil_table_settings, &import.table);
    veil_settings_init(veil_cohort_settings, &import.cohort);
    g_auto(GStrv) items = g_strsplit(options, ";", -1);
    for (char **item = items; *item != NULL; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, " ", 2);
        const VeilSetting *setting = veil_settings_find(veil_table_settings, parts[0]);
        g_assert_true(setting != NULL
                          ? veil_setting_parse(setting, &import.table, parts[1], NULL)
                          : veil_setting_parse(veil_settings_find(veil_cohort_settings, parts[0]),
                                               &import.cohort, parts[1], NULL));
    }
    return import;
}

static const char *get_fixture(const char *name)
{
    return g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL);
}

static VeilTable *read_visits(const char *options, GError **error)
{
    g_auto(Import) import = make_import(options);
    return veil_cohort_read_table(get_fixture("visits.csv"), &import.table, NULL, error);
}

static void assert_cells(const char *options, const char *name, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilTable) table = read_visits(options, &error);
    g_assert_no_error(error);
    guint32 column = 0;
    g_assert_true(veil_table_find_column(table, name, &column, NULL));
    g_autoptr(GString) cells = g_string_new(NULL);
    for (guint32 row = 0; row < table->row_count; row++)
        g_string_append_printf(cells, "%s%s", row > 0 ? "," : "",
                               veil_table_cell(table, row, column));
    g_assert_cmpstr(cells->str, ==, expected);
}

static void test_filters(void)
{
    assert_cells("where age>69", "patient_id", "C,C");
    assert_cells("where age >= 69;where ICU=1.0", "patient_id", "C,C,F");
    assert_cells("where age<44", "patient_id", "E,E");
    assert_cells("where age<=44;where window!=0-2|4-6", "patient_id", "E,H");
    assert_cells("where pulse=", "patient_id", "D");
    assert_cells("where patient_id=d|e;where ICU!=;where pulse!=", "day",
                 "2024-03-07,2024-03-08,2024-03-01");
    assert_cells("where patient_id=D;where pulse<1000", "window", "2-4,4-6");
    assert_cells("where day>2024-03-10", "patient_id", "G,G");
}

static void test_groups(void)
{
    assert_cells("where window=0-2;group young:age<50;group middle:age<65", "age",
                 "middle,young,73,middle,young,69,middle,young");
    assert_cells("where patient_id=E|F;group ill:ICU!=0;group well:ICU=0", "ICU", "well,,well,ill");
    /* Filters see the file's values. */
    assert_cells("group old:age>60;where age>70", "age", "old,old");
}

static void test_one_row_each(void)
{
    assert_cells("per-patient patient_id", "window", "0-2,2-4,0-2,0-2,0-2,0-2,0-2,0-2");
    assert_cells("per-patient patient_id;order-by day", "window",
                 "0-2,0-2,0-2,0-2,0-2,0-2,0-2,0-2");
    assert_cells("per-patient patient_id;visit last;order-by day", "ICU", "1,0,1,0,,1,0,0");
    assert_cells("per-patient patient_id;outcome-from last:ICU", "ICU", "1,0,1,0,0,1,0,0");
    assert_cells("per-patient patient_id;outcome-from any:ICU=1", "ICU", "1,0,1,1,0,1,0,0");
    assert_cells("per-patient 1;group y:ICU=1;outcome-from any:ICU=1", "ICU", "y,0,y,y,0,y,0,0");
    assert_cells("per-patient patient_id;visit last;outcome-from first:ICU", "ICU",
                 "0,0,1,0,0,0,0,0");
    assert_cells("per-patient patient_id;missing patient_id=B", "age",
                 "61,47,47,73,55,38,69,52,44");
}

static void test_columns_follow_the_rows(void)
{
    g_autoptr(VeilTable) table = read_visits("where patient_id=D|E;where window!=2-4", NULL);
    g_assert_cmpuint(table->columns[0].distinct_count, ==, 2);
    g_assert_cmpuint(table->columns[1].distinct_count, ==, 2);
    g_assert_cmpstr(table->columns[1].levels.names[table->columns[1].levels.of_rows[1]], ==, "4-6");
    g_assert_cmpuint(table->columns[4].missing_count, ==, 1);
    g_assert_cmpfloat(table->columns[4].mean, ==, 76);
}

static void test_signs_in_names_and_values(void)
{
    g_autofree char *path = veil_test_write_file(
        "signs.csv", "a,a>5,stay\n1,yes,<30\n2,no,>30\n3,no,<30\n4,no,x|y\n5,no,x\n", -1);
    const char *const options[] = {"where a>5=no;where stay=<30", "where stay=x|y"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_auto(Import) import = make_import(options[i]);
        g_autoptr(VeilTable) table = veil_cohort_read_table(path, &import.table, NULL, NULL);
        g_assert_cmpuint(table->row_count, ==, 1);
        g_assert_cmpstr(veil_table_cell(table, 0, 0), ==, i == 0 ? "3" : "4");
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"where age", "not a condition"},
        {"where height>3", "no column “height”"},
        {"where age>old", "Give a number"},
        {"where window>1", "has no order"},
        {"where age>200", "No row is left"},
        {"group age>3", "lacks a name"},
        {"group NA:age>3", "read as missing"},
        {"rename age=pulse", "Another column"},
        {"rename age", "COLUMN=NAME"},
        {"visit last", "--per-patient"},
        {"per-patient 1;outcome-from any:ICU=yes", "No row meets"},
        {"per-patient 1;outcome-from ICU", "any:CONDITION"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(read_visits(cases[i][0], &error));
        veil_assert_contains(error->message, cases[i][1]);
    }
}

static void test_recipe(void)
{
    g_auto(Import) import = make_import("");
    g_assert_true(veil_recipe_merge(get_fixture("visits-1.recipe.json"), &import.table,
                                    &import.cohort, NULL, NULL));
    g_autoptr(VeilCohort) cohort =
        veil_cohort_open(get_fixture("visits.csv"), &import.table, &import.cohort, NULL, NULL);
    static const gint32 labels[] = {0, 1, 0, 1, 0, 1, 1};
    g_assert_cmpmem(cohort->labels, cohort->patient_count * sizeof(gint32), labels, sizeof labels);
    g_assert_cmpstr(cohort->class_names[0], ==, "admitted");
    g_assert_cmpstr(cohort->table->columns[4].name, ==, "Heart rate");
    g_assert_false(cohort->has_repeated_patients);

    g_autofree char *path = veil_test_scratch_path("again.recipe.json");
    import.cohort.ranges = veil_test_scratch_path("ranges.csv");
    g_assert_true(veil_recipe_save(path, &import.table, &import.cohort, NULL));
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    veil_assert_contains(text, "\"ranges.csv\"");
    g_auto(Import) again = make_import("");
    g_assert_true(veil_recipe_merge(path, &again.table, &again.cohort, NULL, NULL));
    g_assert_true(veil_settings_equal(veil_table_settings, &import.table, &again.table));
    g_assert_true(veil_settings_equal(veil_cohort_settings, &import.cohort, &again.cohort));

    /* The options that Copy as Command gives build the same graph as the recipe does. */
    g_autoptr(GString) command = g_string_new("graph");
    veil_cohort_append_options(cohort, command);
    g_autoptr(JsonObject) copied = veil_test_run_cli_json("%s", command->str);
    g_assert_cmpint(json_object_get_int_member(copied, "edges"), ==, 14);
    g_assert_cmpfloat(json_object_get_double_member(copied, "homophily"), ==, cohort->homophily);
    g_autoptr(JsonObject) overridden =
        veil_test_run_cli_json("graph '%s' --k 3 --where window=0-2 --recipe '%s'",
                               get_fixture("visits.csv"), get_fixture("visits-1.recipe.json"));
    g_assert_cmpint(json_object_get_int_member(overridden, "edges"), ==, 24);
}

static void test_recipe_for_new_patients(void)
{
    g_autofree char *recipe = veil_test_scratch_path("ward.recipe.json");
    g_auto(Import) import = make_import("label ICU;rename pulse=rate;rename ICU=care;group y:ICU=1;"
                                        "per-patient id;outcome-from any:ICU=y");
    g_assert_true(veil_recipe_save(recipe, &import.table, &import.cohort, NULL));
    g_auto(Import) replay = make_import("");
    g_assert_true(veil_recipe_merge(recipe, &replay.table, NULL, NULL, NULL));
    g_autofree char *path = veil_test_write_file("new.csv", "id,pulse\nA,70\nA,75\nB,90\n", -1);
    g_autoptr(VeilTable) table = veil_cohort_read_table(path, &replay.table, NULL, NULL);
    g_assert_cmpuint(table->row_count, ==, 2);
    g_assert_cmpstr(table->columns[1].name, ==, "rate");
}

static void test_bad_recipes(void)
{
    g_autofree char *deep = g_strnfill(100000, '[');
#define START "{\"format\":\"graphveil-recipe\",\"version\":"
    const char *const cases[][2] = {
        {"", "not a recipe"},
        {deep, "not a recipe"},
        {"{\"format\":null,\"version\":[]}", "not a recipe"},
        {START "2}", "“bad.json” was saved by a newer"},
        {START "1,\"table\":{\"where\":[{}]},\"cohort\":{}}", "not a recipe"},
        {START "1,\"table\":{\"colour\":\"red\"},\"cohort\":{}}", "“colour”"},
        {START "1,\"table\":{},\"cohort\":{\"k\":0}}", "not a possible value of k"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = veil_test_write_file("bad.json", cases[i][0], -1);
        g_auto(Import) import = make_import("");
        g_autoptr(GError) error = NULL;
        g_assert_false(veil_recipe_merge(path, &import.table, &import.cohort, NULL, &error));
        veil_assert_contains(error->message, cases[i][1]);
    }
}

static VeilPreview *preview_file(const char *path, const char *options)
{
    g_auto(Import) import = make_import(options);
    return veil_preview_new(path, &import.table, &import.cohort, NULL, FALSE, NULL, NULL);
}

static void test_repeated_patients(void)
{
    g_autoptr(VeilPreview) preview = preview_file(get_fixture("visits.csv"), "label ICU");
    g_assert_cmpuint(preview->patients, ==, 8);
    g_assert_cmpuint(preview->varying, ==, 3);
    g_autofree char *summary = veil_preview_summarise(preview);
    g_assert_cmpstr(summary, ==, "17 rows of 8 patients: 11 with ICU = 0, 5 with ICU = 1");
}

/* Each leak marks only half of the ill, so that none predicts the outcome well. `marker` is honest:
 * it is strong, but its classes shade into each other. */
static void test_leaks(void)
{
    g_autoptr(GString) text = g_string_new("marker,noise,score,ward,pressure,time,outcome");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint row = 0; row < 600; row++) {
        const gboolean is_ill = row % 3 == 0;
        const gboolean is_marked = row % 6 == 0;
        double marker = is_ill ? 2.5 : 0;
        for (guint i = 0; i < 12; i++)
            marker += g_rand_double(random);
        g_string_append_printf(text, "\n%.4f,%.4f,%s,%s,%.4f,%.4f,%s", marker,
                               g_rand_double(random), is_marked ? row % 12 ? "3" : "4" : "",
                               is_marked ? "hospice"
                               : row % 5 ? "east"
                                         : "west",
                               g_rand_double(random) + is_marked,
                               g_rand_double(random) * g_rand_double(random) * (is_ill ? 1 : 3),
                               is_ill ? "ill" : "well");
    }
    g_autofree char *path = veil_test_write_file("leaks.csv", text->str, -1);
    g_autoptr(VeilPreview) preview = preview_file(path, "label outcome");
    static const VeilLeakyColumn expected[] = {{2, VEIL_LEAK_RECORDED},
                                               {3, VEIL_LEAK_VALUE},
                                               {4, VEIL_LEAK_THRESHOLD},
                                               {5, VEIL_LEAK_FOLLOW_UP}};
    g_assert_cmpmem(preview->leaks->data, preview->leaks->len * sizeof *expected, expected,
                    sizeof expected);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/reshaping/filters", test_filters);
    g_test_add_func("/reshaping/groups", test_groups);
    g_test_add_func("/reshaping/one-row-each", test_one_row_each);
    g_test_add_func("/reshaping/columns-follow-the-rows", test_columns_follow_the_rows);
    g_test_add_func("/reshaping/signs-in-names-and-values", test_signs_in_names_and_values);
    g_test_add_func("/reshaping/refusals", test_refusals);
    g_test_add_func("/reshaping/recipe", test_recipe);
    g_test_add_func("/reshaping/recipe-for-new-patients", test_recipe_for_new_patients);
    g_test_add_func("/reshaping/bad-recipes", test_bad_recipes);
    g_test_add_func("/reshaping/repeated-patients", test_repeated_patients);
    g_test_add_func("/reshaping/leaks", test_leaks);
    return g_test_run();
}
