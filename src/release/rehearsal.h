/* A rehearsal: a release's recipe tried with privacy and without, to tell whether the model is
 * worth its epsilon. It is seeded and not charged, and its figures are exact, so it is not private.
 */
#pragma once

#include "release/release-train.h"
#include "study/rates.h"

enum {
    VEIL_REHEARSAL_PRIVATE, /* the study's two points */
    VEIL_REHEARSAL_PLAIN
};

typedef enum {
    VEIL_WORTH_UNKNOWN,   /* no repeat tested both patients with the outcome and others */
    VEIL_WORTH_NO_SIGNAL, /* both models' intervals reach chance */
    VEIL_WORTH_CHANCE,    /* the private model's does */
    VEIL_WORTH_LITTLE,    /* it keeps under half of what the plain model gains over chance */
    VEIL_WORTH_USEFUL,
} VeilWorth;

/* How well one class is told from the rest. */
typedef struct {
    VeilRate auc;
    VeilRate plain_auc;
    double prevalence; /* among the patients who have an outcome */
} VeilRehearsedClass;

/* Immutable. */
typedef struct {
    VeilStudy *study;
    VeilRehearsedClass *classes;
} VeilRehearsal;

VeilRehearsal *veil_rehearsal_run(const VeilRows *rows, const VeilReleaseSettings *settings,
                                  VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilRehearsal, veil_rehearsal)

/* Whether `settings` would give the same rehearsal of the same rows. */
gboolean veil_rehearsal_is_of(const VeilRehearsal *rehearsal, const VeilReleaseSettings *settings);

/* What the private model does at a decision. Shares run from 0 to 1, and are NaN if of nobody. */
typedef struct {
    VeilDecision decision;         /* with the release's defaults filled in */
    double missed;                 /* of the patients of the positive class */
    double flagged;                /* of the others */
    double missed_without_privacy; /* at as many false alarms */
} VeilRehearsedDecision;

/* The defaults are a release's, but the prevalence is exact here and noisy there. */
VeilRehearsedDecision veil_rehearsal_decide(const VeilRehearsal *rehearsal, VeilDecision chosen);

VeilWorth veil_rehearsal_judge(const VeilRehearsedClass *scores);

/* The verdict with its figures, and what to try if it is bad. The caller frees it. */
char *veil_rehearsal_describe_worth(const VeilRehearsal *rehearsal, guint32 positive);

/* Adds the study's members, and "rehearsal". */
void veil_rehearsal_add_json(const VeilRehearsal *rehearsal, VeilDecision chosen,
                             JsonBuilder *json);
