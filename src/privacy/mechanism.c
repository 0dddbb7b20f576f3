#include "privacy/mechanism.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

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

VeilMechanism veil_mechanism_simplify(const VeilMechanism *mechanism)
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
    const VeilMechanism simple = veil_mechanism_simplify(mechanism);
    return simple.poisson_steps > 0 || simple.bounded_steps > 0;
}

double veil_mechanism_count_gaussians(const VeilMechanism *mechanism)
{
    return veil_mechanism_simplify(mechanism).gaussians;
}

gboolean veil_mechanism_reads_data(const VeilMechanism *mechanism)
{
    return veil_mechanism_is_sampled(mechanism) || veil_mechanism_simplify(mechanism).gaussians > 0;
}
