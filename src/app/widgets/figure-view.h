/* Shows any figure (draw/figure.h) in the window's theme, and describes it to a screen reader. */
#pragma once

#include "draw/figure.h"

#include <gtk/gtk.h>

#define VEIL_TYPE_FIGURE_VIEW (veil_figure_view_get_type())
G_DECLARE_FINAL_TYPE(VeilFigureView, veil_figure_view, VEIL, FIGURE_VIEW, GtkDrawingArea)

/* Takes a reference. NULL shows nothing. */
void veil_figure_view_set_figure(VeilFigureView *self, const VeilFigure *figure);

/* For a scrolled window: it is never lower than the figure wants to be at its width. */
void veil_figure_view_ask_for_whole_height(VeilFigureView *self);

const VeilFigure *veil_figure_view_get_figure(VeilFigureView *self);

/* A reference for the caller, or NULL. */
VeilFigure *veil_figure_view_dup_figure(VeilFigureView *self);

/* The words for a point of the figure, for the caller to free; NULL where there are none. */
typedef char *(*VeilReadOutFunc)(const VeilFigure *figure, VeilSize size, const VeilTheme *theme,
                                 double x, double y);

/* Shows them under the pointer. */
void veil_figure_view_set_read_out(VeilFigureView *self, VeilReadOutFunc read_out);
