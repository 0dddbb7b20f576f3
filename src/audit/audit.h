/* One interface to the three audits: of membership, of links and with canaries. */
#pragma once

#include "audit/membership.h"
#include "audit/probe.h"

typedef enum {
    VEIL_AUDIT_MEMBERSHIP,
    VEIL_AUDIT_LINKS,
    VEIL_AUDIT_CANARY,
    VEIL_AUDIT_KIND_COUNT
} VeilAuditKind;

/* Holds nothing that needs freeing, so it may be copied by assignment. */
typedef struct {
    VeilAuditKind kind;
    union { /* `study` is the first member of both the others */
        VeilStudySettings study;
        VeilMembershipSettings membership;
        VeilProbeSettings probe;
    };
} VeilAuditSettings;

VeilAuditSettings veil_audit_default_settings(VeilAuditKind kind);

/* The kind's own settings. Like veil_study_settings, they describe the struct that starts at
 * `study`. */
const VeilSetting *veil_audit_get_settings_table(VeilAuditKind kind);

double veil_audit_estimate_seconds(const VeilCohort *cohort, const VeilAuditSettings *settings);

/* The results arrive as snapshots on `job`, the last one included. */
gboolean veil_audit_run(const VeilCohort *cohort, const VeilAuditSettings *settings, VeilJob *job,
                        GError **error);

/* A plain value that owns a reference. At most one of the two is set. */
typedef struct {
    VeilMembership *membership;
    VeilProbe *probe;
} VeilAudit;

/* Replaces `audit` with the job's newest snapshot, if there is one. */
gboolean veil_audit_take_snapshot(VeilAudit *audit, VeilAuditKind kind, VeilJob *job);
VeilAudit veil_audit_copy(VeilAudit audit);
void veil_audit_clear(VeilAudit *audit);

/* The cohort that it was run on; NULL for an empty one. */
const VeilCohort *veil_audit_get_subject(VeilAudit audit);

guint veil_audit_count_results(VeilAudit audit);
/* NULL while that result has nothing to show. */
const VeilStudyPoint *veil_audit_get_point(VeilAudit audit, guint index);
/* The result to show first; VEIL_UNSET while none has anything to show. */
guint veil_audit_get_headline(VeilAudit audit);

/* These are of a result that has something to show. The caller frees the texts. */
const VeilCohort *veil_audit_get_cohort(VeilAudit audit, guint index);
char *veil_audit_summarise(VeilAudit audit, guint index);
char *veil_audit_explain(VeilAudit audit, guint index);
char *veil_audit_to_command(VeilAudit audit);
