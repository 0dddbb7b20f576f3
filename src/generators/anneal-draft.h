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
} VeilDraft;

#define VEIL_MOVE_PAIRS 4

/* Pairs to switch, in order. */
typedef struct {
    guint count;
    VeilEdge pairs[VEIL_MOVE_PAIRS];
} VeilMove;

/* With no edges. */
void veil_draft_init(VeilDraft *draft, guint32 node_count, guint64 seed);
void veil_draft_clear(VeilDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilDraft, veil_draft_clear)

VeilGraph *veil_draft_to_graph(const VeilDraft *draft);

static inline const guint8 *veil_draft_row(const VeilDraft *draft, guint32 node)
{
    return draft->joined + (size_t)node * draft->node_count;
}

static inline guint16 *veil_draft_neighbours(const VeilDraft *draft, guint32 node)
{
    return draft->neighbours + (size_t)node * draft->node_count;
}

static inline guint32 veil_draft_below(VeilDraft *draft, guint32 bound)
{
    return (guint32)((veil_scramble(draft->dice++) >> 32) * bound >> 32);
}

/* Strictly between 0 and 1. */
static inline double veil_draft_uniform(VeilDraft *draft)
{
    return ((double)(veil_scramble(draft->dice++) >> 32) + 0.5) / 4294967296.0;
}

/* A random neighbour, or the node itself if it has none. */
static inline guint32 veil_draft_step(VeilDraft *draft, guint32 node)
{
    const guint32 degree = draft->degrees[node];
    return degree == 0 ? node : veil_draft_neighbours(draft, node)[veil_draft_below(draft, degree)];
}

static inline gboolean veil_draft_can_join(const VeilDraft *draft, guint32 a, guint32 b)
{
    return a != b && !veil_draft_row(draft, a)[b];
}

static inline void veil_draft_switch_end(VeilDraft *draft, guint32 node, guint32 other)
{
    guint16 *neighbours = veil_draft_neighbours(draft, node);
    guint8 *joined = &draft->joined[(size_t)node * draft->node_count + other];
    *joined ^= 1;
    if (*joined) {
        neighbours[draft->degrees[node]++] = (guint16)other;
        return;
    }
    guint32 place = --draft->degrees[node];
    const guint16 last = neighbours[place];
    while (neighbours[place] != other)
        place--;
    neighbours[place] = last;
}

/* Joins two distinct nodes, or parts them if they are joined. */
static inline void veil_draft_switch(VeilDraft *draft, guint32 a, guint32 b)
{
    veil_draft_switch_end(draft, a, b);
    veil_draft_switch_end(draft, b, a);
}

/* A random change that joins `node` to `other` and may drop an edge at either or both, or that
 * parts them if they are joined. It has no pairs if the draw made no sense. */
VeilMove veil_draft_propose(VeilDraft *draft, guint32 node, guint32 other);
