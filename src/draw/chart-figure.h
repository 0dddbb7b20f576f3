/* A chart as a figure, with its numbers and its description. */
#pragma once

#include "draw/chart.h"

/* Takes the chart, and fits the axes that have no range. */
VeilFigure *veil_chart_into_figure(VeilChart *chart);

/* NULL if the figure is not a chart. */
const VeilChart *veil_figure_get_chart(const VeilFigure *figure);
