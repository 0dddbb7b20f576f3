/* The parts of the method `mlp` that other methods reuse. */
#pragma once

#include "methods/budget.h"

extern const VeilMethod veil_method_mlp;

/* The recipe's tanh layers over `inputs`, which are borrowed. */
VeilNetwork *veil_mlp_new_network(VeilMatrix inputs, const VeilRecipe *recipe, guint32 class_count);

/* Opens the budget, keeping `shares` for the caller. Finds the model's prevalence and any scaler,
 * and sets `count` to the noisy number of training patients. */
gboolean veil_mlp_prepare(const VeilFit *fit, guint shares, VeilBudget *budget, double *count,
                          VeilModel *model, GError **error);

/* Trains and calibrates the model's network on what is left of `budget`, and sets its guarantee,
 * which `covers` more than the weights. */
gboolean veil_mlp_train(const VeilFit *fit, const VeilBudget *budget, double count, guint32 covers,
                        VeilModel *model, GError **error);

gboolean veil_mlp_predict(VeilModel *model, const guint32 *patients, VeilMatrix logits,
                          VeilJob *job, GError **error);
gboolean veil_mlp_transfer(const VeilFit *fit, VeilModel *model, GError **error);
double veil_mlp_estimate_cost(const VeilCohort *cohort, const VeilRecipe *recipe);
