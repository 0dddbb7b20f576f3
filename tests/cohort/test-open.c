/* From a table to labels, features, warnings and a graph. */
#include "base/capacity.h"
#include "base/error.h"
#include "cohort/open.h"
#include "cohort/outcome.h"
#include "cohort/samples.h"
#include "table/fixture.h"

#include <math.h>

static VeilCohort *try_cohort(const char *text, VeilCohortSettings settings, GError **error)
{
    g_autoptr(VeilTable) table = read_table(text, NULL, NULL);
    char label[] = "y";
    settings.label = label;
    settings.k = MAX(settings.k, 1);
    /* A table has no use for the synthetic cohort's shape, but it must be a possible one. */
    settings.patients = 10;
    settings.features = 1;
    settings.classes = 2;
    return veil_cohort_new(table, &settings, NULL, error);
}

static VeilCohort *make_cohort(const char *text)
{
    g_autoptr(GError) error = NULL;
    VeilCohort *cohort = try_cohort(text, (VeilCohortSettings){0}, &error);
    g_assert_no_error(error);
    return cohort;
}

static void assert_no_cohort(const char *text, guint k, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(try_cohort(text, (VeilCohortSettings){.k = k}, &error));
    veil_assert_contains(error->message, cause);
}

static void test_encoding(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort("id,x,sex,same,empty,y\n001,1,f,7,,b\n002,,m,7,,a\n"
                                               "003,3,,7,,a\n004,9,f,7,,b\n005,3,f,7,,?\n");
    /* With its median, x is 1 3 3 9 3: the mean is 3.8 and the variance 7.36. */
    const double sd = sqrt(7.36);
    const double expected[5][4] = {{-2.8 / sd, 1, 0, 0},
                                   {-0.8 / sd, 0, 1, 0},
                                   {-0.8 / sd, 0, 0, 1},
                                   {5.2 / sd, 1, 0, 0},
                                   {-0.8 / sd, 1, 0, 0}};
    const gint32 labels[] = {1, 0, 0, 1, VEIL_NO_LABEL};
    g_assert_cmpuint(cohort->features.columns, ==, 4);
    for (size_t i = 0; i < 20; i++)
        g_assert_cmpfloat_with_epsilon(cohort->features.cells[i], expected[i / 4][i % 4], 1e-6);
    g_assert_cmpmem(cohort->labels, sizeof labels, labels, sizeof labels);
    g_assert_cmpuint(cohort->graph->node_count, ==, 5);
    g_autofree char *name = veil_cohort_name_patient(cohort, 1);
    g_assert_cmpstr(name, ==, "002");
    assert_noted(cohort->warnings, "“id” looks like an identifier");
    assert_noted(cohort->warnings, "“same” is constant");
    assert_noted(cohort->warnings, "“empty” is empty");
    assert_noted(cohort->warnings, "1 patient has a missing outcome");
}

static void test_awkward_numbers(void)
{
    g_autoptr(VeilCohort) cohort =
        make_cohort("a,b,c,d,e,y\n1e308,1e-320,1,1,1,u\n1e308,1e-320,1,1,1,u\n-1e308,0,2,2,2,v\n"
                    "-1e308,0,2,2,2,v\n");
    for (size_t i = 0; i < 20; i++)
        g_assert_cmpfloat_with_epsilon(fabsf(cohort->features.cells[i]), 1, 1e-3);
    g_assert_cmpfloat(cohort->homophily, ==, 1);
}

static void test_pooling(void)
{
    g_autoptr(GString) text = g_string_new("drug,y\n");
    for (guint i = 0; i < 1000; i++)
        g_string_append_printf(text, "d%u,%u\n", i < 600 ? i % 3 : 3 + i / 2, i % 2);
    g_autoptr(VeilCohort) cohort = make_cohort(text->str);
    g_assert_cmpuint(cohort->features.columns, ==, 4);
    g_assert_cmpfloat(veil_matrix_row(cohort->features, 999)[3], ==, 1);
    assert_noted(cohort->warnings, "200 rare values");
}

static void test_repeated_patients(void)
{
    static const char *const text = "who,x,y\n7,1,a\n8,2,b\n7,4,a\n,3,b\n,5,b\n";
    char id[] = "who";
    g_autoptr(VeilCohort) named = try_cohort(text, (VeilCohortSettings){.id = id}, NULL);
    g_assert_true(named->has_repeated_patients);
    g_assert_cmpuint(named->features.columns, ==, 1);
    assert_noted(named->warnings, "1 row belongs");
    g_autoptr(VeilCohort) found =
        make_cohort("visit_id,patient_id,x,y\n1,7,1,a\n2,8,2,b\n3,7,4,a\n4,9,3,b\n");
    assert_noted(found->warnings, "per row, not per person");
    g_autoptr(VeilCohort) respelt = make_cohort("id,x,y\nP1,1,a\nP2,2,b\np1,4,a\nP3,3,b\n");
    g_assert_true(respelt->has_repeated_patients);
    assert_noted(respelt->warnings, "“P1” and “p1” count as one patient");
    g_autoptr(VeilTable) reduced = read_table("id,x\nP1,1\nP2,2\np1,4\n", "per-patient", "id");
    g_assert_cmpuint(reduced->row_count, ==, 2);
    g_autoptr(VeilCohort) unique = make_cohort("id,x,y\n7,1,a\n8,2,b\n6,4,a\n9,3,b\n");
    g_assert_false(unique->has_repeated_patients);
}

