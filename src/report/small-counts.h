/* Counts as a report may print them: a small one is hidden, and cannot be had by subtraction. */
#pragma once

#include "base/number.h"

enum {
    VEIL_LEAST_COUNT = 10
};

/* All that is printed of a count: it lies between these two. */
typedef struct {
    guint32 low;
    guint32 high;
} VeilShownCount;

/* The total of `counts` is known to the reader. If one of them is small but not 0, all small ones
 * are hidden, and the largest becomes the range that the rest of the table leaves it. */
void veil_hide_small_counts(const guint32 *counts, guint length, VeilShownCount *shown);

/* Such as "12", "<10" or "181–189". */
VeilNumberText veil_shown_count_print(VeilShownCount count);
