/* One shadow model: the target's whole recipe, with fresh noise, on about half of the patients. */
#pragma once

#include "attacks/ceiling.h"
#include "methods/method.h"

typedef enum {
    VEIL_GAME_LABEL,    /* the graph is fixed, and a patient's outcome is trained on or not */
    VEIL_GAME_PRESENCE, /* a patient is in the table or not; scaling and graph are rebuilt */
} VeilGame;

enum {
    VEIL_LEAST_MEMBERS = 2
};

/* Shares the patients who have an outcome, at least twice VEIL_LEAST_MEMBERS, between `train` (the
 * members) and `validation` (the others). Each has a coin of their own, as a guarantee is about
 * adding one patient and not about swapping two. Shadows 2j and 2j + 1 are each other's opposite.
 */
VeilSplit veil_shadow_split_new(const VeilCohort *cohort, guint64 seed, guint shadow);

/* Trains on the members of `fit->split`. In both games the model then predicts for the whole of
 * `fit->cohort`, so that membership shows only through the weights and not through the inputs. */
VeilModel *veil_shadow_fit(const VeilMethod *method, const VeilFit *fit, VeilGame game,
                           GError **error);

/* From the noise that the model really added. */
VeilCeiling veil_model_find_ceiling(const VeilModel *model, VeilJob *job);

/* Whether the model's guarantee limits a membership attack: a patient's prediction must come from
 * covered outputs and their own row alone. */
gboolean veil_guarantee_binds_membership(const VeilGuarantee *guarantee);
