#include "release/release.h"
#include "attacks/odds.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/release-options.h"
#include "methods/list.h"
#include "release/card-text.h"
#include "release/odds-figure.h"
#include "release/rehearsal.h"
#include "release/release-figures.h"

typedef struct {
    VeilReleaseSettings release;
    VeilReleaseOptions common;
    VeilFigureOptions figure;
} Options;

static const VeilSetting settings[] = {
    {.name = "output",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, common.output),
     .placeholder = "MODEL",
     .help = N_("Where to write the model")},
    VEIL_ONE_ROW_EACH_SETTING(offsetof(Options, common)),
    {.name = "rehearse",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, common.rehearse),
     .help = N_("Run a study of the same recipe instead, and charge nothing")},
    {0},
};

static void warn_of_unused_options(const VeilInvocation *invocation, const VeilMethod *method)
{
    static const char *const of_networks[] = {"hidden", "steps", "clip", "learning-rate"};
    for (size_t i = 0; i < G_N_ELEMENTS(of_networks) && method->default_width == 0; i++) {
        g_autofree char *warning =
            g_strdup_printf(_("%s does not use --%s. For a network, add --method mlp."),
                            method->name, of_networks[i]);
        if (veil_invocation_was_given(invocation, of_networks[i]))
            veil_print_warning(warning);
    }
}

static gboolean check_options(const VeilInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    if (!veil_release_options_refuse_seed(invocation, error) ||
        !veil_release_check_method(veil_method_at(options->release.method), error) ||
        !veil_release_options_check(&options->common, invocation, error))
        return FALSE;
    if (veil_figure_options_wanted(&options->figure) &&
        (options->common.rehearse ||
         g_str_equal(veil_method_name_at(options->release.method), "mlp")))
        return veil_fail(
            error, VEIL_ERROR_USAGE,
            _("Only a release of additive or anchor has a figure. Leave out --plot and --csv."));
    return veil_figure_options_check(&options->figure, error);
}

static gboolean rehearse(VeilInvocation *invocation, const VeilRows *rows, VeilJob *job,
                         GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(VeilRehearsal) rehearsal = veil_rehearsal_run(rows, &options->release, job, error);
    if (rehearsal == NULL)
        return FALSE;
    const VeilDecision chosen = {veil_release_find_positive(rows, &options->release),
                                 options->release.threshold};
    const VeilRehearsedDecision decided = veil_rehearsal_decide(rehearsal, chosen);
    const guint32 positive = decided.decision.positive;
    g_autofree char *worth = veil_rehearsal_describe_worth(rehearsal, positive);
    g_autofree char *note =
        g_strdup_printf(_("Rehearsal, exact and for your eyes only: %s"), worth);
    g_autofree char *misses = veil_odds_describe_misses(
        &(VeilOdds){.outcome = rows->outcome,
                    .positive = rows->class_names[positive],
                    .missed = decided.missed,
                    .missed_without_privacy = decided.missed_without_privacy,
                    .flagged = decided.flagged});
    veil_rehearsal_add_json(rehearsal, chosen, invocation->json);
    veil_text_append_paragraph(invocation->text, "", note);
    veil_text_append_paragraph(invocation->text, "", misses);
    return TRUE;
}

static void append_counts(const VeilReleased *released, GString *text)
{
    g_autofree char *counted = veil_card_describe_counts(released);
    g_autofree char *heading =
        g_strdup_printf(_("Patients by outcome (rows) and prediction (columns). %s"), counted);
    g_string_append_c(text, '\n');
    veil_text_append_paragraph(text, "", heading);
    g_autofree char *alignments = g_strnfill(released->class_count + 1, 'r');
    alignments[0] = 'l';
    g_autoptr(VeilTextTable) table = veil_text_table_new(alignments);
    veil_text_table_add(table, "");
    for (char **name = released->class_names; *name != NULL; name++)
        veil_text_table_add(table, *name);
    for (guint32 truth = 0; truth < released->class_count; truth++) {
        veil_text_table_add(table, released->class_names[truth]);
        for (guint32 predicted = 0; predicted < released->class_count; predicted++)
            veil_text_table_add(
                table,
                veil_number_show_count(veil_released_count(released, truth, predicted)).text);
    }
    veil_text_table_append_to(table, text);
}

static void report(const VeilReleased *released, VeilInvocation *invocation)
{
    const VeilGuarantee *guarantee = &released->guarantee;
    const double caught =
        veil_odds_for_epsilon(guarantee->epsilon, guarantee->delta, VEIL_USUAL_FALSE_ALARMS);
    g_autofree char *promise = veil_released_describe_promise(released);
    g_autofree char *odds = g_strdup_printf(
        _("An attacker who wrongly accuses %u in 100 other people can pick out at most %u in 100 "
          "of these patients."),
        veil_odds_out_of_100(VEIL_USUAL_FALSE_ALARMS), veil_odds_out_of_100(caught));
    veil_text_append_guarantee(invocation->text, promise, guarantee);
    veil_text_append_paragraph(invocation->text, "  ", odds);
    veil_text_append_total(invocation->text, released->cohort, released->epsilon_total,
                           released->delta_total);
    g_autofree char *prevalence = veil_card_describe_prevalence(released);
    g_autofree char *decision = veil_card_describe_decision(released);
    g_autofree char *types = veil_card_describe_types(released);
    g_string_append_c(invocation->text, '\n');
    veil_text_append_paragraph(invocation->text, "", prevalence);
    veil_text_append_paragraph(invocation->text, "", decision);
    if (types != NULL)
        veil_text_append_paragraph(invocation->text, "", types);
    append_counts(released, invocation->text);
    veil_released_add_card(released, invocation->json);
}

static gboolean save(const VeilReleased *released, const Options *options, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (!veil_released_save(released, options->common.output, &failure))
        return veil_fail_to_save_release(failure, released->number, error);
    g_autoptr(VeilFigure) figure = veil_model_figure_new(released);
    return figure == NULL || veil_figure_options_save(&options->figure, figure, error);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(VeilIntake) intake =
        check_options(invocation, error)
            ? veil_release_options_read(&options->common, invocation, job, error)
            : NULL;
    if (intake == NULL || !veil_release_check(intake->rows, &options->release, error))
        return FALSE;
    warn_of_unused_options(invocation, veil_method_at(options->release.method));
    if (options->common.rehearse)
        return rehearse(invocation, intake->rows, job, error);
    g_autoptr(VeilReleased) released = veil_release_run(intake, &options->release, job, error);
    if (released == NULL || !save(released, options, error))
        return FALSE;
    report(released, invocation);
    return TRUE;
}

const VeilCommand veil_release_command = {
    .name = "release",
    .usage = "COHORT --cohort NAME --epsilon E --ranges FILE --id COLUMN -o MODEL",
    .summary = N_("Train one model to be shared, and charge it to the ledger"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{settings, 0},
               {veil_release_settings, offsetof(Options, release)},
               VEIL_COHORT_OPTION_GROUPS(offsetof(Options, common.cohort)),
               VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure))},
    .outputs = {{.option = "output", .start = VEIL_MODEL_START},
                VEIL_FIGURE_OUTPUTS(VEIL_MODEL_FIGURE_START)},
    .run = run,
};
