#include "collection/formats.h"

#include "base/i18n.h"

enum {
    FIRST_CHARACTER = 63,
    LAST_CHARACTER = 126,
    LONG_SIZE = 63, /* in place of a size: a longer one follows */
};

typedef struct {
    const char *characters;
    guint64 place;
    guint64 count;
} Bits;

static guint64 bits_left(const Bits *bits)
{
    return bits->count - bits->place;
}

static guint64 take_bits(Bits *bits, guint width)
{
    guint64 value = 0;
    for (guint i = 0; i < width; i++, bits->place++) {
        const guint six = bits->characters[bits->place / 6] - FIRST_CHARACTER;
        value = value << 1 | (six >> (5 - bits->place % 6) & 1);
    }
    return value;
}

static gboolean take_size(Bits *bits, guint64 *size)
{
    guint width = 6;
    if (bits->characters[0] == LAST_CHARACTER) {
        const gboolean longest = bits->characters[1] == LAST_CHARACTER;
        bits->place = longest ? 12 : 6;
        width = longest ? 36 : 18;
    }
    if (bits_left(bits) < width)
        return FALSE;
    *size = take_bits(bits, width);
    return TRUE;
}

static guint node_width(guint32 node_count)
{
    return node_count > 1 ? g_bit_storage(node_count - 1) : 1;
}

static gboolean take_matrix(Bits *bits, guint32 node_count, GArray *edges)
{
    const guint64 pairs = (guint64)node_count * (node_count - 1) / 2;
    if (bits_left(bits) != (pairs + 5) / 6 * 6)
        return FALSE;
    for (VeilEdge edge = {1, 0}; edge.reader < node_count; edge.reader++)
        for (edge.read = 0; edge.read < edge.reader; edge.read++)
            if (take_bits(bits, 1) != 0)
                g_array_append_val(edges, edge);
    return take_bits(bits, bits_left(bits)) == 0;
}

/* What follows the last edge must be padding: under a character of ones, after at most one zero.
 * That shows up most lines that were cut short. */
static gboolean take_list(Bits *bits, guint32 node_count, GArray *edges)
{
    const guint width = node_width(node_count);
    guint64 last_edge_end = bits->place;
    guint64 node = 0;
    while (bits_left(bits) > width && edges->len <= node_count * node_count) {
        node += take_bits(bits, 1);
        const guint64 other = take_bits(bits, width);
        if (node >= node_count || other >= node_count)
            break;
        if (other > node) {
            node = other;
            continue;
        }
        const VeilEdge edge = {node, other};
        g_array_append_val(edges, edge);
        last_edge_end = bits->place;
    }
    bits->place = last_edge_end;
    const guint64 padding = bits_left(bits);
    if (padding == 0 || padding > 6)
        return padding == 0;
    const guint64 ones = (1U << (padding - 1)) - 1;
    return (take_bits(bits, padding) & ones) == ones;
}

/* sparse6 has no end mark but the line break. Edges come in the order of their higher ends, so a
 * line that stops short of the last node has very likely lost some. */
static gboolean check_unended(VeilReading *reading, const VeilTextFile *file, guint32 node_count,
                              const GArray *edges, GError **error)
{
    const guint32 last = edges->len > 0 ? g_array_index(edges, VeilEdge, edges->len - 1).reader : 0;
    if (last + 1 < node_count)
        return veil_text_file_fail(file, error,
                                   _("The last line has no line break, and its graph seems cut "
                                     "short (truncated). Copy the file again, or if it is whole, "
                                     "end the line."));
    veil_reading_note_unended(reading, file);
    return TRUE;
}

static const char *skip_header(const char *line)
{
    static const char *const headers[] = {">>graph6<<", ">>sparse6<<"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        if (g_str_has_prefix(line, headers[i]))
            return line + strlen(headers[i]);
    return line;
}

static gboolean read_line(VeilReading *reading, const VeilTextFile *file, const char *line,
                          GError **error)
{
    if (line[0] == '&' || line[0] == ';' || g_str_has_prefix(line, ">>digraph6<<"))
        return veil_text_file_fail(file, error,
                                   _("This is digraph6 or incremental sparse6, which cannot be "
                                     "read. Save the graphs as graph6 or plain sparse6."));
    const gboolean sparse = line[0] == ':';
    Bits bits = {.characters = line + sparse};
    for (const char *next = bits.characters; *next != '\0'; next++, bits.count += 6)
        if (*next < FIRST_CHARACTER || *next > LAST_CHARACTER)
            return veil_text_file_fail(file, error,
                                       _("Character %u does not belong in graph6 or sparse6. "
                                         "Check the file’s format, or copy it again."),
                                       (guint)(next - line + 1));
    guint64 node_count = 0;
    const gboolean has_size = take_size(&bits, &node_count);
    if (!veil_reading_check(reading, file, node_count, 0, error))
        return FALSE;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    if (!has_size || !(sparse ? take_list : take_matrix)(&bits, node_count, edges))
        return veil_text_file_fail(file, error,
                                   _("The graph is cut short (truncated) or damaged. Check that "
                                     "the file is graph6 or sparse6, or copy it again."));
    if (sparse && file->line_is_cut && !check_unended(reading, file, node_count, edges, error))
        return FALSE;
    return veil_reading_add(reading, file, node_count, edges, error);
}

gboolean veil_graph6_read(VeilReading *reading, VeilTextFile *file, GError **error)
{
    for (const char *line = NULL; (line = veil_text_file_next(file)) != NULL;) {
        line = skip_header(line);
        if (*line != '\0' && !read_line(reading, file, line, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    GString *text;
    guint value;
    guint count;
} BitWriter;

static void put_bits(BitWriter *writer, guint32 value, guint width)
{
    while (width-- > 0) {
        writer->value = writer->value << 1 | (value >> width & 1);
        if (++writer->count == 6) {
            g_string_append_c(writer->text, (char)(FIRST_CHARACTER + writer->value));
            writer->value = writer->count = 0;
        }
    }
}

void veil_sparse6_append(const VeilGraph *graph, GString *text)
{
    const guint32 node_count = graph->node_count;
    const guint width = node_width(node_count);
    BitWriter writer = {.text = g_string_append_c(text, ':')};
    if (node_count >= LONG_SIZE)
        put_bits(&writer, LONG_SIZE, 6);
    put_bits(&writer, node_count, node_count >= LONG_SIZE ? 18 : 6);

    guint32 current = 0;
    for (guint32 node = 0; node < node_count; node++) {
        for (guint32 i = graph->starts[node];
             i < graph->starts[node + 1] && graph->neighbours[i] < node; i++) {
            if (node > current + 1)
                put_bits(&writer, 1U << width | node, width + 1);
            put_bits(&writer, node == current + 1, 1);
            put_bits(&writer, graph->neighbours[i], width);
            current = node;
        }
    }
    /* Ones alone would read as a loop at the last node. */
    if (writer.count > 0 && 6 - writer.count > width && node_count == 1U << width &&
        current + 2 == node_count)
        put_bits(&writer, 0, 1);
    while (writer.count > 0)
        put_bits(&writer, 1, 1);
    g_string_append_c(text, '\n');
}
