/* An audit of links or with canaries in words, as JSON and CSV, and as a command. */
#include "audit/probe.h"
#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>

static const char *const attack_names[VEIL_LINK_ATTACK_COUNT] = {"linkteller", "features",
                                                                 "one_shot"};

const char *veil_link_attack_title(VeilLinkAttack attack)
{
    static const char *const titles[VEIL_LINK_ATTACK_COUNT] = {
        N_("Queries (LinkTeller)"), N_("Features alone"), N_("One look at the noisy sums")};
    return _(titles[attack]);
}

static double measure_leak(const VeilProbe *probe, const VeilProbeResult *result)
{
    const double leak = probe->kind == VEIL_PROBE_LINKS
                            ? result->links.attacks[VEIL_LINK_ATTACK_QUERIES].precision
                            : result->canary.epsilon_lower / result->point.epsilon;
    return isinf(result->point.epsilon) ? -1 : leak;
}

guint veil_probe_get_headline(const VeilProbe *probe)
{
    guint worst = VEIL_UNSET;
    for (guint i = 0; i < probe->result_count; i++)
        if (probe->results[i] != NULL &&
            (worst == VEIL_UNSET ||
             measure_leak(probe, probe->results[i]) > measure_leak(probe, probe->results[worst])))
            worst = i;
    return worst;
}

static char *summarise_links(const VeilProbeResult *result)
{
    const VeilLinkOutcome *links = &result->links;
    const double precision = links->attacks[VEIL_LINK_ATTACK_QUERIES].precision;
    const VeilNumberText right = veil_number_show_percent(precision, 1);
    const VeilNumberText chance = veil_number_show_percent(links->chance, 1);
    const VeilNumberText epsilon = veil_number_show(result->point.epsilon, 6);
    const char *label = result->point.label;

    const double guesses =
        veil_graph_edge_count(links->right) + veil_graph_edge_count(links->wrong);
    const gboolean is_guessing = !(precision > links->chance + 3 * sqrt(links->chance / guesses));
    /* An attacker can turn a ranking round, so one far below chance tells something too. */
    const double auc = links->attacks[VEIL_LINK_ATTACK_QUERIES].roc.auc;
    if (is_guessing && auc < 0.35 - 3 / sqrt(12.0 * links->link_count))
        return g_strdup_printf(
            _("Against %s at ε = %s, %s of the guessed links were real (%s by chance), but real "
              "links ranked far below other pairs (AUC %s), which an attacker can turn round."),
            label, epsilon.text, right.text, chance.text, veil_number_show(auc, 2).text);
    if (is_guessing)
        return g_strdup_printf(
            _("Against %s at ε = %s, %s of the guessed links were real, no better "
              "than guessing (%s); this attack failed, which does not prove the "
              "links safe."),
            label, epsilon.text, right.text, chance.text);
    if (isfinite(result->point.epsilon) && isinf(links->epsilon_after_queries))
        return g_strdup_printf(_("Against %s at ε = %s, %s of the guessed links were real (%s by "
                                 "chance): its predictions are unprotected, whatever the ε."),
                               label, epsilon.text, right.text, chance.text);
    return g_strdup_printf(_("Against %s at ε = %s, %s of the guessed links were real (%s by "
                             "chance), so its answers give links away."),
                           label, epsilon.text, right.text, chance.text);
}

static char *summarise_canary(const VeilProbeResult *result)
{
    const VeilNumberText lower = veil_canary_show_bound(&result->canary);
    const VeilNumberText claimed = veil_number_show_upward(result->point.guarantee.epsilon, 3);
    if (isinf(result->point.epsilon))
        return g_strdup_printf(
            _("Without privacy, the canaries show that %s leaks at least ε = %s."),
            result->point.label, lower.text);
    if (result->canary.epsilon_lower > result->point.guarantee.epsilon)
        return g_strdup_printf(
            _("The canaries show that %s leaks at least ε = %s, more than the %s "
              "that it claims: unless another seed clears it, do not trust it."),
            result->point.label, lower.text, claimed.text);
    return g_strdup_printf(
        _("The canaries show that %s leaks at least ε = %s, within the %s that it "
          "claims; they found no fault, which does not prove that there is none."),
        result->point.label, lower.text, claimed.text);
}

