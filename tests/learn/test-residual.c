#include "base/random.h"
#include "learn/activation.h"
#include "learn/residual.h"
#include "support/support.h"

#include <math.h>

enum {
    MOST_CLASSES = 7
};

/* Over every outcome that a patient could have. */
static void test_bounded_and_unbiased(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    for (int trial = 0; trial < 300; trial++) {
        const size_t classes = 2 + trial % (MOST_CLASSES - 1);
        float logits[MOST_CLASSES];
        float risks[MOST_CLASSES];
        for (size_t i = 0; i < classes; i++)
            logits[i] = (float)(veil_random_normal(random) * (trial % 5 == 0 ? 200 : 2));
        veil_softmax((VeilMatrix){1, classes, logits}, (VeilMatrix){1, classes, risks});
        float expected[MOST_CLASSES] = {0};
        double longest = 0;
        for (guint32 label = 0; label < classes; label++) {
            float residual[MOST_CLASSES];
            memcpy(residual, logits, classes * sizeof *logits);
            veil_bounded_residual(residual, classes, label);
            g_assert_cmpfloat(residual[label], >=, 0);
            longest = fmax(longest, sqrt(veil_sum_squares(residual, classes)));
            veil_add_scaled(expected, residual, risks[label], classes);
        }
        g_assert_cmpfloat_with_epsilon(longest, 1, 1e-5);
        g_assert_cmpfloat(sqrt(veil_sum_squares(expected, classes)), <, 1e-5);
    }
}

static void test_contrasts_keep_lengths(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(2);
    for (size_t count = 2; count <= MOST_CLASSES; count++) {
        float contrasts[MOST_CLASSES];
        float classes[MOST_CLASSES];
        float again[MOST_CLASSES];
        for (size_t i = 0; i < count; i++)
            contrasts[i] = (float)veil_random_normal(random);
        veil_contrasts_to_classes(contrasts, count, classes);
        g_assert_cmpfloat_with_epsilon(veil_sum_squares(classes, count),
                                       veil_sum_squares(contrasts, count - 1), 1e-4);
        for (size_t i = 0; i < count; i++)
            classes[i] += 3;
        veil_contrasts_from_classes(classes, count, again);
        for (size_t i = 0; i + 1 < count; i++)
            g_assert_cmpfloat_with_epsilon(again[i], contrasts[i], 1e-5);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/residual/bounded-and-unbiased", test_bounded_and_unbiased);
    g_test_add_func("/residual/contrasts", test_contrasts_keep_lengths);
    return g_test_run();
}
