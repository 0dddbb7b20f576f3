#include "base/error.h"
#include "base/random.h"
#include "peer-figures.h"
#include "privacy/accountant.h"
#include "privacy/gaussian.h"
#include "privacy/pld.h"
#include "privacy/renyi.h"
#include "support/support.h"

#include <math.h>

#define assert_close(value, expected, share)                                                       \
    g_assert_cmpfloat_with_epsilon(value, expected, (share) * (expected))

static double between(VeilRandom *random, double low, double high)
{
    return low * pow(high / low, veil_random_uniform(random));
}

static VeilMechanism gcn(guint steps, guint population, guint batch, guint terms)
{
    return (VeilMechanism){
        .bounded_steps = steps, .population = population, .batch = batch, .terms = terms};
}

/* The textbook formula, in long doubles and with none of the library's care. */
static double plain_delta(double epsilon, double strength)
{
    if (strength == 0)
        return fmax(0, -expm1(epsilon));
    const long double middle = (long double)epsilon / strength;
    return (double)((erfcl((middle - strength / 2) / sqrtl(2)) -
                     expl(epsilon) * erfcl((middle + strength / 2) / sqrtl(2))) /
                    2);
}

static void check_renyi(const VeilMechanism *mechanism, const PeerFigures *peer)
{
    assert_close(veil_renyi_epsilon(mechanism, peer->noise, peer->delta, VEIL_ORDERS_INTEGER),
                 peer->integer, 1e-6);
    assert_close(veil_renyi_epsilon(mechanism, peer->noise, peer->delta, VEIL_ORDERS_FRACTIONAL),
                 peer->fractional, 1e-6);
}

static void test_peers_poisson(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(poisson_cases); i++) {
        const PoissonCase *row = &poisson_cases[i];
        const PeerFigures *peer = &row->peer;
        const VeilMechanism mechanism = {
            .poisson_steps = row->steps, .sampling_rate = row->rate, .gaussians = row->gaussians};
        check_renyi(&mechanism, peer);

        const double answers[] = {veil_account(&mechanism, peer->noise, peer->delta),
                                  veil_pld_epsilon(&mechanism, peer->noise, peer->delta, NULL)};
        for (size_t j = 0; j < G_N_ELEMENTS(answers); j++) {
            g_assert_cmpfloat(answers[j], >=, peer->tight - 0.001);
            g_assert_cmpfloat(answers[j], <=, peer->tight + 0.01);
            /* The figures have ten digits. */
            g_assert_cmpfloat(answers[j], >=, peer->floor * (1 - 1e-9));
        }
        if (row->rate == 1)
            assert_close(answers[0], peer->floor, 1e-8);
    }
}

static void test_peers_gcn(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(gcn_cases); i++) {
        const GcnCase *row = &gcn_cases[i];
        const VeilMechanism mechanism = gcn(row->steps, row->population, row->batch, row->terms);
        check_renyi(&mechanism, &row->peer);
        const double epsilon = veil_account(&mechanism, row->peer.noise, row->peer.delta);
        g_assert_cmpfloat(epsilon, <, 0.96 * row->peer.fractional);
        g_assert_cmpfloat(epsilon, >, 0.8 * row->peer.fractional);
    }
}

static void test_gaussian_is_exact(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    for (int i = 0; i < 300; i++) {
        const double strength = between(random, 1e-3, 60);
        const double delta = between(random, 1e-40, 1e-4);
        const double epsilon = veil_gaussian_epsilon(strength, delta);
        g_assert_cmpfloat(plain_delta(epsilon, strength), <=, delta);
        g_assert_cmpfloat(plain_delta(epsilon * (1 - 1e-7), strength), >, delta);
        assert_close(veil_gaussian_delta(epsilon, strength), delta, 1e-6);
    }
}

/* With a rate of 1, the steps go through the whole convolution and the answer is known. */
static void test_distribution_is_never_below_exact(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(2);
    for (int i = 0; i < 40; i++) {
        const VeilMechanism mechanism = {.poisson_steps = (guint)between(random, 1, 20000),
                                         .sampling_rate = 1,
                                         .gaussians = i % 3};
        const double strength = between(random, 1e-3, 40);
        const double noise = sqrt(mechanism.poisson_steps + mechanism.gaussians) / strength;
        const double delta = between(random, 1e-8, 1e-4);
        const double epsilon = veil_pld_epsilon(&mechanism, noise, delta, NULL);
        g_assert_cmpfloat(plain_delta(epsilon, strength), <=, delta);
        g_assert_cmpfloat(plain_delta(epsilon * 0.999, strength), >, delta);
    }
}

static double delta_of_one_step(double epsilon, double rate, double noise)
{
    const double excess = expm1(epsilon) / rate;
    return excess > -1 ? rate * plain_delta(log1p(excess), 1 / noise) : -expm1(epsilon);
}

