/* From graphs to their statistics. */
#pragma once

#include "generators/statistics.h"

/* Every descriptor and tally of an undirected simple graph. NULL only if the job is stopped. */
VeilGraphStatistics *veil_graph_statistics_measure(const VeilGraph *graph, VeilJob *job,
                                                   GError **error);

/* Refuses a collection for which so many descriptors would not fit. */
gboolean veil_statistics_check_memory(const VeilCollection *collection, guint descriptor_count,
                                      GError **error);

/* Exact statistics, in the collection's order. Begins a stage of the job. */
VeilStatistics *veil_statistics_measure(const VeilCollection *collection, VeilJob *job,
                                        GError **error);
