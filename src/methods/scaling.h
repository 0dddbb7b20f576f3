/* Private scaling: centres and scales the number columns within their public ranges, from noisy
 * sums over the training patients. */
#pragma once

#include "methods/budget.h"

#define VEIL_SCALED_REACH 3.0F

/* What veil_scaler_fit() spends on this cohort, which has ranges. */
guint veil_scaling_count_shares(const VeilCohort *cohort);

/* Sets `scaler` to a new matrix of noisy statistics, and `count` to the noisy number of training
 * patients. */
gboolean veil_scaler_fit(const VeilFit *fit, const VeilBudget *budget, VeilMatrix *scaler,
                         double *count, GError **error);

/* Sets `scaled` to a new matrix of everybody's features: numbers within ± VEIL_SCALED_REACH and 0
 * where missing, categories as they were. */
gboolean veil_scaler_apply(const VeilFit *fit, VeilMatrix scaler, VeilMatrix *scaled,
                           GError **error);

/* Whether a stored scaler could have come from a fit to so many number columns. */
gboolean veil_scaler_is_usable(VeilMatrix scaler, size_t number_count);

/* What a released scaler tells of one number column, on the scale from -1 to 1. */
typedef struct {
    double centre;
    double spread;
    double centre_noise; /* a standard deviation */
} VeilColumnScale;

/* `strength` is that of the whole release, which took full batches. */
VeilColumnScale veil_scaler_describe(VeilMatrix scaler, size_t column, double strength);
