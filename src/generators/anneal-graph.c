#include "generators/anneal-graph.h"

#include "base/capacity.h"

G_STATIC_ASSERT(VEIL_MAX_GRAPH_NODES <= G_MAXUINT16);

void veil_anneal_graph_init(VeilAnnealGraph *draft, guint32 node_count, guint64 seed)
{
    const size_t cells = (size_t)node_count * node_count;
    *draft = (VeilAnnealGraph){node_count, g_new0(guint8, cells), g_new(guint16, cells),
                               g_new0(guint32, node_count), seed};
}

void veil_anneal_graph_clear(VeilAnnealGraph *draft)
{
    g_free(draft->joined);
    g_free(draft->neighbours);
    g_free(draft->degrees);
}

VeilGraph *veil_anneal_graph_to_graph(const VeilAnnealGraph *draft)
{
    size_t ends = 0;
    for (guint32 node = 0; node < draft->node_count; node++)
        ends += draft->degrees[node];
    VeilGraph *graph = veil_graph_new(draft->node_count, ends);
    for (guint32 node = 0, filled = 0; node < draft->node_count; node++) {
        for (guint32 other = 0; other < draft->node_count; other++)
            if (veil_anneal_graph_row(draft, node)[other])
                graph->neighbours[filled++] = other;
        graph->starts[node + 1] = filled;
    }
    return graph;
}

VeilMove veil_anneal_graph_propose(VeilAnnealGraph *draft, guint32 node, guint32 other)
{
    if (node == other)
        return (VeilMove){0};
    if (veil_anneal_graph_row(draft, node)[other])
        return (VeilMove){1, {{node, other}}};
    const guint32 kind = veil_anneal_graph_below(draft, 8);
    const guint32 left = veil_anneal_graph_step(draft, node);
    const guint32 right = veil_anneal_graph_step(draft, other);
    if (kind == 0 || left == node || right == other)
        return (VeilMove){1, {{node, other}}};
    if (kind <= 2)
        return (VeilMove){2, {{node, left}, {node, other}}};
    if (kind <= 4)
        return (VeilMove){2, {{other, right}, {node, other}}};
    if (!veil_anneal_graph_can_join(draft, left, right))
        return (VeilMove){0};
    return (VeilMove){4, {{node, left}, {other, right}, {node, other}, {left, right}}};
}