static void test_giving_away(void)
{
    g_autoptr(GString) text = g_string_new("age,grams,cause,y\n");
    for (guint i = 0; i < 90; i++) {
        const guint grams = 1500 + i * 811 % 2500;
        g_string_append_printf(text, "%u.5,%u,%s,%d\n", 18 + i * 7 % 23, grams,
                               grams < 2500 ? "early" : "", grams < 2500);
    }
    g_autoptr(VeilCohort) cohort = make_cohort(text->str);
    g_assert_cmpuint(g_strv_length(cohort->warnings), ==, 2);
    assert_noted(cohort->warnings, "“grams” gives the outcome away");
    assert_noted(cohort->warnings, "“cause” gives the outcome away");

    char list[] = "grams,3";
    g_autoptr(VeilCohort) without =
        try_cohort(text->str, (VeilCohortSettings){.drop = (char *[]){list, NULL}}, NULL);
    g_assert_null(without->warnings[0]);
    g_assert_cmpuint(without->features.columns, ==, 1);
}

static void test_refusals(void)
{
    assert_no_cohort("x,y\n1,a\n5,A\n2,a\n", 1, "only one class");
    assert_no_cohort("x,y\n1,a\n5,a\n2,b\n7,b\n4,c\n", 1, "“c” of the outcome “y” has only one");
    assert_no_cohort("x,y\n1,0.5\n5,1.7\n2,2.1\n7,3.9\n", 1, "continuous");
    assert_no_cohort("x,y\n1,\n5,\n", 1, "missing for every patient");
    assert_no_cohort("x,y\n1,a\n5,a\n2,b\n7,b\n", 4, "(k) is 4");
    assert_no_cohort("x,y\n1,a\n1,a\n1,b\n1,b\n", 1, "no column left");

    g_autoptr(GString) wide = g_string_new(NULL);
    for (guint row = 0; row < 5; row++) {
        for (guint column = 0; column <= VEIL_MAX_ENCODED_COLUMNS / 2; column++)
            g_string_append_printf(wide, row == 0 ? "c%u," : "v%u,", row == 0 ? column : row % 2);
        g_string_append(wide, row == 0 ? "y\n" : row < 3 ? "a\n" : "b\n");
    }
    assert_no_cohort(wide->str, 1, "20002 encoded columns");
}

static void test_suggestions(void)
{
    g_autoptr(VeilTable) table = read_table(
        "age,Diagnosis,MRN,sex\n50,a,91,f\n61,b,17,m\n47,a,40,m\n39,b,33,f\n", NULL, NULL);
    g_assert_cmpuint(veil_cohort_suggest_outcome(table), ==, 1);
    g_assert_cmpuint(veil_cohort_suggest_identifier(table), ==, 2);
    g_assert_false(veil_cohort_can_be_outcome(table, 0));
    g_assert_true(veil_cohort_can_be_outcome(table, 3));
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_cohort_new(table, NULL, NULL, &error));
    g_assert_error(error, VEIL_ERROR, VEIL_ERROR_USAGE);
}

static void test_another_k(void)
{
    VeilCohort *first = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    g_autoptr(VeilCohort) second = veil_cohort_new_with_k(first, 9, NULL, NULL);
    g_assert_true(second->features.cells == first->features.cells);
    g_assert_cmpuint(veil_graph_edge_count(first->graph), ==, 2845);
    g_assert_null(veil_cohort_new_with_k(first, 569, NULL, NULL));
    veil_cohort_unref(first);

    g_assert_cmpuint(veil_graph_edge_count(second->graph), ==, 5121);
    g_assert_cmpstr(second->class_names[1], ==, "malignant");
    g_autoptr(GString) command = g_string_new("graph");
    veil_cohort_append_options(second, command);
    g_assert_cmpstr(command->str, ==, "graph sample:breast-cancer --k 9");
    g_autofree char *name = veil_cohort_name_patient(second, 11);
    g_assert_cmpstr(name, ==, "Row 12");
}

static void test_samples(void)
{
    g_autoptr(VeilTable) table = veil_cohort_read_table("sample:flchain", NULL, NULL, NULL);
    g_assert_cmpuint(table->row_count, ==, 7874);
    g_assert_cmpuint(table->columns[6].missing_count, ==, 1350);
    g_assert_cmpuint(table->columns[8].levels.sizes[1], ==, 2169);
    for (guint i = 0; veil_sample_get(i) != NULL; i++) {
        g_autoptr(VeilTable) sample =
            veil_cohort_read_table(veil_sample_get(i)->source, NULL, NULL, NULL);
        g_auto(GStrv) warnings = veil_cohort_review_table(sample, NULL, NULL, NULL);
        g_assert_cmpstr(warnings[0], ==, NULL);
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_cohort_open("sample:none", NULL, NULL, NULL, &error));
    veil_assert_contains(error->message, "sample:breast-cancer");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/open/encoding", test_encoding);
    g_test_add_func("/open/awkward-numbers", test_awkward_numbers);
    g_test_add_func("/open/pooling", test_pooling);
    g_test_add_func("/open/repeated-patients", test_repeated_patients);
    g_test_add_func("/open/giving-away", test_giving_away);
    g_test_add_func("/open/refusals", test_refusals);
    g_test_add_func("/open/suggestions", test_suggestions);
    g_test_add_func("/open/another-k", test_another_k);
    g_test_add_func("/open/samples", test_samples);
    return g_test_run();
}