/* Integrates the second step's closed form over the first step's output. */
static double delta_of_two_steps(double epsilon, double rate, double noise)
{
    const double spacing = 0.005;
    double delta = 0;
    for (int i = -2000; i <= 3000; i++) {
        const double x = i * spacing;
        const double ratio = 1 - rate + rate * exp((x - 0.5 / noise) / noise);
        delta += exp(-x * x / 2) * ratio * delta_of_one_step(epsilon - log(ratio), rate, noise);
    }
    return delta * spacing / sqrt(2 * G_PI);
}

static void test_poisson_against_integration(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(3);
    for (guint i = 0; i < 24; i++) {
        const double rate = between(random, 0.005, 0.95);
        const double noise = between(random, 0.3, 50);
        const VeilMechanism mechanism = {.poisson_steps = 1 + i % 2, .sampling_rate = rate};
        double (*delta_at)(double, double, double) = i % 2 ? delta_of_two_steps : delta_of_one_step;
        const double epsilon = veil_account(&mechanism, noise, 1e-6);
        g_assert_cmpfloat(delta_at(epsilon, rate, noise), <=, 1e-6);
        g_assert_cmpfloat(delta_at(epsilon * 0.999, rate, noise), >, 1e-6);
    }
}

/* Counts every possible batch, then every sequence of overlaps. Each sequence is one Gaussian. */
static double gcn_delta_by_brute_force(const VeilMechanism *mechanism, double noise, double epsilon)
{
    double batches_with[8] = {0};
    double batches = 0;
    for (guint members = 0; members < 1U << mechanism->population; members++) {
        if (__builtin_popcount(members) == (int)mechanism->batch) {
            batches_with[__builtin_popcount(members & ((1U << mechanism->terms) - 1))]++;
            batches++;
        }
    }
    const guint choices = mechanism->terms + 1;
    double delta = 0;
    for (guint code = 0; code < (guint)round(pow(choices, mechanism->bounded_steps)); code++) {
        double chance = 1;
        double squares = 0;
        for (guint step = 0, rest = code; step < mechanism->bounded_steps; step++) {
            chance *= batches_with[rest % choices] / batches;
            squares += pow(rest % choices, 2);
            rest /= choices;
        }
        delta += chance * plain_delta(epsilon, sqrt(squares) / (mechanism->terms * noise));
    }
    return delta;
}

static void test_gcn_against_brute_force(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(4);
    for (guint i = 0; i < 30; i++) {
        const guint batch = 1 + veil_random_below(random, 12);
        const VeilMechanism mechanism = gcn(1 + i % 4, 12, batch, 1 + veil_random_below(random, 6));
        const double noise = between(random, 0.1, 300);
        const double epsilon = veil_account(&mechanism, noise, 1e-6);
        g_assert_cmpfloat(gcn_delta_by_brute_force(&mechanism, noise, epsilon), <=, 1e-6);
        g_assert_cmpfloat(gcn_delta_by_brute_force(&mechanism, noise, epsilon * 0.999), >, 1e-6);
    }
}

/* So large an overlap hardly varies, and the run is all but a Gaussian on half the sensitivity. */
static void test_gcn_with_many_terms(void)
{
    const VeilMechanism mechanism = gcn(4, 200000, 100000, 50000);
    const double typical = veil_gaussian_epsilon(1, 1e-5);
    const double epsilon = veil_account(&mechanism, 1, 1e-5);
    g_assert_cmpfloat(epsilon, >=, typical);
    g_assert_cmpfloat(epsilon, <=, typical * 1.003);

    const VeilMechanism beyond = gcn(10, 20, 5, 31);
    const VeilMechanism capped = gcn(10, 20, 5, 20);
    g_assert_cmpfloat(veil_account(&beyond, 1, 1e-5), ==, veil_account(&capped, 1, 1e-5));
}

static void test_monotone(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(5);
    for (guint i = 0; i < 16; i++) {
        const guint steps = (guint)between(random, 1, 1000);
        const double rate = between(random, 0.01, 0.8);
        const double noise = between(random, 0.3, 100);
        const double delta = between(random, 1e-11, 1e-5);
        const VeilMechanism poisson = {.poisson_steps = steps, .sampling_rate = rate};
        const VeilMechanism mechanism = i % 2 ? poisson : gcn(steps, 1000, (guint)(1000 * rate), 6);
        const double epsilon = veil_account(&mechanism, noise, delta);
        g_assert_cmpfloat(veil_account(&mechanism, noise * 1.02, delta), <, epsilon);
        g_assert_cmpfloat(veil_account(&mechanism, noise, delta * 2), <, epsilon);
        g_assert_cmpfloat(veil_renyi_epsilon(&mechanism, noise, delta, VEIL_ORDERS_FRACTIONAL), >=,
                          epsilon);

        VeilMechanism costlier[] = {mechanism, mechanism, mechanism};
        costlier[0].poisson_steps *= 2;
        costlier[0].bounded_steps *= 2;
        costlier[1].sampling_rate *= 1.2;
        costlier[1].batch += mechanism.batch / 5;
        costlier[2].gaussians = 1;
        for (size_t j = 0; j < G_N_ELEMENTS(costlier); j++)
            g_assert_cmpfloat(veil_account(&costlier[j], noise, delta), >, epsilon);
    }
}

