/* What an additive model learnt. Drawn from the model alone, and so as safe to share as it is. */
#pragma once

#include "draw/figure.h"
#include "release/effects.h"

/* A curve for each number and a bar for each listed category, for the most important columns. Its
 * CSV holds them all. NULL unless the model is additive. */
VeilFigure *veil_effects_figure_new(const VeilReleased *released);
