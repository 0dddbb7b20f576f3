/* igraph's reader is not used: it invents nodes that are not declared, names no lines, and could
 * not be stopped while it held the lock. */
#include "base/capacity.h"
#include "base/i18n.h"
#include "io/graph-text.h"
#include "io/xml.h"

enum {
    CHUNK_SIZE = 1 << 16,
    KEPT_BYTES_PER_BYTE = 100, /* at worst, by the parser and the listener */
};

typedef struct {
    const VeilGraphText *file;
    VeilXml *xml;
    GError *error;
    gboolean is_gexf;
    guint depth;
    gboolean in_graph;
    gboolean in_node;
    gboolean in_edge;
    gboolean declares_for_nodes; /* in GEXF, the class of the attributes being declared */
    GHashTable *keys;            /* id to name, for nodes and graphs */
    const char *key;             /* the name of the one being declared for nodes, or NULL */
    gboolean key_is_number;

    guint data_depth;     /* of the <data> or <default> whose text is being gathered, or 0 */
    const char *data_key; /* its name; NULL if it is passed over */
    GString *text;
    GString *gathering; /* `text`, while there is a `data_key` */
} Parser;

static const char *find_or(const VeilElement *tag, const char *name, const char *fallback)
{
    const char *value = veil_element_text(tag, name);
    return value != NULL && *value != '\0' ? value : fallback;
}

static gboolean tell_key(const Parser *parser, const char *fallback, GError **error)
{
    const VeilGraphText *file = parser->file;
    return file->listener->attribute == NULL ||
           file->listener->attribute(file->data, parser->key, parser->key_is_number, fallback,
                                     error);
}

static gboolean declare_key(Parser *parser, const VeilElement *tag, GError **error)
{
    static const char *const numbers[] = {"int", "integer", "long", "float", "double", NULL};
    g_autofree char *id = g_strdup(veil_element_text(tag, "id"));
    g_autofree char *owner = g_strdup(find_or(tag, "for", "all"));
    const gboolean is_for_nodes = parser->is_gexf
                                      ? parser->declares_for_nodes
                                      : g_str_equal(owner, "node") || g_str_equal(owner, "all");
    if (id == NULL || veil_element_text(tag, "yfiles.type") != NULL ||
        g_hash_table_contains(parser->keys, id) || !(is_for_nodes || g_str_equal(owner, "graph")))
        return TRUE;
    char *name = g_strdup(find_or(tag, parser->is_gexf ? "title" : "attr.name", id));
    g_hash_table_insert(parser->keys, g_strdup(id), name);
    parser->key = is_for_nodes ? name : NULL;
    parser->key_is_number =
        g_strv_contains(numbers, find_or(tag, parser->is_gexf ? "type" : "attr.type", ""));
    return !is_for_nodes || tell_key(parser, NULL, error);
}

static gboolean tell_value(const Parser *parser, const char *name, const char *text, GError **error)
{
    const VeilGraphText *file = parser->file;
    return name == NULL || text == NULL || file->listener->value == NULL ||
           file->listener->value(file->data, name, text, error);
}

static gboolean read_member(Parser *parser, const VeilElement *tag, GError **error)
{
    const VeilGraphText *file = parser->file;
    const gboolean is_node = g_str_equal(tag->name, "node");
    const gboolean is_edge = g_str_equal(tag->name, "edge");
    if (g_str_equal(tag->name, "graph") || g_str_equal(tag->name, "hyperedge") ||
        (is_node && parser->in_node))
        return veil_graph_text_fail(
            file, error, _("Nested graphs and hyperedges cannot be read. Ungroup them."));
    parser->in_node |= is_node;
    parser->in_edge |= is_edge;
    g_autofree char *id = g_strdup(veil_element_text(tag, is_node ? "id" : "source"));
    if (is_node && id != NULL)
        return file->listener->node(file->data, id, error) &&
               (!parser->is_gexf ||
                tell_value(parser, "label", veil_element_text(tag, "label"), error));
    const char *target = veil_element_text(tag, "target");
    if (is_edge && id != NULL && target != NULL)
        return file->listener->edge(file->data, id, target, error);
    if (is_node || is_edge)
        return veil_graph_text_fail(file, error,
                                    _("A node needs an id, and an edge a source and a target."));
    if (!parser->in_node || !g_str_equal(tag->name, "attvalue"))
        return TRUE;
    const char *key = g_hash_table_lookup(parser->keys, find_or(tag, "for", ""));
    return tell_value(parser, key, veil_element_text(tag, "value"), error);
}

