/* A graph whose edges can be switched on and off quickly, and the random changes tried on it. */
#pragma once

#include "generators/scramble.h"
#include "graph/graph.h"

typedef struct {
    guint32 node_count;
    guint8 *joined;      /* node_count by node_count */
    guint16 *neighbours; /* likewise; each row starts with that node's neighbours, in any order */
    guint32 *degrees;
    guint64 dice; /* the state of a quick random stream */
} VeilAnnealGraph;

#define VEIL_MOVE_PAIRS 4

/* Pairs to switch, in order. */
typedef struct {
    guint count;
    VeilEdge pairs[VEIL_MOVE_PAIRS];
} VeilMove;

/* Starts with no edges. */
void veil_anneal_graph_init(VeilAnnealGraph *graph, guint32 node_count, guint64 seed);
void veil_anneal_graph_clear(VeilAnnealGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilAnnealGraph, veil_anneal_graph_clear)

VeilGraph *veil_anneal_graph_to_graph(const VeilAnnealGraph *graph);

static inline const guint8 *veil_anneal_graph_row(const VeilAnnealGraph *graph, guint32 node)
{
    return graph->joined + (size_t)node * graph->node_count;
}

static inline guint16 *veil_anneal_graph_neighbours(const VeilAnnealGraph *graph, guint32 node)
{
    return graph->neighbours + (size_t)node * graph->node_count;
}

static inline guint32 veil_anneal_graph_below(VeilAnnealGraph *graph, guint32 bound)
{
    return (guint32)((veil_scramble(graph->dice++) >> 32) * bound >> 32);
}

/* Strictly between 0 and 1. */
static inline double veil_anneal_graph_uniform(VeilAnnealGraph *graph)
{
    return ((double)(veil_scramble(graph->dice++) >> 32) + 0.5) / 4294967296.0;
}

/* A random neighbour, or the node itself if it has none. */
static inline guint32 veil_anneal_graph_step(VeilAnnealGraph *graph, guint32 node)
{
    const guint32 degree = graph->degrees[node];
    return degree == 0
               ? node
               : veil_anneal_graph_neighbours(graph, node)[veil_anneal_graph_below(graph, degree)];
}

static inline gboolean veil_anneal_graph_can_join(const VeilAnnealGraph *graph, guint32 a,
                                                  guint32 b)
{
    return a != b && !veil_anneal_graph_row(graph, a)[b];
}

static inline void veil_anneal_graph_switch_end(VeilAnnealGraph *graph, guint32 node, guint32 other)
{
    guint16 *neighbours = veil_anneal_graph_neighbours(graph, node);
    guint8 *joined = &graph->joined[(size_t)node * graph->node_count + other];
    *joined ^= 1;
    if (*joined) {
        neighbours[graph->degrees[node]++] = (guint16)other;
        return;
    }
    guint32 place = --graph->degrees[node];
    const guint16 last = neighbours[place];
    while (neighbours[place] != other)
        place--;
    neighbours[place] = last;
}

/* Joins two distinct nodes, or parts them if they are joined. */
static inline void veil_anneal_graph_switch(VeilAnnealGraph *graph, guint32 a, guint32 b)
{
    veil_anneal_graph_switch_end(graph, a, b);
    veil_anneal_graph_switch_end(graph, b, a);
}

/* A random change that joins `node` to `other` and may drop an edge at either or both, or that
 * parts them if they are joined. It has no pairs if the draw made no sense. */
VeilMove veil_anneal_graph_propose(VeilAnnealGraph *graph, guint32 node, guint32 other);
