#pragma once

#include "draw/figure.h"
#include "explore/contrast.h"

/* A group's outcomes beside the rest's, and the columns in which it differs most; as CSV, every
 * column. Takes `contrast`. In print it has a title and its sentences too. */
VeilFigure *veil_contrast_figure_new(VeilContrast *contrast);

const VeilContrast *veil_figure_get_contrast(const VeilFigure *figure);
double veil_contrast_figure_get_height(const VeilFigure *figure, double width,
                                       const VeilTheme *theme);
