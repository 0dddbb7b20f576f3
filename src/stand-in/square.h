/* Small symmetric matrices in double precision, row by row. */
#pragma once

#include <glib.h>

/* Replaces `matrix` by its eigenvectors, one in each row, in the rising order of `values`. */
void veil_square_decompose(double *matrix, size_t size, double *values);

/* The reverse. The caller frees it. */
double *veil_square_compose(const double *vectors, size_t size, const double *values);

/* Makes a matrix of correlations valid: lifts its eigenvalues to `least`, and rescales it. */
void veil_square_repair(double *matrix, size_t size, double least);

/* Replaces a positive definite matrix by the lower triangle L for which it is L transpose(L). */
void veil_square_factor(double *matrix, size_t size);

/* Solves matrix x = vector for a positive definite matrix, and overwrites both. */
void veil_square_solve(double *matrix, size_t size, double *vector);
