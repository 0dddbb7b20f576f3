/* Private recalibration: one slope for the logits and a shift for each class, so that the model's
 * probabilities can be read as risks. */
#pragma once

#include "methods/budget.h"

enum {
    VEIL_CALIBRATION_SHARE = 60
};

/* Sets the calibration of a model that `predict` can run, and that has its prevalence. `count` is
 * the noisy number of training patients, and `doubt` how far off, in log odds, the model is
 * expected to be.
 */
gboolean veil_calibration_fit(const VeilFit *fit, const VeilBudget *budget, double count,
                              double doubt, VeilPredict predict, VeilModel *model, GError **error);

/* A calibration is one row: the slope, then the shifts. An empty one changes nothing. */
void veil_calibration_apply(VeilMatrix calibration, VeilMatrix logits);
