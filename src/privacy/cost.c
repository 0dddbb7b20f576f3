#include "privacy/cost.h"

#include "base/error.h"
#include "base/i18n.h"
#include "privacy/gaussian.h"

#include <math.h>

VeilSpending veil_cost_spend(VeilCost cost)
{
    return (VeilSpending){veil_gaussian_strength(cost.epsilon, cost.delta - cost.own_delta),
                          cost.own_delta, cost.delta};
}

VeilSpending veil_spending_add(VeilSpending one, VeilSpending other)
{
    const double own_delta = one.own_delta + other.own_delta;
    return (VeilSpending){hypot(one.strength, other.strength), own_delta,
                          fmax(fmin(one.delta, other.delta), fmin(2 * own_delta, 1))};
}

double veil_spending_epsilon(VeilSpending spending, double delta)
{
    return delta > spending.own_delta
               ? veil_gaussian_epsilon(spending.strength, delta - spending.own_delta)
               : INFINITY;
}

gboolean veil_cost_split(VeilCost whole, double share, VeilCost parts[2], GError **error)
{
    g_assert(share > 0 && share < 1);
    const double margin = 1 - 1e-9; /* so that rounding cannot take the total past the whole */
    const double strength = margin * veil_cost_spend(whole).strength;
    parts[0] =
        (VeilCost){veil_gaussian_epsilon(strength * sqrt(1 - share), whole.delta), whole.delta, 0};
    parts[1] =
        (VeilCost){veil_gaussian_epsilon(strength * sqrt(share), whole.delta - whole.own_delta),
                   whole.delta, whole.own_delta};
    return (parts[0].epsilon > 0 && parts[1].epsilon > 0) ||
           veil_fail(
               error, VEIL_ERROR_SETTING,
               _("This ε is too small to divide at this δ. Choose a larger ε or a smaller δ."));
}
