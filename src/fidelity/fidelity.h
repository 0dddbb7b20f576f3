/* How far a stand-in's columns, and their correlations, are from the real ones. The figures are
 * exact, so they are not private. */
#pragma once

#include "base/job.h"
#include "fidelity/aligned.h"

typedef enum {
    VEIL_TWIN_REAL,
    VEIL_TWIN_MADE,
    VEIL_TWIN_COUNT
} VeilTwin;

typedef struct {
    const VeilAlignedColumn *column;
    /* The total variation distance: the share of values that would have to change. A number is cut
     * at the real deciles, and blanks are a cell of their own. */
    double distance;

    /* For a picture. A number has bins of equal width, and those at the ends hold all beyond them.
     * A category has one for each level, and a last one for all other values. */
    guint32 bin_count;
    double low;
    double bin_width;
    double *shares[VEIL_TWIN_COUNT]; /* of all rows; one more than the bins, for the blanks */

    guint32 shown_level; /* of a category: the one that stands for it among the correlations */
} VeilComparedColumn;

/* Immutable and counted by reference. */
typedef struct {
    GArray *aligned_columns;
    guint32 counts[VEIL_TWIN_COUNT]; /* of rows */
    guint32 column_count;            /* with the outcome, which is the last */
    VeilComparedColumn *columns;
    double distance; /* the columns' mean */

    /* The mean absolute difference between correlations of features of different columns. A
     * number's feature is its rank, and a category's are whether a patient has each level. */
    double correlation_error;
    double error_of_none;                     /* the same for a table without any correlation */
    VeilMatrix correlations[VEIL_TWIN_COUNT]; /* column by column, by one feature of each */
} VeilFidelity;

/* The rows of both tables are in random order. Fails only if it is stopped. */
VeilFidelity *veil_fidelity_new(GArray *columns, const VeilAligned tables[VEIL_TWIN_COUNT],
                                VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilFidelity, veil_fidelity)

/* "real" or "stand_in", for files. */
const char *veil_twin_get_key(VeilTwin side);
/* The same for people. */
const char *veil_twin_get_title(VeilTwin side);