static void start_data(Parser *parser, const VeilElement *tag)
{
    parser->data_depth = parser->depth;
    g_string_truncate(parser->text, 0);
    if (g_str_equal(tag->name, "default"))
        parser->data_key = parser->key;
    else if (parser->in_edge)
        parser->data_key = NULL;
    else
        parser->data_key = g_hash_table_lookup(parser->keys, find_or(tag, "key", ""));
}

static gboolean end_data(Parser *parser, const char *element, GError **error)
{
    const VeilGraphText *file = parser->file;
    const char *name = g_steal_pointer(&parser->data_key);
    parser->data_depth = 0;
    if (name == NULL)
        return TRUE;
    if (g_str_equal(element, "default"))
        return tell_key(parser, parser->text->str, error);
    if (parser->in_node)
        return tell_value(parser, name, parser->text->str, error);
    if (file->listener->fact != NULL)
        file->listener->fact(file->data, name, parser->text->str);
    return TRUE;
}

static gboolean start_element(const VeilElement *tag, gpointer data)
{
    Parser *parser = data;
    const VeilGraphText *file = parser->file;
    GError **error = &parser->error;
    *file->line = veil_xml_get_line(parser->xml);
    if (++parser->depth == 1) {
        parser->is_gexf = g_str_equal(tag->name, "gexf") && file->listener->value != NULL;
        if (!parser->is_gexf && !g_str_equal(tag->name, "graphml"))
            veil_graph_text_fail(file, error,
                                 _("This is XML, but not GraphML. Save the graph as GraphML."));
    } else if (parser->data_depth != 0) {
        parser->data_key = NULL; /* a drawing, not a value */
    } else if (g_str_equal(tag->name, "data") || g_str_equal(tag->name, "default")) {
        start_data(parser, tag);
    } else if (g_str_equal(tag->name, "attributes")) {
        parser->declares_for_nodes = g_str_equal(find_or(tag, "class", ""), "node");
    } else if (g_str_equal(tag->name, parser->is_gexf ? "attribute" : "key")) {
        parser->key = NULL;
        declare_key(parser, tag, error);
    } else if (parser->in_graph) {
        read_member(parser, tag, error);
    } else if (g_str_equal(tag->name, "graph")) {
        parser->in_graph = TRUE;
        if (g_strcmp0(veil_element_text(tag, parser->is_gexf ? "defaultedgetype" : "edgedefault"),
                      "directed") == 0 &&
            file->listener->directed != NULL)
            file->listener->directed(file->data);
    }
    parser->gathering = parser->data_key != NULL ? parser->text : NULL;
    return parser->error == NULL;
}

static gboolean end_element(const char *name, gpointer data)
{
    Parser *parser = data;
    const VeilGraphText *file = parser->file;
    parser->gathering = NULL;
    if (parser->data_depth == parser->depth--)
        return end_data(parser, name, &parser->error);
    if (parser->data_depth != 0)
        return TRUE;
    if (g_str_equal(name, "node") || g_str_equal(name, "edge"))
        parser->in_node = parser->in_edge = FALSE;
    if (!g_str_equal(name, "graph"))
        return TRUE;
    *file->line = veil_xml_get_line(parser->xml);
    parser->in_graph = FALSE;
    return file->listener->end == NULL || file->listener->end(file->data, &parser->error);
}

static gboolean parse(Parser *parser, const char *text, size_t length)
{
    /* So that a file that was cut short is blamed on its last line. */
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    for (size_t done = 0; done < length; done += CHUNK_SIZE)
        if (!veil_job_check(parser->file->job, &parser->error) ||
            (done > 0 && !veil_check_memory(KEPT_BYTES_PER_BYTE * (double)CHUNK_SIZE,
                                            _("Reading this graph"), &parser->error)) ||
            !veil_xml_feed(parser->xml, text + done, MIN(length - done, CHUNK_SIZE)))
            return FALSE;
    return veil_xml_feed(parser->xml, NULL, 0);
}

gboolean veil_graph_text_parse_xml(const VeilGraphText *file, const char *text, size_t length,
                                   GError **error)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) gathered = g_string_new(NULL);
    Parser parser = {.file = file, .keys = keys, .text = gathered};
    const VeilXmlReader reader = {start_element, end_element, &parser.gathering};
    g_autoptr(VeilXml) xml = veil_xml_new(VEIL_XML_TEXT, &reader, &parser);
    parser.xml = xml;
    if (parse(&parser, text, length))
        return TRUE;
    if (parser.error != NULL) {
        g_propagate_error(error, parser.error);
        return FALSE;
    }
    *file->line = veil_xml_get_line(xml);
    return veil_graph_text_fail(file, error,
                                _("The XML is cut short (truncated) or damaged. Export the graph "
                                  "again."));
}
