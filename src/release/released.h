/* A released model with its privacy card: exactly what the model file holds, and all of it safe to
 * share. Immutable and counted by reference. docs/formats.md gives the format. */
#pragma once

#include "base/shared.h"
#include "learn/decision.h"
#include "methods/weights.h"
#include "ranges/ranges.h"

#define VEIL_MODEL_SUFFIX ".veilmodel"

typedef struct {
    char *cohort; /* its name in the ledger */
    char *date;   /* ISO 8601, in UTC */
    VeilGuarantee guarantee;
    double strength;      /* mu of the Gaussian mechanism, which gives its whole curve of attacks */
    double epsilon_total; /* of the cohort's releases up to this one, at `delta_total` */
    double delta_total;

    char *outcome;
    guint32 class_count;
    GStrv class_names;
    VeilDecision decision; /* `positive` is VEIL_UNSET unless the user chose one */
    /* Patients by true class (row) and predicted class (column), each with noise of standard
     * deviation `confusion_noise`, so they need not be whole or positive. */
    double *confusion;
    double confusion_noise;
    gboolean counted_trained; /* the counted patients trained, so the counts flatter the model */
    double *prevalence;       /* each class's noisy share; NULL in a model of version 1 */

    VeilRanges *dictionary; /* by which its columns are read */
    VeilWeights weights;

    gint64 number; /* under which the ledger has just kept a copy, or 0; not in the file */
} VeilReleased;

/* Empty; the caller fills it in. */
VeilReleased *veil_released_new(void);
VEIL_DECLARE_SHARED(VeilReleased, veil_released)

/* A cell of `confusion` for people: rounded, and never below 0. */
guint32 veil_released_count(const VeilReleased *released, guint32 truth, guint32 predicted);

/* The class whose risk is quoted: the positive one, or else the last. */
static inline guint32 veil_released_get_risk_class(const VeilReleased *released)
{
    const guint32 positive = released->decision.positive;
    return positive != VEIL_UNSET ? positive : released->class_count - 1;
}

/* Otherwise it is uncalibrated, and its outputs are only scores. */
static inline gboolean veil_released_gives_risks(const VeilReleased *released)
{
    return released->prevalence != NULL;
}

/* The promise in plain words. The caller frees it. */
char *veil_released_describe_promise(const VeilReleased *released);

/* ---- The model file ---- */

char *veil_released_to_text(const VeilReleased *released);
/* Succeeds only if the file then reads back. */
gboolean veil_released_save(const VeilReleased *released, const char *path, GError **error);

/* Both refuse a newer or damaged model by `name`. */
VeilReleased *veil_released_from_text(const char *text, gsize length, const char *name,
                                      GError **error);
VeilReleased *veil_released_load(const char *path, VeilJob *job, GError **error);

/* The copy that the ledger keeps with a finished entry. */
VeilReleased *veil_released_load_from_ledger(gint64 number, GError **error);

/* Adds the privacy card: the members from "cohort" to "confusion_noise". */
void veil_released_add_card(const VeilReleased *released, JsonBuilder *json);
