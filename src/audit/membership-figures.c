#include "audit/membership-figures.h"

#include "base/i18n.h"
#include "draw/chart-figure.h"
#include "draw/chart.h"
#include "methods/list.h"

#include <math.h>

enum {
    LINE_POINTS = 120
};

/* Indices of the theme's dashes. */
enum {
    DASH_SOLID,
    DASH_LONG,
    DASH_DOTTED,
    DASH_MIXED
};

static char *to_csv(gconstpointer audit)
{
    return veil_membership_to_csv(audit);
}

static VeilChart *start_chart(const VeilMembership *audit, guint index, gboolean is_log)
{
    VeilChart *chart = veil_chart_new();
    const double least = audit->patient_count >= 10000 ? 1e-4 : 1e-3;
    const VeilAxis axis = {.is_log = is_log, .is_share = TRUE, .min = is_log ? least : 0, .max = 1};
    chart->x = axis;
    chart->x.title = _("Others wrongly accused (false-positive rate)");
    chart->x.name = _("Wrongly accused");
    chart->y = axis;
    chart->y.title = _("Members found (true-positive rate)");
    chart->y.name = _("Members found");
    chart->source = (VeilChartSource){veil_result_ref(audit), to_csv, veil_result_unref};

    g_autofree char *summary = veil_membership_summarise(audit, index);
    g_autofree char *explanation = veil_membership_explain(audit, index);
    chart->summary = veil_chart_text(chart, "%s", summary);
    chart->footnote = veil_chart_text(chart, "%s %s", explanation, veil_study_notice());
    chart->placeholder = _("Curves appear as shadow models finish.");
    return chart;
}

static void add_curve(VeilChart *chart, const VeilRoc *roc, const char *name, guint colour,
                      guint dash)
{
    if (roc->count == 0)
        return;
    const char *label =
        veil_chart_text(chart, _("%s (AUC %s)"), name, veil_number_show_fixed(roc->auc, 2).text);
    veil_chart_add_series(
        chart,
        (VeilSeries){.label = label, .shape = VEIL_SERIES_CURVE, .colour = colour, .dash = dash});
    for (guint32 i = 0; i < roc->count; i++)
        veil_chart_add_point(
            chart, (VeilChartPoint){.x = veil_roc_fpr(roc, i), .y = veil_roc_tpr(roc, i)});
}

/* A ceiling rises steeply from the left, so on a linear axis the points crowd there. */
static double place_point(const VeilAxis *axis, int index)
{
    const double along = (double)index / LINE_POINTS;
    return axis->is_log ? pow(axis->min, 1 - along) : along * along * along;
}

static void add_ceiling(VeilChart *chart, const VeilCeiling *ceiling, const char *label, guint dash,
                        gboolean shades)
{
    veil_chart_add_series(chart, (VeilSeries){.label = label,
                                              .shape = VEIL_SERIES_CURVE,
                                              .colour = VEIL_CHART_NEUTRAL,
                                              .dash = dash});
    for (int i = 0; i <= LINE_POINTS; i++) {
        const double fpr = place_point(&chart->x, i);
        const double tpr = veil_ceiling_at(ceiling, fpr);
        veil_chart_add_point(chart,
                             (VeilChartPoint){.x = fpr, .y = tpr, .above = shades ? 1 - tpr : 0});
    }
}

static void add_ceilings(VeilChart *chart, const VeilMembership *audit,
                         const VeilMembershipResult *result)
{
    const gboolean binds = result->ceiling_applies;
    const VeilCeiling supremum =
        veil_ceiling_from_pair(result->point.epsilon, audit->settings.study.delta);
    add_ceiling(chart, &supremum, binds ? _("Ceiling from ε") : _("Ceiling from ε (no promise)"),
                DASH_LONG, FALSE);
    add_ceiling(chart, &result->ceiling,
                binds ? _("Ceiling from the noise (above: ruled out)")
                      : _("Ceiling from the noise (no promise)"),
                DASH_SOLID, binds);
}

static VeilFigure *finish_chart(VeilChart *chart)
{
    if (chart->series->len > 0) {
        const VeilCeiling nothing_known = veil_ceiling_from_pair(0, 0);
        add_ceiling(chart, &nothing_known, _("Guessing"), DASH_DOTTED, FALSE);
    }
    return veil_chart_into_figure(chart);
}

VeilFigure *veil_membership_figure_new(const VeilMembership *audit, guint index, gboolean is_log)
{
    static const guint dashes[VEIL_ATTACK_COUNT] = {DASH_SOLID, DASH_LONG, DASH_MIXED};
    const VeilMembershipResult *result = audit->results[index];
    VeilChart *chart = start_chart(audit, index, is_log);
    g_autofree char *model = veil_study_point_title(&result->point);
    chart->title = veil_chart_text(chart, _("Membership attacks on %s"), model);

    const guint colour = veil_method_index(result->point.method);
    for (int attack = 0; attack < VEIL_ATTACK_COUNT; attack++)
        add_curve(chart, &result->attacks[attack].roc, veil_attack_title(attack), colour,
                  dashes[attack]);
    if (result->twin == index)
        return finish_chart(chart);
    /* A colour that no method has. */
    const guint twin_colour = VEIL_PALETTE_SIZE - 3;
    add_curve(chart, &audit->results[result->twin]->attacks[VEIL_ATTACK_ONLINE].roc,
              _("Online LiRA without privacy"), twin_colour, DASH_SOLID);
    if (result->shadows_done > 0)
        add_ceilings(chart, audit, result);
    return finish_chart(chart);
}

VeilFigure *veil_membership_overview_figure_new(const VeilMembership *audit, gboolean is_log)
{
    VeilChart *chart = start_chart(audit, veil_membership_get_headline(audit), is_log);
    chart->title = _("Membership attacks (online LiRA)");
    chart->footnote = veil_chart_text(chart, "%s %s", veil_game_describe(audit->settings.game),
                                      veil_study_notice());
    for (guint method = 0; veil_method_at(method) != NULL; method++) {
        guint dash = 0;
        for (guint index = 0; index < audit->point_count; index++) {
            const VeilMembershipResult *result = audit->results[index];
            if (result->point.method != veil_method_at(method))
                continue;
            g_autofree char *model = veil_study_point_title(&result->point);
            add_curve(chart, &result->attacks[VEIL_ATTACK_ONLINE].roc, model, method, dash++);
        }
    }
    return finish_chart(chart);
}
