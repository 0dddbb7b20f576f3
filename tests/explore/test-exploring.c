#include "cohort/open.h"
#include "explore/contrast-figure.h"
#include "explore/likeness.h"
#include "explore/patient-variables.h"
#include "graph/communities.h"
#include "graph/simple.h"
#include "picture/graph-figure.h"
#include "support/support.h"

#include <math.h>

static VeilCohort *open_table(const char *text)
{
    g_autofree char *path = veil_test_write_file("table.csv", text, -1);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = g_strdup("state");
    settings.id = g_strdup("id");
    settings.k = 2;
    g_autoptr(GError) error = NULL;
    VeilCohort *cohort = veil_cohort_open(path, NULL, &settings, NULL, &error);
    g_assert_no_error(error);
    veil_settings_clear(veil_cohort_settings, &settings);
    return cohort;
}

enum {
    ID,
    AGE,
    SEX,
    SALT
};

static VeilCohort *open_ward(void)
{
    return open_table("id,age,sex,salt,state\n"
                      "P1,80.5,F,1.5,ill\nP2,82.5,F,9.5,ill\nP10,84.5,F,5.5,ill\n"
                      "P3,30.5,M,1.25,well\nP4,,M,9.25,well\nP5,34.5,M,5.25,well\n"
                      "P6,36.5,F,3.5,well\nP7,30.5,M,7.5,\n");
}

static void test_sorting(void)
{
    g_autoptr(VeilCohort) cohort = open_ward();
    static const struct {
        guint32 column;
        gboolean descending;
        guint32 order[8];
    } cases[] = {
        {AGE, FALSE, {3, 7, 5, 6, 0, 1, 2, 4}},
        {AGE, TRUE, {2, 1, 0, 6, 5, 3, 7, 4}},
        {ID, FALSE, {0, 1, 3, 4, 5, 6, 7, 2}},
        {SEX, TRUE, {3, 4, 5, 7, 0, 1, 2, 6}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(VeilVariable) variable = veil_variable_new_column(cohort, cases[i].column);
        g_autofree guint32 *order = veil_variable_sort(variable, cases[i].descending, NULL, NULL);
        g_assert_cmpmem(order, sizeof cases[i].order, cases[i].order, sizeof cases[i].order);
    }
}

static void test_searching(void)
{
    g_autoptr(VeilCohort) cohort = open_ward();
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)veil_variable_unref);
    for (guint32 column = 0; column < veil_cohort_count_variables(cohort); column++)
        g_ptr_array_add(columns, veil_variable_new_column(cohort, column));
    static const char *const cases[][2] = {
        {"p1", "10000000"},         {"1", "10100000"},           {"Age >= 82,5", "01100000"},
        {"age<34.5", "00010001"},   {"age <> 30.5", "11100110"}, {"sex = f", "11100010"},
        {"state<>ill", "00011110"}, {"age > old", NULL},         {"nobody", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(VeilSelection) found =
            veil_selection_search(cohort, columns, cases[i][0], NULL, &error);
        char marks[9] = "";
        for (int patient = 0; found != NULL && patient < 8; patient++)
            marks[patient] = (char)('0' + found->has[patient]);
        g_assert_cmpstr(error == NULL ? marks : NULL, ==, cases[i][1]);
    }
}

static void test_contrast(void)
{
    g_autoptr(VeilCohort) cohort = open_ward();
    g_autoptr(VeilSelection) group = veil_selection_new(8);
    for (guint32 patient = 0; patient < 3; patient++)
        veil_selection_set(group, patient, TRUE);
    g_autoptr(VeilContrast) contrast = veil_contrast_new(cohort, group, NULL, NULL);
    const VeilDifference *rows = (VeilDifference *)contrast->differences->data;
    g_assert_cmpuint(contrast->differences->len, ==, 3);
    /* The seven ages sum to 379.5, and their squares to 24,809.75. */
    g_assert_cmpfloat_with_epsilon(rows[0].difference,
                                   (82.5 - 33) / sqrt((24809.75 - 379.5 * 379.5 / 7) / 6), 1e-9);
    g_autofree char *name = veil_difference_name(&rows[1]);
    g_assert_cmpstr(name, ==, "sex: F");
    g_assert_cmpfloat_with_epsilon(rows[1].difference, (1 - 0.2) / sqrt(2.0 / 7), 1e-9);
    g_assert_cmpuint(contrast->labelled[VEIL_SIDE_REST], ==, 4);
}

