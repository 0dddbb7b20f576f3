#include "privacy/accountant.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "privacy/gaussian.h"
#include "privacy/pld.h"
#include "privacy/renyi.h"

#include <math.h>

static gboolean check_batches(const VeilMechanism *mechanism, GError **error)
{
    if (mechanism->population == 0 || mechanism->batch == 0 || mechanism->terms == 0)
        return veil_fail(error, VEIL_ERROR_SETTING, "%s",
                         _("The population, the batch and the terms must each be at least 1."));
    if (mechanism->batch > mechanism->population)
        return veil_fail(error, VEIL_ERROR_SETTING,
                         _("A batch of %s cannot be drawn from a population of %s. Make the batch "
                           "no larger than the population."),
                         veil_number_show_count(mechanism->batch).text,
                         veil_number_show_count(mechanism->population).text);
    if (MIN(mechanism->terms, mechanism->batch) > VEIL_MAX_PATIENTS)
        return veil_fail(error, VEIL_ERROR_LIMIT,
                         _("The batch and the terms cannot both be above %s. Lower one of them."),
                         veil_number_show_count(VEIL_MAX_PATIENTS).text);
    return TRUE;
}

gboolean veil_mechanism_check(const VeilMechanism *mechanism, double delta, GError **error)
{
    if (!(delta > 0 && delta < 1))
        return veil_fail(error, VEIL_ERROR_SETTING, _("Delta must be above 0 and below 1, not %s."),
                         veil_number_print(delta).text);
    if (mechanism->poisson_steps > 0 &&
        !(mechanism->sampling_rate >= 0 && mechanism->sampling_rate <= 1))
        return veil_fail(error, VEIL_ERROR_SETTING,
                         _("The sampling rate must be from 0 to 1, not %s."),
                         veil_number_print(mechanism->sampling_rate).text);
    if (!(mechanism->gaussians >= 0 && isfinite(mechanism->gaussians)))
        return veil_fail(
            error, VEIL_ERROR_SETTING,
            _("The number of Gaussian releases must be finite and at least 0, not %s."),
            veil_number_print(mechanism->gaussians).text);
    return mechanism->bounded_steps == 0 || check_batches(mechanism, error);
}

/* The same run, with every step on a full batch counted as the plain Gaussian that it is. */
static VeilMechanism simplify(const VeilMechanism *mechanism)
{
    VeilMechanism simple = *mechanism;
    if (simple.sampling_rate >= 1)
        simple.gaussians += simple.poisson_steps;
    if (simple.sampling_rate >= 1 || simple.sampling_rate == 0)
        simple.poisson_steps = 0;
    if (simple.batch >= simple.population) {
        simple.gaussians += simple.bounded_steps;
        simple.bounded_steps = 0;
    }
    return simple;
}

gboolean veil_mechanism_is_sampled(const VeilMechanism *mechanism)
{
    const VeilMechanism simple = simplify(mechanism);
    return simple.poisson_steps > 0 || simple.bounded_steps > 0;
}

double veil_mechanism_count_gaussians(const VeilMechanism *mechanism)
{
    return simplify(mechanism).gaussians;
}

gboolean veil_mechanism_reads_data(const VeilMechanism *mechanism)
{
    return veil_mechanism_is_sampled(mechanism) || simplify(mechanism).gaussians > 0;
}

double veil_account_in_job(const VeilMechanism *mechanism, double noise, double delta, VeilJob *job)
{
    if (!(noise >= VEIL_NEGLIGIBLE_NOISE))
        return INFINITY;

    /* Sampling never weakens privacy, so the epsilon for full batches is always an upper bound. */
    const VeilMechanism simple = simplify(mechanism);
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
    const VeilMechanism simple = simplify(mechanism);
    return veil_pld_estimate(&simple, noise, delta, job);
}

double veil_account(const VeilMechanism *mechanism, double noise, double delta)
{
    return veil_account_in_job(mechanism, noise, delta, NULL);
}
