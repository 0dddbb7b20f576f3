/* A small undirected graph with a place for each node, such that distances on the page follow
 * distances in hops (stress majorisation). An edge is about one unit long, so sketches share a
 * scale. Immutable, so threads share it by reference. */
#pragma once

#include "base/job.h"
#include "graph/graph.h"

typedef struct {
    double x;
    double y;
} VeilPlace;

typedef struct {
    VeilGraph *graph;
    VeilPlace *points; /* centred on the origin, and lying rather than standing */
    double width;
    double height;
} VeilSketch;

/* `graph` has at least one node. Nodes stay near their places in `earlier`, which may be NULL,
 * unless a fresh start is clearly better. Fails only when `job` is stopped. */
VeilSketch *veil_sketch_new(const VeilGraph *graph, const VeilSketch *earlier, VeilJob *job,
                            GError **error);
VeilSketch *veil_sketch_ref(const VeilSketch *sketch);
/* Accepts NULL. */
void veil_sketch_unref(VeilSketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilSketch, veil_sketch_unref)
