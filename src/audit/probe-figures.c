#include "audit/probe-figures.h"

#include "base/i18n.h"
#include "base/number.h"
#include "draw/chart-figure.h"
#include "draw/chart.h"
#include "methods/list.h"
#include "study/study-figures.h"

#include <math.h>

static char *probe_to_csv(gconstpointer probe)
{
    return veil_probe_to_csv(probe);
}

static VeilFigure *finish(VeilChart *chart, const VeilProbe *probe, guint index)
{
    chart->placeholder = _("No attack has finished yet");
    chart->source =
        (VeilChartSource){veil_probe_ref(probe), probe_to_csv, (GDestroyNotify)veil_probe_unref};
    if (index != VEIL_UNSET) {
        g_autofree char *summary = veil_probe_summarise(probe, index);
        g_autofree char *explanation = veil_probe_explain(probe, index);
        chart->summary = veil_chart_text(chart, "%s", summary);
        chart->footnote = veil_chart_text(chart, "%s. %s %s %s", probe->cohort->name, summary,
                                          explanation, veil_study_notice());
    }
    return veil_chart_into_figure(chart);
}

/* A log axis has no zero, so the curve enters where it crosses the least rate shown. */
static void add_roc(VeilChart *chart, const VeilRoc *roc, double least)
{
    for (guint32 i = 1; i < roc->count; i++) {
        const double from = veil_roc_fpr(roc, i - 1);
        const double to = veil_roc_fpr(roc, i);
        const double start = veil_roc_tpr(roc, i - 1);
        const double rise = veil_roc_tpr(roc, i) - start;
        if (to < least)
            continue;
        if (from < least || i == 1) {
            const double y = start + (to > from ? rise * (least - from) / (to - from) : 0);
            veil_chart_add_point(chart, (VeilChartPoint){.x = least, .y = fmax(y, least)});
        }
        veil_chart_add_point(chart, (VeilChartPoint){.x = to, .y = fmax(start + rise, least)});
    }
}

VeilFigure *veil_links_figure_new(const VeilProbe *probe, guint index, gboolean is_log)
{
    const double least = is_log ? 1e-4 : 0;
    VeilChart *chart = veil_chart_new();
    chart->x = (VeilAxis){.title = _("Unlinked pairs wrongly accused (false-positive rate)"),
                          .is_share = TRUE,
                          .is_log = is_log,
                          .min = least,
                          .max = 1};
    chart->y = chart->x;
    chart->y.title = _("Links found (true-positive rate)");
    if (index == VEIL_UNSET)
        return finish(chart, probe, index);

    const VeilProbeResult *result = probe->results[index];
    g_autofree char *title = veil_study_point_title(&result->point);
    chart->title = veil_chart_text(chart, "%s", title);
    for (VeilLinkAttack attack = 0; attack < VEIL_LINK_ATTACK_COUNT; attack++) {
        const VeilRoc *roc = &result->links.attacks[attack].roc;
        if (roc->count == 0)
            continue;
        veil_chart_add_series(
            chart,
            (VeilSeries){
                .label = veil_chart_text(chart, _("%s, AUC %s"), veil_link_attack_title(attack),
                                         veil_number_show_fixed(roc->auc, 3).text),
                .shape = VEIL_SERIES_CURVE,
                .colour = attack == VEIL_LINK_ATTACK_FEATURES
                              ? VEIL_CHART_NEUTRAL
                              : veil_method_index(result->point.method),
                .dash = attack == VEIL_LINK_ATTACK_QUERIES ? 0 : 1 + attack,
            });
        add_roc(chart, roc, least);
    }
    veil_chart_add_series(chart, (VeilSeries){.label = _("Chance"),
                                              .shape = VEIL_SERIES_CURVE,
                                              .colour = VEIL_CHART_NEUTRAL,
                                              .dash = 1});
    veil_chart_add_point(chart, (VeilChartPoint){.x = least, .y = least});
    veil_chart_add_point(chart, (VeilChartPoint){.x = 1, .y = 1});
    return finish(chart, probe, index);
}

static int compare_claims(gconstpointer a, gconstpointer b)
{
    const double difference = ((const VeilChartPoint *)a)->x - ((const VeilChartPoint *)b)->x;
    return difference > 0 ? 1 : -(difference < 0);
}

VeilFigure *veil_canary_figure_new(const VeilProbe *probe)
{
    const VeilStudySettings *settings = &probe->settings.study;
    const double most_shown = veil_canary_bound(VEIL_CANARY_COUNT, VEIL_CANARY_GUESSES,
                                                VEIL_CANARY_GUESSES, settings->delta);
    VeilChart *chart = veil_chart_new();
    chart->x = (VeilAxis){
        .title = veil_chart_text(chart, _("Claimed privacy loss ε at δ = %s"),
                                 veil_typeset_number(veil_number_spell(settings->delta)).text),
        .max = 1,
    };
    chart->y =
        (VeilAxis){.title = _("Privacy loss shown by the canaries"), .max = ceil(most_shown + 0.1)};
    for (guint i = 0; i < settings->epsilons.count; i++) {
        if (isinf(settings->epsilons.values[i]))
            chart->x.infinity = _("No privacy");
        else
            chart->x.max = fmax(chart->x.max, ceil(settings->epsilons.values[i]));
    }

    guint series = VEIL_UNSET;
    for (guint i = 0; i < probe->result_count; i++) {
        const VeilProbeResult *result = probe->results[i];
        if (result == NULL)
            continue;
        if (result->point.series != series)
            veil_chart_add_series(
                chart, (VeilSeries){.label = veil_chart_text(chart, "%s", result->point.label),
                                    .colour = veil_method_index(result->point.method)});
        series = result->point.series;
        veil_chart_add_point(
            chart, (VeilChartPoint){result->point.epsilon, result->canary.epsilon_lower, .id = i});
        g_array_sort(veil_chart_series(chart, chart->series->len - 1)->points, compare_claims);
    }
    const double corner = fmin(chart->x.max, chart->y.max);
    veil_chart_add_series(chart, (VeilSeries){.label = _("The claim: a point above it is a fault"),
                                              .shape = VEIL_SERIES_CURVE,
                                              .colour = VEIL_CHART_NEUTRAL,
                                              .dash = 1});
    veil_chart_add_point(chart, (VeilChartPoint){0, 0, .id = VEIL_UNSET});
    veil_chart_add_point(chart, (VeilChartPoint){corner, corner, .id = VEIL_UNSET});
    veil_chart_add_reference(
        chart, (VeilReferenceLine){_("The most that this test can show"), most_shown, .dash = 2});
    return finish(chart, probe, veil_probe_get_headline(probe));
}
