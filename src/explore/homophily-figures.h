/* A cohort's homophily in detail. Both figures are computed from the patients, so neither is
 * private. */
#pragma once

#include "cohort/cohort.h"
#include "draw/figure.h"
#include "graph/homophily.h"

/* A chart (draw/chart.h) of homophily against k, overall and for each class. Its `summary` says
 * what it shows. */
VeilFigure *veil_homophily_by_k_figure_new(const VeilCohort *cohort, const VeilHomophilyByK *curve);

/* The class-mixing matrix, with each class's homophily against chance. Reads every link once. */
VeilFigure *veil_mixing_figure_new(const VeilCohort *cohort);

/* What lies at a point of that figure when it is drawn at `size`, or NULL. The caller frees it. */
char *veil_mixing_figure_read_out(const VeilFigure *figure, VeilSize size, const VeilTheme *theme,
                                  double x, double y);

/* Small print for both. */
const char *veil_homophily_figure_notice(const VeilCohort *cohort);