static void test_never_negative(void)
{
    for (int tenths = 0; tenths <= 10; tenths += 5) {
        const VeilMechanism mechanism = {.poisson_steps = 1, .sampling_rate = tenths / 10.0};
        g_assert_cmpfloat(veil_account(&mechanism, 1000, 0.01), ==, 0);
        g_assert_cmpfloat(veil_renyi_epsilon(&mechanism, 1000, 0.01, VEIL_ORDERS_WIDE), ==, 0);
    }
}

static void test_long_run_fits_the_grid(void)
{
    const VeilMechanism mechanism = {.poisson_steps = 500, .sampling_rate = 0.2};
    const double loose = veil_renyi_epsilon(&mechanism, 1, 1e-5, VEIL_ORDERS_FRACTIONAL);
    const double tight = veil_pld_epsilon(&mechanism, 1, 1e-5, NULL);
    g_assert_cmpfloat(tight, <, loose);
    g_assert_cmpfloat(tight, >, 0.9 * loose);
}

static void test_tiny_delta_falls_back(void)
{
    const VeilMechanism mechanism = {.poisson_steps = 200, .sampling_rate = 0.1};
    g_assert_true(isinf(veil_pld_epsilon(&mechanism, 1.5, 1e-10, NULL)));
    g_assert_cmpfloat(veil_account(&mechanism, 1.5, 1e-10), ==,
                      veil_renyi_epsilon(&mechanism, 1.5, 1e-10, VEIL_ORDERS_WIDE));
}

static void test_extremes(void)
{
    const VeilMechanism mechanisms[] = {
        {.gaussians = 1e9},
        {.poisson_steps = 1000000000, .sampling_rate = 1e-3},
        {.poisson_steps = 3, .sampling_rate = 1 - 1e-15, .gaussians = 1e-20},
        {.poisson_steps = 3, .sampling_rate = 1e-300, .gaussians = 1},
        gcn(1000, 1000000000, 999, 1000),
    };
    const double noises[] = {0, 1e-200, 1e-99, 1e-9, 1e-3, 1, 1e8, 1e300, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(mechanisms); i++) {
        double previous = INFINITY;
        for (size_t j = 0; j < G_N_ELEMENTS(noises); j++) {
            const double epsilon = veil_account(&mechanisms[i], noises[j], 1e-5);
            g_assert_cmpfloat(epsilon, >=, noises[j] < 1 ? 1 : 0);
            g_assert_cmpfloat(epsilon, <=, previous);
            previous = epsilon;
        }
        g_assert_cmpfloat(previous, ==, 0);
        g_assert_true(isinf(veil_account(&mechanisms[i], 0, 1e-5)));
        g_assert_true(isinf(veil_account(&mechanisms[i], NAN, 1e-5)));
    }
}

static void assert_refused(VeilMechanism mechanism, double delta, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_false(veil_mechanism_check(&mechanism, delta, &error));
    veil_assert_contains(error->message, cause);
}

static void test_refusals(void)
{
    const VeilMechanism one = {.gaussians = 1};
    assert_refused(one, 0, "Delta");
    assert_refused(one, 1, "Delta");
    assert_refused(one, NAN, "Delta");
    assert_refused((VeilMechanism){.poisson_steps = 1, .sampling_rate = 1.1}, 0.1, "sampling rate");
    assert_refused((VeilMechanism){.poisson_steps = 1, .sampling_rate = NAN}, 0.1, "sampling rate");
    assert_refused((VeilMechanism){.gaussians = -1}, 0.1, "Gaussian");
    assert_refused(gcn(1, 10, 11, 1), 0.1, "batch of 11");
    assert_refused(gcn(1, 10, 5, 0), 0.1, "at least 1");
    assert_refused(gcn(1, 9000000, 2000000, 2000000), 0.1, "both be above");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/accountant/peers/poisson", test_peers_poisson);
    g_test_add_func("/accountant/peers/gcn", test_peers_gcn);
    g_test_add_func("/accountant/gaussian-is-exact", test_gaussian_is_exact);
    g_test_add_func("/accountant/never-below-exact", test_distribution_is_never_below_exact);
    g_test_add_func("/accountant/poisson-against-integration", test_poisson_against_integration);
    g_test_add_func("/accountant/gcn-against-brute-force", test_gcn_against_brute_force);
    g_test_add_func("/accountant/gcn-with-many-terms", test_gcn_with_many_terms);
    g_test_add_func("/accountant/monotone", test_monotone);
    g_test_add_func("/accountant/never-negative", test_never_negative);
    g_test_add_func("/accountant/long-run-fits-the-grid", test_long_run_fits_the_grid);
    g_test_add_func("/accountant/tiny-delta-falls-back", test_tiny_delta_falls_back);
    g_test_add_func("/accountant/extremes", test_extremes);
    g_test_add_func("/accountant/refusals", test_refusals);
    return g_test_run();
}
