#include "stand-in/purse.h"

/* Multiples of 2^-30 add up without rounding, in any order. */
static double round_down(double share)
{
    return floor(share * 0x1p30) * 0x1p-30;
}

double veil_purse_get_deviation(const VeilPurse *purse, double share, double sensitivity)
{
    return veil_noise_get_multiplier(purse->noise) * sensitivity / sqrt(round_down(share));
}

double veil_purse_release(VeilPurse *purse, double share, VeilExactSum *sum, float *noisy)
{
    const VeilPassage passage = {round_down(share), .is_exact = purse->is_exact};
    purse->left -= passage.weight;
    g_assert(passage.weight > 0 && purse->left >= 0);
    veil_noise_release_units(purse->noise, passage, sum, noisy);
    return veil_purse_get_deviation(purse, share, sum->sensitivity);
}

VeilBudget veil_purse_lend(VeilPurse *purse, double share, guint thousandths)
{
    const VeilBudget budget = {.noise = purse->noise,
                               .weight_of_share = round_down(share / thousandths),
                               .is_exact = purse->is_exact};
    purse->left -= thousandths * budget.weight_of_share;
    return budget;
}

/* Michelot's algorithm: take the same from every count that stays positive. */
void veil_project_counts(double *counts, size_t length, double total)
{
    double cut = -INFINITY;
    for (size_t earlier = length + 1, kept = length; kept < earlier;) {
        double sum = 0;
        earlier = isinf(cut) ? length + 1 : kept;
        kept = 0;
        for (size_t i = 0; i < length; i++) {
            sum += counts[i] > cut ? counts[i] : 0;
            kept += counts[i] > cut;
        }
        cut = kept > 0 ? (sum - total) / (double)kept : cut;
    }
    for (size_t i = 0; i < length; i++)
        counts[i] = fmax(counts[i] - cut, 0);
}
