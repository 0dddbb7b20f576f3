/* Epsilon is close to a power of the noise, so the secant method on their logarithms needs only a
 * few trials. Whatever the search does, the answer is a noise that was tried and found enough. */
#include "privacy/accountant.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

#include <math.h>

#define LEAST_NOISE 1e-9
#define MOST_NOISE 1e15

typedef struct {
    double noise;
    double spent;
} Trial;

typedef struct {
    double aim;
    double power;     /* of the noise that epsilon is near, as last seen */
    Trial too_little; /* its noise is 0 until there is one */
    Trial enough;     /* and this one's infinite */
    Trial latest;
} Search;

/* Treats the run as one Gaussian, and its epsilon as mu^2 / 2 + mu sqrt(ln(1 / delta)). */
static double first_guess(const VeilMechanism *mechanism, double epsilon, double delta)
{
    double releases = mechanism->gaussians;
    if (mechanism->poisson_steps > 0)
        releases += mechanism->poisson_steps * pow(mechanism->sampling_rate, 2);
    if (mechanism->bounded_steps > 0)
        releases +=
            mechanism->bounded_steps * pow((double)mechanism->batch / mechanism->population, 2);
    const double reach = sqrt(-log(delta));
    return sqrt(releases) * (sqrt(reach * reach + 2 * epsilon) + reach) / epsilon / 2;
}

static void record(Search *search, Trial trial)
{
    const double power =
        log(trial.spent / search->latest.spent) / log(trial.noise / search->latest.noise);
    if (power < 0 && isfinite(power))
        search->power = power;
    search->latest = trial;
}

static double next_guess(const Search *search, gboolean halve)
{
    const Trial latest = search->latest;
    const double factor = pow(search->aim / latest.spent, 1 / search->power);
    const double guess = latest.noise * CLAMP(factor, 1.0 / 16, 16);

    const double low = search->too_little.noise;
    const double high = search->enough.noise;
    if (low == 0 || isinf(high))
        return halve ? latest.noise * (low == 0 ? 0.25 : 4) : guess;
    return !halve && guess > low && guess < high ? guess : sqrt(low * high);
}

static gboolean has_room(const Search *search)
{
    return search->enough.noise > LEAST_NOISE && search->too_little.noise < MOST_NOISE &&
           search->enough.noise > search->too_little.noise * (1 + 1e-11);
}

/* Improves a guess, and the search's power, with trials that are cheap but prove nothing. */
static double scout(const VeilMechanism *mechanism, double delta, double guess, Search *search,
                    VeilJob *job)
{
    Search rough = *search;
    for (int i = 0; i < 6 && !(fabs(rough.latest.spent / rough.aim - 1) < 0.01); i++) {
        const Trial trial = {guess, veil_account_roughly(mechanism, guess, delta, job)};
        if (!(trial.spent > 0 && isfinite(trial.spent)))
            break;
        record(&rough, trial);
        guess = next_guess(&rough, FALSE);
    }
    search->power = rough.power;
    return guess;
}

gboolean veil_calibrate(const VeilMechanism *mechanism, double epsilon, double delta, VeilJob *job,
                        double *noise, GError **error)
{
    if (!veil_mechanism_check(mechanism, delta, error))
        return FALSE;
    if (!(epsilon > 0))
        return veil_fail(error, VEIL_ERROR_SETTING, _("Epsilon must be above 0, not %s."),
                         veil_number_print(epsilon).text);
    *noise = 0;
    if (isinf(epsilon))
        return TRUE;

    const double slack = veil_mechanism_is_sampled(mechanism) ? 1e-4 : 1e-9;
    Search search = {.aim = epsilon * (1 - slack / 2), .power = -1.2, .enough = {INFINITY, 0}};
    double guess = first_guess(mechanism, epsilon, delta);
    if (veil_mechanism_is_sampled(mechanism))
        guess = scout(mechanism, delta, guess, &search, job);
    for (int i = 0; has_room(&search) && search.enough.spent <= epsilon * (1 - slack); i++) {
        Trial trial = {.noise = fmin(fmax(guess, LEAST_NOISE), MOST_NOISE)};
        trial.spent = veil_account_in_job(mechanism, trial.noise, delta, job);
        if (!veil_job_check(job, error))
            return FALSE;
        *(trial.spent <= epsilon ? &search.enough : &search.too_little) = trial;
        record(&search, trial);
        /* Where the secant is slow, halving the interval every other time ensures an end. */
        guess = next_guess(&search, i >= 8 && i % 2 == 0);
    }
    if (isinf(search.enough.noise))
        return veil_fail(error, VEIL_ERROR_SETTING,
                         _("No usable amount of noise gives an epsilon as small as %s. Raise "
                           "epsilon or delta."),
                         veil_number_print(epsilon).text);
    *noise = search.enough.noise;
    return TRUE;
}
