/* Confidence intervals for a probability, from a count of successes. */
#pragma once

/* The chance of being wrong that a 95% interval accepts. */
#define VEIL_USUAL_RISK 0.05

typedef struct {
    double low;
    double high;
} VeilInterval;

/* Clopper and Pearson's exact interval, which misses with a chance of at most `risk`, half on each
 * side. The counts need not be whole. */
VeilInterval veil_clopper_pearson(double successes, double trials, double risk);