static void test_chance_is_not_a_finding(void)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    g_autoptr(VeilRandom) random = veil_random_new(1);
    guint claims = 0;
    for (int trial = 0; trial < 200; trial++) {
        g_autoptr(VeilSelection) group = veil_selection_new(cohort->patient_count);
        while (group->count < 60)
            veil_selection_set(group, veil_random_below(random, cohort->patient_count), TRUE);
        g_autoptr(VeilContrast) contrast = veil_contrast_new(cohort, group, NULL, NULL);
        g_autofree char *sentence = veil_contrast_summarise(contrast);
        claims += strstr(sentence, "clearest") != NULL;
    }
    g_assert_cmpuint(claims, <=, 20);
}

static void test_likeness(void)
{
    g_autoptr(VeilCohort) cohort = open_ward();
    g_autoptr(GArray) found = veil_find_likenesses(cohort, 2);
    g_autoptr(VeilVariable) age = veil_variable_new_column(cohort, AGE);
    g_assert_cmpuint(g_array_index(found, VeilLikeness, 0).column, ==, AGE);
    g_autofree char *text = veil_likeness_describe((VeilLikeness *)found->data, age, 2);
    g_assert_cmpstr(text, ==, "84.5; neighbours 80.5 to 82.5");
}

/* Four planted blocks, and one node on its own. The larger graph is shrunk before igraph sees it.
 */
static void test_communities(gconstpointer size)
{
    const guint32 count = GPOINTER_TO_UINT(size);
    g_autoptr(VeilRandom) random = veil_random_new(2);
    g_autofree VeilEdge *edges = g_new(VeilEdge, 8 * (size_t)count);
    for (guint32 i = 0; i < 8 * count; i++) {
        const guint32 block =
            veil_random_uniform(random) < 0.9 ? i % 4 : veil_random_below(random, 4);
        edges[i] = (VeilEdge){i % count, 4 * veil_random_below(random, count / 4) + block};
    }
    g_autoptr(VeilGraph) graph = veil_graph_new_simple(count + 1, edges, 8 * (size_t)count);
    guint32 found = 0;
    g_autofree gint32 *communities = veil_find_communities(graph, &found, NULL, NULL);
    guint32 right = 0;
    for (guint32 node = 0; node < count; node++)
        right += communities[node] == communities[node % 4];
    g_assert_cmpuint(found, ==, 5);
    g_assert_cmpint(communities[count], ==, 4);
    g_assert_cmpfloat(right, >, 0.99 * count);
}

static double score(const VeilCohort *cohort, guint method, double epsilon)
{
    g_autoptr(VeilOutOfFold) predictions =
        veil_out_of_fold_new(cohort, &(VeilFoldSettings){method, epsilon}, NULL, NULL);
    g_autoptr(VeilVariable) errors = veil_variable_new_error(predictions);
    double right = 0;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        const float *row = veil_matrix_row(predictions->probabilities, patient);
        g_assert_cmpfloat_with_epsilon(row[0] + row[1], 1, 1e-5);
        right += veil_variable_get(errors, patient) < 0.5;
    }
    return right / cohort->patient_count;
}

/* A network learns these coin-tossed outcomes by heart, so one that had seen them would score 1. */
static void test_predictions_are_out_of_fold(void)
{
    enum {
        COUNT = 100
    };
    g_autoptr(VeilRandom) random = veil_random_new(3);
    g_auto(VeilMatrix) features = veil_matrix_new(COUNT, 40);
    gint32 labels[COUNT];
    for (size_t i = 0; i < COUNT * features.columns; i++)
        features.cells[i] = (float)veil_random_normal(random);
    for (int i = 0; i < COUNT; i++)
        labels[i] = i == 0 ? VEIL_NO_LABEL : i % 2;
    g_autoptr(VeilGraph) graph = veil_graph_new(COUNT, 0);
    g_autoptr(VeilCohort) noise =
        veil_cohort_new_from_parts(features, labels, 2, graph, VEIL_GRAPH_DIRECTED, 1);
    g_assert_cmpfloat(score(noise, 0, INFINITY), <, 0.66);

    g_autoptr(VeilCohort) cancer = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    g_assert_cmpfloat(score(cancer, 0, 5), >, 0.9);
}

