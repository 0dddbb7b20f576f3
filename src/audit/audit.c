#include "audit/audit.h"

static VeilProbeKind get_probe_kind(VeilAuditKind kind)
{
    return kind == VEIL_AUDIT_LINKS ? VEIL_PROBE_LINKS : VEIL_PROBE_CANARY;
}

VeilAuditSettings veil_audit_default_settings(VeilAuditKind kind)
{
    if (kind == VEIL_AUDIT_MEMBERSHIP)
        return (VeilAuditSettings){kind, .membership = veil_membership_default_settings()};
    return (VeilAuditSettings){kind, .probe = veil_probe_default_settings(get_probe_kind(kind))};
}

const VeilSetting *veil_audit_get_settings_table(VeilAuditKind kind)
{
    return kind == VEIL_AUDIT_MEMBERSHIP ? veil_membership_settings
                                         : veil_probe_get_settings_table(get_probe_kind(kind));
}

double veil_audit_estimate_seconds(const VeilCohort *cohort, const VeilAuditSettings *settings)
{
    if (settings->kind == VEIL_AUDIT_MEMBERSHIP)
        return veil_membership_estimate_seconds(cohort, &settings->membership);
    return veil_probe_estimate_seconds(get_probe_kind(settings->kind), cohort, &settings->probe);
}

gboolean veil_audit_run(const VeilCohort *cohort, const VeilAuditSettings *settings, VeilJob *job,
                        GError **error)
{
    VeilAudit audit = {0};
    if (settings->kind == VEIL_AUDIT_MEMBERSHIP)
        audit.membership = veil_membership_run(cohort, &settings->membership, job, error);
    else
        audit.probe =
            veil_probe_run(get_probe_kind(settings->kind), cohort, &settings->probe, job, error);
    const gboolean succeeded = audit.membership != NULL || audit.probe != NULL;
    veil_audit_clear(&audit);
    return succeeded;
}

gboolean veil_audit_take_snapshot(VeilAudit *audit, VeilAuditKind kind, VeilJob *job)
{
    gpointer snapshot = veil_job_take_snapshot(job);
    if (snapshot == NULL)
        return FALSE;
    veil_audit_clear(audit);
    *audit = kind == VEIL_AUDIT_MEMBERSHIP ? (VeilAudit){.membership = snapshot}
                                           : (VeilAudit){.probe = snapshot};
    return TRUE;
}

VeilAudit veil_audit_copy(VeilAudit audit)
{
    return (VeilAudit){audit.membership != NULL ? veil_membership_ref(audit.membership) : NULL,
                       audit.probe != NULL ? veil_probe_ref(audit.probe) : NULL};
}

void veil_audit_clear(VeilAudit *audit)
{
    g_clear_pointer(&audit->membership, veil_membership_unref);
    g_clear_pointer(&audit->probe, veil_probe_unref);
}

const VeilCohort *veil_audit_get_subject(VeilAudit audit)
{
    if (audit.membership != NULL)
        return audit.membership->cohort;
    return audit.probe != NULL ? audit.probe->cohort : NULL;
}

guint veil_audit_count_results(VeilAudit audit)
{
    if (audit.membership != NULL)
        return audit.membership->result_count;
    return audit.probe != NULL ? audit.probe->result_count : 0;
}

const VeilStudyPoint *veil_audit_get_point(VeilAudit audit, guint index)
{
    if (audit.membership != NULL && index < audit.membership->result_count &&
        audit.membership->results[index]->shadows_done > 0)
        return &audit.membership->results[index]->point;
    if (audit.probe != NULL && index < audit.probe->result_count &&
        audit.probe->results[index] != NULL)
        return &audit.probe->results[index]->point;
    return NULL;
}

guint veil_audit_get_headline(VeilAudit audit)
{
    if (audit.membership == NULL)
        return audit.probe != NULL ? veil_probe_get_headline(audit.probe) : VEIL_UNSET;
    const guint headline = veil_membership_get_headline(audit.membership);
    return veil_audit_get_point(audit, headline) != NULL ? headline : VEIL_UNSET;
}

const VeilCohort *veil_audit_get_cohort(VeilAudit audit, guint index)
{
    return audit.membership != NULL ? audit.membership->results[index]->cohort
                                    : audit.probe->results[index]->cohort;
}

char *veil_audit_summarise(VeilAudit audit, guint index)
{
    return audit.membership != NULL ? veil_membership_summarise(audit.membership, index)
                                    : veil_probe_summarise(audit.probe, index);
}

char *veil_audit_explain(VeilAudit audit, guint index)
{
    return audit.membership != NULL ? veil_membership_explain(audit.membership, index)
                                    : veil_probe_explain(audit.probe, index);
}

char *veil_audit_to_command(VeilAudit audit)
{
    return audit.membership != NULL ? veil_membership_to_command(audit.membership)
                                    : veil_probe_to_command(audit.probe);
}
