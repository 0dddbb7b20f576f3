#include "cohort/open.h"
#include "support/support.h"

#include <math.h>

#define HEADER "column,min,max,categories\n"
#define AGE "age,20,100,\n"
#define SEX "sex,,,f|m|x\n"
#define ILL "ill,,,1|0\n"

static const char patients[] = "sex,age,ill\n"
                               "F,20,0\nm,60,1.0\nf,130,0\nother,,1\nm,-5,2\nf,40,0\nm,41,1\n";

static VeilCohort *open_with(const char *table, const char *ranges, GError **error)
{
    g_autofree char *table_path = veil_test_write_file("table.csv", table, -1);
    g_autofree char *ranges_path = veil_test_write_file("limits.csv", ranges, -1);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)"ill";
    settings.ranges = ranges_path;
    settings.k = 2;
    return veil_cohort_open(table_path, NULL, &settings, NULL, error);
}

static void check_encoding(const VeilCohort *cohort)
{
    const double ages[] = {20, 60, 100, NAN, 20};
    const gint16 sexes[] = {0, 1, 0, -1, 1};
    const gint32 labels[] = {1, 0, 1, 0, VEIL_NO_LABEL};
    const VeilRows *rows = cohort->declared.rows;
    const guint age = veil_ranges_get(rows->dictionary, 0)->type == VEIL_COLUMN_CATEGORY;
    g_assert_cmpuint(rows->dictionary->rows->len, ==, 2);
    for (guint32 i = 0; i < G_N_ELEMENTS(ages); i++) {
        g_assert_cmpmem(&veil_rows_get_numbers(rows, i)[age], sizeof *ages, &ages[i], sizeof *ages);
        g_assert_cmpint(veil_rows_get_codes(rows, i)[1 - age], ==, sexes[i]);
    }
    g_assert_cmpmem(cohort->labels, sizeof labels, labels, sizeof labels);
    g_assert_cmpstr(cohort->class_names[0], ==, "1");
}

static void test_cells_follow_the_ranges(void)
{
    const char *const files[] = {
        HEADER SEX AGE ILL,
        "\xEF\xBB\xBF"
        "Column;Min;Max;Categories\r\n\r\n Age ;20,0;1e2\r\n# A remark\r\nsex;;;f | m | x\r\n"
        "ill;NA;NA;\"1|0\"",
        "categories\tcolumn\tmax\tmin\n\tage\t100\t20\nf|m|x\tsex\n1|0\till\n\tspare\t1\t0\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(VeilCohort) cohort = open_with(patients, files[i], &error);
        g_assert_no_error(error);
        check_encoding(cohort);
        g_autofree char *warnings = g_strjoinv("\n", cohort->warnings);
        veil_assert_contains(warnings, "2 cells do not fit the ranges, first “130” on line 4");
        veil_assert_contains(warnings, "“other” on line 5");
    }
}

