/* Guessing links from a score for every ordered pair of some patients. Sorting all the pairs would
 * be too slow, so only the scores of the true links are sorted. */
#pragma once

#include "attacks/roc.h"
#include "base/job.h"
#include "base/random.h"
#include "graph/graph.h"

/* In both, node v of `links` reading node u goes with row u, column v of `scores`, which are
 * finite. The diagonal is ignored. With `is_undirected`, a pair counts once, with v below u. */
gboolean veil_pairs_trace_roc(VeilMatrix scores, const VeilGraph *links, gboolean is_undirected,
                              VeilRoc *roc, VeilJob *job, GError **error);

/* The VeilEdges of the `count` highest scores, with ties broken at random. */
GArray *veil_pairs_pick_highest(VeilMatrix scores, gboolean is_undirected, size_t count,
                                VeilRandom *random);

/* Gives each undirected pair the sum of its two scores. */
void veil_pairs_add_directions(VeilMatrix scores);

gboolean veil_graph_has_edge(const VeilGraph *graph, VeilEdge edge);
