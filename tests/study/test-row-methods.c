/* What propagate and anchor must achieve. */
#include "cohort/open.h"
#include "methods/list.h"
#include "picture/anchor-map.h"
#include "study/plan.h"
#include "study/run.h"
#include "support/support.h"

#include <math.h>

static VeilStudy *run_study(const VeilCohort *cohort, const char *const *options)
{
    VeilStudySettings settings;
    veil_settings_init(veil_study_settings, &settings);
    for (; *options != NULL; options += 2)
        g_assert_true(veil_setting_parse(veil_settings_find(veil_study_settings, options[0]),
                                         &settings, options[1], NULL));
    return veil_study_run(cohort, &settings, NULL, NULL);
}

static double get_accuracy(const VeilStudy *study, guint point)
{
    return study->points[point].scores[VEIL_SCORE_ACCURACY].mean;
}

static VeilModel *fit_as_in_a_study(const char *name, const VeilCohort *cohort)
{
    const VeilStudyPoint point = {.method = veil_method_find(name), .epsilon = 1};
    g_auto(VeilSplit) split = veil_study_make_split(cohort, 0, 0);
    g_autoptr(VeilRandom) random = veil_study_new_random(0, &point, 0);
    VeilFit fit = {cohort, &split, veil_method_default_recipe(point.method, cohort), random,
                   .work = 0};
    fit.recipe.epsilon = point.epsilon;
    return veil_method_fit(point.method, &fit, NULL);
}

static void test_propagate_has_the_weights_of_mlp(void)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open("synthetic", NULL, NULL, NULL, NULL);
    g_autoptr(VeilModel) mlp = fit_as_in_a_study("mlp", cohort);
    g_autoptr(VeilModel) propagate = fit_as_in_a_study("propagate", cohort);
    const size_t size = mlp->network->parameter_count * sizeof(float);
    g_assert_cmpmem(mlp->parameters, size, propagate->parameters, size);
    g_assert_true(propagate->guarantee.not_covered & VEIL_ASPECT(ALPHA));
    g_assert_true(propagate->guarantee.not_covered & VEIL_ASPECT(PREDICTIONS));
}

static void test_propagate_uses_only_a_helpful_graph(void)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open("synthetic", NULL, NULL, NULL, NULL);
    g_autoptr(VeilStudy) study = run_study(
        cohort, (const char *[]){"method", "mlp,propagate", "epsilon", "1", "delta", "1.79e-4",
                                 "repeats", "10", "homophily", "0.5,0.9", NULL});
    g_assert_cmpfloat(get_accuracy(study, 2), >=, get_accuracy(study, 0) - 0.02);
    g_assert_cmpfloat(get_accuracy(study, 3), >=, 0.97);
}

static void test_public_ranges_keep_accuracy(void)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "..", "data", "samples",
                                                  "breast-cancer-ranges.csv", NULL);
    g_autoptr(VeilCohort) exact = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilCohort) cohort = veil_cohort_new_with_ranges(exact, path, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(VeilStudy) study =
        run_study(cohort, (const char *[]){"method", "mlp,anchor", "epsilon", "5,inf", NULL});
    for (guint point = 0; point < study->point_count; point++)
        g_assert_cmpfloat(get_accuracy(study, point), >=, 0.94);
}

/* With each patient placed at their class's number, an anchor lies nearest to its own class. */
static void test_anchors_lie_among_their_class(void)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    g_autoptr(VeilAnchors) anchors = veil_study_fit_anchors(cohort, 5, 1e-5, 0, NULL, NULL);
    g_autofree VeilPositions *positions =
        g_malloc0(sizeof(VeilPositions) + cohort->patient_count * sizeof(VeilPoint));
    positions->count = cohort->patient_count;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++)
        positions->points[patient] = (VeilPoint){(float)cohort->labels[patient], 7};
    g_autofree VeilPoint *places = veil_anchors_place(anchors, positions);
    g_assert_cmpuint(anchors->count, >=, 2);
    for (guint32 anchor = 0; anchor < anchors->count; anchor++) {
        g_assert_cmpint(lroundf(places[anchor].x), ==, veil_anchor_get_class(anchors, anchor));
        g_assert_cmpfloat_with_epsilon(places[anchor].y, 7, 1e-3);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/propagate/weights", test_propagate_has_the_weights_of_mlp);
    g_test_add_func("/propagate/accuracy", test_propagate_uses_only_a_helpful_graph);
    g_test_add_func("/ranges/accuracy", test_public_ranges_keep_accuracy);
    g_test_add_func("/anchor/places", test_anchors_lie_among_their_class);
    return g_test_run();
}
