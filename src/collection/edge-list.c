#include "collection/edge-list.h"

#include "base/capacity.h"
#include "base/i18n.h"
#include "base/number.h"
#include "collection/formats.h"
#include "collection/named.h"

#include <math.h>

enum {
    MAX_PLAIN_COLUMNS = 4, /* two ends, a weight and a time */
    KEPT_COLUMNS = 6,      /* among which a header may name the ends */
};

typedef struct {
    char *cells[KEPT_COLUMNS];
    guint count;
    guint line;
} Row;

typedef struct {
    char separator;
    guint header_rows; /* with any titles above the header */
    guint ends[2];     /* their columns */
    guint columns;     /* of the first edge; 0 until then */
} Layout;

static gboolean is_number(const char *text)
{
    double value = 0;
    return veil_number_parse(text, &value);
}

char veil_edge_list_find_separator(const char *line)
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

char *veil_edge_list_take_cell(char **rest, char separator)
{
    char *cell = *rest + strspn(*rest, separator == '\t' ? " " : " \t");
    const gboolean may_quote = *cell == '"';
    gboolean quoted = FALSE;
    char *end = cell;
    char *next = cell;
    for (; *next != '\0'; next++) {
        if (!quoted && (*next == separator || (separator == VEIL_BLANKS && *next == '\t')))
            break;
        if (quoted && next[0] == '"' && next[1] == '"')
            *end++ = *next++;
        else if (may_quote && *next == '"')
            quoted = !quoted;
        else
            *end++ = *next;
    }
    *rest = next + (*next != '\0');
    *end = '\0';
    return quoted ? NULL : g_strstrip(cell);
}

/* Empty cells at the end do not count. */
static gboolean split_row(Row *row, char separator)
{
    char *rest = row->cells[0];
    for (guint column = 0; *rest != '\0'; column++) {
        char *cell = veil_edge_list_take_cell(&rest, separator);
        if (cell == NULL)
            return FALSE;
        if (column < G_N_ELEMENTS(row->cells))
            row->cells[column] = cell;
        if (*cell != '\0')
            row->count = column + 1;
    }
    return TRUE;
}

/* A space that does not break looks like any other. */
static void replace_hard_spaces(char *line)
{
    char *end = line;
    for (const char *next = line; *next != '\0'; next++) {
        const gboolean hard = next[0] == '\xC2' && next[1] == '\xA0';
        *end++ = (char)(hard ? ' ' : *next);
        next += hard;
    }
    *end = '\0';
}

/* Lists the lines that are not comments, and finds the file's separator. */
static gboolean list_rows(const VeilReading *reading, VeilTextFile *file, GArray *rows,
                          char *separator, GError **error)
{
    for (char *line = NULL; (line = veil_text_file_next(file)) != NULL;) {
        if (g_str_has_prefix(line, "%%MatrixMarket") || !g_ascii_strncasecmp(line, "*vertices", 9))
            return veil_text_file_fail(file, error,
                                       _("This is a Matrix Market or Pajek file, which cannot be "
                                         "read. Save it as GraphML or a plain edge list."));
        if (*line == '#' || *line == '%')
            continue;
        replace_hard_spaces(line);
        char *attributes = strchr(line, '{'); /* as NetworkX writes them */
        if (attributes != NULL && attributes > line && g_str_has_suffix(line, "}") &&
            strchr(" \t,;", attributes[-1]) != NULL && strchr("}'\"", attributes[1]) != NULL)
            attributes[-1] = '\0';
        if (*separator == 0)
            *separator = veil_edge_list_find_separator(line);
        const Row row = {.cells = {line}, .line = file->line};
        g_array_append_val(rows, row);
        if (!veil_reading_check(reading, file, 0, rows->len, error) ||
            !veil_check_growth(rows->len, sizeof(Row), _("Reading this graph"), error))
            return FALSE;
    }
    return TRUE;
}

