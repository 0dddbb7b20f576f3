/* The loop that the pointer draws around patients: an array of VeilPoint. */
#pragma once

#include "draw/theme.h"
#include "graph/repulsion.h"

/* Adds the point at (x, y) from `start`. A NULL lasso is begun there. */
void veil_lasso_extend(GArray **lasso, VeilPoint start, double x, double y);

void veil_lasso_draw(const GArray *lasso, cairo_t *cr, const VeilTheme *theme);
