/* Collections in GraphML and GML. */
#include "collection/formats.h"
#include "collection/named.h"
#include "io/graph-text.h"

static gboolean take_node(gpointer graph, const char *id, GError **error)
{
    return veil_named_graph_declare(graph, id, error);
}

static gboolean take_edge(gpointer graph, const char *source, const char *target, GError **error)
{
    return veil_named_graph_join(graph, source, target, error);
}

static void take_direction(gpointer graph)
{
    veil_reading_note_directed(((VeilNamedGraph *)graph)->reading);
}

static gboolean end_graph(gpointer graph, GError **error)
{
    return veil_named_graph_finish(graph, error);
}

static VeilGraphText listen_with(VeilNamedGraph *graph)
{
    static const VeilGraphListener listener = {
        .node = take_node, .edge = take_edge, .directed = take_direction, .end = end_graph};
    return (VeilGraphText){&listener, graph, graph->file->name, &graph->file->line,
                           graph->reading->job};
}

gboolean veil_gml_read(VeilReading *reading, VeilTextFile *file, GError **error)
{
    g_auto(VeilNamedGraph) graph = veil_named_graph_start(reading, file);
    const VeilGraphText heard = listen_with(&graph);
    return veil_graph_text_parse_gml(&heard, file->rest, error);
}

gboolean veil_graphml_read(VeilReading *reading, VeilTextFile *file, GError **error)
{
    g_auto(VeilNamedGraph) graph = veil_named_graph_start(reading, file);
    const VeilGraphText heard = listen_with(&graph);
    return veil_graph_text_parse_xml(&heard, file->rest, strlen(file->rest), error);
}

void veil_graphml_append(const VeilGraph *graph, GString *text)
{
    g_string_append(text, "  <graph edgedefault=\"undirected\">\n");
    for (guint32 node = 0; node < graph->node_count; node++)
        g_string_append_printf(text, "    <node id=\"n%u\"/>\n", node);
    for (guint32 node = 0; node < graph->node_count; node++)
        for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++)
            if (graph->neighbours[i] > node)
                g_string_append_printf(text, "    <edge source=\"n%u\" target=\"n%u\"/>\n", node,
                                       graph->neighbours[i]);
    g_string_append(text, "  </graph>\n");
}
