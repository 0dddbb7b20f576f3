#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"
#include "collection/families.h"
#include "collection/neighbourhoods.h"
#include "generate/session.h"
#include "generators/list.h"

#include <math.h>

const char *veil_session_name(const VeilGenerationSession *session)
{
    const char *name = session->source.graphs != NULL ? session->source.graphs->name
                                                      : session->source.statistics->name;
    /* A built-in collection has its English name, which goes into files. */
    for (guint i = 0; veil_family_at(i) != NULL; i++)
        if (g_str_equal(name, veil_family_at(i)->title))
            return _(name);
    return name;
}

static void append_copies(const VeilSampleRun *run, GString *text)
{
    guint copies = 0;
    for (guint i = 0; i < run->profiles->count; i++)
        copies += run->twins[i].copy_of != VEIL_NO_TWIN;
    g_string_append_c(text, ' ');
    if (copies == 0)
        g_string_append(text, _("None is a copy of a training graph."));
    else
        g_string_append_printf(text,
                               ngettext("%s is a copy of a training graph.",
                                        "%s are copies of training graphs.", copies),
                               veil_number_show_count(copies).text);
}

/* The board's own verdict, as if the latest run were alone on it. */
static void append_verdict(const VeilGenerationSession *session, GString *text)
{
    VeilScoreboardRow row = *veil_session_current_row(session);
    row.scores[VEIL_COLUMN_NOVELTY].mean = NAN; /* copies have their own sentence */
    VeilScoreboard alone = *session->board;
    alone.rows = &row;
    alone.row_count = 1;
    g_autofree char *verdict = veil_scoreboard_summarise(&alone);
    g_string_append_printf(text, " %s", verdict);
}

char *veil_session_summarise(const VeilGenerationSession *session)
{
    const VeilProfiles *samples = veil_session_samples(session);
    if (session->current == NULL)
        return g_strdup(_("No graphs have been generated yet."));
    if (samples == NULL)
        return g_strdup_printf(_("These are drafts: %s has not finished."), session->current->name);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text,
                           ngettext("%s made %s graph.", "%s made %s graphs.", samples->count),
                           session->current->name, veil_number_show_count(samples->count).text);
    if (session->training != NULL)
        append_copies(session->current, text);
    if (veil_session_current_row(session) != NULL)
        append_verdict(session, text);
    return g_string_free(text, FALSE);
}

char *veil_session_summarise_trait(const VeilGenerationSession *session, VeilTrait trait)
{
    const VeilScoreboardRow *row = veil_session_current_row(session);
    g_autofree char *own = veil_scoreboard_show_score(row, trait);
    g_autofree char *real = veil_scoreboard_show_score(&session->board->floor, trait);
    const VeilSpread a = row->scores[trait];
    const VeilSpread b = session->board->floor.scores[trait];
    if (fabs(a.mean - b.mean) <= 2 * hypot(a.sd, b.sd) + 1e-9)
        return g_strdup_printf(
            _("The distance (MMD) of %s from the reference is %s, and that of real graphs %s: "
              "too close to call."),
            row->label, own, real);
    return g_strdup_printf(
        _("The distance (MMD) of %s from the reference is %s, and that of real graphs %s; "
          "lower is closer."),
        row->label, own, real);
}

char *veil_session_summarise_loss(const VeilGenerationSession *session)
{
    const GArray *losses = session->current != NULL ? session->current->losses : NULL;
    if (losses == NULL || losses->len == 0)
        return g_strdup(veil_session_samples(session) != NULL
                            ? _("This generator draws its graphs in one step, so it has no loss.")
                            : _("No loss has been measured yet."));
    const VeilLoss last = g_array_index(losses, VeilLoss, losses->len - 1);
    return g_strdup_printf(
        _("The misfit to the statistics (loss) of %s began at %s, and is %s "
          "after %s of the work."),
        session->current->name, veil_number_show(g_array_index(losses, VeilLoss, 0).loss, 3).text,
        veil_number_show(last.loss, 3).text, veil_number_show_percent(last.progress, 0).text);
}

