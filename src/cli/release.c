/* Standard output holds the privacy card alone, so that it is as safe to share as the model. What
 * is exact, the warnings and the rehearsal, goes to standard error. */
#include "study/release.h"
#include "audit/odds.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/cohort-options.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "draw/release-figures.h"
#include "privacy/ledger.h"

#include <math.h>

typedef struct {
    VeilReleaseSettings release;
    VeilCohortOptions cohort;
    VeilFigureOptions figure;
    char *output;
    gboolean rehearse;
} Options;

static const VeilSetting settings[] = {
    {.name = "output",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, output),
     .placeholder = "MODEL",
     .help = N_("Where to write the model")},
    {.name = "rehearse",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, rehearse),
     .help = N_("Stop after the rehearsal study, and charge nothing")},
    {0},
};

static gboolean was_given(const VeilInvocation *invocation, const char *name)
{
    return g_strv_contains((const char *const *)invocation->given, name);
}

static gboolean check_options(const VeilInvocation *invocation, GError **error)
{
    static const char *const required[] = {"method", "epsilon", "ranges", "cohort", "output"};
    const Options *options = invocation->options;
    if (was_given(invocation, "seed"))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("A release takes no --seed: whoever knew it could remove the noise."));
    if (!veil_release_check_method(veil_method_at(options->release.method), error))
        return FALSE;
    for (size_t i = 0; i < (options->rehearse ? 3 : G_N_ELEMENTS(required)); i++)
        if (!was_given(invocation, required[i]))
            return veil_fail(error, VEIL_ERROR_USAGE, _("A release needs --%s."), required[i]);
    if (veil_figure_options_wanted(&options->figure) &&
        (options->rehearse || !g_str_equal(veil_method_name_at(options->release.method), "anchor")))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Only a release of anchor has a figure. Leave out --plot and --csv."));
    if (options->rehearse)
        return TRUE;
    g_autofree char *ledger = veil_ledger_dup_path();
    const char *const others[] = {ledger, options->figure.plot, options->figure.csv};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i] != NULL && (g_str_equal(others[i], options->output) ||
                                  veil_file_is_same(others[i], options->output)))
            return veil_fail(error, VEIL_ERROR_OUTPUT,
                             _("The model needs a file of its own. Choose another."));
    return veil_figure_options_check(&options->figure, error);
}

/* Ahead of the charge, so that a refusal costs no waiting. */
static gboolean consult_ledger(const VeilReleaseSettings *release, GError **error)
{
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find(release->cohort, error);
    return account != NULL &&
           veil_ledger_account_check(account, release->epsilon, release->delta, error);
}

static gboolean rehearse(VeilInvocation *invocation, const VeilCohort *cohort, VeilJob *job,
                         GError **error)
{
    const Options *options = invocation->options;
    const VeilStudySettings plan = veil_release_plan_rehearsal(&options->release);
    g_autoptr(VeilStudy) study = veil_study_run(cohort, &plan, job, error);
    if (study == NULL)
        return FALSE;
    g_autofree char *summary = veil_study_summarise(study, veil_score_for_cohort(cohort));
    g_autofree char *note =
        g_strdup_printf(_("Rehearsal, exact and for your eyes only: %s"), summary);
    if (options->rehearse) {
        veil_study_add_json(study, invocation->json);
        veil_text_append_paragraph(invocation->text, "", note);
    } else {
        veil_print_note(note);
    }
    return TRUE;
}

static void append_counts(const VeilReleased *released, GString *text)
{
    g_autofree char *heading =
        g_strdup_printf(_("Test patients by outcome (rows) and prediction (columns), each count "
                          "with noise of about ± %s:"),
                        veil_number_show(released->confusion_noise, 2).text);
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
    g_autofree char *total =
        g_strdup_printf(_("All releases of “%s” so far total ε = %s at δ = %s."), released->cohort,
                        veil_number_show_upward(released->epsilon_total, 3).text,
                        veil_number_show_upward(released->delta_total, 3).text);
    veil_text_append_guarantee(invocation->text, promise, guarantee);
    veil_text_append_paragraph(invocation->text, "  ", odds);
    veil_text_append_paragraph(invocation->text, "  ", total);
    append_counts(released, invocation->text);
    veil_released_add_card(released, invocation->json);
}

static gboolean save(const VeilReleased *released, const Options *options, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (!veil_released_save(released, options->output, &failure))
        return released->number == 0
                   ? veil_fail(error, VEIL_ERROR_OUTPUT, "%s", failure->message)
                   : veil_fail(error, VEIL_ERROR_OUTPUT,
                               _("%s The ledger has kept the model: “graphveil-cli ledger "
                                 "--release %d -o FILE” writes it at no further cost."),
                               failure->message, (int)released->number);
    g_autoptr(VeilFigure) figure = veil_anchors_figure_new(released);
    return figure == NULL || veil_figure_options_save(&options->figure, figure, error);
}

static VeilCohort *open_cohort(const VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(JsonBuilder) discarded = json_builder_begin_object(json_builder_new());
    VeilInvocation unprinted = *invocation;
    unprinted.json = discarded;
    return veil_invocation_open_study_cohort(&unprinted, &options->cohort, job, error);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(VeilCohort) cohort =
        check_options(invocation, error) ? open_cohort(invocation, job, error) : NULL;
    if (cohort == NULL || !veil_release_check(cohort, &options->release, error))
        return FALSE;
    if (options->rehearse)
        return rehearse(invocation, cohort, job, error);
    if (!consult_ledger(&options->release, error) || !rehearse(invocation, cohort, job, error))
        return FALSE;
    g_autoptr(VeilReleased) released = veil_release_run(cohort, &options->release, job, error);
    if (released == NULL || !save(released, options, error))
        return FALSE;
    report(released, invocation);
    return TRUE;
}

const VeilCommand veil_release_command = {
    .name = "release",
    .usage = "COHORT --cohort NAME --method NAME --epsilon E --ranges FILE -o MODEL",
    .summary = N_("Train one model to be shared, and charge it to the ledger"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{settings, 0},
               {veil_release_settings, offsetof(Options, release)},
               VEIL_COHORT_OPTION_GROUPS(offsetof(Options, cohort)),
               VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure))},
    .outputs = {{.option = "output", .start = VEIL_MODEL_START},
                VEIL_FIGURE_OUTPUTS("anchor,outcome,share_with_outcome,feature,value\\n")},
    .run = run,
};
