#include "graph/igraph-gate.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/plain.h"
#include "graph/simple.h"

static GMutex lock;
static VeilPlain outer_locale;

void veil_igraph_enter(VeilRandom *random)
{
    g_mutex_lock(&lock);
    outer_locale = veil_plain_enter();
    igraph_set_error_handler(igraph_error_handler_ignore);
    igraph_set_warning_handler(igraph_warning_handler_ignore);
    if (random != NULL)
        igraph_rng_seed(igraph_rng_default(), veil_random_bits(random));
}

void veil_igraph_leave(void)
{
    veil_plain_leave(outer_locale);
    g_mutex_unlock(&lock);
}

gboolean veil_igraph_check(igraph_error_t code, GError **error)
{
    return code == IGRAPH_SUCCESS ||
           veil_fail(error, code == IGRAPH_ENOMEM ? VEIL_ERROR_LIMIT : VEIL_ERROR_INPUT,
                     _("The igraph library could not work on a graph: %s."), igraph_strerror(code));
}

gboolean veil_igraph_init(igraph_t *into, const VeilGraph *graph, GError **error)
{
    g_autofree igraph_integer_t *ends = g_new(igraph_integer_t, veil_graph_edge_count(graph) + 1);
    igraph_integer_t count = 0;
    for (guint32 node = 0; node < graph->node_count; node++) {
        for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++) {
            if (graph->neighbours[i] < node) {
                ends[count++] = graph->neighbours[i];
                ends[count++] = node;
            }
        }
    }
    const igraph_vector_int_t view = veil_igraph_view_integers(ends, count);
    return veil_igraph_check(igraph_create(into, &view, graph->node_count, IGRAPH_UNDIRECTED),
                             error);
}

VeilGraph *veil_graph_new_from_igraph(const igraph_t *graph)
{
    const size_t count = igraph_ecount(graph);
    g_autofree VeilEdge *edges = g_new(VeilEdge, count);
    for (size_t i = 0; i < count; i++)
        edges[i] = (VeilEdge){IGRAPH_FROM(graph, i), IGRAPH_TO(graph, i)};
    return veil_graph_new_simple(igraph_vcount(graph), edges, count);
}

#if IGRAPH_VERSION_MAJOR >= 1
#define VIEW(type, ...) type##_view(__VA_ARGS__)
#else
#define VIEW(type, ...) (*type##_view(&(type##_t){0}, __VA_ARGS__))
#endif

igraph_vector_int_t veil_igraph_view_integers(const igraph_integer_t *values, size_t count)
{
    return VIEW(igraph_vector_int, values, count);
}

igraph_vector_t veil_igraph_view_reals(const double *values, size_t count)
{
    return VIEW(igraph_vector, values, count);
}

igraph_error_t veil_igraph_draw_gnp(igraph_t *into, guint32 node_count, double density)
{
#if IGRAPH_VERSION_MAJOR >= 1
    return igraph_erdos_renyi_game_gnp(into, node_count, density, IGRAPH_UNDIRECTED,
                                       IGRAPH_SIMPLE_SW, IGRAPH_EDGE_UNLABELED);
#else
    return igraph_erdos_renyi_game_gnp(into, node_count, density, IGRAPH_UNDIRECTED,
                                       IGRAPH_NO_LOOPS);
#endif
}

igraph_error_t veil_igraph_draw_sbm(igraph_t *into, const double *densities,
                                    const igraph_integer_t *sizes, guint32 block_count)
{
    const igraph_matrix_t matrix = VIEW(igraph_matrix, densities, block_count, block_count);
    const igraph_vector_int_t blocks = veil_igraph_view_integers(sizes, block_count);
#if IGRAPH_VERSION_MAJOR >= 1
    return igraph_sbm_game(into, &matrix, &blocks, IGRAPH_UNDIRECTED, IGRAPH_SIMPLE_SW);
#else
    return igraph_sbm_game(into, igraph_vector_int_sum(&blocks), &matrix, &blocks,
                           IGRAPH_UNDIRECTED, IGRAPH_NO_LOOPS);
#endif
}
