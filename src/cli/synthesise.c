#include "attacks/odds.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/destinations.h"
#include "cli/output.h"
#include "cli/release-options.h"
#include "fidelity/rehearsal-figures.h"
#include "release/charge-settings.h"
#include "stand-in/advice.h"
#include "stand-in/stand-in-release.h"
#include "stand-in/synthesis.h"
#include "study/training-settings.h"

#define FIGURES_START                                                                              \
    "column,distance,value,|first,second,real_correlation,|graph,k,drawn_patients,"                \
    "|" VEIL_CHART_START

typedef enum {
    FIGURE_COLUMNS,
    FIGURE_CORRELATIONS,
    FIGURE_GRAPHS,
    FIGURE_HOMOPHILY,
    FIGURE_MODEL,
} FigureKind;

static const char *figure_name_at(guint index)
{
    static const char *const names[] = {"columns", "correlations", "graphs", "homophily", "model"};
    return index < G_N_ELEMENTS(names) ? names[index] : NULL;
}

typedef struct {
    VeilStandInSettings stand_in;
    VeilReleaseOptions common;
    VeilFigureOptions figure;
    guint figure_kind;
} Options;

static const VeilSetting settings[] = {
    {.name = "output",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, common.output),
     .placeholder = "FILE",
     .help = N_("Where to write the stand-in: a table (.csv), which gets a card beside it, or a "
                "graph (.graphml)")},
    VEIL_ONE_ROW_EACH_SETTING(offsetof(Options, common)),
    {.name = "rehearse",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, common.rehearse),
     .help = N_("Compare a seeded stand-in with the real table instead; it charges nothing, and "
                "writes no patients")},
    {.name = "figure",
     .type = VEIL_SETTING_CHOICE,
     .offset = offsetof(Options, figure_kind),
     .fallback = "columns",
     .choice = figure_name_at,
     .placeholder = "NAME",
     .help = N_("What a rehearsal plots")},
    VEIL_LEDGER_NAME_SETTING(offsetof(Options, stand_in.cohort)),
    VEIL_OTHER_PATIENTS_SETTING(offsetof(Options, stand_in.are_other_patients)),
    VEIL_RELEASE_EPSILON_SETTING(offsetof(Options, stand_in.epsilon)),
    VEIL_DELTA_SETTING(offsetof(Options, stand_in.delta)),
    {0},
};

static gboolean check_options(const VeilInvocation *invocation, GError **error)
{
    static const char *const of_real_links[] = {"edges", "homophily", "similar-by"};
    const Options *options = invocation->options;
    const VeilReleaseOptions *common = &options->common;
    if (!(common->rehearse || veil_release_options_refuse_seed(invocation, error)) ||
        !veil_release_options_check(common, invocation, error))
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(of_real_links); i++)
        if (veil_invocation_was_given(invocation, of_real_links[i]))
            return veil_fail(error, VEIL_ERROR_USAGE,
                             _("A stand-in’s links are the nearest neighbours of its own made-up "
                               "patients. Leave out --%s."),
                             of_real_links[i]);
    if (common->rehearse)
        return veil_figure_options_check(&options->figure, error);
    if (veil_figure_options_wanted(&options->figure))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Only a rehearsal has figures, since they show the real patients too. "
                           "To draw a saved stand-in, give it to “graph --plot”."));
    g_auto(GStrv) inputs = veil_invocation_list_inputs(invocation, &veil_synthesise_command);
    return veil_stand_in_check_destination(common->output, FALSE, (const char *const *)inputs,
                                           error);
}

static void warn_if_small(const VeilStandInAdvice *advice)
{
    g_autofree char *quality = veil_stand_in_describe_quality(advice);
    g_autofree char *help = veil_stand_in_describe_help(advice);
    g_autofree char *warning = g_strjoin(" ", quality, help, NULL);
    if (advice->quality != VEIL_QUALITY_FAIR)
        veil_print_warning(warning);
}

static void append_sentences(GString *text, GStrv sentences)
{
    g_autofree char *paragraph = g_strjoinv(" ", sentences);
    g_string_append_c(text, '\n');
    veil_text_append_paragraph(text, "", paragraph);
}

static VeilFigure *new_figure(const VeilStandInRehearsal *rehearsal, FigureKind kind, VeilJob *job,
                              GError **error)
{
    switch (kind) {
    case FIGURE_COLUMNS:
        return veil_stand_in_columns_figure_new(rehearsal, 0);
    case FIGURE_CORRELATIONS:
        return veil_stand_in_correlations_figure_new(rehearsal);
    case FIGURE_HOMOPHILY:
        return veil_stand_in_homophily_figure_new(rehearsal);
    case FIGURE_MODEL:
        return veil_stand_in_model_figure_new(rehearsal);
    case FIGURE_GRAPHS:
        break;
    }
    g_autoptr(VeilPositions) real =
        veil_twin_graphs_lay_out(rehearsal->graphs, NULL, 0, job, error);
    g_autoptr(VeilPositions) made =
        real != NULL ? veil_twin_graphs_lay_out(rehearsal->graphs, real, 0, job, error) : NULL;
    return made != NULL ? veil_stand_in_graphs_figure_new(rehearsal, real, made) : NULL;
}

