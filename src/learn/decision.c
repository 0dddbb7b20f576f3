#include "learn/decision.h"

#include <math.h>

guint32 veil_decide(VeilDecision decision, const float *probabilities, guint32 class_count)
{
    const gboolean has_threshold = !isnan(decision.threshold);
    decision.positive = MIN(decision.positive, class_count - 1);
    if (has_threshold && probabilities[decision.positive] >= decision.threshold)
        return decision.positive;
    guint32 best = has_threshold && decision.positive == 0 ? 1 : 0;
    for (guint32 candidate = best + 1; candidate < class_count; candidate++)
        if (probabilities[candidate] > probabilities[best] &&
            !(has_threshold && candidate == decision.positive))
            best = candidate;
    return best;
}
