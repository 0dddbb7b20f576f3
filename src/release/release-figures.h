/* Figures drawn from a released model alone, and so as safe to share as it is. */
#pragma once

#include "draw/figure.h"
#include "release/effects-figure.h"

/* A column for each anchor, with its vote and the features in which it stands out. NULL for a model
 * without anchors. */
VeilFigure *veil_anchors_figure_new(const VeilReleased *released);

/* Its anchors, or what an additive model learnt. NULL for any other. */
VeilFigure *veil_model_figure_new(const VeilReleased *released);

/* How the CSV of either starts: see base/replace.h. */
#define VEIL_MODEL_FIGURE_START                                                                    \
    "anchor,outcome,share_with_outcome,feature,value\\n|" VEIL_EFFECTS_CSV_HEADER "\\n"
