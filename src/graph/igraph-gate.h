/* The lock around igraph, which is not thread-safe, aborts on errors and follows the locale.
 *
 * Every igraph call, destructors too, stands between veil_igraph_enter() and veil_igraph_leave().
 * Enter for one small graph at a time, never on the window's thread, and do not check the job while
 * inside: a paused job would hold up all the others. */
#pragma once

#include "base/random.h"
#include "graph/graph.h"

#include <igraph.h>

/* igraph's own random numbers are seeded from `random`, which may be NULL if none are needed. */
void veil_igraph_enter(VeilRandom *random);
void veil_igraph_leave(void);

/* Call the rest only between enter and leave. */

/* Turns what an igraph function returned into a GError. */
gboolean veil_igraph_check(igraph_error_t code, GError **error);

/* Initialises `into` from an undirected graph. On success the caller destroys it. */
gboolean veil_igraph_init(igraph_t *into, const VeilGraph *graph, GError **error);

/* Drops loops and repeated edges. */
VeilGraph *veil_graph_new_from_igraph(const igraph_t *graph);

/* The calls that differ between igraph 0.10 and 1.0. A view borrows `values`: never destroy it. */
igraph_vector_int_t veil_igraph_view_integers(const igraph_integer_t *values, size_t count);
igraph_vector_t veil_igraph_view_reals(const double *values, size_t count);

/* These draw simple undirected graphs. `densities` has a row and a column for each block. */
igraph_error_t veil_igraph_draw_gnp(igraph_t *into, guint32 node_count, double density);
igraph_error_t veil_igraph_draw_sbm(igraph_t *into, const double *densities,
                                    const igraph_integer_t *sizes, guint32 block_count);
