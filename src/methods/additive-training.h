/* The noisy steps of `additive`. Their number, rate and ridge follow from the noise. */
#pragma once

#include "methods/additive-terms.h"
#include "methods/budget.h"

/* Spends `share`, and sets the parameters of a model that has its prevalence and can otherwise
 * predict. `count` is the noisy number of training patients. */
gboolean veil_additive_train(const VeilFit *fit, const VeilBudget *budget, guint share,
                             double count, VeilModel *model, GError **error);

/* The model owns them. */
static inline const VeilTerms *veil_additive_get_terms(const VeilModel *model)
{
    return model->state;
}
