#include "generators/anneal-graph.h"

#include "base/capacity.h"

G_STATIC_ASSERT(VEIL_MAX_GRAPH_NODES <= G_MAXUINT16);

void veil_anneal_graph_init(VeilAnnealGraph *graph, guint32 node_count, guint64 seed)
{
    const size_t cells = (size_t)node_count * node_count;
    *graph = (VeilAnnealGraph){node_count, g_new0(guint8, cells), g_new(guint16, cells),
                               g_new0(guint32, node_count), seed};
}

void veil_anneal_graph_clear(VeilAnnealGraph *graph)
{
    g_free(graph->joined);
    g_free(graph->neighbours);
    g_free(graph->degrees);
}

VeilGraph *veil_anneal_graph_to_graph(const VeilAnnealGraph *graph)
{
    size_t ends = 0;
    for (guint32 node = 0; node < graph->node_count; node++)
        ends += graph->degrees[node];
    VeilGraph *result = veil_graph_new(graph->node_count, ends);
    for (guint32 node = 0, filled = 0; node < graph->node_count; node++) {
        for (guint32 other = 0; other < graph->node_count; other++)
            if (veil_anneal_graph_row(graph, node)[other])
                result->neighbours[filled++] = other;
        result->starts[node + 1] = filled;
    }
    return result;
}

VeilMove veil_anneal_graph_propose(VeilAnnealGraph *graph, guint32 node, guint32 other)
{
    if (node == other)
        return (VeilMove){0};
    if (veil_anneal_graph_row(graph, node)[other])
        return (VeilMove){1, {{node, other}}};
    const guint32 kind = veil_anneal_graph_below(graph, 8);
    const guint32 left = veil_anneal_graph_step(graph, node);
    const guint32 right = veil_anneal_graph_step(graph, other);
    if (kind == 0 || left == node || right == other)
        return (VeilMove){1, {{node, other}}};
    if (kind <= 2)
        return (VeilMove){2, {{node, left}, {node, other}}};
    if (kind <= 4)
        return (VeilMove){2, {{other, right}, {node, other}}};
    if (!veil_anneal_graph_can_join(graph, left, right))
        return (VeilMove){0};
    return (VeilMove){4, {{node, left}, {other, right}, {node, other}, {left, right}}};
}
