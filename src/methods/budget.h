/* One run's privacy budget, divided between its preparatory sums and its steps of training. */
#pragma once

#include "methods/method.h"

/* Shares are in thousandths of the budget. Training gets what the sums leave. */
enum {
    VEIL_WHOLE_BUDGET = 1000
};

typedef struct {
    VeilNoise *noise;
    VeilSampling sampling; /* of the steps */
    double weight_of_share;
    gboolean is_exact;
} VeilBudget;

/* Plans for the recipe's steps, and for sums whose shares add to `shares`. */
gboolean veil_budget_open(VeilBudget *budget, const VeilFit *fit, guint shares, GError **error);
void veil_budget_clear(VeilBudget *budget);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilBudget, veil_budget_clear)

/* The standard deviation of the noise that such a sum gets; 0 without privacy. */
double veil_budget_get_deviation(const VeilBudget *budget, guint share, double sensitivity);

/* Fills `noisy`, which has as many cells, with `sum` plus noise. Overwrites `sum`. */
void veil_budget_release(const VeilBudget *budget, guint share, VeilExactSum *sum,
                         VeilMatrix noisy);

/* The number of training patients, with noise, and never below 10. */
double veil_budget_release_count(const VeilBudget *budget, guint share, const VeilFit *fit);
