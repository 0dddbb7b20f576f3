/* Describes each node's position by its distances to landmark nodes, without node numbers. */
#pragma once

#include "generators/statistics.h"

#define VEIL_LANDMARKS 5
#define VEIL_UNREACHED G_MAXUINT32

/* Fills `hops` with each node's distance from `start`, or VEIL_UNREACHED, and `order` with the
 * nodes reached, nearest first. Returns how many those are. */
guint32 veil_count_hops(const VeilGraph *graph, guint32 start, guint32 *hops, guint32 *order);

/* Fills the component and landmark descriptors of `measured`, whose nodes are still in the graph's
 * order. `keys` holds a hash of each node's surroundings, which settles ties and is overwritten. */
gboolean veil_place_landmarks(const VeilGraph *graph, const guint32 *eccentricities, guint64 *keys,
                              VeilGraphStatistics *measured, VeilJob *job, GError **error);
