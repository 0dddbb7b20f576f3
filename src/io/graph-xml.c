/* igraph's reader is not used: it invents nodes that are not declared, names no lines, and could
 * not be stopped while it held the lock. */
#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "io/graph-text.h"

enum {
    CHUNK_SIZE = 1 << 16,
    MAX_DEPTH = 200,
    /* At worst, the parser keeps this much for each byte of a tag with endless attributes. */
    KEPT_BYTES_PER_BYTE = 100,
};

/* An opening tag. */
typedef struct {
    const char *name;
    const char **names; /* of its attributes */
    const char **values;
} Tag;

typedef struct {
    const VeilGraphText *file;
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
} Parser;

static const char *local_name(const char *element)
{
    const char *colon = strchr(element, ':');
    return colon != NULL ? colon + 1 : element;
}

static const char *find(Tag tag, const char *name)
{
    for (size_t i = 0; tag.names[i] != NULL; i++)
        if (g_str_equal(tag.names[i], name))
            return tag.values[i];
    return NULL;
}

static const char *find_or(Tag tag, const char *name, const char *fallback)
{
    const char *value = find(tag, name);
    return value != NULL && *value != '\0' ? value : fallback;
}

static void note_line(GMarkupParseContext *context, const VeilGraphText *file)
{
    int line = 0;
    int column = 0;
    g_markup_parse_context_get_position(context, &line, &column);
    /* The parser has already stepped past a line break that follows the tag. */
    *file->line = MAX(line - (column <= 1), 1);
}

static gboolean tell_key(const Parser *parser, const char *fallback, GError **error)
{
    const VeilGraphText *file = parser->file;
    return file->listener->attribute == NULL ||
           file->listener->attribute(file->data, parser->key, parser->key_is_number, fallback,
                                     error);
}

static gboolean declare_key(Parser *parser, Tag tag, GError **error)
{
    static const char *const numbers[] = {"int", "integer", "long", "float", "double", NULL};
    const char *id = find(tag, "id");
    const char *owner = find_or(tag, "for", "all");
    const gboolean is_for_nodes = parser->is_gexf
                                      ? parser->declares_for_nodes
                                      : g_str_equal(owner, "node") || g_str_equal(owner, "all");
    if (id == NULL || find(tag, "yfiles.type") != NULL || g_hash_table_contains(parser->keys, id) ||
        !(is_for_nodes || g_str_equal(owner, "graph")))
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

static gboolean read_member(Parser *parser, Tag tag, GError **error)
{
    const VeilGraphText *file = parser->file;
    const gboolean is_node = g_str_equal(tag.name, "node");
    const gboolean is_edge = g_str_equal(tag.name, "edge");
    if (g_str_equal(tag.name, "graph") || g_str_equal(tag.name, "hyperedge") ||
        (is_node && parser->in_node))
        return veil_graph_text_fail(
            file, error, _("Nested graphs and hyperedges cannot be read. Ungroup them."));
    parser->in_node |= is_node;
    parser->in_edge |= is_edge;
    if (is_node && find(tag, "id") != NULL)
        return file->listener->node(file->data, find(tag, "id"), error) &&
               (!parser->is_gexf || tell_value(parser, "label", find(tag, "label"), error));
    if (is_edge && find(tag, "source") != NULL && find(tag, "target") != NULL)
        return file->listener->edge(file->data, find(tag, "source"), find(tag, "target"), error);
    if (is_node || is_edge)
        return veil_graph_text_fail(file, error,
                                    _("A node needs an id, and an edge a source and a target."));
    if (parser->in_node && g_str_equal(tag.name, "attvalue"))
        return tell_value(parser, g_hash_table_lookup(parser->keys, find_or(tag, "for", "")),
                          find(tag, "value"), error);
    return TRUE;
}

static void start_data(Parser *parser, Tag tag)
{
    parser->data_depth = parser->depth;
    g_string_truncate(parser->text, 0);
    if (g_str_equal(tag.name, "default"))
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

static void start_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, gpointer data, GError **error)
{
    Parser *parser = data;
    const VeilGraphText *file = parser->file;
    const Tag tag = {local_name(element), names, values};
    note_line(context, file);
    if (++parser->depth == 1) {
        parser->is_gexf = g_str_equal(tag.name, "gexf") && file->listener->value != NULL;
        if (!parser->is_gexf && !g_str_equal(tag.name, "graphml"))
            veil_graph_text_fail(file, error,
                                 _("This is XML, but not GraphML. Save the graph as GraphML."));
    } else if (parser->depth > MAX_DEPTH) {
        g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "");
    } else if (parser->data_depth != 0) {
        parser->data_key = NULL; /* a drawing, not a value */
    } else if (g_str_equal(tag.name, "data") || g_str_equal(tag.name, "default")) {
        start_data(parser, tag);
    } else if (g_str_equal(tag.name, "attributes")) {
        parser->declares_for_nodes = g_str_equal(find_or(tag, "class", ""), "node");
    } else if (g_str_equal(tag.name, parser->is_gexf ? "attribute" : "key")) {
        parser->key = NULL;
        declare_key(parser, tag, error);
    } else if (parser->in_graph) {
        read_member(parser, tag, error);
    } else if (g_str_equal(tag.name, "graph")) {
        parser->in_graph = TRUE;
        if (g_strcmp0(find(tag, parser->is_gexf ? "defaultedgetype" : "edgedefault"), "directed") ==
                0 &&
            file->listener->directed != NULL)
            file->listener->directed(file->data);
    }
}

