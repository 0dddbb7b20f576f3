/* Figures drawn from a released model alone, and so as safe to share as it is. */
#pragma once

#include "draw/figure.h"
#include "release/released.h"

/* A column for each anchor, with its vote and the features in which it stands out. NULL for a model
 * without anchors. */
VeilFigure *veil_anchors_figure_new(const VeilReleased *released);
