/* Places a graph's nodes in the plane so that linked ones lie close and few overlap. */
#pragma once

#include "base/matrix.h"
#include "base/shared.h"
#include "graph/graph.h"
#include "graph/repulsion.h"

/* Immutable and counted by reference. All finite, within ± `reach` of the origin. */
typedef struct {
    guint32 count;
    VeilPoint reach; /* both above zero */
    float spacing;   /* about the room that each node has to itself */
    VeilPoint points[];
} VeilPositions;

VEIL_DECLARE_SHARED(VeilPositions, veil_positions)

/* Everything is borrowed. */
typedef struct {
    const VeilGraph *graph;       /* of one node or more */
    VeilMatrix features;          /* a row for each node, to start from; may be empty */
    const VeilPositions *earlier; /* of the same nodes, to continue from instead; may be NULL */
    guint64 seed;
    double
        least_seconds; /* slows a quick layout so that it can be watched; the result is the same */
} VeilLayoutRequest;

/* Runs as a stage of `job`, and publishes VeilPositions as it goes: the first before any step, the
 * last equal to the result. Each step takes time for edges + nodes × log(nodes). */
VeilPositions *veil_lay_out(const VeilLayoutRequest *request, VeilJob *job, GError **error);
