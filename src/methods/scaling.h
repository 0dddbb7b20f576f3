/* Private scaling: settles the columns' types, and finds each number's centre and spread without
 * any bounds, from noisy sums over the training patients. */
#pragma once

#include "methods/budget.h"

/* What veil_scaler_fit() spends on this cohort, which has ranges. */
guint veil_scaling_count_shares(const VeilCohort *cohort);

/* `count` is the noisy number of training patients. The caller clears `scaler`, even on failure. */
gboolean veil_scaler_fit(const VeilFit *fit, const VeilBudget *budget, double count,
                         VeilScaler *scaler, GError **error);
