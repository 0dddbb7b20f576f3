/* A graph picture's legend, read-out and sentences, and the whole as a figure to export. */
#pragma once

#include "draw/figure.h"
#include "picture/anchor-map.h"
#include "picture/graph-picture.h"

/* Title, legend, picture and footnotes; as CSV, each patient's outcome and place. Keeps a reference
 * to both arguments. It shows real patients, and says so. */
VeilFigure *veil_graph_figure_new(const VeilCohort *cohort, const VeilPositions *positions);

/* The same with the cohort's `anchors` drawn among the patients. They may be NULL. */
VeilFigure *veil_graph_figure_new_with_anchors(const VeilCohort *cohort,
                                               const VeilPositions *positions,
                                               const VeilAnchors *anchors);

/* The same with the colouring and the group of `picture`, whose theme, size and camera play no
 * part. As CSV it then holds those too. */
VeilFigure *veil_graph_figure_new_from_picture(const VeilGraphPicture *picture,
                                               const VeilAnchors *anchors);

/* Over a finished drawing: each anchor as a large outlined marker of its class. */
void veil_graph_anchors_draw(const VeilGraphPicture *picture, cairo_t *cr,
                             const VeilAnchors *anchors);

/* What those markers stand for. */
const char *veil_graph_describe_anchors(void);

/* Draws the outcomes with their counts from the origin, in at most `max_rows` rows of `width`, and
 * returns the height. With a NULL `cr` it only measures. */
double veil_graph_legend_draw(const VeilCohort *cohort, cairo_t *cr, const VeilTheme *theme,
                              double width, guint max_rows);

/* A card that names `patient` and their outcome, in a corner away from them. */
void veil_graph_readout_draw(const VeilGraphPicture *picture, cairo_t *cr, guint32 patient);

/* Homophily against chance, in plain words. The caller frees it. */
char *veil_graph_describe_homophily(const VeilCohort *cohort);

/* What a marker and a link stand for. The caller frees it. */
char *veil_graph_describe_links(const VeilCohort *cohort);
