/* Private recalibration: one slope for the logits and a shift for each class, so that the model's
 * probabilities can be read as risks. */
#pragma once

#include "methods/budget.h"

enum {
    VEIL_CALIBRATION_SHARE = 60
};

/* What a method's logits are expected to be like before calibration. */
typedef struct {
    float exaggeration; /* their mean, over the log odds of the prevalence */
    double doubt;       /* how far they may be from that, in log odds */
} VeilRawRisks;

/* Sets the calibration of a model that `predict` can run, and that has its prevalence. `count` is
 * the noisy number of training patients. */
gboolean veil_calibration_fit(const VeilFit *fit, const VeilBudget *budget, double count,
                              VeilRawRisks raw, VeilPredict predict, VeilModel *model,
                              GError **error);

/* A calibration is one row: the slope, then the shifts. An empty one changes nothing. */
void veil_calibration_apply(VeilMatrix calibration, VeilMatrix logits);
