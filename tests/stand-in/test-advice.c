#include "stand-in/advice.h"
#include "support/support.h"

#include <math.h>

static VeilStandInAdvice advise(guint32 patients, guint columns, gboolean has_ranges,
                                double epsilon)
{
    g_autoptr(VeilRanges) dictionary = veil_ranges_new("ranges");
    const VeilTypedRange line = {"x", has_ranges ? "0" : NULL, .max = has_ranges ? "9" : NULL};
    for (guint i = 0; i < columns; i++)
        veil_ranges_add(dictionary, &line, NULL);
    return veil_stand_in_advise(patients, dictionary, epsilon, 1e-5);
}

static VeilStandInQuality rate(double patients, guint columns, double epsilon)
{
    return advise((guint32)patients, columns, TRUE, epsilon).quality;
}

/* At epsilon 1, mu is 0.268, so 12 columns reach a power of 15 at 194 patients and 30 at 388. */
static void test_limits(void)
{
    g_assert_cmpint(rate(192, 12, 1), ==, VEIL_QUALITY_USELESS);
    g_assert_cmpint(rate(195, 12, 1), ==, VEIL_QUALITY_ROUGH);
    g_assert_cmpint(rate(386, 12, 1), ==, VEIL_QUALITY_ROUGH);
    g_assert_cmpint(rate(389, 12, 1), ==, VEIL_QUALITY_FAIR);
    g_assert_cmpint(advise(480, 12, FALSE, 1).quality, ==, VEIL_QUALITY_ROUGH);
    g_assert_cmpint(advise(490, 12, FALSE, 1).quality, ==, VEIL_QUALITY_FAIR);
}

static void test_each_way_is_just_enough(void)
{
    for (guint32 patients = 120; patients < 380; patients += 37) {
        const VeilStandInAdvice advice = advise(patients, 12, TRUE, 1);
        g_assert_cmpint(rate(patients, 12, advice.enough_epsilon), ==, VEIL_QUALITY_FAIR);
        g_assert_cmpint(rate(patients, 12, 0.9 * advice.enough_epsilon), !=, VEIL_QUALITY_FAIR);
        g_assert_cmpint(rate(patients, advice.few_columns, 1), ==, VEIL_QUALITY_FAIR);
        g_assert_cmpint(rate(patients, advice.few_columns + 1, 1), !=, VEIL_QUALITY_FAIR);
        g_assert_cmpfloat(advice.enough_patients, ==, 390);
    }
}

static void assert_advice(guint32 patients, guint count, const char *second)
{
    const VeilStandInAdvice advice = advise(patients, 12, TRUE, 1);
    g_auto(GStrv) sentences = veil_stand_in_list_advice(&advice);
    g_assert_cmpuint(g_strv_length(sentences), ==, count);
    veil_assert_contains(sentences[1], second);
    veil_assert_contains(sentences[count - 1], "not for significance tests");
}

static void test_sentences(void)
{
    assert_advice(0, 3, "It would take about 390 patients.");
    assert_advice(200, 3, "at most 3 columns; or about 390 patients.");
    assert_advice(1000, 2, "exploring");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/advice/limits", test_limits);
    g_test_add_func("/advice/each-way-is-just-enough", test_each_way_is_just_enough);
    g_test_add_func("/advice/sentences", test_sentences);
    return g_test_run();
}
