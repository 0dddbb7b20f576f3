#include "generate/session-figures.h"

#include "base/i18n.h"
#include "base/plain.h"
#include "draw/chart-figure.h"
#include "draw/chart.h"
#include "generate/comparison-figures.h"
#include "generate/gallery.h"
#include "generators/list.h"

#include <math.h>

const char *veil_session_figure_name_at(guint figure)
{
    static const char *const names[VEIL_SESSION_FIGURE_COUNT] = {
        "gallery", "degree",         "clustering",  "spectrum",
        "loss",    "epsilon-degree", "epsilon-gnn", "scores"};
    return figure < VEIL_SESSION_FIGURE_COUNT ? names[figure] : NULL;
}

static gboolean is_overlay(VeilSessionFigure figure)
{
    return figure >= VEIL_SESSION_DEGREE && figure <= VEIL_SESSION_SPECTRUM;
}

static VeilTrait trait_of(VeilSessionFigure figure)
{
    return figure == VEIL_SESSION_DEGREE       ? VEIL_TRAIT_DEGREE
           : figure == VEIL_SESSION_CLUSTERING ? VEIL_TRAIT_CLUSTERING
                                               : VEIL_TRAIT_SPECTRAL;
}

static VeilSweepMeasure measure_of(VeilSessionFigure figure)
{
    return figure == VEIL_SESSION_EPSILON_DEGREE ? VEIL_SWEEP_DEGREE : VEIL_SWEEP_RANDOM_GNN;
}

/* The latest run and the user's own samples, over the reference. */
static VeilFigure *new_overlay(const VeilGenerationSession *session, VeilTrait trait)
{
    if (session->reference == NULL)
        return NULL;
    g_autofree VeilSampleSet *sets = g_new(VeilSampleSet, session->sample_runs->len);
    guint count = 0;
    for (guint i = 0; i < session->sample_runs->len; i++) {
        const VeilSampleRun *each = session->sample_runs->pdata[i];
        if (each == session->current || each->generator == NULL)
            sets[count++] = veil_sample_run_as_set(each);
    }
    return veil_comparison_figure_new(trait, session->reference, sets, count);
}

static VeilFigure *new_loss_curve(const VeilSampleRun *run)
{
    if (run == NULL || run->losses->len == 0)
        return NULL;
    VeilChart *chart = veil_chart_new();
    chart->x = (VeilAxis){.title = _("Share of the work done"), .is_share = TRUE, .max = 1};
    chart->y = (VeilAxis){.title = _("Misfit to the statistics (loss)"), .is_log = TRUE};
    veil_chart_add_series(chart, (VeilSeries){.label = veil_chart_text(chart, "%s", run->name),
                                              .shape = VEIL_SERIES_CURVE,
                                              .colour = run->settings.method});
    for (guint i = 0; i < run->losses->len; i++) {
        const VeilLoss loss = g_array_index(run->losses, VeilLoss, i);
        chart->y.is_log &= loss.loss > 0;
        veil_chart_add_point(chart, (VeilChartPoint){.x = loss.progress, .y = loss.loss, .id = i});
    }
    return veil_chart_into_figure(chart);
}

static void add_sweep_points(VeilChart *chart, const VeilEpsilonSweep *sweep,
                             const VeilSweepScores *scores, VeilSweepMeasure measure)
{
    for (guint step = 0; step < VEIL_SWEEP_STEPS; step++) {
        const VeilSpread score = scores[step].of[measure];
        if (isnan(score.mean))
            continue;
        /* A score of zero, or a band that reaches it, has no place on a log axis. */
        chart->y.is_log &= score.mean > 0;
        veil_chart_add_point(chart, (VeilChartPoint){.x = sweep->epsilons[step],
                                                     .y = score.mean,
                                                     .below = MIN(score.sd, 0.9 * score.mean),
                                                     .above = score.sd,
                                                     .id = VEIL_UNSET - 1});
    }
}

