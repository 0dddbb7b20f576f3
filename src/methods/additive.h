/* The method `additive`, and what a released one has learnt. */
#pragma once

#include "methods/weights.h"

extern const VeilMethod veil_method_additive;

/* What a cell adds to the calibrated log odds of class `label` against the first class. `number`
 * counts the number columns, and `category_column` the others, in the dictionary's order. */
double veil_additive_number_effect(const VeilWeights *weights, guint32 label, size_t number,
                                   double value);
double veil_additive_category_effect(const VeilWeights *weights, const VeilRanges *dictionary,
                                     guint32 label, size_t category_column, guint32 code);
