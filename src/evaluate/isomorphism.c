#include "evaluate/isomorphism.h"

#include "graph/igraph-gate.h"
#include "graph/simple.h"

/* A graph with one node for each group of interchangeable nodes. BLISS takes seconds to try the
 * orders of a large group, such as a star's leaves, and cannot be stopped meanwhile. */
typedef struct {
    VeilGraph *graph;
    igraph_integer_t *colours; /* 2 * (group size - 1), plus 1 if its members are linked */
} Outline;

static void clear_outline(Outline *outline)
{
    veil_graph_unref(outline->graph);
    g_free(outline->colours);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, clear_outline)

/* Whether `a` and `b` have the same neighbours, apart from each other. */
static gboolean are_interchangeable(const VeilGraph *graph, guint32 a, guint32 b, gboolean *joined)
{
    const guint32 degree = veil_graph_degree(graph, a);
    if (degree != veil_graph_degree(graph, b))
        return FALSE;
    const guint32 *first = veil_graph_neighbours(graph, a);
    const guint32 *second = veil_graph_neighbours(graph, b);
    *joined = FALSE;
    for (guint32 i = 0, j = 0; i < degree; i++) {
        if (first[i] == b) {
            *joined = TRUE;
            continue;
        }
        j += second[j] == a;
        if (first[i] != second[j++])
            return FALSE;
    }
    return TRUE;
}

static Outline new_outline(const VeilGraph *graph)
{
    igraph_integer_t *colours = g_new0(igraph_integer_t, graph->node_count);
    g_autofree guint32 *leaders = g_new(guint32, graph->node_count);
    guint32 count = 0;
    for (guint32 node = 0; node < graph->node_count; node++) {
        gboolean joined = FALSE;
        guint32 group = 0;
        while (group < count && !are_interchangeable(graph, leaders[group], node, &joined))
            group++;
        if (group == count)
            leaders[count++] = node;
        else
            colours[group] = (colours[group] + 2) | joined;
    }
    return (Outline){veil_graph_new_induced(graph, leaders, count), colours};
}

static gboolean ask_bliss(const Outline *a, const Outline *b, gboolean *same, GError **error)
{
    igraph_t first;
    igraph_t second;
    if (!veil_igraph_init(&first, a->graph, error))
        return FALSE;
    gboolean done = veil_igraph_init(&second, b->graph, error);
    if (done) {
        const igraph_vector_int_t colours[] = {
            veil_igraph_view_integers(a->colours, a->graph->node_count),
            veil_igraph_view_integers(b->colours, b->graph->node_count),
        };
        igraph_bool_t answer = FALSE;
        done = veil_igraph_check(igraph_isomorphic_bliss(&first, &second, &colours[0], &colours[1],
                                                         &answer, NULL, NULL, IGRAPH_BLISS_FSM,
                                                         NULL, NULL),
                                 error);
        *same = answer;
        igraph_destroy(&second);
    }
    igraph_destroy(&first);
    return done;
}

gboolean veil_decide_isomorphic(const VeilGraph *a, const VeilGraph *b, gboolean *same,
                                GError **error)
{
    g_auto(Outline) first = new_outline(a);
    g_auto(Outline) second = new_outline(b);
    veil_igraph_enter(NULL);
    const gboolean done = ask_bliss(&first, &second, same, error);
    veil_igraph_leave();
    return done;
}
