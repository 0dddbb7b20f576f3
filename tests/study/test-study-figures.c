#include "cohort/open.h"
#include "draw/chart-figure.h"
#include "draw/chart-hover.h"
#include "methods/list.h"
#include "study/run.h"
#include "study/study-figures.h"
#include "support/support.h"

#include <math.h>

static VeilStudy *run_study(const char *methods, const char *epsilons, const char *hops)
{
    const char *const given[][2] = {{"method", methods}, {"epsilon", epsilons},
                                    {"hops", hops},      {"repeats", "2"},
                                    {"steps", "8"},      {"delta", "2.5e-5"}};
    VeilStudySettings settings;
    veil_settings_init(veil_study_settings, &settings);
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
        g_assert_true(veil_setting_parse(veil_settings_find(veil_study_settings, given[i][0]),
                                         &settings, given[i][1], NULL));
    g_autoptr(VeilCohort) cohort = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    VeilStudy *study = veil_study_run(cohort, &settings, NULL, NULL);
    g_assert_nonnull(study);
    return study;
}

static void test_points_are_the_results(void)
{
    g_autoptr(VeilStudy) study = run_study("gap,mlp", "inf,5,0.5", "1,2");
    g_autoptr(VeilFigure) figure = veil_trade_off_figure_new(study, VEIL_SCORE_AUC);
    const VeilChart *chart = veil_figure_get_chart(figure);
    for (guint i = 0; i < study->point_count; i++) {
        const VeilStudyPoint *result = &study->points[i];
        const VeilChartHit hit = veil_chart_find_id(chart, i);
        const VeilChartPoint *point = veil_chart_hit_point(chart, hit);
        g_assert_cmpuint(hit.point, ==, 2 - i % 3);
        g_assert_cmpfloat(point->x, ==, result->epsilon);
        g_assert_cmpfloat(point->y, ==, result->scores[VEIL_SCORE_AUC].mean);
        g_assert_cmpfloat(point->above, ==, result->scores[VEIL_SCORE_AUC].sd);
        g_assert_cmpuint(veil_chart_series(chart, hit.series)->colour, ==,
                         veil_method_index(result->method));
    }
    g_assert_cmpuint(veil_chart_series(chart, 0)->dash, !=, veil_chart_series(chart, 1)->dash);
    g_assert_cmpstr(veil_chart_series(chart, 2)->label, ==, "mlp (per patient)");
    veil_assert_contains(chart->x.title, "δ = 2.5×10⁻⁵");

    g_autofree char *csv = veil_figure_to_csv(figure);
    g_autofree char *study_csv = veil_study_to_csv(study);
    g_assert_cmpstr(csv, ==, study_csv);
}

static void test_units_are_drawn_apart(void)
{
    g_autoptr(VeilStudy) study = run_study("gap-edge,gcn,mlp", "1,10,inf", "1");
    g_autoptr(VeilFigure) figure = veil_trade_off_figure_new(study, VEIL_SCORE_BRIER);
    const VeilChart *chart = veil_figure_get_chart(figure);
    const VeilTheme theme = veil_theme_make(VEIL_THEME_LIGHT, 12);
    const VeilChartLayout layout = veil_chart_lay_out(chart, 900, 600, &theme);
    for (guint i = 0; i < study->point_count; i++) {
        const VeilChartHit hit = veil_chart_find_id(chart, i);
        const VeilChartSpot spot = veil_chart_layout_spot(&layout, hit.series, hit.point);
        const VeilChartLayout own =
            veil_chart_layout_panel(&layout, study->points[i].method->unit, FALSE);
        g_assert_true(spot.is_visible && spot.x > own.plot.x && spot.x < own.infinity_right);
        g_assert_cmpuint(veil_chart_hit_test(&layout, spot.x, spot.y).series, ==, hit.series);
    }
    g_assert_cmpfloat(g_array_index(chart->references, VeilReferenceLine, 2).value, ==,
                      study->logistic.scores[VEIL_SCORE_BRIER].mean);
}

static void test_ceiling(void)
{
    g_autoptr(VeilStudy) study = run_study("mlp", "1,10,inf", "1");
    g_autoptr(VeilFigure) figure = veil_trade_off_figure_new(study, VEIL_SCORE_AUC);
    const VeilChart *chart = veil_figure_get_chart(figure);
    const VeilSeries *ceiling = veil_chart_series(chart, 1);
    g_assert_true(ceiling->is_lower);
    /* SciPy gives 2.06 and 39.97 for the Gaussian mechanisms of these two epsilons. */
    g_assert_cmpfloat(veil_series_point(ceiling, 0)->y, ==, 3);
    g_assert_cmpfloat(veil_series_point(ceiling, 1)->y, ==, 40);
    g_assert_cmpfloat(veil_series_point(ceiling, 2)->y, ==, 100);
    veil_assert_contains(chart->columns[0].note, "does not bind");

    g_autoptr(VeilStudy) per_node = run_study("gcn", "1", "1");
    g_autoptr(VeilFigure) without = veil_trade_off_figure_new(per_node, VEIL_SCORE_AUC);
    g_assert_null(veil_figure_get_chart(without)->lower_title);
}

