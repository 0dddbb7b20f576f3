/* The class probabilities that a study's models gave their test patients, so that any threshold and
 * any subgroup can be scored without training again. For src/study alone.
 *
 * A study's snapshots share one store. A run writes its own part once, and a snapshot reads only
 * the parts that its points' `kept_repeats` name, so no lock is needed. */
#pragma once

#include "base/shared.h"
#include "study/study.h"

enum {
    /* A probability is kept as a whole number of these steps, rounded down, which decides exactly
     * as the model would at any threshold of up to four decimals. */
    VEIL_PROBABILITY_STEPS = 60000,
    VEIL_MAX_KEPT_REPEATS = 64,
    VEIL_MAX_KEPT_ROWS = 500000, /* of one point, which is then scored in milliseconds */
    VEIL_MAX_KEPT_BYTES = 128 << 20,
};

struct VeilTestPredictions {
    guint repeats; /* the first so many are kept */
    guint32 class_count;
    guint32 starts[VEIL_MAX_KEPT_REPEATS + 1]; /* each repeat's first row, and then the end */
    guint32 *patients;                         /* one a row */
    guint16 *steps;                            /* point by point, row by row, class by class */
};

/* The most rows that each of the study's points may keep. */
guint32 veil_test_predictions_get_room(const VeilStudy *study);

/* Where `room` rows do not hold everything, later repeats are given up, down to five, and then an
 * even share of each repeat's test patients. NULL if stopped. */
VeilTestPredictions *veil_test_predictions_new(const VeilStudy *study, guint32 room, VeilJob *job,
                                               GError **error);
VEIL_DECLARE_SHARED(VeilTestPredictions, veil_test_predictions)

/* `logits` has a row for each of the repeat's test patients. A repeat that is not kept is ignored.
 */
void veil_test_predictions_put(VeilTestPredictions *test_predictions, guint point, guint repeat,
                               VeilMatrix logits);

static inline guint16 *veil_test_predictions_at(const VeilTestPredictions *test_predictions,
                                                guint point, guint32 row)
{
    const size_t rows = test_predictions->starts[test_predictions->repeats];
    return test_predictions->steps + (point * rows + row) * test_predictions->class_count;
}

/* The middle of the step, which no threshold of four decimals can fall on. */
static inline float veil_probability_from_steps(guint16 steps)
{
    return ((float)steps + 0.5F) * (1.0F / VEIL_PROBABILITY_STEPS);
}