char *veil_session_describe_privacy(const VeilGenerationSession *session)
{
    if (session->current == NULL)
        return NULL;
    const VeilLocalPrivacy *privacy = &session->current->seen.privacy;
    g_autofree char *promise = veil_local_privacy_describe(privacy);
    VeilGuarantee guarantee;
    if (!veil_local_privacy_get_guarantee(privacy, &guarantee))
        return g_steal_pointer(&promise);
    g_autofree char *covers = veil_aspects_describe(guarantee.covers);
    g_autofree char *not_covered = veil_aspects_describe(guarantee.not_covered);
    return g_strdup_printf(
        _("%s Covered: %s. Not covered: %s; the real graphs and copy marks shown here."), promise,
        covers, not_covered);
}

char *veil_session_describe_reference(const VeilGenerationSession *session)
{
    const VeilProfiles *reference = session->reference;
    if (reference == NULL && session->source.graphs == NULL)
        return g_strdup(_("Statistics hold no graphs to score against. Choose a file as the "
                          "reference."));
    if (reference == NULL)
        return g_strdup(_("Nothing can be held out of a single graph. Choose a file or the "
                          "training graphs as the reference."));
    const VeilNumberText count = veil_number_show_count(reference->count);
    if (reference == session->training)
        return g_strdup(_("Scores are against the training graphs themselves, which rewards "
                          "copying."));
    if (session->plan.scoring.reference != NULL)
        return g_strdup_printf(ngettext("Scores are against the %s graph of “%s”.",
                                        "Scores are against the %s graphs of “%s”.",
                                        reference->count),
                               count.text, reference->collection->name);
    if (reference->collection->shares_edges)
        return g_strdup(_("Scores are against held-out neighbourhoods, which overlap those "
                          "trained on."));
    return g_strdup_printf(ngettext("Scores are against %s graph held out of training here.",
                                    "Scores are against %s graphs held out of training here.",
                                    reference->count),
                           count.text);
}

const char *veil_session_explain_no_sweep(const VeilGenerationSession *session)
{
    if (session->source.graphs == NULL)
        return _("Noise is added while statistics are collected, so this needs the graphs. Open "
                 "the collection itself.");
    if (session->source.graphs->shares_edges)
        return _("Neighbourhoods share edges and their sizes reveal degrees, so local privacy "
                 "cannot cover them. Open a collection of separate graphs.");
    if (veil_generator_at(session->plan.run.method)->from_graphs != NULL)
        return _("This generator reads whole graphs, so local privacy cannot cover it. Choose "
                 "another.");
    if (session->reference == NULL && session->current != NULL)
        return _("There are no graphs to score against. Choose a reference.");
    return NULL;
}

static void append_command(const VeilSessionPlan *plan, VeilGenerationSettings run,
                           GString *command)
{
    g_string_append(command, "graphveil-cli gallery");
    if (plan->source != NULL) {
        veil_command_append(command, plan->source);
    } else {
        const gssize operand = (gssize)command->len + 1;
        veil_cohort_append_options(plan->cohort, command);
        g_string_insert(command, operand, VEIL_NEIGHBOURHOODS_PREFIX);
    }
    /* On the command line, giving a seed is what makes the noise repeatable. */
    const guint64 seed = run.seed;
    run.seed = 0;
    veil_settings_append_options(veil_generation_settings, &run, command);
    if (isfinite(run.epsilon) ? run.seeded_noise : seed != 0)
        g_string_append_printf(command, " --seed %" G_GUINT64_FORMAT, seed);
    veil_settings_append_options(veil_scoring_settings, &plan->scoring, command);
}

char *veil_session_to_command(const VeilGenerationSession *session, const char *figure)
{
    if (session->current == NULL)
        return NULL;
    VeilGenerationSettings run = session->current->settings;
    if (g_str_has_prefix(figure, "epsilon"))
        run.epsilon = INFINITY; /* the sweep has its own, and always uses the seed */
    GString *command = g_string_new(NULL);
    append_command(&session->plan, run, command);
    g_string_append_printf(command, " --figure %s --plot %s.pdf", figure, figure);
    return g_string_free(command, FALSE);
}

char *veil_session_scores_to_commands(const VeilGenerationSession *session)
{
    GString *commands = g_string_new(NULL);
    for (guint i = 0; i < session->sample_runs->len; i++) {
        const VeilSampleRun *each = session->sample_runs->pdata[i];
        if (each->generator == NULL)
            continue;
        append_command(&session->plan, each->settings, commands);
        g_string_append_printf(commands, " --figure scores --csv scores-%u.csv\n", i + 1);
    }
    return g_strchomp(g_string_free(commands, FALSE));
}
