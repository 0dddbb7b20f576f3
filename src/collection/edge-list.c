/* One graph of a collection as an edge list. Only its layout shows what is a name. */
#include "base/i18n.h"
#include "base/number.h"
#include "collection/formats.h"
#include "collection/named.h"
#include "io/edge-lines.h"

#include <math.h>

enum {
    MAX_PLAIN_COLUMNS = 4, /* two ends, a weight and a time */
};

typedef struct {
    char separator;
    guint rows;
    guint first_line;
    guint header_line; /* below any titles; 0 for none */
    guint ends[2];     /* their columns */
    guint columns;     /* of the first edge; 0 until then */
} Layout;

static gboolean is_number(const char *text)
{
    double value = 0;
    return veil_number_parse(text, &value);
}

/* The separator that this line shows for certain, or 0. */
static char find_separator(const char *line)
{
    const size_t digits = strspn(line, "0123456789");
    const size_t blanks = strspn(line + digits, " \t");
    if (digits > 0 && blanks > 0 && line[digits] == ' ' && g_ascii_isdigit(line[digits + blanks]))
        return VEIL_BLANKS;
    for (const char *separator = "\t;,|"; *separator != '\0'; separator++) {
        gboolean quoted = FALSE;
        for (const char *next = line; *next != '\0'; next++) {
            quoted ^= *next == '"';
            if (*next == *separator && !quoted)
                return *separator;
        }
    }
    return 0;
}

/* Moves to the next line that is no comment, and drops its padding and NetworkX's attributes. */
static gboolean take_line(VeilEdgeLines *lines)
{
    do {
        if (!veil_edge_lines_next(lines))
            return FALSE;
    } while (lines->has_comment_mark);
    g_string_replace(lines->text, "\u00A0", " ", 0);
    char *line = g_strstrip(lines->text->str);
    char *attributes = strchr(line, '{');
    if (attributes != NULL && attributes > line && g_str_has_suffix(line, "}") &&
        strchr(" \t,;", attributes[-1]) != NULL && strchr("}'\"", attributes[1]) != NULL)
        attributes[-1] = '\0';
    g_string_truncate(lines->text, strlen(line));
    return TRUE;
}

static gboolean take_row(VeilEdgeLines *row, const Layout *layout)
{
    if (!take_line(row))
        return FALSE;
    veil_edge_lines_split(row, layout->separator);
    return TRUE;
}

/* Counts the rows and finds the separator. */
static gboolean survey(const VeilReading *reading, VeilTextFile *file, VeilEdgeLines lines,
                       Layout *layout, GError **error)
{
    const gboolean is_matrix = g_str_has_prefix(lines.next, "%%MatrixMarket");
    while (take_line(&lines)) {
        file->line = is_matrix ? 1 : lines.line;
        if (is_matrix || g_ascii_strncasecmp(lines.text->str, "*vertices", 9) == 0)
            return veil_text_file_fail(file, error,
                                       _("This is a Matrix Market or Pajek file, which cannot be "
                                         "read. Save it as GraphML or a plain edge list."));
        if (layout->separator == 0)
            layout->separator = find_separator(lines.text->str);
        if (layout->rows++ == 0)
            layout->first_line = lines.line;
        if (!veil_reading_check(reading, file, 0, layout->rows, error))
            return FALSE;
    }
    if (layout->separator == 0)
        layout->separator = VEIL_BLANKS;
    file->line = layout->rows > 0 ? file->line : lines.line;
    file->line_is_cut = lines.is_cut;
    return TRUE;
}

/* Whether the words in `row` head columns of numbers, or are numbered like "node1" and "node2"
 * and never come again. */
