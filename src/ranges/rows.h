/* Patients' rows, encoded by public ranges alone. This is all that a release trains on: it points
 * to no table, and every member but the three arrays and their length was declared by the user. */
#pragma once

#include "base/matrix.h"
#include "base/shared.h"
#include "ranges/ranges.h"

#define VEIL_NO_LABEL (-1)

/* Immutable and counted by reference. */
typedef struct {
    VeilRanges *dictionary; /* the columns that give features, with every missing-value code */
    char *outcome;          /* this, the classes and the labels are unset for new patients */
    guint32 class_count;
    GStrv class_names;
    size_t number_count;
    gboolean is_identified; /* an identifier showed that no patient has two rows */

    /* A row for each patient, made from that patient's cells alone. First the numbers, clamped and
     * mapped onto [-1, 1], or NaN where missing. Then a 0 or 1 for each listed category. */
    VeilMatrix features;
    gint32 *labels; /* a class, or VEIL_NO_LABEL */
    guint64 *keys;  /* all different; they seed each row's own random draws */
} VeilRows;

/* Empty; the caller fills it in. */
VeilRows *veil_rows_new(void);
VEIL_DECLARE_SHARED(VeilRows, veil_rows)

/* Sets `keys` from the features and labels. */
gboolean veil_rows_make_keys(VeilRows *rows, VeilJob *job, GError **error);
