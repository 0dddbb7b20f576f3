/* Private scaling: settles the columns' types, and finds each number's centre and spread without
 * any bounds, from noisy sums over a group of patients. */
#pragma once

#include "methods/budget.h"

/* What veil_scaler_fit() spends on such rows. */
guint veil_scaling_count_shares(const VeilRows *rows);

/* `count` is the noisy size of `group`. The caller clears `scaler`, even on failure. */
gboolean veil_scaler_fit(const VeilRows *rows, const VeilGroup *group, const VeilBudget *budget,
                         double count, VeilScaler *scaler, VeilJob *job, GError **error);
