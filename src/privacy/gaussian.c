#include "privacy/gaussian.h"

#include <float.h>
#include <glib.h>
#include <math.h>

double veil_normal_tail(double x)
{
    return 0.5 * erfc(x / G_SQRT2);
}

double veil_normal_tail_point(double chance)
{
    double low = -40;
    double high = 40;
    for (int i = 0; i < 56; i++) {
        const double middle = (low + high) / 2;
        if (veil_normal_tail(middle) > chance)
            low = middle;
        else
            high = middle;
    }
    return high;
}

static double log_normal_tail(double x)
{
    if (x < 30)
        return log(veil_normal_tail(x));

    /* erfc() is about to underflow. The first term left out is below 1e-15. */
    const double u = 1 / (x * x);
    const double series = -u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u * (1 - 9 * u * (1 - 11 * u)))));
    return -x * x / 2 - log(x * sqrt(2 * G_PI)) + log1p(series);
}

static double log_delta(double epsilon, double strength)
{
    const double first = log_normal_tail(epsilon / strength - strength / 2);
    const double second = log_normal_tail(epsilon / strength + strength / 2);
    if (isinf(first))
        return first;

    /* The two terms may nearly cancel, so a bound on their rounding error is added to delta. */
    const double rounding = 8 * DBL_EPSILON * (1 + fabs(epsilon) - second);
    return first + log(-expm1(fmin(epsilon + second - first, 0) - rounding));
}

double veil_gaussian_delta(double epsilon, double strength)
{
    return exp(log_delta(epsilon, strength));
}

double veil_gaussian_epsilon(double strength, double delta)
{
    const double allowed = log(delta);
    if (strength == 0 || log_delta(0, strength) <= allowed)
        return 0;

    /* The privacy loss is normal, and passes `high` with a chance below delta. */
    double low = 0;
    double high = strength * (strength / 2 + sqrt(-2 * allowed));
    for (int i = 0; i < 64 && isfinite(high); i++) {
        const double middle = (low + high) / 2;
        if (log_delta(middle, strength) <= allowed)
            high = middle;
        else
            low = middle;
    }
    return high * (1 + 1e-13);
}

double veil_gaussian_strength(double epsilon, double delta)
{
    double low = 0;
    double high = 1;
    while (veil_gaussian_epsilon(high, delta) <= epsilon)
        high *= 2;
    for (int i = 0; i < 96; i++) {
        const double middle = (low + high) / 2;
        if (veil_gaussian_epsilon(middle, delta) <= epsilon)
            low = middle;
        else
            high = middle;
    }
    return low;
}