static void test_bad_files_are_refused(void)
{
    const char *const cases[][2] = {
        {"", "Line 1"},
        {AGE SEX ILL, "Line 1"},
        {HEADER AGE ILL, "the column “sex”"},
        {HEADER AGE SEX, "the outcome “ill”"},
        {HEADER AGE SEX "ill,0,1,\n", "Line 4"},
        {HEADER AGE SEX "ill,,,yes|no\n", "Fewer than two"},
        {HEADER "age,100,20,\n" SEX ILL, "Line 2"},
        {HEADER "age,20,inf,\n" SEX ILL, "Line 2"},
        {"column,min,max,categories,type\nage,20,100,,category\n", "Line 2"},
        {"column,min,max,categories,type\nage,20,100,,date\n", "Line 2"},
        {HEADER "age,20,,\n" SEX ILL, "Line 2"},
        {HEADER "age,20,\"1,000\",\n" SEX ILL, "Line 2"},
        {HEADER "age,20,100,a|b\n" SEX ILL, "Line 2"},
        {HEADER AGE "sex,,,f,m\n" ILL, "Line 3"},
        {HEADER AGE "sex,,,f||m\n" ILL, "Line 3"},
        {HEADER AGE "sex,,,f|m|F\n" ILL, "Line 3"},
        {HEADER AGE SEX ILL "AGE,0,1,\n", "Line 5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(open_with(patients, cases[i][0], &error));
        veil_assert_contains(error->message, "“limits.csv”");
        veil_assert_contains(error->message, cases[i][1]);
    }
}

/* Only another cell shows that 1.234 is over a thousand, and other cells must have no say. */
static void test_a_cell_settled_by_others_is_refused(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(open_with("age;ill\n1.234;0\n2,5;1\n3;0\n4;1\n", HEADER AGE ILL, &error));
    veil_assert_contains(error->message, "--decimal");
}

/* Released models hold weights by these buckets, so they may never change. */
static void test_buckets(void)
{
    const VeilRange range = {.type = VEIL_COLUMN_CATEGORY};
    g_assert_cmpint(veil_range_find_category(&range, "North  Wing"), ==, 31);
    g_assert_cmpint(veil_range_find_category(&range, "SÜD"), ==, 762);
    g_assert_cmpint(veil_range_find_category(&range, "1.0"), ==, 131);
    g_assert_cmpint(veil_range_find_category(&range, "True"), ==, 131);
}

static void test_ranges_come_and_go(void)
{
    g_autoptr(VeilCohort) sample = veil_cohort_open("sample:flchain", NULL, NULL, NULL, NULL);
    g_autofree char *path = veil_test_write_file(
        "limits.csv",
        HEADER AGE "sex,,,female|male\nsample year,1990,2010,\nkappa,0,30,\nlambda,0,30,\n"
                   "FLC group,1,10,\ncreatinine,0,15,\nMGUS,,,no|yes\ndeath,,,died|alive\n",
        -1);
    g_autoptr(VeilCohort) with = veil_cohort_new_with_ranges(sample, path, NULL, NULL);
    g_assert_true(veil_cohort_has_ranges(with) && with->graph == sample->graph);
    g_assert_cmpint(with->labels[0], ==, 1 - sample->labels[0]);
    g_autoptr(VeilCohort) without = veil_cohort_new_with_ranges(with, NULL, NULL, NULL);
    g_assert_false(veil_cohort_has_ranges(without));
    g_assert_cmpint(without->labels[0], ==, sample->labels[0]);

    g_autoptr(VeilCohort) synthetic = veil_cohort_open("synthetic", NULL, NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_cohort_new_with_ranges(synthetic, path, NULL, &error));
    veil_assert_contains(error->message, "--ranges");
}

static void add_typed(VeilRanges *ranges, VeilTypedRange typed)
{
    g_autoptr(GError) error = NULL;
    veil_ranges_add(ranges, &typed, &error);
    g_assert_no_error(error);
}

static void test_written_ranges_read_back(void)
{
    g_autoptr(VeilRanges) ranges = veil_ranges_new("typed");
    veil_test_enter_comma_locale();
    add_typed(ranges,
              (VeilTypedRange){"=a, \"b\"", "-1,125", "1.000", "", "", "mg/dL", "-9 | 97..99"});
    add_typed(ranges, (VeilTypedRange){.column = "test", .categories = "+|-"});
    g_assert_false(veil_ranges_add(ranges, &(VeilTypedRange){"a", "9", "1", "", "", "", ""}, NULL));
    g_autofree char *csv = veil_ranges_to_csv(ranges);
    veil_test_leave_comma_locale();
    g_assert_cmpstr(csv, ==,
                    "column,min,max,categories,type,unit,missing\n"
                    "\"'=a, \"\"b\"\"\",-1.125,1000,,number,mg/dL,'-9|97..99\n"
                    "test,,,'+|-,category,,\n");

    g_autoptr(GBytes) bytes = g_bytes_new(csv, strlen(csv));
    g_autoptr(VeilRanges) again = veil_ranges_read_bytes(bytes, "again", NULL, NULL);
    const VeilRange *rows = &g_array_index(again->rows, VeilRange, 0);
    g_assert_cmpstr(rows[0].column, ==, "=a, \"b\"");
    g_assert_cmpfloat(rows[0].min, ==, -1.125);
    g_assert_cmpstr(rows[0].unit, ==, "mg/dL");
    g_assert_cmpstrv(rows[0].missing, ((const char *[]){"-9", "97..99", NULL}));
    g_assert_cmpint(veil_range_find_category(&rows[1], "+"), ==, 0);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/ranges/cells", test_cells_follow_the_ranges);
    g_test_add_func("/ranges/refusals", test_bad_files_are_refused);
    g_test_add_func("/ranges/ambiguous", test_a_cell_settled_by_others_is_refused);
    g_test_add_func("/ranges/switch", test_ranges_come_and_go);
    g_test_add_func("/ranges/written", test_written_ranges_read_back);
    g_test_add_func("/ranges/buckets", test_buckets);
    return g_test_run();
}