static void end_element(GMarkupParseContext *context, const char *element, gpointer data,
                        GError **error)
{
    Parser *parser = data;
    const char *name = local_name(element);
    if (parser->data_depth == parser->depth--) {
        end_data(parser, name, error);
    } else if (parser->data_depth != 0) {
        return;
    } else if (g_str_equal(name, "node") || g_str_equal(name, "edge")) {
        parser->in_node = parser->in_edge = FALSE;
    } else if (g_str_equal(name, "graph")) {
        note_line(context, parser->file);
        parser->in_graph = FALSE;
        if (parser->file->listener->end != NULL)
            parser->file->listener->end(parser->file->data, error);
    }
}

static void take_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                      gpointer data, G_GNUC_UNUSED GError **error)
{
    const Parser *parser = data;
    if (parser->data_key != NULL)
        g_string_append_len(parser->text, text, (gssize)length);
}

static gboolean parse(GMarkupParseContext *context, const char *text, size_t length, VeilJob *job,
                      GError **error)
{
    for (size_t done = 0; done < length; done += CHUNK_SIZE)
        if (!veil_job_check(job, error) ||
            (done > 0 && !veil_check_memory(1.0 * KEPT_BYTES_PER_BYTE * CHUNK_SIZE,
                                            _("Reading this graph"), error)) ||
            !g_markup_parse_context_parse(context, text + done,
                                          (gssize)MIN(length - done, CHUNK_SIZE), error))
            return FALSE;
    return g_markup_parse_context_end_parse(context, error);
}

static guint count_lines(const char *text, size_t length)
{
    guint count = 1;
    for (size_t i = 0; i + 1 < length; i++)
        count += text[i] == '\n';
    return count;
}

gboolean veil_graph_text_parse_xml(const VeilGraphText *file, const char *text, size_t length,
                                   GError **error)
{
    static const GMarkupParser callbacks = {
        .start_element = start_element, .end_element = end_element, .text = take_text};
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) gathered = g_string_new(NULL);
    Parser parser = {.file = file, .keys = keys, .text = gathered};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, &parser, NULL);
    g_autoptr(GError) cause = NULL;
    if (parse(context, text, length, file->job, &cause))
        return TRUE;
    if (cause->domain == VEIL_ERROR) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    note_line(context, file);
    *file->line = MIN(*file->line, count_lines(text, length));
    return veil_graph_text_fail(file, error,
                                _("The XML is cut short (truncated) or damaged. Export the graph "
                                  "again."));
}
