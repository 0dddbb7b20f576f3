/* Draws a chart, with a given layout or as a figure. */
#pragma once

#include "draw/chart-layout.h"

void veil_chart_layout_draw(const VeilChartLayout *layout, cairo_t *cr);

/* Lays out and draws. `chart` is a VeilChart. */
void veil_chart_draw(gconstpointer chart, cairo_t *cr, double width, double height,
                     const VeilTheme *theme);
