/* One run's privacy budget, divided between its preparatory sums and its steps of training. */
#pragma once

#include "methods/method.h"

/* Shares are in thousandths of the budget. Training gets what the sums leave. */
enum {
    VEIL_WHOLE_BUDGET = 1000,
    VEIL_CLASS_COUNT_SHARE = 30,
};

/* In plain Gaussians, where the whole budget goes to shares. */
#define VEIL_WEIGHT_OF_SHARE 0x1p-10

typedef struct {
    VeilNoise *noise;
    VeilSampling sampling; /* of the steps */
    double weight_of_share;
    gboolean is_exact;
} VeilBudget;

/* Plans for the recipe's steps, and for sums whose shares add to `shares`. */
gboolean veil_budget_open(VeilBudget *budget, const VeilFit *fit, guint shares, GError **error);
/* Plans for shares alone. Its steps take everybody, and may be counted after a noisy sum. */
gboolean veil_budget_open_whole(VeilBudget *budget, const VeilFit *fit, GError **error);
void veil_budget_clear(VeilBudget *budget);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilBudget, veil_budget_clear)

/* The standard deviation of the noise that such a sum gets; 0 without privacy. */
double veil_budget_get_deviation(const VeilBudget *budget, double share, double sensitivity);

/* Fills `noisy`, which has as many cells, with `sum` plus noise. Overwrites `sum`. */
void veil_budget_release(const VeilBudget *budget, double share, VeilExactSum *sum,
                         VeilMatrix noisy);

/* The same for step `step`, from 0, of `steps` that divide `share` between them. */
void veil_budget_release_step(const VeilBudget *budget, guint share, guint step, guint steps,
                              VeilExactSum *sum, VeilMatrix noisy);

/* Spends VEIL_CLASS_COUNT_SHARE. Sets `prevalence` to a new row of each class's noisy share, none
 * of them 0, and returns the noisy number of training patients. */
double veil_budget_release_classes(const VeilBudget *budget, const VeilFit *fit,
                                   VeilMatrix *prevalence);
