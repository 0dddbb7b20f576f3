/* Signs that a column of new patients does not hold what a model learnt from: another unit, another
 * scale, or nothing at all. Such a column would silently change predictions. */
#pragma once

#include "ranges/misfits.h"
#include "release/released.h"

typedef struct {
    const VeilReleased *model;
    GPtrArray *findings; /* gains a translated sentence for each column */
    size_t numbers_seen;
} VeilMismatchSearch;

/* The `review` of a VeilDeclaration, whose data is a search. */
void veil_mismatch_review(const VeilColumnValues *values, gpointer data);

/* Fails with VEIL_ERROR_MISMATCH if the search found anything, or a decimal mark is in doubt. */
gboolean veil_mismatch_refuse(const VeilMismatchSearch *search, const VeilMisfits *misfits,
                              GError **error);
