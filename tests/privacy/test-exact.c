#include "privacy/noise.h"
#include "privacy/normal.h"
#include "support/support.h"

#include <math.h>

static double chance_below(double x)
{
    return 0.5 * erfc(-x / G_SQRT2);
}

/* Each count is binomial. Five standard errors leave room for some hundred of them. */
static void assert_share(double found, double draws, double chance)
{
    g_assert_cmpfloat(fabs(found - draws * chance), <=, 5 * sqrt(draws * chance * (1 - chance)));
}

static gint64 *draw(guint64 deviation, size_t count)
{
    g_autoptr(VeilRandom) random = veil_random_new(deviation);
    gint64 *values = g_new0(gint64, count);
    veil_add_rounded_normals(random, deviation, values, count);
    return values;
}

/* Here first digits often tie, and a discrete Gaussian would differ: 0.399 at zero, not 0.383. */
static void test_small_deviations(void)
{
    const size_t count = 300000;
    for (gint64 deviation = 1; deviation <= 3; deviation++) {
        g_autofree gint64 *values = draw((guint64)deviation, count);
        for (gint64 cell = -4 * deviation; cell <= 4 * deviation; cell++) {
            double found = 0;
            for (size_t i = 0; i < count; i++)
                found += values[i] == cell;
            assert_share(found, count,
                         chance_below((cell + 0.5) / deviation) -
                             chance_below((cell - 0.5) / deviation));
        }
    }
}

static void test_shape_and_tails(void)
{
    enum {
        BINS = 32 /* an eighth of a deviation each; the last is open */
    };
    const size_t count = 2000000;
    const guint64 deviation = 12345678901;
    g_autofree gint64 *values = draw(deviation, count);
    double found[BINS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        found[MIN(8 * (guint64)ABS(values[i]) / deviation, BINS)]++;
    double beyond = 0;
    for (int bin = BINS; bin >= 0; bin--) {
        const double tail = 2 * chance_below(-bin / 8.0);
        beyond += found[bin];
        assert_share(beyond, count, tail);
        assert_share(found[bin], count,
                     tail - (bin < BINS ? 2 * chance_below(-(bin + 1) / 8.0) : 0));
    }
}

/* A scaled double would leave the low bits empty. */
static void test_every_bit_is_random(void)
{
    const size_t count = 20000;
    g_autofree gint64 *values = draw((G_GUINT64_CONSTANT(1) << 59) + 1, count);
    for (int bit = 0; bit < 64; bit++) {
        double found = 0;
        for (size_t i = 0; i < count; i++)
            found += ((guint64)values[i] >> bit) & 1;
        assert_share(found, count, 0.5);
    }
}

static void test_terms_stay_in_reach(void)
{
    enum {
        LENGTH = 9
    };
    g_autoptr(VeilRandom) random = veil_random_new(1);
    for (int trial = 0; trial < 20000; trial++) {
        const size_t count = 1 + trial % LENGTH;
        const double sensitivity = sqrt((double)count);
        const double size = pow(10, trial % 40 - 3);
        float term[LENGTH];
        double square = 0;
        for (size_t i = 0; i < count; i++) {
            term[i] = trial % 7 == 0 ? 1 : (float)(size * veil_random_normal(random));
            square += (double)term[i] * term[i];
        }
        g_auto(VeilExactSum) sum = veil_exact_sum_new(1 + 2 * LENGTH, sensitivity);
        veil_exact_sum_add(&sum, 1, 2, term, count);
        gint64 whole_square = 0;
        for (size_t cell = 0; cell < sum.length; cell++) {
            const double wanted = cell % 2 == 1 && cell / 2 < count ? term[cell / 2] : 0;
            const double clipped = wanted * fmin(1, sensitivity / sqrt(square));
            g_assert_cmpfloat_with_epsilon(sum.units[cell], clipped / sensitivity * 0x1p30, 1.001);
            whole_square += sum.units[cell] * sum.units[cell];
        }
        g_assert_cmpint(whole_square, <=, G_GINT64_CONSTANT(1) << 60);
    }
}

static void test_unfit_terms_count_as_zero(void)
{
    /* The last is 2^30 and 1 units: too long, by less than a double can tell. */
    const float terms[][2] = {{0.5F, NAN}, {INFINITY, 0.5F}, {0, -INFINITY}, {1, 0x1p-30F}};
    g_auto(VeilExactSum) sum = veil_exact_sum_new(2, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++)
        veil_exact_sum_add(&sum, 0, 1, terms[i], 2);
    veil_exact_sum_count(&sum, 1);
    g_assert_cmpint(sum.units[0], ==, 0);
    g_assert_cmpint(sum.units[1], ==, VEIL_EXACT_REACH);
}

static void note_deviation(const VeilNoisySum *sum, gpointer deviation)
{
    *(double *)deviation = sum->deviation;
}

static void test_gate_adds_what_it_counts(void)
{
    const size_t length = 40000;
    const double sensitivity = 4;
    const double strength = 1.121242; /* of (5, 1e-5) */
    double deviation = 0;
    const VeilNoiseTap tap = {.before = note_deviation, .data = &deviation};
    g_autoptr(VeilRandom) random = veil_random_new(2);
    g_autoptr(VeilNoise) noise =
        veil_noise_new(&(VeilMechanism){.gaussians = 9}, 5, 1e-5, random, &tap, NULL, NULL);
    g_auto(VeilExactSum) sum = veil_exact_sum_new(length, sensitivity);
    g_autofree float *noisy = g_new(float, length);
    for (size_t i = 0; i < 10 * length; i++)
        veil_exact_sum_count(&sum, i % length);
    veil_noise_release_units(noise, (VeilPassage){.weight = 9, .is_exact = TRUE}, &sum, noisy);

    double square = 0;
    for (size_t i = 0; i < length; i++)
        square += pow(noisy[i] - 10, 2) / length;
    g_assert_cmpfloat_with_epsilon(sqrt(square), sensitivity / strength, 0.05);
    g_assert_cmpfloat(deviation, >, veil_noise_get_multiplier(noise) * sensitivity / 3);
    g_assert_cmpfloat_with_epsilon(deviation, sensitivity / strength, 1e-5);
    g_assert_cmpfloat_with_epsilon(veil_noise_get_guarantee(noise, VEIL_UNIT_PATIENT, 0, 0).epsilon,
                                   5, 1e-6);
    g_assert_true(veil_noise_is_exact(noise));
    veil_noise_release_sum(noise, 1, 1, noisy, 1);
    g_assert_false(veil_noise_is_exact(noise));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/exact/normal/small", test_small_deviations);
    g_test_add_func("/exact/normal/tails", test_shape_and_tails);
    g_test_add_func("/exact/normal/bits", test_every_bit_is_random);
    g_test_add_func("/exact/grid/reach", test_terms_stay_in_reach);
    g_test_add_func("/exact/grid/unfit", test_unfit_terms_count_as_zero);
    g_test_add_func("/exact/gate", test_gate_adds_what_it_counts);
    return g_test_run();
}
