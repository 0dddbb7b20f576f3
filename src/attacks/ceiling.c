#include "attacks/ceiling.h"

#include "privacy/gaussian.h"

#include <math.h>

double veil_supremum_power(double epsilon, double delta, double fpr)
{
    if (isinf(epsilon))
        return 1;
    /* In logarithms, so that a rate of 0 survives an epsilon whose exponential overflows. */
    const double directly = exp(epsilon + log(fpr)) + delta;
    const double by_the_complement = 1 - exp(-epsilon) * (1 - delta - fpr);
    return fmin(fmin(directly, by_the_complement), 1);
}

/* Phi(Phi^-1(fpr) + strength), rounded upward. */
static double gaussian_power(double strength, double fpr)
{
    const double margin = 1e-14; /* more than the point can be too high */
    return veil_normal_tail(veil_normal_tail_point(fpr) - margin - strength);
}

VeilCeiling veil_ceiling_new(const VeilMechanism *mechanism, double noise, double delta,
                             VeilJob *job)
{
    static const double deltas[VEIL_CEILING_PAIRS - 1] = {1e-6, 1e-5, 1e-4, 3e-4, 1e-3, 3e-3,
                                                          0.01, 0.03, 0.07, 0.15, 0.3,  0.6};
    if (!(noise >= VEIL_NEGLIGIBLE_NOISE))
        return (VeilCeiling){.strength = NAN};
    if (!veil_mechanism_is_sampled(mechanism))
        return (VeilCeiling){.strength = sqrt(veil_mechanism_count_gaussians(mechanism)) / noise};

    VeilCeiling ceiling = {.strength = NAN, .count = VEIL_CEILING_PAIRS};
    for (guint i = 0; i < ceiling.count; i++) {
        ceiling.deltas[i] = i < G_N_ELEMENTS(deltas) ? deltas[i] : delta;
        ceiling.epsilons[i] = veil_account_in_job(mechanism, noise, ceiling.deltas[i], job);
    }
    return ceiling;
}

double veil_ceiling_at(const VeilCeiling *ceiling, double fpr)
{
    double power = isnan(ceiling->strength) ? 1 : gaussian_power(ceiling->strength, fpr);
    for (guint i = 0; i < ceiling->count; i++)
        power = fmin(power, veil_supremum_power(ceiling->epsilons[i], ceiling->deltas[i], fpr));
    return power;
}
