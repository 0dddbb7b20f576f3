#include "graph/communities.h"

#include "graph/igraph-gate.h"

enum {
    MAX_DIRECT_SIZE = 60000, /* nodes and links */
    CELL_COUNT = 400,
    REFINING_SWEEPS = 8,
};

/* Both directions of a graph, read as one undirected graph in which mutual links count twice. */
typedef struct {
    const VeilGraph *sides[2];
    guint32 node_count;
} Links;

static guint32 count_links(const Links *links, guint32 node)
{
    return veil_graph_degree(links->sides[0], node) + veil_graph_degree(links->sides[1], node);
}

static guint32 follow_link(const Links *links, guint32 node, guint32 place)
{
    const guint32 own = veil_graph_degree(links->sides[0], node);
    return place < own ? veil_graph_neighbours(links->sides[0], node)[place]
                       : veil_graph_neighbours(links->sides[1], node)[place - own];
}

/* Grows cells outward from random nodes, all at once. A part of the graph that holds none of those
 * becomes a further cell. Returns how many there are, or 0 if stopped. */
static guint32 grow_cells(const Links *links, gint32 *cells, VeilRandom *random, VeilJob *job,
                          GError **error)
{
    g_autofree guint32 *order = veil_random_permutation(random, links->node_count);
    g_autofree guint32 *queue = g_new(guint32, links->node_count);
    memset(cells, 0xff, links->node_count * sizeof *cells);
    guint32 count = 0;
    for (guint32 head = 0, tail = 0, next = 0; head < links->node_count; head++) {
        for (; next < links->node_count && (count < CELL_COUNT || head == tail); next++)
            if (cells[order[next]] < 0) {
                cells[order[next]] = (gint32)count++;
                queue[tail++] = order[next];
            }
        if (!veil_job_check(job, error))
            return 0;
        for (guint32 place = 0; place < count_links(links, queue[head]); place++) {
            const guint32 other = follow_link(links, queue[head], place);
            if (cells[other] < 0) {
                cells[other] = cells[queue[head]];
                queue[tail++] = other;
            }
        }
    }
    return count;
}

/* Writes the community of each of `count` nodes. `ends` holds two numbers for each weight. */
static gboolean run_louvain(guint32 count, const GArray *ends, const GArray *weights,
                            gint32 *communities, VeilRandom *random, GError **error)
{
    for (guint32 node = 0; node < count; node++)
        communities[node] = (gint32)node;
    if (weights->len == 0)
        return TRUE;
    igraph_vector_int_t found;
    igraph_t graph;
    veil_igraph_enter(random);
    const igraph_vector_int_t end_view =
        veil_igraph_view_integers((igraph_integer_t *)ends->data, ends->len);
    const igraph_vector_t weight_view =
        veil_igraph_view_reals((double *)weights->data, weights->len);
    igraph_error_t code = igraph_create(&graph, &end_view, count, IGRAPH_UNDIRECTED);
    if (code == IGRAPH_SUCCESS) {
        code = igraph_vector_int_init(&found, 0);
        if (code == IGRAPH_SUCCESS) {
            code = igraph_community_multilevel(&graph, &weight_view, 1, &found, NULL, NULL);
            for (guint32 node = 0; code == IGRAPH_SUCCESS && node < count; node++)
                communities[node] = (gint32)VECTOR(found)[node];
            igraph_vector_int_destroy(&found);
        }
        igraph_destroy(&graph);
    }
    const gboolean succeeded = veil_igraph_check(code, error);
    veil_igraph_leave();
    return succeeded;
}

static void add_link(GArray *ends, GArray *weights, guint32 from, guint32 to, igraph_real_t weight)
{
    const igraph_integer_t pair[] = {from, to};
    g_array_append_vals(ends, pair, 2);
    g_array_append_val(weights, weight);
}

/* Moves each node to the linked community that raises modularity most, which mends the cells'
 * rough borders. */