gboolean veil_edge_list_is_heading(const char *cell)
{
    return g_regex_match_simple("^(source|target|from|to|src|dst|dest|destination|head|tail|"
                                "start|end)([ _.-]?(id|node))?$",
                                cell, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean joins_numbers(const Row *row)
{
    return row->count >= 2 && is_number(row->cells[0]) && is_number(row->cells[1]);
}

/* Whether the words in `row` head columns of numbers, or are numbered like "node1" and "node2"
 * and never come again. */
static gboolean heads_others(const Row *row, const Row *end)
{
    const gboolean numbered = g_regex_match_simple(
        "^(node|vertex|id|patient)[ _]?[1a]$", row->cells[0], G_REGEX_CASELESS | G_REGEX_RAW, 0);
    gboolean all_numbers = row + 1 < end && !is_number(row->cells[0]) && !is_number(row->cells[1]);
    gboolean all_unlike = numbered;
    for (const Row *other = row + 1; other < end; other++) {
        all_numbers = all_numbers && (other->count < 2 || joins_numbers(other));
        all_unlike = all_unlike && strncmp(other->cells[0], row->cells[0], 2) != 0;
    }
    return all_numbers || (all_unlike && row + 1 < end);
}

static void find_header(const Row *rows, guint count, Layout *layout)
{
    guint first = 0;
    while (first < count && rows[first].count < 2)
        first++;
    if (first == count)
        return;
    const Row *row = &rows[first];
    guint named[2];
    guint found = 0;
    for (guint column = 0; column < MIN(row->count, KEPT_COLUMNS) && found < 2; column++)
        if (veil_edge_list_is_heading(row->cells[column]))
            named[found++] = column;
    if (found == 2)
        memcpy(layout->ends, named, sizeof named);
    if (found == 2 || heads_others(row, rows + count))
        layout->header_rows = first + 1;
}

static gboolean read_row(VeilNamedGraph *graph, const Row *row, Layout *layout, GError **error)
{
    const VeilTextFile *file = graph->file;
    if (row->count == 1 && veil_edge_list_find_separator(row->cells[0]) == 0 &&
        layout->header_rows == 0)
        return veil_named_graph_declare(graph, row->cells[0], error);
    if (layout->columns == 0)
        layout->columns = row->count;
    const char *one = row->cells[layout->ends[0]];
    const char *other = row->cells[layout->ends[1]];
    const gboolean may_be_ragged = layout->header_rows > 0 && layout->separator != VEIL_BLANKS;
    if (row->count <= layout->ends[1] || *one == '\0' || *other == '\0' ||
        (row->count != layout->columns && !may_be_ragged))
        return veil_text_file_fail(file, error,
                                   _("This line is not laid out like the others. An edge list has "
                                     "one edge on each line, with both of its ends."));
    if (row->count > 2 && layout->separator == VEIL_BLANKS && layout->header_rows == 0 &&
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

static gboolean read_rows(VeilNamedGraph *graph, const Row *rows, guint count, char separator,
                          GError **error)
{
    Layout layout = {.separator = separator, .ends = {0, 1}};
    find_header(rows, count, &layout);
    const guint first = layout.header_rows;
    for (guint i = first; i < count; i++) {
        graph->file->line = rows[i].line;
        if (rows[i].count > 0 && !read_row(graph, &rows[i], &layout, error))
            return FALSE;
    }
    const guint columns = layout.columns;
    const gboolean is_matrix = columns == count && columns > 2 && graph->nodes->len <= 2;
    if (first == 0 && (is_matrix || columns > MAX_PLAIN_COLUMNS)) {
        graph->file->line = rows[0].line;
        return veil_text_file_fail(graph->file, error,
                                   _("This looks like a table or a matrix, not an edge list. If "
                                     "the first two columns are the ends of edges, head them "
                                     "“source” and “target”."));
    }
    if (first > 0)
        veil_reading_note(graph->reading, _("Line %u was taken as a header, not as an edge."),
                          rows[first - 1].line);
    if (columns > 2)
        veil_reading_note(graph->reading,
                          _("Columns other than the two ends, such as weights, were ignored."));
    return declare_ends(graph, error) && check_names(graph, error);
}

gboolean veil_edge_list_read(VeilReading *reading, VeilTextFile *file, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    char separator = 0;
    if (!list_rows(reading, file, rows, &separator, error))
        return FALSE;
    if (separator == 0)
        separator = VEIL_BLANKS;
    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        file->line = row->line;
        if (!veil_job_check(reading->job, error))
            return FALSE;
        if (!split_row(row, separator))
            return veil_text_file_fail(file, error, _("A quote is not closed. Close it."));
    }
    if (file->line_is_cut)
        veil_reading_note_unended(reading, file);
    reading->collection->has_edge_list = TRUE;
    g_auto(VeilNamedGraph) graph = veil_named_graph_start(reading, file);
    return read_rows(&graph, (const Row *)(gpointer)rows->data, rows->len, separator, error) &&
           veil_named_graph_finish(&graph, error);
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
