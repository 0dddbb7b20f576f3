#include "release/rehearsal.h"

#include "base/i18n.h"
#include "methods/additive.h"
#include "methods/list.h"
#include "privacy/gaussian.h"
#include "study/run.h"

#include <math.h>

#define CHANCE 0.5 /* the AUC of a coin toss */
#define LEAST_SHARE_KEPT 0.5

/* The shares of the patients who train, as veil_split_new() tosses them. */
#define REHEARSAL_SHARE 0.6
#define SHARE_BESIDE_A_TEST 0.8

/* Small tables need more repeats, and can afford them. */
enum {
    MOST_REPEATS = 20,
    PATIENTS_IN_ALL_REPEATS = 15000
};

/* ---- Running ---- */

static void clear_rehearsal(VeilRehearsal *rehearsal)
{
    veil_result_unref(rehearsal->study);
    g_free(rehearsal->classes);
}

VEIL_DEFINE_SHARED(VeilRehearsal, veil_rehearsal, clear_rehearsal)

/* The same noise would weigh more on the rehearsal's fewer patients, and condemn models that are
 * sound. So it is scaled down with their number. */
static double match_noise(const VeilReleaseSettings *settings)
{
    const double share =
        veil_method_at(settings->method)->trains_everybody ? 1 : SHARE_BESIDE_A_TEST;
    const double strength = veil_gaussian_strength(settings->epsilon, settings->delta);
    return veil_gaussian_epsilon(strength * share / REHEARSAL_SHARE, settings->delta);
}

static VeilStudySettings plan(const VeilCohort *cohort, const VeilReleaseSettings *settings)
{
    VeilStudySettings study = veil_release_plan_rehearsal(settings);
    const guint affordable = PATIENTS_IN_ALL_REPEATS / MAX(cohort->patient_count, 1);
    study.repeats = CLAMP(affordable, study.repeats, MOST_REPEATS);
    study.epsilons.values[VEIL_REHEARSAL_PRIVATE] =
        fmin(match_noise(settings), veil_settings_find(veil_study_settings, "epsilon")->max);
    return study;
}

static double measure_prevalence(const VeilCohort *cohort, guint32 label)
{
    double cases = 0;
    double labelled = 0;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        cases += cohort->labels[patient] == (gint32)label;
        labelled += cohort->labels[patient] != VEIL_NO_LABEL;
    }
    return cases / labelled;
}

VeilRehearsal *veil_rehearsal_run(const VeilRows *rows, const VeilReleaseSettings *settings,
                                  VeilJob *job, GError **error)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_new_from_rows(rows);
    const VeilStudySettings planned = plan(cohort, settings);
    VeilStudy *study = veil_study_run(cohort, &planned, job, error);
    if (study == NULL)
        return NULL;
    g_autoptr(VeilRehearsal) rehearsal = g_atomic_rc_box_new(VeilRehearsal);
    *rehearsal = (VeilRehearsal){study, g_new(VeilRehearsedClass, cohort->class_count)};
    for (guint32 label = 0; label < cohort->class_count; label++) {
        if (!veil_job_check(job, error))
            return NULL;
        rehearsal->classes[label] =
            (VeilRehearsedClass){veil_study_estimate_auc(study, VEIL_REHEARSAL_PRIVATE, label),
                                 veil_study_estimate_auc(study, VEIL_REHEARSAL_PLAIN, label),
                                 measure_prevalence(cohort, label)};
    }
    return g_steal_pointer(&rehearsal);
}

gboolean veil_rehearsal_is_of(const VeilRehearsal *rehearsal, const VeilReleaseSettings *settings)
{
    const VeilStudySettings wanted = plan(rehearsal->study->cohort, settings);
    return veil_settings_equal(veil_study_settings, &rehearsal->study->settings, &wanted);
}

/* ---- Judging ---- */

VeilRehearsedDecision veil_rehearsal_decide(const VeilRehearsal *rehearsal, VeilDecision chosen)
{
    const VeilStudy *study = rehearsal->study;
    const guint32 class_count = study->cohort->class_count;
    VeilDecision decision = chosen;
    if (chosen.positive == VEIL_UNSET)
        decision.positive = class_count - 1;
    if (isnan(chosen.threshold) && (chosen.positive != VEIL_UNSET || class_count == 2))
        decision.threshold = rehearsal->classes[decision.positive].prevalence;
    const VeilRates rates = veil_study_rate(study, VEIL_REHEARSAL_PRIVATE, decision);
    return (VeilRehearsedDecision){
        .decision = decision,
        .missed = 1 - rates.of[VEIL_RATE_SENSITIVITY].value,
        .flagged = 1 - rates.of[VEIL_RATE_SPECIFICITY].value,
        .missed_without_privacy = 1 - veil_study_match_false_alarms(study, VEIL_REHEARSAL_PRIVATE,
                                                                    VEIL_REHEARSAL_PLAIN, decision),
    };
}

/* Of what the plain model gains over chance; 1 if the private one does as well. */
static double measure_share_kept(const VeilRehearsedClass *scores)
{
    return scores->auc.value >= scores->plain_auc.value
               ? 1
               : (scores->auc.value - CHANCE) / (scores->plain_auc.value - CHANCE);
}

