#include "project/findings.h"

#include "study/rates.h"

#include <math.h>

VeilFindings veil_findings_new(const VeilCohort *cohort)
{
    if (cohort == NULL)
        return (VeilFindings){.decision = {0, NAN}};
    return (VeilFindings){veil_cohort_ref(cohort), .decision = veil_decision_for_cohort(cohort)};
}

VeilFindings veil_findings_copy(const VeilFindings *findings)
{
    VeilFindings copy = *findings;
    if (copy.cohort != NULL)
        veil_cohort_ref(copy.cohort);
    if (copy.positions != NULL)
        veil_positions_ref(copy.positions);
    if (copy.trade_off != NULL)
        veil_study_ref(copy.trade_off);
    if (copy.homophily != NULL)
        veil_study_ref(copy.homophily);
    for (guint kind = 0; kind < VEIL_AUDIT_KIND_COUNT; kind++)
        copy.audits[kind] = veil_audit_copy(findings->audits[kind]);
    return copy;
}

void veil_findings_clear(VeilFindings *findings)
{
    g_clear_pointer(&findings->cohort, veil_cohort_unref);
    g_clear_pointer(&findings->positions, veil_positions_unref);
    g_clear_pointer(&findings->trade_off, veil_study_unref);
    g_clear_pointer(&findings->homophily, veil_study_unref);
    for (guint kind = 0; kind < VEIL_AUDIT_KIND_COUNT; kind++)
        veil_audit_clear(&findings->audits[kind]);
}

void veil_findings_set_cohort(VeilFindings *findings, const VeilCohort *cohort)
{
    VeilCohort *previous = findings->cohort;
    if (veil_cohorts_have_same_patients(previous, cohort)) {
        findings->cohort = veil_cohort_ref(cohort);
        veil_cohort_unref(previous);
        return;
    }
    VeilFindings fresh = veil_findings_new(cohort);
    /* A sweep over made-up patients does not depend on the cohort. */
    if (findings->homophily != NULL && findings->homophily->cohort->is_synthetic)
        fresh.homophily = g_steal_pointer(&findings->homophily);
    veil_findings_clear(findings);
    *findings = fresh;
}

static gboolean have_same_links(const VeilGraph *a, const VeilGraph *b)
{
    return memcmp(a->starts, b->starts, (a->node_count + 1UL) * sizeof(guint32)) == 0 &&
           memcmp(a->neighbours, b->neighbours, veil_graph_edge_count(a) * sizeof(guint32)) == 0;
}

static void take_study(VeilStudy **place, const VeilStudy *study)
{
    if (study == NULL)
        return;
    g_autoptr(VeilStudy) previous = *place;
    *place = veil_study_ref(study);
}

gboolean veil_findings_merge(VeilFindings *findings, const VeilFindings *found)
{
    if (findings->cohort == NULL) {
        veil_findings_set_cohort(findings, found->cohort);
    } else if (veil_cohorts_have_same_patients(findings->cohort, found->cohort)) {
        if (!have_same_links(findings->cohort->graph, found->cohort->graph))
            g_clear_pointer(&findings->positions, veil_positions_unref);
        veil_findings_set_cohort(findings, found->cohort);
    } else if (found->homophily == NULL || !found->cohort->is_synthetic) {
        return FALSE;
    }
    const VeilDecision usual = veil_decision_for_cohort(found->cohort);
    if (findings->cohort == found->cohort &&
        (!isnan(found->decision.threshold) || found->decision.positive != usual.positive))
        findings->decision = found->decision;
    take_study(&findings->trade_off, found->trade_off);
    take_study(&findings->homophily, found->homophily);
    for (guint kind = 0; kind < VEIL_AUDIT_KIND_COUNT; kind++) {
        if (veil_audit_count_results(found->audits[kind]) == 0)
            continue;
        veil_audit_clear(&findings->audits[kind]);
        findings->audits[kind] = veil_audit_copy(found->audits[kind]);
    }
    return TRUE;
}