static gboolean rehearse(VeilInvocation *invocation, const VeilRows *rows,
                         const VeilStandInAdvice *advice, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    const VeilStandInRehearsalSettings trial = {options->stand_in.epsilon, options->stand_in.delta,
                                                invocation->common.seed,
                                                options->common.cohort.cohort.k};
    g_autoptr(VeilStandInRehearsal) rehearsal = veil_stand_in_rehearse(rows, &trial, job, error);
    if (rehearsal == NULL)
        return FALSE;
    if (options->common.output != NULL)
        veil_print_warning(_("A rehearsal’s patients are never saved, so -o was not used."));
    g_autofree char *findings = veil_stand_in_rehearsal_describe(rehearsal);
    g_auto(GStrv) sentences = veil_stand_in_list_advice(advice);
    veil_text_append_paragraph(invocation->text, "", veil_stand_in_rehearsal_notice());
    append_sentences(invocation->text, (char *[]){findings, NULL});
    append_sentences(invocation->text, sentences);
    veil_stand_in_rehearsal_add_json(rehearsal, invocation->json);
    veil_json_add_number(invocation->json, "power", advice->power);
    veil_json_add_texts(invocation->json, "advice", (const char *const *)sentences);
    if (!veil_figure_options_wanted(&options->figure))
        return TRUE;
    g_autoptr(VeilFigure) figure = new_figure(rehearsal, options->figure_kind, job, error);
    return figure != NULL && veil_figure_options_save(&options->figure, figure, error);
}

static gboolean save(const VeilReleasedStandIn *released, const VeilReleaseOptions *options,
                     VeilJob *job, GError **error)
{
    const VeilCohortSettings *similarity = &options->cohort.cohort;
    g_autoptr(GError) failure = NULL;
    return veil_released_stand_in_save_linked(released, options->output, similarity->k,
                                              similarity->distance, job, &failure) ||
           veil_fail_to_save_release(failure, released->number, error);
}

static void report(const VeilStandInCard *card, VeilInvocation *invocation)
{
    g_autofree char *contents =
        g_strdup_printf(_("The stand-in holds %s made-up patients, with the outcome “%s”. No row "
                          "is a real person, and even their number is noisy."),
                        veil_number_show_count(card->rows).text, card->outcome);
    g_autofree char *promise = veil_stand_in_card_describe_promise(card);
    g_autofree char *odds = g_strdup_printf(
        _("An attacker who wrongly accuses %u in 100 other people can pick out at most %u in 100 "
          "of the real patients."),
        veil_odds_out_of_100(card->false_alarms), veil_odds_out_of_100(card->caught));
    veil_text_append_paragraph(invocation->text, "", contents);
    veil_text_append_guarantee(invocation->text, promise, &card->guarantee);
    veil_text_append_paragraph(invocation->text, "  ", odds);
    veil_text_append_total(invocation->text, card->cohort, card->epsilon_total, card->delta_total);
    append_sentences(invocation->text, card->advice);
    veil_stand_in_card_add_json(card, invocation->json);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(VeilIntake) intake =
        check_options(invocation, error)
            ? veil_release_options_read(&options->common, invocation, job, error)
            : NULL;
    if (intake == NULL || !veil_synthesis_check(intake->rows, error))
        return FALSE;
    const VeilStandInAdvice advice =
        veil_stand_in_advise(intake->rows->count, intake->rows->dictionary,
                             options->stand_in.epsilon, options->stand_in.delta);
    if (options->common.rehearse)
        return rehearse(invocation, intake->rows, &advice, job, error);
    warn_if_small(&advice);
    g_autoptr(VeilReleasedStandIn) released =
        veil_stand_in_release_run(intake, &options->stand_in, job, error);
    g_clear_pointer(&intake, veil_intake_unref);
    if (released == NULL || !save(released, &options->common, job, error))
        return FALSE;
    report(released->card, invocation);
    return TRUE;
}

const VeilCommand veil_synthesise_command = {
    .name = "synthesise",
    .usage = "COHORT --cohort NAME --epsilon E --ranges FILE --id COLUMN -o FILE.csv",
    .summary = N_("Make a stand-in of made-up patients to be shared, and charge it to the ledger"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{settings, 0},
               VEIL_COHORT_OPTION_GROUPS(offsetof(Options, common.cohort)),
               VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure))},
    .outputs = {{.option = "output"}, /* check_options() knows what it may replace */
                VEIL_FIGURE_OUTPUTS(FIGURES_START)},
    .run = run,
};
