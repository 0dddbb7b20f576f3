#include "privacy/accountant.h"

#include "privacy/gaussian.h"
#include "privacy/pld.h"
#include "privacy/renyi.h"

#include <math.h>

double veil_account_in_job(const VeilMechanism *mechanism, double noise, double delta, VeilJob *job)
{
    if (!(noise >= VEIL_NEGLIGIBLE_NOISE))
        return INFINITY;

    /* Sampling never weakens privacy, so the epsilon for full batches is always an upper bound. */
    const VeilMechanism simple = veil_mechanism_simplify(mechanism);
    const double releases = simple.gaussians + simple.poisson_steps + simple.bounded_steps;
    const double unsampled = veil_gaussian_epsilon(sqrt(releases) / noise, delta);
    if (!veil_mechanism_is_sampled(&simple) || unsampled == 0)
        return unsampled;

    const double tight = veil_pld_epsilon(&simple, noise, delta, job);
    if (!veil_job_check(job, NULL))
        return unsampled;
    const VeilOrders orders = isfinite(tight) ? VEIL_ORDERS_FRACTIONAL : VEIL_ORDERS_WIDE;
    return fmin(fmin(unsampled, tight), veil_renyi_epsilon(&simple, noise, delta, orders));
}

double veil_account_roughly(const VeilMechanism *mechanism, double noise, double delta,
                            VeilJob *job)
{
    const VeilMechanism simple = veil_mechanism_simplify(mechanism);
    return veil_pld_estimate(&simple, noise, delta, job);
}

double veil_account(const VeilMechanism *mechanism, double noise, double delta)
{
    return veil_account_in_job(mechanism, noise, delta, NULL);
}
