/* What one more patient does to a graph of nearest neighbours, found by building it twice. */
#pragma once

#include "base/shared.h"
#include "cohort/cohort.h"
#include "graph/layout.h"

typedef struct {
    double oddness; /* 0 is the mean of all patients, and 1 an ordinary patient */
    double epsilon; /* claimed, per node, for one noisy sum over the links */
    double delta;
} VeilNewcomerSettings;

extern const VeilSetting veil_newcomer_settings[];

/* Immutable. The newcomer is the last node of `after`. */
typedef struct {
    VeilNewcomerSettings settings;
    VeilCohort *cohort;       /* without the newcomer, each patient reading their k nearest */
    VeilPositions *positions; /* of that cohort */
    VeilGraph *after;
    GArray *dropped; /* of VeilEdge: one for each patient who now reads the newcomer instead */

    /* Every patient sends their row, at length 1, to their k nearest, who add up what they get. A
     * guarantee for a given graph lets the newcomer move the others' sums by the root of k. */
    double shift;        /* how far they did move */
    double real_epsilon; /* of noise that was chosen for the claim, between these two tables */
} VeilNewcomer;

/* `earlier` may be NULL; one of the same cohort saves building and laying out its graph. */
VeilNewcomer *veil_newcomer_new(const VeilCohort *cohort, const VeilNewcomerSettings *settings,
                                const VeilNewcomer *earlier, VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilNewcomer, veil_newcomer)

/* The newcomer's own links, those that others made to them, and those that others dropped. */
static inline guint veil_newcomer_count_changes(const VeilNewcomer *newcomer)
{
    return newcomer->cohort->k + 2 * newcomer->dropped->len;
}
