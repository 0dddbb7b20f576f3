/* Normal noise with no error at all: Karney, "Sampling Exactly from the Normal Distribution"
 * (2016), algorithm N. It uses whole numbers alone, and about 40 random words for each value. */
#pragma once

#include "base/random.h"

#define VEIL_MAX_EXACT_DEVIATION (G_GUINT64_CONSTANT(1) << 62)

/* Adds to each value the whole number nearest to `deviation` times a standard normal, modulo 2^64.
 * `deviation` is at least 1. */
void veil_add_rounded_normals(VeilRandom *random, guint64 deviation, gint64 *values, size_t count);