VeilWorth veil_rehearsal_judge(const VeilRehearsedClass *scores)
{
    if (isnan(scores->auc.value))
        return VEIL_WORTH_UNKNOWN;
    if (scores->auc.low <= CHANCE)
        return scores->plain_auc.low <= CHANCE ? VEIL_WORTH_NO_SIGNAL : VEIL_WORTH_CHANCE;
    return measure_share_kept(scores) < LEAST_SHARE_KEPT ? VEIL_WORTH_LITTLE : VEIL_WORTH_USEFUL;
}

/* ---- Words ---- */

static const char *advise(const VeilRehearsal *rehearsal)
{
    return rehearsal->study->points->method == &veil_method_additive
               ? _("Try fewer columns, ranges for them, more patients or a larger ε.")
               : _("Try the method additive, fewer columns, more patients or a larger ε.");
}

static char *state_verdict(const VeilRehearsedClass *scores)
{
    /* Rounded down, so that a loss is never called none, nor under half called half. */
    const VeilNumberText kept =
        veil_number_show_percent(floor(100 * measure_share_kept(scores)) / 100, 0);
    switch (veil_rehearsal_judge(scores)) {
    case VEIL_WORTH_NO_SIGNAL:
        return g_strdup(_("Not worth its ε: even without privacy it may be no better than a coin "
                          "toss."));
    case VEIL_WORTH_CHANCE:
        return g_strdup(_("Not worth its ε: it may be no better than a coin toss."));
    case VEIL_WORTH_LITTLE:
        return g_strdup_printf(
            _("Not worth its ε: privacy leaves only %s of the gain over a coin toss."), kept.text);
    default:
        return measure_share_kept(scores) < 1
                   ? g_strdup_printf(_("It beats a coin toss, and privacy leaves %s of that gain."),
                                     kept.text)
                   : g_strdup(_("It beats a coin toss, and does as well as without privacy."));
    }
}

char *veil_rehearsal_describe_worth(const VeilRehearsal *rehearsal, guint32 positive)
{
    const VeilRehearsedClass *scores = &rehearsal->classes[positive];
    const VeilWorth worth = veil_rehearsal_judge(scores);
    if (worth == VEIL_WORTH_UNKNOWN)
        return g_strdup(_("Too few patients have this outcome, or the others, to test on."));
    g_autofree char *verdict = state_verdict(scores);
    GString *text = g_string_new(verdict);
    g_string_append_c(text, ' ');
    /* Near 1, two decimals would hide every difference. */
    const int decimals = scores->auc.low > 0.9 ? 3 : 2;
    g_string_append_printf(
        text, _("AUC is %s (95%% interval %s to %s), against %s without privacy; a coin has %s."),
        veil_number_show_fixed(scores->auc.value, decimals).text,
        veil_number_show_fixed(scores->auc.low, decimals).text,
        veil_number_show_fixed(scores->auc.high, decimals).text,
        veil_number_show_fixed(scores->plain_auc.value, decimals).text,
        veil_number_show_fixed(CHANCE, 1).text);
    if (worth != VEIL_WORTH_USEFUL)
        g_string_append_printf(text, " %s",
                               worth == VEIL_WORTH_NO_SIGNAL
                                   ? _("A larger ε will not mend that: it needs more patients, or "
                                       "columns that say more about the outcome.")
                                   : advise(rehearsal));
    return g_string_free(text, FALSE);
}

void veil_rehearsal_add_json(const VeilRehearsal *rehearsal, VeilDecision chosen, JsonBuilder *json)
{
    static const char *const verdicts[] = {
        [VEIL_WORTH_UNKNOWN] = "unknown", [VEIL_WORTH_NO_SIGNAL] = "no-signal",
        [VEIL_WORTH_CHANCE] = "chance",   [VEIL_WORTH_LITTLE] = "little",
        [VEIL_WORTH_USEFUL] = "useful",
    };
    const VeilRehearsedDecision decided = veil_rehearsal_decide(rehearsal, chosen);
    const guint32 positive = decided.decision.positive;
    const VeilRehearsedClass *scores = &rehearsal->classes[positive];
    veil_study_add_json(rehearsal->study, json);
    veil_json_begin_object(json, "rehearsal");
    veil_json_add_text(json, "verdict", verdicts[veil_rehearsal_judge(scores)]);
    veil_json_add_text(json, "positive", rehearsal->study->cohort->class_names[positive]);
    veil_json_add_number(json, "auc", scores->auc.value);
    veil_json_add_number(json, "auc_low", scores->auc.low);
    veil_json_add_number(json, "auc_high", scores->auc.high);
    veil_json_add_number(json, "auc_without_privacy", scores->plain_auc.value);
    veil_json_add_number(json, "threshold", decided.decision.threshold);
    veil_json_add_number(json, "missed", decided.missed);
    veil_json_add_number(json, "missed_without_privacy", decided.missed_without_privacy);
    veil_json_add_number(json, "wrongly_flagged", decided.flagged);
    json_builder_end_object(json);
}
