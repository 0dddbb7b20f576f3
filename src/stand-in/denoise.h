/* Takes noise out of a stand-in's statistics. It reads nothing but noisy sums. */
#pragma once

#include "base/random.h"

/* Shrinks the cells beside the diagonal of a symmetric matrix, which have noise of `deviation`. */
void veil_denoise_products(double *matrix, size_t size, double deviation, VeilRandom *random);

/* Shrinks one class's difference from the mean, whose cells have noise of `variance`. Classes are
 * taken to differ most along the directions in which patients do: the rows of `directions`, with
 * the eigenvalues `spreads`. */
void veil_denoise_difference(double *difference, size_t size, double variance,
                             const double *directions, const double *spreads);
