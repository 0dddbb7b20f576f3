/* Who pays for privacy, as a chart (draw/chart.h). */
#pragma once

#include "draw/figure.h"
#include "who-pays/who-pays.h"

/* The question's rate against epsilon, with a curve and its 95% interval for each class or
 * subgroup. A chart point's `id`, modulo the answer's `point_count`, is its point in the series. */
VeilFigure *veil_who_pays_figure_new(const VeilWhoPays *answer);
