/* Training patients as features of an additive model, held in whole numbers, so that their
 * gradients add up quickly and without rounding error. A matrix of weights here has a row for each
 * contrast between the classes, and is in the features' order, with the buckets last. */
#pragma once

#include "methods/additive-terms.h"
#include "methods/split.h"
#include "privacy/exact-sum.h"

typedef struct VeilAdditiveRows VeilAdditiveRows;

#define VEIL_INTERCEPT_FEATURE 0.2 /* the first feature; small, as it needs little of the noise */

/* Borrows the first three. */
VeilAdditiveRows *veil_additive_rows_new(const VeilTerms *terms, const VeilCohort *cohort,
                                         const VeilGroup *group, VeilJob *job, GError **error);
void veil_additive_rows_free(VeilAdditiveRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilAdditiveRows, veil_additive_rows_free)

/* Adds each patient's bounded residual times their features, shortened to a length of at most 1.
 * The sum's sensitivity is 1, and it starts with a cell for each weight. */
void veil_additive_rows_add_gradients(const VeilAdditiveRows *rows, VeilMatrix weights,
                                      guint32 first, guint32 count, VeilExactSum *sum);

/* Writes the same model in the form of additive-terms.h. */
void veil_additive_rows_fold(const VeilAdditiveRows *rows, VeilMatrix weights, VeilMatrix folded);
