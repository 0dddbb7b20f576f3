#include "methods/budget.h"

#include "methods/fit.h"

#include <math.h>

static const double least_count = 10;
static const double rate_share = 0.05; /* of epsilon and of delta */

static double release_count(const VeilBudget *budget, const VeilFit *fit)
{
    g_auto(VeilExactSum) sum = veil_exact_sum_new(1, 1);
    for (guint32 i = 0; i < fit->split->train.count; i++)
        veil_exact_sum_count(&sum, 0);
    float count = 0;
    veil_budget_release(budget, 1, &sum, (VeilMatrix){1, 1, &count});
    return fmax(count, least_count);
}

/* A sampling rate from the exact count would give that away. The rate in turn decides the noise of
 * all that follows, so its count is paid for apart, and the two epsilons are added. */
static gboolean choose_rate(VeilBudget *budget, const VeilFit *fit, GError **error)
{
    const VeilMechanism plan = {.gaussians = 1};
    budget->noise =
        veil_noise_new(&plan, rate_share * fit->recipe.epsilon, rate_share * fit->recipe.delta,
                       fit->random, fit->tap, fit->job, error);
    if (budget->noise == NULL)
        return FALSE;
    budget->weight_of_share = 1;
    budget->sampling.assumed_population = release_count(budget, fit);
    budget->sampling.keys = fit->cohort->declared.rows->keys;
    budget->sampling.key_places = fit->split->train.patients;
    return TRUE;
}

gboolean veil_budget_open(VeilBudget *budget, const VeilFit *fit, guint shares, GError **error)
{
    g_assert(shares < VEIL_WHOLE_BUDGET);
    const VeilRecipe *recipe = &fit->recipe;
    *budget = (VeilBudget){.sampling = veil_fit_poisson_sampling(fit), .is_exact = fit->is_exact};
    if (veil_cohort_has_ranges(fit->cohort) && recipe->batch != G_MAXUINT &&
        !choose_rate(budget, fit, error))
        return FALSE;

    /* A step at rate q costs about q² of a full one. Weights that are multiples of 2^-30 add up
     * without rounding in any order, so what is spent equals what is planned, to the bit. */
    const double rate = veil_sampling_get_rate(&budget->sampling);
    const double weight = recipe->steps * rate * rate / (VEIL_WHOLE_BUDGET - shares);
    budget->weight_of_share = ceil(weight * 0x1p30) * 0x1p-30;
    VeilMechanism plan = {.gaussians = shares * budget->weight_of_share};
    veil_mechanism_add_steps(&plan, &budget->sampling, recipe->steps);
    if (budget->noise != NULL)
        return veil_noise_replan(budget->noise, &plan, recipe->epsilon, recipe->delta, fit->job,
                                 error);
    budget->noise = veil_fit_new_noise(fit, &plan, error);
    return budget->noise != NULL;
}

gboolean veil_budget_open_whole(VeilBudget *budget, const VeilFit *fit, GError **error)
{
    const VeilMechanism plan = {.gaussians = VEIL_WHOLE_BUDGET * VEIL_WEIGHT_OF_SHARE};
    *budget = (VeilBudget){.noise = veil_fit_new_noise(fit, &plan, error),
                           .weight_of_share = VEIL_WEIGHT_OF_SHARE,
                           .is_exact = fit->is_exact};
    return budget->noise != NULL;
}

void veil_budget_clear(VeilBudget *budget)
{
    g_clear_pointer(&budget->noise, veil_noise_free);
}

double veil_budget_get_deviation(const VeilBudget *budget, double share, double sensitivity)
{
    return veil_noise_get_multiplier(budget->noise) * sensitivity /
           sqrt(share * budget->weight_of_share);
}

void veil_budget_release(const VeilBudget *budget, double share, VeilExactSum *sum,
                         VeilMatrix noisy)
{
    g_assert(sum->length == noisy.rows * noisy.columns);
    const VeilPassage passage = {share * budget->weight_of_share, budget->is_exact, FALSE};
    veil_noise_release_units(budget->noise, passage, sum, noisy.cells);
}

/* The last step takes what rounding leaves, so the total never depends on the number of steps. */
void veil_budget_release_step(const VeilBudget *budget, guint share, guint step, guint steps,
                              VeilExactSum *sum, VeilMatrix noisy)
{
    g_assert(step < steps && sum->length == noisy.rows * noisy.columns);
    const double whole = share * budget->weight_of_share;
    const double each = floor(whole / steps * 0x1p30) * 0x1p-30;
    const VeilPassage passage = {step + 1 < steps ? each : whole - step * each, budget->is_exact,
                                 TRUE};
    veil_noise_release_units(budget->noise, passage, sum, noisy.cells);
}

double veil_budget_release_classes(const VeilBudget *budget, const VeilFit *fit,
                                   VeilMatrix *prevalence)
{
    const VeilGroup *train = &fit->split->train;
    const VeilMatrix counts = *prevalence = veil_matrix_new(1, fit->cohort->class_count);
    g_auto(VeilExactSum) sum = veil_exact_sum_new(counts.columns, 1);
    for (guint32 i = 0; i < train->count; i++)
        veil_exact_sum_count(&sum, (size_t)fit->cohort->labels[train->patients[i]]);
    veil_budget_release(budget, VEIL_CLASS_COUNT_SHARE, &sum, counts);
    /* No class is ruled out by a count that noise could have made zero. */
    const double least = fmax(veil_budget_get_deviation(budget, VEIL_CLASS_COUNT_SHARE, 1), 0.5);
    double total = 0;
    for (size_t label = 0; label < counts.columns; label++)
        total += fmax(counts.cells[label], least);
    for (size_t label = 0; label < counts.columns; label++)
        counts.cells[label] = (float)(fmax(counts.cells[label], least) / total);
    return fmax(total, least_count);
}