char *veil_probe_summarise(const VeilProbe *probe, guint index)
{
    const VeilProbeResult *result = probe->results[index];
    return probe->kind == VEIL_PROBE_LINKS ? summarise_links(result) : summarise_canary(result);
}

static char *explain_links(const VeilProbe *probe, const VeilLinkOutcome *links)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    _("The attacker made one query for each of %s patients, nudging that patient’s "
                      "features and watching the others’ predictions."),
                    veil_number_show_count(links->candidate_count).text);
    g_string_append_c(text, ' ');
    if (isinf(links->epsilon_after_queries))
        g_string_append(text, _("The answers carry no noise, so no ε covers them."));
    else
        g_string_append_printf(
            text,
            _("Each answer passed the real links with fresh noise, which raised ε from %s to %s."),
            veil_number_show_upward(links->guarantee.epsilon, 3).text,
            veil_number_show_upward(links->epsilon_after_queries, 3).text);
    const VeilLinkScores *features = &links->attacks[VEIL_LINK_ATTACK_FEATURES];
    g_string_append_c(text, ' ');
    g_string_append_printf(text,
                           _("From the features alone, with no model, %s of guesses are right."),
                           veil_number_show_percent(features->precision, 1).text);
    if (probe->cohort->graph_kind == VEIL_GRAPH_NEAREST)
        g_string_append_printf(text, " %s",
                               _("Whoever has the features can rebuild a neighbour graph."));
    return g_string_free(text, FALSE);
}

static char *explain_canary(const VeilProbeResult *result)
{
    const char *what = result->point.method->unit == VEIL_UNIT_EDGE
                           ? _("Each canary is a made-up link that passes the real sums and noise.")
                           : _("Each canary is a made-up gradient that passes the real sampler, "
                               "clipping and noise.");
    return g_strdup_printf(
        _("A coin put each of %d canaries into the run or left it out, and %u of "
          "%d guesses about them were right. %s The bound holds with 95%% "
          "confidence, and catches gross faults only."),
        VEIL_CANARY_COUNT, result->canary.right, VEIL_CANARY_GUESSES, what);
}

char *veil_probe_explain(const VeilProbe *probe, guint index)
{
    const VeilProbeResult *result = probe->results[index];
    return probe->kind == VEIL_PROBE_LINKS ? explain_links(probe, &result->links)
                                           : explain_canary(result);
}

char *veil_probe_to_command(const VeilProbe *probe)
{
    const gboolean is_links = probe->kind == VEIL_PROBE_LINKS;
    GString *command =
        g_string_new(is_links ? "graphveil-cli audit links" : "graphveil-cli audit canary");
    veil_cohort_append_options(probe->cohort, command);
    veil_study_append_options(&probe->settings.study, command);
    if (is_links)
        veil_settings_append_options(veil_settings_find(veil_link_settings, "nudge"),
                                     &probe->settings, command);
    return g_string_free(command, FALSE);
}

static void begin_row(const VeilStudyPoint *point, GString *csv)
{
    veil_csv_append_text(csv, point->method->name);
    veil_csv_append_number(csv, point->hops > 0 ? (double)point->hops : NAN);
    veil_csv_append_number(csv, point->epsilon);
    veil_csv_append_number(csv, point->guarantee.delta);
    veil_csv_append_text(csv, veil_unit_name(point->guarantee.unit));
}