static void test_limits_travel_with_the_figure(void)
{
    g_autoptr(VeilStudy) study = run_study("mlp,gcn,gap-edge", "1", "1");
    g_autoptr(VeilFigure) figure = veil_trade_off_figure_new(study, VEIL_SCORE_ACCURACY);
    const VeilChart *chart = veil_figure_get_chart(figure);
    veil_assert_contains(veil_chart_series(chart, 2)->label, "protects nothing");
    veil_assert_contains(chart->footnote, veil_study_notice());
    veil_assert_contains(chart->footnote, "scaling");
    veil_assert_contains(chart->footnote, "building the graph");
    veil_assert_contains(chart->footnote, "protects nothing");
}

static void test_axes_are_set_before_any_result(void)
{
    g_autoptr(VeilStudy) study = run_study("mlp", "5,20,inf", "1");
    g_autoptr(VeilStudy) unstarted = run_study("mlp", "5,20,inf", "1");
    unstarted->is_complete = FALSE;
    for (guint i = 0; i < unstarted->point_count; i++) {
        unstarted->points[i].repeats_done = 0;
        unstarted->points[i].scores[VEIL_SCORE_ACCURACY] = (VeilSpread){NAN, NAN};
    }

    g_autoptr(VeilFigure) first = veil_trade_off_figure_new(unstarted, VEIL_SCORE_ACCURACY);
    g_autoptr(VeilFigure) last = veil_trade_off_figure_new(study, VEIL_SCORE_ACCURACY);
    const VeilChart *before = veil_figure_get_chart(first);
    const VeilChart *after = veil_figure_get_chart(last);
    g_assert_true(before->x.min == after->x.min && before->x.max == after->x.max);
    g_assert_true(before->y.min == after->y.min && before->y.max == after->y.max);
    veil_assert_contains(before->footnote, "unfinished");
    g_assert_null(strstr(after->footnote, "unfinished"));
}

static void test_training_curves(void)
{
    g_autoptr(VeilStudy) study = run_study("mlp", "inf,0.5", "1");
    g_autoptr(VeilFigure) figure = veil_training_figure_new(study, 1);
    const VeilChart *chart = veil_figure_get_chart(figure);
    const VeilCurve *curve = &study->points[1].curve;
    const guint last = curve->count - 1;
    g_assert_cmpstr(chart->title, ==, "mlp at ε = 0.5");
    g_assert_cmpfloat(veil_series_point(veil_chart_series(chart, 0), last)->y, ==,
                      curve->train[last]);
    g_assert_cmpfloat(veil_series_point(veil_chart_series(chart, 1), last)->y, ==,
                      curve->test[last]);
    g_assert_cmpfloat(chart->x.max, ==, 8);
}

static GBytes *render_trade_off(const VeilStudy *study)
{
    g_autoptr(VeilFigure) figure = veil_trade_off_figure_new(study, VEIL_SCORE_AUC);
    return veil_figure_render(figure, VEIL_FIGURE_PNG, &(VeilFigureSize){80, 6}, NULL);
}

static void test_picture_ignores_the_locale(void)
{
    g_autoptr(VeilStudy) study = run_study("mlp", "0.25,2.5", "1");
    g_autoptr(GBytes) with_point = render_trade_off(study);
    veil_test_enter_comma_locale();
    g_autoptr(GBytes) with_comma = render_trade_off(study);
    veil_test_leave_comma_locale();
    g_assert_true(g_bytes_equal(with_point, with_comma));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/study-figures/points", test_points_are_the_results);
    g_test_add_func("/study-figures/units", test_units_are_drawn_apart);
    g_test_add_func("/study-figures/ceiling", test_ceiling);
    g_test_add_func("/study-figures/limits", test_limits_travel_with_the_figure);
    g_test_add_func("/study-figures/steady-axes", test_axes_are_set_before_any_result);
    g_test_add_func("/study-figures/training-curves", test_training_curves);
    g_test_add_func("/study-figures/locale", test_picture_ignores_the_locale);
    return g_test_run();
}
