#include "attacks/interval.h"

#include "base/system.h"

#include <math.h>

enum {
    MAX_TERMS = 100000, /* the fraction needs about the square root of the trials */
    BISECTIONS = 60
};

static double away_from_zero(double x)
{
    return fabs(x) < 1e-300 ? 1e-300 : x;
}

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22), which
 * converges quickly below the mean. */
static double beta_below_mean(double x, double a, double b)
{
    double fraction = 1;
    double upper = 1;
    double lower = 0;
    for (int term = 1; term < MAX_TERMS; term++) {
        const double m = floor(term / 2.0);
        const double top = term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
        const double coefficient = x * top / ((a + term - 1) * (a + term));
        upper = away_from_zero(1 + coefficient / upper);
        lower = 1 / away_from_zero(1 + coefficient * lower);
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) < 1e-14)
            break;
    }
    const double log_beta =
        veil_system_log_gamma(a) + veil_system_log_gamma(b) - veil_system_log_gamma(a + b);
    return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * fraction);
}

static double beta_quantile(double chance, double a, double b)
{
    VeilInterval bracket = {0, 1};
    for (int i = 0; i < BISECTIONS; i++) {
        const double x = (bracket.low + bracket.high) / 2;
        const double below =
            x < (a + 1) / (a + b + 2) ? beta_below_mean(x, a, b) : 1 - beta_below_mean(1 - x, b, a);
        if (below < chance)
            bracket.low = x;
        else
            bracket.high = x;
    }
    return bracket.low;
}

VeilInterval veil_clopper_pearson(double successes, double trials, double risk)
{
    const double failures = trials - successes;
    return (VeilInterval){
        successes > 0 ? beta_quantile(risk / 2, successes, failures + 1) : 0,
        failures > 0 ? 1 - beta_quantile(risk / 2, failures, successes + 1) : 1,
    };
}
