/* The audits that need one run for each combination of settings: of links, and with canaries. Like
 * a study, nothing that comes out of them is private. */
#pragma once

#include "attacks/canary.h"
#include "attacks/links.h"
#include "study/study.h"

typedef enum {
    VEIL_PROBE_LINKS,
    VEIL_PROBE_CANARY,
} VeilProbeKind;

/* Holds nothing that needs freeing, so it may be copied by assignment. */
typedef struct {
    VeilStudySettings study; /* its repeats play no part, and it may have no variants */
    VeilLinkAttacker attacker;
} VeilProbeSettings;

/* method and epsilon, with each audit's own defaults, and for links nudge and density. For a
 * VeilProbeSettings, the rest of whose `study` veil_study_settings describes. */
extern const VeilSetting veil_link_settings[];
extern const VeilSetting veil_canary_settings[];

const VeilSetting *veil_probe_get_settings_table(VeilProbeKind kind);
VeilProbeSettings veil_probe_default_settings(VeilProbeKind kind);

/* The paper's Table 3, "table-3": GAP at one and two hops, and four epsilons. It sets what it
 * names, other than the settings in `kept`, which may be NULL. */
const char *veil_link_preset_name_at(guint index);
void veil_link_preset_apply(const char *const *kept, VeilProbeSettings *settings);

/* Immutable; snapshots share them. */
typedef struct {
    VeilStudyPoint point; /* its settings, label and guarantee */
    VeilCohort *cohort;   /* the one attacked */
    VeilLinkOutcome links;
    VeilCanaryOutcome canary;
} VeilProbeResult;

/* Immutable. */
typedef struct {
    VeilProbeKind kind;
    VeilCohort *cohort;
    VeilProbeSettings settings;
    guint result_count;
    VeilProbeResult **results; /* in a study's order; NULL where one is not yet done */
    gboolean is_complete;
} VeilProbe;

/* Publishes a VeilProbe snapshot on `job` at the start and after each result. Returns NULL if
 * stopped or refused. */
VeilProbe *veil_probe_run(VeilProbeKind kind, const VeilCohort *cohort,
                          const VeilProbeSettings *settings, VeilJob *job, GError **error);

VeilProbe *veil_probe_ref(const VeilProbe *probe);
void veil_probe_unref(VeilProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilProbe, veil_probe_unref)

/* A rough, instant guess at the run time on one core. */
double veil_probe_estimate_seconds(VeilProbeKind kind, const VeilCohort *cohort,
                                   const VeilProbeSettings *settings);

/* The finished result to show first: the private one that leaks most. VEIL_UNSET without any. */
guint veil_probe_get_headline(const VeilProbe *probe);

const char *veil_link_attack_title(VeilLinkAttack attack);

/* The caller frees these four. The closing sentence about the finished result at `index`, which
 * never calls a failed attack proof of safety: */
char *veil_probe_summarise(const VeilProbe *probe, guint index);
/* What the attacker did, and what it cost, in a few sentences: */
char *veil_probe_explain(const VeilProbe *probe, guint index);
char *veil_probe_to_command(const VeilProbe *probe);
/* For links, one row for each point of every curve; for canaries, one for each result: */
char *veil_probe_to_csv(const VeilProbe *probe);

/* Adds "results", "command" and "notice". It names no patient. */
void veil_probe_add_json(const VeilProbe *probe, JsonBuilder *json);
