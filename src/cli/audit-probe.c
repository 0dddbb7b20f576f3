/* graphveil-cli audit links, and audit canary. */
#include "audit/probe-figures.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/cohort-options.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/project-option.h"

#define RESULTS_START "method,hops,epsilon,delta,unit,"
#define GUESSES_START "source,target,guess\\n|" VEIL_PICTURE_START

typedef struct {
    VeilProbeSettings probe;
    VeilCohortOptions cohort;
    VeilFigureOptions figure;
    guint preset;
    gboolean is_linear;
    char *guesses;
    char *save;
} Options;

static const VeilSetting link_options[] = {
    {.name = "preset",
     .type = VEIL_SETTING_CHOICE,
     .offset = offsetof(Options, preset),
     .choice = veil_link_preset_name_at,
     .placeholder = "NAME",
     .help = N_("An experiment of the population-graph paper, which other options can adjust")},
    {.name = "linear",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, is_linear),
     .help = N_("Plot the curves on linear axes in place of log ones")},
    {.name = "guesses",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, guesses),
     .placeholder = "FILE",
     .help = N_("Save the guessed links, which are not private: listed (.csv) or on the graph "
                "(.png, .svg, .pdf)")},
    VEIL_SAVE_OPTION(Options),
    {0},
};

static const VeilSetting canary_options[] = {VEIL_SAVE_OPTION(Options), {0}};

static void add_cells(VeilTextTable *table, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        veil_text_table_add(table, cells[i]);
}

static void add_links_row(VeilTextTable *table, const VeilLinkOutcome *links)
{
    const VeilLinkScores *queries = &links->attacks[VEIL_LINK_ATTACK_QUERIES];
    const double shares[] = {queries->precision, queries->recall, links->chance,
                             links->attacks[VEIL_LINK_ATTACK_FEATURES].precision};
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
        veil_text_table_add(table, veil_number_show_percent(shares[i], 1).text);
    veil_text_table_add(table, veil_number_show(queries->roc.auc, 3).text);
    veil_text_table_add(
        table, veil_number_show(links->attacks[VEIL_LINK_ATTACK_ONE_SHOT].roc.auc, 3).text);
    veil_text_table_add(table, veil_number_show_upward(links->epsilon_after_queries, 3).text);
}

static void report(const VeilProbe *probe, VeilInvocation *invocation)
{
    const gboolean is_links = probe->kind == VEIL_PROBE_LINKS;
    const char *const links[] = {
        _("Method"),         "ε",      _("Precision"),    _("Recall"),         _("Chance"),
        _("Features alone"), _("AUC"), _("One-shot AUC"), _("ε after queries")};
    const char *const canary[] = {_("Method"), "ε", _("Right guesses"), _("ε is at least")};
    g_autoptr(VeilTextTable) table = veil_text_table_new(is_links ? "lrrrrrrrr" : "lrrr");
    add_cells(table, is_links ? links : canary,
              is_links ? G_N_ELEMENTS(links) : G_N_ELEMENTS(canary));

    VeilGuarantee all = {0};
    for (guint i = 0; i < probe->result_count; i++) {
        const VeilProbeResult *result = probe->results[i];
        all.caveats |= result->point.guarantee.caveats;
        veil_text_table_add(table, result->point.label);
        veil_text_table_add(table, veil_number_show(result->point.epsilon, 6).text);
        if (is_links) {
            add_links_row(table, &result->links);
        } else {
            veil_text_table_add(table, veil_number_show_count(result->canary.right).text);
            veil_text_table_add(table, veil_canary_show_bound(&result->canary).text);
        }
    }
    veil_text_table_append_to(table, invocation->text);

    g_autofree char *explanation = veil_probe_explain(probe, veil_probe_get_headline(probe));
    g_autofree char *summary = veil_probe_summarise(probe, veil_probe_get_headline(probe));
    const char *const paragraphs[] = {summary, explanation, veil_study_notice()};
    for (size_t i = 0; i < G_N_ELEMENTS(paragraphs); i++)
        veil_text_append_paragraph(g_string_append_c(invocation->text, '\n'), "", paragraphs[i]);
    veil_probe_add_json(probe, invocation->json);

    g_auto(GStrv) caveats = veil_guarantee_describe_caveats(&all);
    for (char **caveat = caveats; *caveat != NULL; caveat++)
        veil_print_warning(*caveat);
}

