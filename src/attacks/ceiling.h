/* The most that any membership attack can catch, at a given false-positive rate. */
#pragma once

#include "privacy/accountant.h"

#include <math.h>

/* What (epsilon, delta) alone allows; 1 for an infinite epsilon. */
double veil_supremum_power(double epsilon, double delta, double fpr);

enum {
    VEIL_CEILING_PAIRS = 13
};

/* The tighter limit that follows from the noise that was really added. A plain value. */
typedef struct {
    double strength; /* of a purely Gaussian mechanism, which is then exact; otherwise NaN */
    guint count;     /* of the (epsilon, delta) pairs that all hold for any other */
    double epsilons[VEIL_CEILING_PAIRS];
    double deltas[VEIL_CEILING_PAIRS];
} VeilCeiling;

/* The supremum power, as a ceiling. */
static inline VeilCeiling veil_ceiling_from_pair(double epsilon, double delta)
{
    return (VeilCeiling){.strength = NAN, .count = 1, .epsilons = {epsilon}, .deltas = {delta}};
}

/* It is never above the supremum power at `delta`. Once `job` is stopped it is valid but loose. */
VeilCeiling veil_ceiling_new(const VeilMechanism *mechanism, double noise, double delta,
                             VeilJob *job);
double veil_ceiling_at(const VeilCeiling *ceiling, double fpr);
