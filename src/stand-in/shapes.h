/* What a number column is expected to look like: a prior of shifted log-normal shapes over a range
 * that is cut into equal cells. Noisy measurements choose among them, and then bend the result. */
#pragma once

#include "base/matrix.h"

enum {
    VEIL_RANGE_CELLS = 512
};

/* The noisy means of some features of the cells. */
typedef struct {
    VeilMatrix features; /* a row for each cell */
    size_t count;        /* of its columns that are measured so far */
    const double *means;
    const double *deviations;
} VeilMeasured;

/* Writes each cell's share. Until `is_final`, doubt widens the result, so that the next measurement
 * looks everywhere. */
void veil_shapes_fit(const VeilMeasured *measured, gboolean is_final, double *shares);

/* Each cell's share before any measurement. */
const double *veil_shapes_get_prior(void);

/* Writes cos(π j u) for j from 1 to `count`. */
void veil_cosines(double u, size_t count, double *cosines);
