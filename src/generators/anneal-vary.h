/* Turns a rebuilt training graph into a new one that is like it. */
#pragma once

#include "generators/anneal-graph.h"
#include "generators/statistics.h"

/* How often each set of local statistics occurs among the training graphs. Isomorphic graphs
 * always share theirs, so a graph whose set is unknown is certainly new. */
typedef struct VeilKnownGraphs VeilKnownGraphs;

/* NULL if the statistics say too little to know a graph by. */
VeilKnownGraphs *veil_known_graphs_new(const VeilStatistics *statistics);
void veil_known_graphs_free(VeilKnownGraphs *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilKnownGraphs, veil_known_graphs_free)

/* Changes `graph` if it looks like a training graph, unless `target` occurs several times: a graph
 * that recurs in the training set will recur in unseen data too. */
gboolean veil_vary_copy(VeilAnnealGraph *graph, const VeilGraphStatistics *target,
                        const VeilKnownGraphs *known, VeilJob *job, GError **error);
