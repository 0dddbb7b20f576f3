/* Turns a patient's class probabilities into a predicted class. */
#pragma once

#include <glib.h>

typedef struct {
    guint32 positive; /* the class that must not be missed; G_MAXUINT32 for the last */
    double threshold; /* NaN names the likeliest class */
} VeilDecision;

/* `positive` once its probability reaches the threshold, and otherwise the likeliest other class.
 */
guint32 veil_decide(VeilDecision decision, const float *probabilities, guint32 class_count);

/* Counts of right and wrong predictions, with one class as the positive one. */
typedef struct {
    guint64 found;        /* true positives */
    guint64 missed;       /* false negatives */
    guint64 false_alarms; /* false positives */
    guint64 cleared;      /* true negatives */
    guint64 right;        /* less than found + cleared where two other classes were mixed up */
} VeilOutcomeCounts;