static gboolean save_guesses(const VeilProbe *probe, const Options *options, VeilJob *job,
                             GError **error)
{
    const guint index = veil_probe_get_headline(probe);
    const VeilCohort *cohort = probe->results[index]->cohort;
    g_autoptr(VeilPositions) positions = veil_lay_out(
        &(VeilLayoutRequest){.graph = cohort->graph, .features = cohort->features}, job, error);
    if (positions == NULL)
        return FALSE;
    g_autoptr(VeilFigure) figure = veil_guesses_figure_new(probe, index, positions);
    return veil_figure_export(figure, options->guesses, &options->figure.size, error);
}

static gboolean run(VeilProbeKind kind, VeilInvocation *invocation, VeilJob *job, GError **error)
{
    Options *options = invocation->options;
    if (g_strv_contains((const char *const *)invocation->given, "repeats"))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("This audit has no repeats. Use another --seed."));
    VeilFigureFormat format = VEIL_FIGURE_PNG;
    if (!veil_figure_options_check(&options->figure, error) ||
        !veil_save_option_check(options->save, job, error) ||
        (options->guesses != NULL &&
         !veil_figure_format_for_path(options->guesses, &format, error)))
        return FALSE;
    g_autoptr(VeilCohort) cohort =
        veil_invocation_open_study_cohort(invocation, &options->cohort, job, error);
    if (cohort == NULL)
        return FALSE;
    if (kind == VEIL_PROBE_LINKS && options->preset != VEIL_UNSET)
        veil_link_preset_apply((const char *const *)invocation->given, &options->probe);
    g_autoptr(VeilProbe) probe = veil_probe_run(kind, cohort, &options->probe, job, error);
    const VeilAuditKind saved = kind == VEIL_PROBE_LINKS ? VEIL_AUDIT_LINKS : VEIL_AUDIT_CANARY;
    if (probe == NULL ||
        !veil_save_option_add_audit(options->save, cohort, saved, (VeilAudit){.probe = probe}, job,
                                    error) ||
        (options->guesses != NULL && !save_guesses(probe, options, job, error)))
        return FALSE;
    report(probe, invocation);
    if (!veil_figure_options_wanted(&options->figure))
        return TRUE;
    g_autoptr(VeilFigure) figure =
        kind == VEIL_PROBE_LINKS
            ? veil_links_figure_new(probe, veil_probe_get_headline(probe), !options->is_linear)
            : veil_canary_figure_new(probe);
    return veil_figure_options_save(&options->figure, figure, error);
}

static gboolean run_links(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    return run(VEIL_PROBE_LINKS, invocation, job, error);
}

static gboolean run_canary(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    return run(VEIL_PROBE_CANARY, invocation, job, error);
}

#define SHARED_GROUPS                                                                              \
    {veil_study_settings, offsetof(Options, probe.study)},                                         \
        VEIL_COHORT_OPTION_GROUPS(offsetof(Options, cohort)),                                      \
        VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure))

const VeilCommand veil_audit_links_command = {
    .name = "audit links",
    .usage = "COHORT",
    .summary = N_("Try to steal the graph’s links from a trained model"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{veil_link_settings, offsetof(Options, probe)}, {link_options, 0}, SHARED_GROUPS},
    .outputs = {VEIL_FIGURE_OUTPUTS(RESULTS_START "attack,"),
                {.option = "guesses", .start = GUESSES_START},
                VEIL_SAVE_OUTPUT},
    .run = run_links,
};

const VeilCommand veil_audit_canary_command = {
    .name = "audit canary",
    .usage = "COHORT",
    .summary = N_("Check the claimed epsilon against a lower bound from canaries"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{veil_canary_settings, offsetof(Options, probe)},
               {canary_options, 0},
               SHARED_GROUPS},
    .outputs = {VEIL_FIGURE_OUTPUTS(RESULTS_START "epsilon_lower,"), VEIL_SAVE_OUTPUT},
    .run = run_canary,
};
