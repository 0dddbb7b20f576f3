/* Shows a figure that changes many times a second, or is slow to draw. It is drawn on a worker, and
 * the last image stays until the next is ready. */
#pragma once

#include "draw/figure.h"

#include <gtk/gtk.h>

#define VEIL_TYPE_LIVE_FIGURE (veil_live_figure_get_type())
G_DECLARE_FINAL_TYPE(VeilLiveFigure, veil_live_figure, VEIL, LIVE_FIGURE, GtkWidget)

/* Takes a reference. NULL shows nothing. */
void veil_live_figure_set_figure(VeilLiveFigure *self, const VeilFigure *figure);

/* For a scrolled window: it is never lower than the figure wants to be at its width. */
void veil_live_figure_ask_for_whole_height(VeilLiveFigure *self);

/* Whether the image on show is of the newest figure. */
gboolean veil_live_figure_is_drawn(VeilLiveFigure *self);
