/* What genstat learns from: a row of soft histograms for each graph, as if every graph were padded
 * with isolated nodes to the size of the largest. */
#pragma once

#include "base/matrix.h"
#include "generators/statistics.h"

#define VEIL_REACH_LEAK 0.01F /* what each walk to a node counts for, after the first */

typedef enum {
    VEIL_BLOCK_SIZE, /* the sum of the degrees */
    VEIL_BLOCK_DEGREE,
    VEIL_BLOCK_RETURNS, /* closed walks of two steps: the degree, if no edge is in doubt */
    VEIL_BLOCK_TRIANGLES,
    VEIL_BLOCK_REACH_2,
    VEIL_BLOCK_REACH_3,
    VEIL_BLOCK_REACH_4,
    VEIL_BLOCK_WALKS_2, /* these two have a value for each pair, and the others for each node */
    VEIL_BLOCK_WALKS_3,
    VEIL_BLOCK_COUNT,
} VeilBlockKind;

typedef struct {
    VeilMatrix curves; /* no rows if the statistics lack what the block needs */
    size_t first;      /* its first column in a row */
    double weight;     /* in the loss */
} VeilBlock;

typedef struct {
    guint32 node_count;
    /* [i]: the mean share of pairs that are edges, counting 0 for a graph of i nodes or fewer */
    double *densities;
    VeilBlock blocks[VEIL_BLOCK_COUNT];
    VeilMatrix rows;
    VeilMatrix standardised; /* each column with a mean of 0 and a variance of at most 1 */
} VeilTargets;

/* `node_count` is at least 2, and no graph has more. */
VeilTargets *veil_targets_new(const VeilStatistics *statistics, guint32 node_count, VeilJob *job,
                              GError **error);
void veil_targets_free(VeilTargets *targets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilTargets, veil_targets_free)

/* An upper bound on the length of a row. */
size_t veil_targets_most_columns(guint32 node_count);

static inline size_t veil_pair_count(size_t node_count)
{
    return node_count * (node_count - 1) / 2;
}
