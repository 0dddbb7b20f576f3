/* Drawing of small graphs, shared by the gallery and the enlarged pair. */
#pragma once

#include "draw/theme.h"
#include "generate/session.h"

/* Grey for real graphs, and for generated ones their generator's colour. */
VeilColour veil_gallery_colour(const VeilGenerationSession *session, gboolean is_generated,
                               const VeilTheme *theme);

/* The longest edge at which `layout` fits in `cell`. */
double veil_stress_layout_fit(const VeilStressLayout *laid_out, cairo_rectangle_t cell,
                              const VeilTheme *theme);

/* Draws the graph on a tinted tile. */
void veil_draw_small_graph(cairo_t *cr, const VeilTheme *theme, const VeilStressLayout *laid_out,
                           cairo_rectangle_t cell, double scale, VeilColour colour);

/* The mark of a copy of a training graph, in the corner of `cell`. */
void veil_draw_copy_mark(cairo_t *cr, const VeilTheme *theme, cairo_rectangle_t cell);

/* One line at the top of `side`: a bold title, and a quiet remark after it. */
void veil_draw_side_title(cairo_t *cr, const VeilTheme *theme, cairo_rectangle_t side,
                          const char *title, const char *remark);
