/* Shows a chart (draw/chart.h) in the window's theme, with read-outs under the pointer. The arrow
 * keys walk its points, and Escape dismisses the read-out.
 *
 * Signals: "point-chosen" (the point's id), on a click or an arrow key; "hovered" (a double), how
 * far along the horizontal axis the pointer is, from 0 at its start to 1 at its end. */
#pragma once

#include "draw/figure.h"

#include <gtk/gtk.h>

#define VEIL_TYPE_CHART_VIEW (veil_chart_view_get_type())
G_DECLARE_FINAL_TYPE(VeilChartView, veil_chart_view, VEIL, CHART_VIEW, GtkDrawingArea)

/* Takes a reference. NULL shows nothing. */
void veil_chart_view_set_figure(VeilChartView *self, const VeilFigure *figure);
const VeilFigure *veil_chart_view_get_figure(VeilChartView *self);

/* Rings the point with this id; VEIL_UNSET for none. */
void veil_chart_view_set_marked(VeilChartView *self, guint id);

/* The theme for drawing in `widget`: light or dark, in its font. */
VeilTheme veil_theme_for_widget(GtkWidget *widget);

/* The same for a figure that fills `widget`, whose type grows with it. */
VeilTheme veil_theme_for_figure(GtkWidget *widget);
VeilTheme veil_theme_for_width(GtkWidget *widget, int width); /* before it has that width */

/* Draws `widget` again whenever that theme turns light or dark. */
void veil_widget_follow_theme(GtkWidget *widget);
