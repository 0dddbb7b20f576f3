#include "attacks/odds.h"

#include "attacks/ceiling.h"
#include "privacy/gaussian.h"

#define LEAST_EPSILON 1e-3

static double odds_for_strength(double strength, double false_alarms)
{
    return veil_ceiling_at(&(VeilCeiling){.strength = strength}, false_alarms);
}

double veil_odds_for_epsilon(double epsilon, double delta, double false_alarms)
{
    if (isinf(epsilon))
        return 1;
    /* veil_gaussian_strength() errs slightly low, so the result is raised to stay a bound. */
    return odds_for_strength(veil_gaussian_strength(epsilon, delta) * (1 + 1e-9), false_alarms);
}

double veil_odds_to_epsilon(double caught, double delta, double false_alarms)
{
    double low = 0;
    double high = 40;
    for (int i = 0; i < 60; i++) {
        const double middle = (low + high) / 2;
        if (odds_for_strength(middle, false_alarms) <= caught)
            low = middle;
        else
            high = middle;
    }
    const double exact = veil_gaussian_epsilon(low, delta);
    if (exact < LEAST_EPSILON)
        return 0;
    const double scale = pow(10, 2 - floor(log10(exact)));
    const double digits = floor(exact * scale);
    const gboolean holds = veil_odds_for_epsilon(digits / scale, delta, false_alarms) <= caught;
    return (holds ? digits : digits - 1) / scale;
}

guint veil_odds_out_of_100(double share)
{
    /* Comparing quotients keeps 0.07 from becoming 8, as 100 * 0.07 would make it. */
    const guint nearest = (guint)lround(100 * CLAMP(share, 0, 1));
    return nearest < 100 && nearest / 100.0 < share ? nearest + 1 : nearest;
}
