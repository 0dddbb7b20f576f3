/* A stand-in's budget, spent in shares that may depend on earlier noisy sums. The last sum takes
 * all that is left, so the total is the same on every path. */
#pragma once

#include "methods/budget.h"

typedef struct {
    VeilNoise *noise; /* planned for one plain Gaussian */
    gboolean is_exact;
    double left; /* starts at 1 */
} VeilPurse;

/* The standard deviation of the noise that such a sum gets. */
double veil_purse_get_deviation(const VeilPurse *purse, double share, double sensitivity);

/* Fills `noisy` with `sum` plus noise, and returns its standard deviation. Overwrites `sum`. */
double veil_purse_release(VeilPurse *purse, double share, VeilExactSum *sum, float *noisy);

/* Pays `share` for a budget on which the caller then spends exactly `thousandths`. */
VeilBudget veil_purse_lend(VeilPurse *purse, double share, guint thousandths);

/* Turns noisy counts into the nearest that are not negative and add to `total`. */
void veil_project_counts(double *counts, size_t length, double total);