static gboolean heads_others(VeilEdgeLines row, const Layout *layout)
{
    g_autofree char *word = g_strdup(row.cells[0]);
    gboolean all_unlike = g_regex_match_simple("^(node|vertex|id|patient)[ _]?[1a]$", word,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    gboolean all_numbers = !is_number(word) && !is_number(row.cells[1]);
    gboolean has_others = FALSE;
    while ((all_numbers || all_unlike) && take_row(&row, layout)) {
        has_others = TRUE;
        all_numbers &= row.count < 2 || (is_number(row.cells[0]) && is_number(row.cells[1]));
        all_unlike &= strncmp(row.cells[0], word, 2) != 0;
    }
    return has_others && (all_numbers || all_unlike);
}

static void find_header(VeilEdgeLines row, Layout *layout)
{
    do {
        if (!take_row(&row, layout) || row.has_open_quote)
            return;
    } while (row.count < 2);
    if (veil_edge_lines_find_headings(&row, layout->ends) || heads_others(row, layout))
        layout->header_line = row.line;
}

static gboolean read_row(VeilNamedGraph *graph, const VeilEdgeLines *row, Layout *layout,
                         GError **error)
{
    const VeilTextFile *file = graph->file;
    if (row->has_open_quote)
        return veil_text_file_fail(file, error, _("A quote is not closed. Close it."));
    if (row->count == 0 || row->line <= layout->header_line)
        return TRUE;
    if (row->count == 1 && find_separator(row->cells[0]) == 0 && layout->header_line == 0)
        return veil_named_graph_declare(graph, row->cells[0], error);
    if (layout->columns == 0)
        layout->columns = row->count;
    const char *one = row->cells[layout->ends[0]];
    const char *other = row->cells[layout->ends[1]];
    const gboolean may_be_ragged = layout->header_line > 0 && layout->separator != VEIL_BLANKS;
    if (row->count <= layout->ends[1] || *one == '\0' || *other == '\0' ||
        (row->count != layout->columns && !may_be_ragged))
        return veil_text_file_fail(file, error,
                                   _("This line is not laid out like the others. An edge list has "
                                     "one edge on each line, with both of its ends."));
    if (row->count > 2 && layout->separator == VEIL_BLANKS && layout->header_line == 0 &&
        !is_number(row->cells[2]))
        return veil_text_file_fail(file, error,
                                   _("There are more than two names. If names hold spaces, put "
                                     "them in quotes, or a comma between the ends of an edge."));
    return veil_named_graph_join(graph, one, other, error);
}

/* Among serial numbers, another kind of name is likely a gap such as NA, or a second spelling. */
static gboolean check_names(const VeilNamedGraph *graph, GError **error)
{
    guint serial_count = 0;
    const VeilNamedNode *odd = NULL;
    for (guint i = 0; i < graph->nodes->len; i++) {
        const VeilNamedNode *node = &g_array_index(graph->nodes, VeilNamedNode, i);
        double value = 0;
        if (node->name[strspn(node->name, "0123456789")] == '\0') {
            serial_count++;
        } else if (veil_number_parse(node->name, &value) && value == floor(value) &&
                   !g_str_equal(node->name, veil_number_print(value).text) &&
                   g_hash_table_contains(graph->numbers, veil_number_print(value).text)) {
            graph->file->line = node->declared_line;
            return veil_text_file_fail(graph->file, error,
                                       _("“%.60s” and “%s” may be one node or two. Spell each node "
                                         "in one way."),
                                       node->name, veil_number_print(value).text);
        } else if (odd == NULL) {
            odd = node;
        }
    }
    if (odd != NULL && 2 * serial_count > graph->nodes->len)
        veil_reading_note(graph->reading,
                          _("Most nodes of “%s” have numbers, but one on line %u has not. Check "
                            "that it is a node."),
                          graph->file->name, odd->declared_line);
    return TRUE;
}

/* An edge declares its own ends, so a name that also stands alone is half of a lost edge. */
static gboolean declare_ends(VeilNamedGraph *graph, GError **error)
{
    for (guint i = 0; i < graph->nodes->len; i++) {
        VeilNamedNode *node = &g_array_index(graph->nodes, VeilNamedNode, i);
        const gboolean is_cut =
            graph->file->line_is_cut && node->declared_line == graph->file->line;
        if (node->declared_line != 0 && (node->joined_line != 0 || is_cut)) {
            graph->file->line = node->declared_line;
            return veil_text_file_fail(graph->file, error,
                                       _("The edge from “%.60s” has no other end, so the file may "
                                         "be cut short (truncated). Mend or remove the line."),
                                       node->name);
        }
        if (node->declared_line != 0 && !is_number(node->name))
            veil_reading_note(graph->reading,
                              _("Lines with one name were read as nodes without edges."));
        node->declared_line = MAX(node->declared_line, node->joined_line);
    }
    return TRUE;
}

static gboolean read_rows(VeilNamedGraph *graph, VeilEdgeLines row, Layout *layout, GError **error)
{
    while (take_row(&row, layout)) {
        graph->file->line = row.line;
        if (!veil_job_check(graph->reading->job, error) || !read_row(graph, &row, layout, error))
            return FALSE;
    }
    const guint columns = layout->columns;
    const gboolean is_matrix = columns == layout->rows && columns > 2 && graph->nodes->len <= 2;
    if (layout->header_line == 0 && (is_matrix || columns > MAX_PLAIN_COLUMNS)) {
        graph->file->line = layout->first_line;
        return veil_text_file_fail(graph->file, error,
                                   _("This looks like a table or a matrix, not an edge list. If "
                                     "the first two columns are the ends of edges, head them "
                                     "“source” and “target”."));
    }
    if (layout->header_line > 0)
        veil_reading_note(graph->reading, _("Line %u was taken as a header, not as an edge."),
                          layout->header_line);
    if (columns > 2)
        veil_reading_note(graph->reading,
                          _("Columns other than the two ends, such as weights, were ignored."));
    return declare_ends(graph, error) && check_names(graph, error);
}

gboolean veil_edge_list_read(VeilReading *reading, VeilTextFile *file, GError **error)
{
    g_autoptr(GString) room = g_string_new(NULL);
    const VeilEdgeLines lines = {.next = file->rest, .end = strchr(file->rest, '\0'), .text = room};
    Layout layout = {.ends = {0, 1}};
    if (!survey(reading, file, lines, &layout, error))
        return FALSE;
    find_header(lines, &layout);
    if (file->line_is_cut)
        veil_reading_note_unended(reading, file);
    reading->collection->has_edge_list = TRUE;
    g_auto(VeilNamedGraph) graph = veil_named_graph_start(reading, file);
    return read_rows(&graph, lines, &layout, error) && veil_named_graph_finish(&graph, error);
}

void veil_edge_list_append(const VeilGraph *graph, GString *text)
{
    for (guint32 node = 0; node < graph->node_count; node++) {
        if (veil_graph_degree(graph, node) == 0)
            g_string_append_printf(text, "%u\n", node);
        for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++)
            if (graph->neighbours[i] > node)
                g_string_append_printf(text, "%u %u\n", node, graph->neighbours[i]);
    }
}
