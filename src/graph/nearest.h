/* The exact k-nearest-neighbour graph. */
#pragma once

#include "base/job.h"
#include "base/matrix.h"
#include "graph/graph.h"

/* Each row of `features`, which must be finite, reads the `k` other rows at the least Euclidean
 * distance: nearest first, ties by index. Refuses a `k` outside 1 .. rows - 1, and a graph past the
 * limits. Takes rows² × columns operations and memory for rows × k, as a stage of `job`. */
VeilGraph *veil_graph_new_nearest(VeilMatrix features, guint k, VeilJob *job, GError **error);

/* The same without reporting progress, for use within another stage. */
VeilGraph *veil_graph_new_nearest_quietly(VeilMatrix features, guint k, VeilJob *job,
                                          GError **error);
