#include "learn/residual.h"

#include <math.h>

void veil_bounded_residual(float *logits, size_t class_count, guint32 label)
{
    float highest = logits[0];
    for (size_t i = 1; i < class_count; i++)
        highest = MAX(highest, logits[i]);
    float total = 0;
    float squares = 0;
    float least = 1;
    for (size_t i = 0; i < class_count; i++) {
        logits[i] = expf(logits[i] - highest);
        total += logits[i];
        squares += logits[i] * logits[i];
        least = MIN(least, logits[i]);
    }
    /* All of this is `total` times too large, which cancels. */
    const float longest = sqrtf(total * (total - 2 * least) + squares);
    logits[label] -= total;
    for (size_t i = 0; i < class_count; i++)
        logits[i] /= -longest;
}

static float find_norm(size_t contrast)
{
    return sqrtf((float)((contrast + 1) * (contrast + 2)));
}

void veil_contrasts_from_classes(const float *classes, size_t class_count, float *contrasts)
{
    float earlier = 0;
    for (size_t i = 0; i + 1 < class_count; i++) {
        earlier += classes[i];
        contrasts[i] = ((float)(i + 1) * classes[i + 1] - earlier) / find_norm(i);
    }
}

void veil_contrasts_to_classes(const float *contrasts, size_t class_count, float *classes)
{
    float later = 0;
    for (size_t i = class_count - 1; i-- > 0;) {
        const float part = contrasts[i] / find_norm(i);
        classes[i + 1] = (float)(i + 1) * part - later;
        later += part;
    }
    classes[0] = -later;
}
