/* What releases cost, alone and together. A release is a Gaussian mechanism, so the squares of the
 * strengths add up. It may also spend some delta of its own on thresholds, which adds up apart. */
#pragma once

#include <glib.h>

/* One release. */
typedef struct {
    double epsilon;
    double delta;     /* in all */
    double own_delta; /* the part of `delta` that the Gaussian noise does not get */
} VeilCost;

/* Several releases together. */
typedef struct {
    double strength;
    double own_delta;
    /* At which to state the total: the smallest of the releases', so that the total is not too low
     * beside any of their epsilons, but at least twice `own_delta`. */
    double delta;
} VeilSpending;

/* Whether these can be a release's cost or a finite budget. */
static inline gboolean veil_is_privacy_loss(double epsilon, double delta)
{
    return epsilon > 0 && epsilon <= 1e6 && delta > 0 && delta < 1;
}

static inline gboolean veil_cost_is_possible(VeilCost cost)
{
    return veil_is_privacy_loss(cost.epsilon, cost.delta) && cost.own_delta >= 0 &&
           cost.own_delta < cost.delta;
}

VeilSpending veil_cost_spend(VeilCost cost);
VeilSpending veil_spending_add(VeilSpending one, VeilSpending other);

/* The total epsilon at any delta; infinite if the own deltas leave nothing of it. */
double veil_spending_epsilon(VeilSpending spending, double delta);

/* Divides `whole` between two releases, so that together they total at most its epsilon at its
 * delta. The second gets its own delta and `share` of the squared strength, strictly between 0 and
 * 1. Fails if a part would be too small to have an epsilon. */
gboolean veil_cost_split(VeilCost whole, double share, VeilCost parts[2], GError **error);
