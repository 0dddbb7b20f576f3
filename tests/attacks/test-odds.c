#include "attacks/ceiling.h"
#include "attacks/odds.h"
#include "support/support.h"

/* Worked out apart from this program, from the strengths 1.275374, 1.121242 and 0.268051. */
static void test_known_odds(void)
{
    static const double cases[][4] = {
        {5, 1.31e-4, 0.001, 0.0348}, {5, 1.31e-4, 0.005, 0.0967}, {5, 1.31e-4, 0.01, 0.1466},
        {5, 1e-5, 0.01, 0.1141},     {5, 1e-5, 0.05, 0.3003},     {1, 1e-5, 0.01, 0.0198},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const double *row = cases[i];
        const double odds = veil_odds_for_epsilon(row[0], row[1], row[2]);
        g_assert_cmpfloat_with_epsilon(odds, row[3], 5e-5);
        g_assert_cmpfloat(odds, <, veil_supremum_power(row[0], row[1], row[2]));
    }
    g_assert_cmpfloat(veil_odds_for_epsilon(INFINITY, 1e-5, 0.01), ==, 1);
    g_assert_cmpuint(veil_odds_out_of_100(veil_odds_for_epsilon(1000, 1e-5, 0.001)), ==, 100);
}

static void test_epsilon_is_the_largest_that_keeps_the_odds(void)
{
    static const double rates[] = {0.001, 0.01, 0.05, 0.1};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        for (guint caught = (guint)(100 * rates[i] + 1.01); caught < 100; caught++) {
            const double share = caught / 100.0;
            const double epsilon = veil_odds_to_epsilon(share, 1e-5, rates[i]);
            g_assert_cmpfloat(veil_odds_for_epsilon(epsilon, 1e-5, rates[i]), <=, share);
            g_assert_cmpfloat(veil_odds_for_epsilon(1.011 * epsilon, 1e-5, rates[i]), >, share);
            g_assert_cmpuint(veil_odds_out_of_100(veil_odds_for_epsilon(epsilon, 1e-5, rates[i])),
                             ==, caught);
        }
    }
    g_assert_cmpfloat(veil_odds_to_epsilon(0.1466, 1.31e-4, 0.01), ==, 4.99);
    g_assert_cmpfloat(veil_odds_to_epsilon(0.01, 1e-5, 0.01), ==, 0);
}

static void test_rounding_never_flatters(void)
{
    for (guint count = 0; count < 100; count++) {
        g_assert_cmpuint(veil_odds_out_of_100(count / 100.0), ==, count);
        g_assert_cmpuint(veil_odds_out_of_100(count / 100.0 + 1e-12), ==, count + 1);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/odds/known", test_known_odds);
    g_test_add_func("/odds/inverse", test_epsilon_is_the_largest_that_keeps_the_odds);
    g_test_add_func("/odds/rounding", test_rounding_never_flatters);
    return g_test_run();
}
