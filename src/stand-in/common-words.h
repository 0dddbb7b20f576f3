/* The values of a category that nobody listed. A value is kept only if its noisy count is so high
 * that one patient alone would almost never have put it there. */
#pragma once

#include "stand-in/margin.h"

#define VEIL_RARE_VALUES "(other)" /* the level that stands for all the rest */

/* Spends `share` and `delta`, and sets the margin's levels and real cells. */
void veil_margin_find_words(VeilMargin *margin, const VeilRows *rows, guint column,
                            const VeilGroup *group, double share, double delta, VeilPurse *purse);
