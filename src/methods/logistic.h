/* Plain logistic regression, without privacy: the yardstick that a study holds its methods to. */
#pragma once

#include "methods/split.h"

/* Fits the training patients' features under a ridge whose strength is chosen on the validation
 * patients. Row i of `logits` gets those of test patient i. */
gboolean veil_logistic_predict_test(const VeilCohort *cohort, const VeilSplit *split,
                                    VeilMatrix logits, VeilJob *job, GError **error);
