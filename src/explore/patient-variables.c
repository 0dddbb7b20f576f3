#include "explore/patient-variables.h"

#include "base/i18n.h"
#include "base/number.h"
#include "graph/communities.h"

#include <math.h>

const char *veil_variable_kind_title(VeilVariableKind kind)
{
    static const char *const titles[VEIL_VARIABLE_COUNT] = {
        N_("Outcome"),         N_("Prediction"), N_("Error"),
        N_("Local homophily"), N_("Exposure"),   N_("Community"),
    };
    return _(titles[kind]);
}

static VeilVariable *new_share(const VeilCohort *cohort, VeilVariableKind kind, char *meaning,
                               float *values)
{
    VeilVariable *variable =
        veil_variable_new_numbers(cohort, veil_variable_kind_title(kind), meaning, values, 0, 1);
    variable->is_share = TRUE;
    const gboolean is_error = kind == VEIL_VARIABLE_ERROR;
    guint32 known = 0;
    guint32 odd = 0;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        known += !isnan(values[patient]);
        odd += is_error ? values[patient] > 0.5 : values[patient] < 0.5;
    }
    variable->finding = g_strdup_printf(
        is_error ? _("For %s of %s patients the true outcome is given less than an even chance.")
                 : _("For %s of %s patients most neighbours have another outcome."),
        veil_number_show_count(odd).text, veil_number_show_count(known).text);
    return variable;
}

static char *score_predictions(const VeilCohort *cohort, const gint32 *levels)
{
    g_autofree guint32 *sizes = g_new0(guint32, cohort->class_count);
    double known = 0;
    double right = 0;
    guint32 commonest = 0;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        const gint32 label = cohort->labels[patient];
        if (label == VEIL_NO_LABEL)
            continue;
        known++;
        right += levels[patient] == label;
        sizes[label]++;
        commonest = MAX(commonest, sizes[label]);
    }
    const double guessing = commonest / known;
    const gboolean is_better =
        right / known - guessing > 2 * sqrt(guessing * (1 - guessing) / known);
    return g_strdup_printf(is_better ? _("The prediction is right for %s of patients, against %s "
                                         "by always naming the commonest outcome.")
                                     : _("The prediction is right for %s of patients: no better "
                                         "than always naming the commonest outcome (%s)."),
                           veil_number_show_percent(right / known, 0).text,
                           veil_number_show_percent(guessing, 0).text);
}

VeilVariable *veil_variable_new_prediction(const VeilOutOfFold *predictions, VeilDecision decision)
{
    const VeilCohort *cohort = predictions->cohort;
    gint32 *levels = g_new(gint32, cohort->patient_count);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++)
        levels[patient] = (gint32)veil_decide(
            decision, veil_matrix_row(predictions->probabilities, patient), cohort->class_count);
    g_autofree char *source = veil_out_of_fold_describe(predictions);
    g_autofree char *rule = NULL;
    if (!isnan(decision.threshold))
        rule = g_strdup_printf(_("“%s” is named from a probability of %s."),
                               cohort->class_names[decision.positive],
                               veil_number_show_percent(decision.threshold, 0).text);
    VeilVariable *variable = veil_variable_new_levels(
        cohort, veil_variable_kind_title(VEIL_VARIABLE_PREDICTION),
        g_strjoin(" ", source, rule, NULL), levels, g_strdupv(cohort->class_names));
    variable->finding = score_predictions(cohort, levels);
    return variable;
}

VeilVariable *veil_variable_new_error(const VeilOutOfFold *predictions)
{
    const VeilCohort *cohort = predictions->cohort;
    float *errors = g_new(float, cohort->patient_count);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        const gint32 label = cohort->labels[patient];
        errors[patient] =
            label >= 0 ? 1 - veil_matrix_row(predictions->probabilities, patient)[label] : NAN;
    }
    g_autofree char *source = veil_out_of_fold_describe(predictions);
    return new_share(
        cohort, VEIL_VARIABLE_ERROR,
        g_strjoin(" ", _("Error is the probability given to the wrong outcomes."), source, NULL),
        errors);
}

VeilVariable *veil_variable_new_exposure(const VeilCohort *cohort, const VeilMembership *audit)
{
    if (audit == NULL || !veil_cohorts_have_same_patients(cohort, audit->cohort))
        return NULL;
    const guint index = veil_membership_get_headline(audit);
    if (index >= audit->point_count || audit->results[index]->exposure == NULL)
        return NULL;
    const VeilMembershipResult *result = audit->results[index];
    g_autofree char *model = veil_study_point_title(&result->point);
    /* Translators: the first is such as "mlp at ε = 1". */
    char *meaning = g_strdup_printf(_("Exposure is how well an attacker tells whether a patient "
                                      "trained %s: 0.5 is a coin’s toss and 1 is always. It is a "
                                      "rough figure, from %u shadow models."),
                                    model, result->shadows_done);
    VeilVariable *variable = veil_variable_new_numbers(
        cohort, veil_variable_kind_title(VEIL_VARIABLE_EXPOSURE), meaning,
        g_memdup2(result->exposure, cohort->patient_count * sizeof(float)), 0.5, 1);
    variable->finding = veil_membership_describe_exposure(audit, index);
    return variable;
}

VeilVariable *veil_variable_new_homophily(const VeilCohort *cohort, VeilJob *job, GError **error)
{
    veil_job_begin_stage(job, _("Comparing neighbours"), 1);
    g_autofree float *shares = g_new(float, cohort->patient_count);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        if (!veil_job_check(job, error))
            return NULL;
        const gint32 own = cohort->labels[patient];
        guint32 known = 0;
        guint32 alike = 0;
        for (guint32 i = 0; i < veil_graph_degree(cohort->graph, patient); i++) {
            const gint32 label = cohort->labels[veil_graph_neighbours(cohort->graph, patient)[i]];
            known += label >= 0;
            alike += label == own;
        }
        shares[patient] = own >= 0 && known > 0 ? (float)alike / (float)known : NAN;
    }
    return new_share(cohort, VEIL_VARIABLE_HOMOPHILY,
                     g_strdup(_("Local homophily is the share of a patient’s neighbours who have "
                                "the same outcome.")),
                     g_steal_pointer(&shares));
}

VeilVariable *veil_variable_new_community(const VeilCohort *cohort, VeilJob *job, GError **error)
{
    veil_job_begin_stage(job, _("Finding communities"), 1);
    guint32 count = 0;
    gint32 *communities = veil_find_communities(cohort->graph, &count, job, error);
    if (communities == NULL)
        return NULL;
    GStrv names = g_new0(char *, (size_t)count + 1);
    for (guint32 i = 0; i < count; i++)
        names[i] = g_strdup_printf("%u", i + 1);
    VeilVariable *variable = veil_variable_new_levels(
        cohort, veil_variable_kind_title(VEIL_VARIABLE_COMMUNITY),
        g_strdup(_("A community is linked more within itself than with the rest (Louvain’s "
                   "method). Any graph has some, so they need not be real subtypes.")),
        communities, names);
    variable->finding = g_strdup_printf(
        ngettext("The graph has %s community.",
                 "The graph falls into %s communities, numbered from the largest.", count),
        veil_number_show_count(count).text);
    return variable;
}