static VeilFigure *new_sweep_chart(const VeilEpsilonSweep *sweep, VeilSweepMeasure measure)
{
    if (sweep == NULL)
        return NULL;
    const VeilGenerator *generator = veil_generator_at(sweep->method);
    g_autofree char *label =
        veil_sample_set_label(&(VeilSampleSet){.name = generator->name, .generator = generator});
    const char *name = veil_sweep_measure_title(measure);
    VeilChart *chart = veil_chart_new();
    chart->footnote = veil_epsilon_sweep_notice();
    chart->placeholder = _("Waiting for the first epsilon");
    chart->x =
        (VeilAxis){.title = _("Privacy loss per neighbour list (ε): smaller is more private"),
                   .name = "ε",
                   .is_log = TRUE,
                   .min = 0.8 * sweep->epsilons[0],
                   .max = 10,
                   .infinity = _("No privacy")};
    chart->y = (VeilAxis){.title = veil_chart_text(chart, _("%s (lower is closer)"), name),
                          .name = name,
                          .is_log = TRUE};
    veil_chart_add_series(
        chart, (VeilSeries){.label = veil_chart_text(chart, "%s", label), .colour = sweep->method});
    add_sweep_points(chart, sweep, sweep->generated, measure);
    veil_chart_add_series(
        chart,
        (VeilSeries){.label = _("Randomised response"), .colour = VEIL_CHART_NEUTRAL, .dash = 1});
    add_sweep_points(chart, sweep, sweep->response, measure);
    if (sweep->floor.of[measure].mean > 0)
        veil_chart_add_reference(chart, (VeilReferenceLine){.label = _("Real graphs (the floor)"),
                                                            .value = sweep->floor.of[measure].mean,
                                                            .dash = 2});
    return veil_chart_into_figure(chart);
}

static VeilFigure *new_figure(const VeilGenerationSession *session, VeilSessionFigure figure)
{
    if (figure == VEIL_SESSION_GALLERY)
        return veil_gallery_figure_new(session);
    if (is_overlay(figure))
        return new_overlay(session, trait_of(figure));
    if (figure == VEIL_SESSION_LOSS)
        return new_loss_curve(session->current);
    if (veil_session_figure_needs_sweep(figure))
        return new_sweep_chart(session->sweep, measure_of(figure));
    return session->board != NULL ? veil_scoreboard_figure_new(session->board) : NULL;
}

VeilFigure *veil_session_figure_new(const VeilGenerationSession *session, VeilSessionFigure figure)
{
    VeilFigure *shown = new_figure(session, figure);
    g_auto(VeilPlain) plain = veil_plain_enter();
    return veil_figure_take_plain_twin(shown, new_figure(session, figure));
}

char *veil_session_figure_summarise(const VeilGenerationSession *session, VeilSessionFigure figure)
{
    if (figure == VEIL_SESSION_GALLERY)
        return veil_session_summarise(session);
    if (figure == VEIL_SESSION_LOSS)
        return veil_session_summarise_loss(session);
    if (veil_session_figure_needs_sweep(figure) && session->sweep != NULL)
        return veil_epsilon_sweep_summarise(session->sweep, measure_of(figure));
    if (veil_session_figure_needs_sweep(figure) && veil_session_explain_no_sweep(session) != NULL)
        return g_strdup(veil_session_explain_no_sweep(session));
    if (session->reference == NULL && session->current != NULL)
        return veil_session_describe_reference(session);
    if (figure == VEIL_SESSION_SCORES && session->board != NULL)
        return veil_scoreboard_summarise(session->board);
    if (is_overlay(figure) && veil_session_current_row(session) != NULL)
        return veil_session_summarise_trait(session, trait_of(figure));
    return g_strdup(_("This follows once the graphs have been generated and scored."));
}

char *veil_session_figure_note(const VeilGenerationSession *session, VeilSessionFigure figure)
{
    if (figure == VEIL_SESSION_GALLERY || figure == VEIL_SESSION_LOSS)
        return veil_session_describe_privacy(session);
    if (veil_session_figure_needs_sweep(figure))
        return session->sweep != NULL ? g_strdup(veil_epsilon_sweep_notice()) : NULL;
    if (session->reference == NULL)
        return NULL;
    g_autofree char *reference = veil_session_describe_reference(session);
    g_autofree char *method = figure == VEIL_SESSION_SCORES && session->board != NULL
                                  ? veil_scoreboard_explain(session->board)
                                  : NULL;
    return g_strjoin(" ", reference, method, NULL);
}
