/* Generated graphs laid over real ones. No figure keeps what it was made from. */
#pragma once

#include "draw/figure.h"
#include "generate/scoreboard.h"

/* A chart (draw/chart.h) of VEIL_TRAIT_DEGREE, VEIL_TRAIT_CLUSTERING or VEIL_TRAIT_SPECTRAL: the
 * mean over graphs of each one's histogram, as bars for `real` and as an outline for each set. */
VeilFigure *veil_comparison_figure_new(VeilTrait trait, const VeilProfiles *real,
                                       const VeilSampleSet *sets, guint set_count);

/* All three, one above another, for the board's reference and its sets. Its CSV is the board's. */
VeilFigure *veil_scoreboard_figure_new(const VeilScoreboard *board);
