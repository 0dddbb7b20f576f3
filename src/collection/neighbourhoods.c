#include "collection/neighbourhoods.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "graph/simple.h"

static VeilGraph *new_undirected(const VeilGraph *graph)
{
    g_autofree VeilEdge *edges = g_new(VeilEdge, veil_graph_edge_count(graph));
    for (guint32 node = 0; node < graph->node_count; node++)
        for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++)
            edges[i] = (VeilEdge){node, graph->neighbours[i]};
    return veil_graph_new_simple(graph->node_count, edges, veil_graph_edge_count(graph));
}

static gboolean refuse_size(GError **error)
{
    return veil_fail(error, VEIL_ERROR_LIMIT,
                     _("The neighbourhoods pass the limit of %s nodes in one, or %s nodes or %s "
                       "edges in all. Use fewer neighbours or fewer patients."),
                     veil_number_show_count(VEIL_MAX_GRAPH_NODES).text,
                     veil_number_show_count(VEIL_MAX_COLLECTION_NODES).text,
                     veil_number_show_count(VEIL_MAX_EDGES).text);
}

static gboolean add_neighbourhoods(VeilCollection *collection, const VeilGraph *graph, VeilJob *job,
                                   GError **error)
{
    if (graph->node_count + veil_graph_edge_count(graph) > VEIL_MAX_COLLECTION_NODES)
        return refuse_size(error);
    guint32 members[VEIL_MAX_GRAPH_NODES];
    guint64 edge_total = 0;
    for (guint32 node = 0; node < graph->node_count; node++) {
        const guint32 degree = veil_graph_degree(graph, node);
        if (degree >= VEIL_MAX_GRAPH_NODES || edge_total > VEIL_MAX_EDGES)
            return refuse_size(error);
        if (!veil_job_check(job, error))
            return FALSE;
        members[0] = node;
        for (guint32 i = 0; i < degree; i++)
            members[i + 1] = veil_graph_neighbours(graph, node)[i];
        VeilGraph *neighbourhood = veil_graph_new_induced(graph, members, degree + 1);
        edge_total += veil_graph_edge_count(neighbourhood) / 2;
        veil_collection_add(collection, neighbourhood);
    }
    return TRUE;
}

VeilCollection *veil_collection_new_neighbourhoods(const VeilGraph *graph, const char *name,
                                                   VeilJob *job, GError **error)
{
    g_autofree char *title = g_strdup_printf("Neighbourhoods of %s", name);
    g_autoptr(VeilCollection) collection = veil_collection_new(title);
    collection->shares_edges = TRUE;
    g_autoptr(VeilGraph) undirected = new_undirected(graph);
    return add_neighbourhoods(collection, undirected, job, error) ? g_steal_pointer(&collection)
                                                                  : NULL;
}
