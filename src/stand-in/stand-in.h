/* A stand-in: a table of made-up patients, drawn from noisy statistics alone. Immutable and counted
 * by reference. */
#pragma once

#include "base/shared.h"
#include "privacy/guarantee.h"

typedef struct {
    char *name;
    GStrv levels; /* NULL for a number */
} VeilMadeColumn;

typedef struct {
    guint32 column_count; /* in the order of the ranges, with the outcome */
    VeilMadeColumn *columns;
    guint32 outcome_column;
    guint32 row_count; /* the noisy number of real patients */
    double *cells;     /* row by row: a number, or the place of a level; NaN for a blank */

    VeilGuarantee guarantee;
    gboolean is_rehearsal; /* its noise was seeded, so it is as secret as the real table */
} VeilStandIn;

/* Empty; the caller fills it in. */
VeilStandIn *veil_stand_in_new(void);
VEIL_DECLARE_SHARED(VeilStandIn, veil_stand_in)

static inline double veil_stand_in_get_cell(const VeilStandIn *stand_in, guint32 row,
                                            guint32 column)
{
    return stand_in->cells[(size_t)row * stand_in->column_count + column];
}

/* A header and the rows. The caller frees it. */
char *veil_stand_in_to_csv(const VeilStandIn *stand_in);