static gboolean refine(const Links *links, gint32 *communities, guint32 count, VeilJob *job,
                       GError **error)
{
    const double total = 2.0 * veil_graph_edge_count(links->sides[0]);
    g_autofree double *volumes = g_new0(double, count);
    g_autofree guint32 *shared = g_new0(guint32, count);
    for (guint32 node = 0; node < links->node_count; node++)
        volumes[communities[node]] += count_links(links, node);
    for (guint64 turn = 0; turn < (guint64)REFINING_SWEEPS * links->node_count; turn++) {
        if (!veil_job_check(job, error))
            return FALSE;
        const guint32 node = (guint32)(turn % links->node_count);
        const guint32 degree = count_links(links, node);
        for (guint32 place = 0; place < degree; place++)
            shared[communities[follow_link(links, node, place)]]++;
        gint32 best = communities[node];
        volumes[best] -= degree;
        double most = shared[best] - degree * volumes[best] / total;
        for (guint32 place = 0; place < degree; place++) {
            const gint32 other = communities[follow_link(links, node, place)];
            const double gain = shared[other] - degree * volumes[other] / total;
            best = gain > most ? other : best;
            most = MAX(gain, most);
            shared[other] = 0;
        }
        volumes[best] += degree;
        communities[node] = best;
    }
    return TRUE;
}

static gboolean find_through_cells(const VeilGraph *graph, gint32 *communities, GArray *ends,
                                   GArray *weights, VeilRandom *random, VeilJob *job,
                                   GError **error)
{
    g_autoptr(VeilGraph) reversed = veil_graph_new_reversed(graph);
    const Links links = {{graph, reversed}, graph->node_count};
    const guint32 count = grow_cells(&links, communities, random, job, error);
    if (count == 0)
        return FALSE;
    const guint32 side = MIN(count, CELL_COUNT); /* further cells touch no other */
    g_autofree guint32 *between = g_new0(guint32, (size_t)side * side);
    for (guint32 node = 0; node < graph->node_count; node++) {
        if (!veil_job_check(job, error))
            return FALSE;
        const guint32 from = (guint32)communities[node];
        for (guint32 i = 0; from < side && i < veil_graph_degree(graph, node); i++) {
            const guint32 to = (guint32)communities[veil_graph_neighbours(graph, node)[i]];
            between[MIN(from, to) * side + MAX(from, to)]++;
        }
    }
    for (guint32 pair = 0; pair < side * side; pair++)
        if (between[pair] > 0)
            add_link(ends, weights, pair / side, pair % side, between[pair]);
    gint32 of_cells[CELL_COUNT];
    if (!run_louvain(side, ends, weights, of_cells, random, error))
        return FALSE;
    for (guint32 node = 0; node < graph->node_count; node++)
        if ((guint32)communities[node] < side)
            communities[node] = of_cells[communities[node]];
    return refine(&links, communities, count, job, error);
}

static int compare_sizes(gconstpointer a, gconstpointer b, gpointer data)
{
    const guint32 *sizes = data;
    return (int)sizes[*(const guint32 *)b] - (int)sizes[*(const guint32 *)a];
}

static guint32 number_by_size(gint32 *communities, guint32 node_count)
{
    g_autofree guint32 *sizes = g_new0(guint32, node_count);
    g_autofree guint32 *order = g_new(guint32, node_count);
    guint32 count = 0;
    for (guint32 node = 0; node < node_count; node++)
        if (sizes[communities[node]]++ == 0)
            order[count++] = (guint32)communities[node];
    g_qsort_with_data(order, (int)count, sizeof *order, compare_sizes, sizes);
    guint32 *ranks = sizes;
    for (guint32 rank = 0; rank < count; rank++)
        ranks[order[rank]] = rank;
    for (guint32 node = 0; node < node_count; node++)
        communities[node] = (gint32)ranks[communities[node]];
    return count;
}

gint32 *veil_find_communities(const VeilGraph *graph, guint32 *count, VeilJob *job, GError **error)
{
    g_autofree gint32 *communities = g_new(gint32, graph->node_count);
    g_autoptr(VeilRandom) random = veil_random_new(0);
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(igraph_integer_t));
    g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(igraph_real_t));
    const gboolean is_small =
        (size_t)graph->node_count + veil_graph_edge_count(graph) <= MAX_DIRECT_SIZE;
    for (guint32 node = 0; is_small && node < graph->node_count; node++)
        for (guint32 i = 0; i < veil_graph_degree(graph, node); i++)
            add_link(ends, weights, node, veil_graph_neighbours(graph, node)[i], 1);
    if (is_small ? !run_louvain(graph->node_count, ends, weights, communities, random, error)
                 : !find_through_cells(graph, communities, ends, weights, random, job, error))
        return NULL;
    *count = number_by_size(communities, graph->node_count);
    return g_steal_pointer(&communities);
}
