/* What a model learnt, apart from any patient: all that a release holds of it. Only a method that
 * `can_be_released` needs no more than this, and a patient's own row, to predict. */
#pragma once

#include "methods/method.h"

/* A plain value that owns its matrices. Each is a function of the gate's noisy sums alone. */
typedef struct {
    const VeilMethod *method;
    guint hidden_count;
    guint hidden[VEIL_MAX_HIDDEN_LAYERS];
    VeilMatrix parameters; /* a network's in one row; see additive-terms.h for the others */
    VeilScaler scaler;
    VeilMatrix calibration; /* empty in a model of version 1 */
    VeilMatrix prototypes;  /* this and the next are empty without anchors */
    VeilMatrix votes;
} VeilWeights;

VeilWeights veil_weights_of_model(const VeilModel *model);
void veil_weights_clear(VeilWeights *weights);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilWeights, veil_weights_clear)

/* Whether the shapes suit the scaler's columns, and the values are usable. */
gboolean veil_weights_fit(const VeilWeights *weights, guint32 class_count);

/* A model that predicts for `cohort`, of which only the declared rows and the counts of
 * patients and classes are read. The weights must fit it. */
VeilModel *veil_weights_make_model(const VeilWeights *weights, const VeilCohort *cohort,
                                   VeilJob *job, GError **error);
