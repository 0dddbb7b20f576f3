/* The "moment" of order a is ln E[e^((a - 1) loss)], which is a - 1 times the Rényi divergence.
 * Moments add up over steps. */
#include "privacy/renyi.h"

#include "privacy/log-sum.h"
#include "privacy/overlap.h"

/* Standard deviations beyond which a normal density no longer shows in a double. */
#define REACH 12.0

typedef struct {
    const VeilMechanism *mechanism;
    const GArray *overlaps;
    double strength;
    double delta;

    double last_order; /* that was worked out */
    double last_divergence;
    double least_epsilon;
} Question;

static double gaussian_moment(double order, double strength)
{
    return order * (order - 1) * strength * strength / 2;
}

/* The binomial expansion of E[(1 - rate + rate e^loss)^order]. */
static double poisson_moment_by_sum(guint order, double rate, double strength)
{
    const double log_odds = log(rate) - log1p(-rate);
    long double log_chance = order * (long double)log1p(-rate);
    double moment = (double)log_chance;
    for (guint j = 1; j <= order; j++) {
        log_chance += log((order - j + 1.0) / j) + log_odds;
        moment = veil_log_add(moment, (double)log_chance + gaussian_moment(j, strength));
    }
    return moment;
}

/* The same expectation by the trapezoid rule, whose error for so smooth an integrand is below
 * rounding. All its mass lies around two peaks, at 0 and at order * strength. */
static double poisson_moment_by_quadrature(double order, double rate, double strength)
{
    const double step = 0.5 / CLAMP(strength, 1, 25);
    const double log_left_out = log1p(-rate);
    const double log_drawn = log(rate) - strength * strength / 2;
    const double skipped = fmax(0, order * strength - 2 * REACH);
    const int points = (int)((fmin(order * strength, 2 * REACH) + 2 * REACH) / step);

    double sum = -INFINITY;
    for (int i = 0; i <= points; i++) {
        const double near = i * step - REACH;
        const double x = near > REACH ? near + skipped : near;
        const double loss = veil_log_add(log_left_out, log_drawn + x * strength);
        sum = veil_log_add(sum, order * loss - x * x / 2);
    }
    return sum + log(step / sqrt(2 * G_PI));
}

static double poisson_moment(double order, double rate, double strength)
{
    if (rate >= 1)
        return gaussian_moment(order, strength);
    if (order == floor(order))
        return poisson_moment_by_sum((guint)order, rate, strength);
    return poisson_moment_by_quadrature(order, rate, strength);
}

static double bounded_moment(double order, const GArray *overlaps, double strength)
{
    double moment = -INFINITY;
    for (guint i = 0; i < overlaps->len; i++) {
        const VeilOverlap *overlap = &g_array_index(overlaps, VeilOverlap, i);
        moment = veil_log_add(moment, overlap->log_chance +
                                          gaussian_moment(order, overlap->share * strength));
    }
    return moment;
}

static double divergence_at(const Question *question, double order)
{
    const VeilMechanism *mechanism = question->mechanism;
    const double strength = question->strength;
    const double rounding = 1e-14 * order;

    double moment = mechanism->gaussians * gaussian_moment(order, strength);
    if (mechanism->poisson_steps > 0 && mechanism->sampling_rate > 0)
        moment += mechanism->poisson_steps *
                  (poisson_moment(order, mechanism->sampling_rate, strength) + rounding);
    if (mechanism->bounded_steps > 0)
        moment += mechanism->bounded_steps *
                  (bounded_moment(order, question->overlaps, strength) + rounding);
    return moment * (1 + 1e-9) / (order - 1);
}

/* The divergence grows with the order, so one from a lower order can rule this one out unseen. */
static void try_order(Question *question, double order)
{
    const double conversion =
        (-log(question->delta) - log(order)) / (order - 1) + log1p(-1 / order);
    const double at_least = order > question->last_order ? question->last_divergence : 0;
    if (at_least + conversion >= question->least_epsilon)
        return;
    question->last_order = order;
    question->last_divergence = divergence_at(question, order);
    question->least_epsilon = fmin(question->least_epsilon, question->last_divergence + conversion);
}

static void try_orders(Question *question, VeilOrders orders)
{
    for (int order = 2; order <= 1024; order += order < 64 ? 1 : order)
        try_order(question, order);
    if (orders == VEIL_ORDERS_INTEGER)
        return;

    for (int tenths = 11; tenths < 110; tenths++)
        try_order(question, tenths / 10.0);
    if (orders == VEIL_ORDERS_FRACTIONAL)
        return;

    for (int hundredths = 101; hundredths < 110; hundredths++)
        try_order(question, hundredths / 100.0);
    for (int quarters = 25; quarters <= 64; quarters++)
        try_order(question, round(exp2(quarters / 4.0)));
}

double veil_renyi_epsilon(const VeilMechanism *mechanism, double noise, double delta,
                          VeilOrders orders)
{
    if (!(noise >= VEIL_NEGLIGIBLE_NOISE))
        return INFINITY;
    if (!veil_mechanism_reads_data(mechanism))
        return 0;
    g_autoptr(GArray) overlaps = mechanism->bounded_steps > 0 ? veil_overlaps_new(mechanism) : NULL;
    Question question = {mechanism, overlaps, 1 / noise, delta, .least_epsilon = INFINITY};
    try_orders(&question, orders);
    return fmax(0, question.least_epsilon);
}