static void append_curves(const VeilProbeResult *result, GString *csv)
{
    for (int attack = 0; attack < VEIL_LINK_ATTACK_COUNT; attack++) {
        const VeilLinkScores *scores = &result->links.attacks[attack];
        for (guint32 i = 0; i < scores->roc.count; i++) {
            const double cells[] = {scores->precision,
                                    scores->recall,
                                    result->links.chance,
                                    scores->roc.auc,
                                    veil_roc_fpr(&scores->roc, i),
                                    veil_roc_tpr(&scores->roc, i)};
            begin_row(&result->point, csv);
            veil_csv_append_text(csv, attack_names[attack]);
            for (size_t cell = 0; cell < G_N_ELEMENTS(cells); cell++)
                veil_csv_append_number(csv, cells[cell]);
            g_string_append_c(csv, '\n');
        }
    }
}

char *veil_probe_to_csv(const VeilProbe *probe)
{
    const gboolean is_links = probe->kind == VEIL_PROBE_LINKS;
    GString *csv = g_string_new("method,hops,epsilon,delta,unit,");
    g_string_append(csv, is_links ? "attack,precision,recall,chance,auc,fpr,tpr\n"
                                  : "epsilon_lower,right\n");
    for (guint i = 0; i < probe->result_count; i++) {
        const VeilProbeResult *result = probe->results[i];
        if (result != NULL && is_links) {
            append_curves(result, csv);
        } else if (result != NULL) {
            begin_row(&result->point, csv);
            veil_csv_append_number(csv, result->canary.epsilon_lower);
            veil_csv_append_number(csv, result->canary.right);
            g_string_append_c(csv, '\n');
        }
    }
    return g_string_free(csv, FALSE);
}

static void add_links(const VeilLinkOutcome *links, JsonBuilder *json)
{
    const VeilLinkScores *queries = &links->attacks[VEIL_LINK_ATTACK_QUERIES];
    veil_json_add_number(json, "precision", queries->precision);
    veil_json_add_number(json, "recall", queries->recall);
    veil_json_add_number(json, "auc", queries->roc.auc);
    veil_json_add_number(json, "chance", links->chance);
    veil_json_add_number(json, "features_precision",
                         links->attacks[VEIL_LINK_ATTACK_FEATURES].precision);
    veil_json_add_number(json, "features_auc", links->attacks[VEIL_LINK_ATTACK_FEATURES].roc.auc);
    if (links->attacks[VEIL_LINK_ATTACK_ONE_SHOT].roc.count > 0)
        veil_json_add_number(json, "one_shot_auc",
                             links->attacks[VEIL_LINK_ATTACK_ONE_SHOT].roc.auc);
    veil_json_add_count(json, "links", links->link_count);
    veil_json_add_count(json, "queries", links->candidate_count);
    veil_json_add_number(json, "epsilon_after_queries", links->epsilon_after_queries);
}

void veil_probe_add_json(const VeilProbe *probe, JsonBuilder *json)
{
    veil_json_begin_array(json, "results");
    for (guint i = 0; i < probe->result_count; i++) {
        const VeilProbeResult *result = probe->results[i];
        if (result == NULL)
            continue;
        json_builder_begin_object(json);
        veil_study_point_add_settings(&result->point, json);
        if (probe->kind == VEIL_PROBE_LINKS) {
            add_links(&result->links, json);
        } else {
            veil_json_add_number(json, "epsilon_lower", result->canary.epsilon_lower);
            veil_json_add_count(json, "canaries", VEIL_CANARY_COUNT);
            veil_json_add_count(json, "guesses", VEIL_CANARY_GUESSES);
            veil_json_add_count(json, "right", result->canary.right);
        }
        g_autofree char *summary = veil_probe_summarise(probe, i);
        veil_json_add_text(json, "summary", summary);
        veil_guarantee_add_json(&result->point.guarantee, json);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    g_autofree char *command = veil_probe_to_command(probe);
    veil_json_add_text(json, "command", command);
    veil_json_add_text(json, "notice", veil_study_notice());
}
