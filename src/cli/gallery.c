#include "base/error.h"
#include "base/i18n.h"
#include "cli/collection-options.h"
#include "cli/commands.h"
#include "cli/figure-options.h"
#include "cli/output.h"
#include "cohort/open.h"
#include "collection/neighbourhoods.h"
#include "generate/session-figures.h"

#define NUMBERS_START                                                                              \
    "side,graph,nodes,edges,copy\\n|statistic,real,generated\\n|" VEIL_SCORES_START                \
    "|" VEIL_CHART_START

typedef struct {
    guint shown;
    char *seed; /* as typed, since giving one makes the noise repeatable */
    VeilSessionPlan plan;
    VeilFigureOptions figure;
    VeilCohortOptions cohort;
} Options;

static const VeilSetting settings[] = {
    {.name = "figure",
     .type = VEIL_SETTING_CHOICE,
     .offset = offsetof(Options, shown),
     .fallback = "gallery",
     .choice = veil_session_figure_name_at,
     .placeholder = "NAME",
     .help = N_("Which figure to draw")},
    {.name = "seed",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, seed),
     .placeholder = "N",
     .help = N_("The same seed gives the same result, and privacy noise that guarantees nothing")},
    {0},
};

static void report(const VeilGenerationSession *session, VeilSessionFigure figure,
                   VeilInvocation *invocation)
{
    g_autofree char *summary = veil_session_figure_summarise(session, figure);
    g_autofree char *note = veil_session_figure_note(session, figure);
    veil_text_append_paragraph(invocation->text, "", summary);
    if (note != NULL)
        veil_text_append_paragraph(invocation->text, "", note);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < session->warnings->len; i++)
        g_strv_builder_add(builder, session->warnings->pdata[i]);
    g_auto(GStrv) warnings = g_strv_builder_end(builder);
    veil_invocation_warn(invocation, warnings);
    veil_local_privacy_add_json(&session->current->seen.privacy, invocation->json);
    veil_json_add_count(invocation->json, "graphs", veil_session_samples(session)->count);
    if (veil_session_current_row(session) != NULL)
        veil_scoreboard_add_json(session->board, veil_session_current_row(session),
                                 invocation->json);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    const char *source = invocation->operands[0];
    const gboolean is_cohort = g_str_has_prefix(source, VEIL_NEIGHBOURHOODS_PREFIX);
    source += is_cohort ? strlen(VEIL_NEIGHBOURHOODS_PREFIX) : 0;
    if (!veil_figure_options_check(&options->figure, error))
        return FALSE;
    g_autoptr(VeilCohort) cohort = NULL;
    if (is_cohort) {
        cohort =
            veil_cohort_open(source, &options->cohort.table, &options->cohort.cohort, job, error);
        if (cohort == NULL)
            return FALSE;
    }
    VeilSessionPlan plan = options->plan;
    plan.cohort = cohort;
    plan.source = cohort == NULL ? invocation->operands[0] : NULL;
    plan.run.method = plan.run.method != VEIL_UNSET ? plan.run.method : 0;
    plan.run.seeded_noise = options->seed != NULL;
    plan.wants_sweep = veil_session_figure_needs_sweep(options->shown);
    g_autoptr(VeilGenerationSession) session = veil_session_new(&plan, NULL, FALSE, job, error);
    if (session == NULL)
        return FALSE;
    g_autoptr(VeilFigure) figure = veil_session_figure_new(session, options->shown);
    if (figure == NULL) {
        g_autofree char *reason = veil_session_figure_summarise(session, options->shown);
        return veil_fail(error, VEIL_ERROR_INPUT, "%s", reason);
    }
    report(session, options->shown, invocation);
    return veil_figure_options_save(&options->figure, figure, error);
}

const VeilCommand veil_gallery_command = {
    .name = "gallery",
    .usage = "SOURCE",
    .summary = N_("Generate and score graphs, and draw a figure of the Generate page"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{settings, 0},
               {veil_generation_settings, offsetof(Options, plan.run)},
               {veil_scoring_settings, offsetof(Options, plan.scoring)},
               VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure)),
               VEIL_COHORT_OPTION_GROUPS(offsetof(Options, cohort))},
    .outputs = {VEIL_FIGURE_OUTPUTS(NUMBERS_START)},
    .run = run,
};