static void test_local_homophily(void)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    g_autoptr(VeilVariable) shares = veil_variable_new_homophily(cohort, NULL, NULL);
    double sum = 0;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++)
        sum += veil_variable_get(shares, patient);
    g_assert_cmpfloat_with_epsilon(sum / cohort->patient_count, cohort->homophily, 1e-6);
}

static void test_scale(void)
{
    g_autoptr(VeilCohort) cohort = open_ward();
    g_autoptr(VeilVariable) age = veil_variable_new_column(cohort, AGE);
    g_autoptr(VeilColouring) colouring = veil_colouring_new(age);
    g_assert_cmpint(colouring->marks[3], ==, 0);
    g_assert_cmpint(colouring->marks[2], ==, colouring->mark_count - 1);
    g_assert_cmpint(colouring->marks[4], ==, -1);
}

/* The words are sought in the PDF, whose text can be read back; one function draws every format. */
static void assert_notice(const VeilFigure *figure, gboolean is_real)
{
    g_autofree char *path = veil_test_scratch_path("figure.pdf");
    g_autofree char *csv = veil_figure_to_csv(figure);
    g_assert_cmpint(strstr(csv, "not private") != NULL, ==, is_real);
    g_assert_true(veil_figure_export(figure, path, NULL, NULL));
    const char *command[] = {"pdftotext", path, "-", NULL};
    g_autofree char *text = NULL;
    if (g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL,
                     NULL, NULL))
        g_assert_cmpint(strstr(text, "private") != NULL, ==, is_real);
    else
        g_test_skip("pdftotext is not installed");
}

static void test_notices(gconstpointer source)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open(source, NULL, NULL, NULL, NULL);
    g_autoptr(VeilPositions) positions =
        veil_lay_out(&(VeilLayoutRequest){.graph = cohort->graph}, NULL, NULL);
    g_autoptr(VeilVariable) column = veil_variable_new_column(cohort, 1);
    g_autoptr(VeilColouring) colouring = veil_colouring_new(column);
    g_autoptr(VeilSelection) group = veil_selection_new(cohort->patient_count);
    const VeilGraphPicture picture = {.cohort = cohort,
                                      .positions = positions,
                                      .theme = veil_theme_make(VEIL_THEME_LIGHT, 10),
                                      .size = {400, 400},
                                      .camera = VEIL_CAMERA_FIT,
                                      .colouring = colouring,
                                      .group = group};
    veil_graph_picture_enclose(&picture, (VeilPoint[]){{0, 0}, {200, 0}, {200, 400}, {0, 400}}, 4,
                               group);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++)
        g_assert_cmpint(group->has[patient], ==, positions->points[patient].x < 0);

    g_autoptr(VeilFigure) graph = veil_graph_figure_new_from_picture(&picture, NULL);
    g_autoptr(VeilFigure) contrast =
        veil_contrast_figure_new(veil_contrast_new(cohort, group, NULL, NULL));
    assert_notice(graph, !cohort->is_synthetic);
    assert_notice(contrast, !cohort->is_synthetic);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/exploring/sorting", test_sorting);
    g_test_add_func("/exploring/searching", test_searching);
    g_test_add_func("/exploring/contrast", test_contrast);
    g_test_add_func("/exploring/chance", test_chance_is_not_a_finding);
    g_test_add_func("/exploring/likeness", test_likeness);
    g_test_add_data_func("/exploring/communities/small", GUINT_TO_POINTER(400), test_communities);
    g_test_add_data_func("/exploring/communities/large", GUINT_TO_POINTER(20000), test_communities);
    g_test_add_func("/exploring/predictions", test_predictions_are_out_of_fold);
    g_test_add_func("/exploring/homophily", test_local_homophily);
    g_test_add_func("/exploring/scale", test_scale);
    g_test_add_data_func("/exploring/notices/real", "sample:breast-cancer", test_notices);
    g_test_add_data_func("/exploring/notices/made-up", "synthetic", test_notices);
    return g_test_run();
}
