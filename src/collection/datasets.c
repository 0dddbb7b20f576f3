/* The folders of TUDataset and of the Open Graph Benchmark, in which nodes go by number. */
#include "base/capacity.h"
#include "base/i18n.h"
#include "base/number.h"
#include "collection/formats.h"

#include <math.h>

/* The file's path, or that of its gzipped copy if only that exists. */
static char *find_part(const char *prefix, const char *name)
{
    g_autofree char *path = g_strconcat(prefix, name, NULL);
    g_autofree char *packed = g_strconcat(path, ".gz", NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(packed, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&packed)
               : g_steal_pointer(&path);
}

static VeilTextFile *open_part(const VeilReading *reading, const char *prefix, const char *name,
                               GError **error)
{
    g_autofree char *path = find_part(prefix, name);
    return veil_text_file_open(path, reading->job, error);
}

static gboolean parse_numbers(const VeilTextFile *file, char *line, guint32 *numbers, guint count,
                              GError **error)
{
    static const char separators[] = ", \t;";
    char *rest = NULL;
    char *word = strtok_r(line, separators, &rest);
    guint found = 0;
    for (; word != NULL && found < count; word = strtok_r(NULL, separators, &rest)) {
        double value = 0;
        if (!veil_number_parse(word, &value) || value < 0 || value != floor(value))
            break;
        numbers[found++] = (guint32)fmin(value, G_MAXUINT32);
    }
    return (found == count && word == NULL) ||
           veil_text_file_fail(file, error,
                               ngettext("%u whole number was expected. The file is cut short "
                                        "(truncated) or damaged; copy it again.",
                                        "%u whole numbers were expected. The file is cut short "
                                        "(truncated) or damaged; copy it again.",
                                        count),
                               count);
}

static gboolean refuse_mismatch(const VeilTextFile *file, const VeilTextFile *other, GError **error)
{
    return veil_text_file_fail(file, error,
                               _("This file does not end where “%s” says it should. One of them is "
                                 "cut short (truncated) or damaged; copy the folder again."),
                               other->name);
}

static gboolean refuse_edge(const VeilTextFile *file, GError **error)
{
    return veil_text_file_fail(file, error,
                               _("This edge leads to a node that is not in its graph. A file is "
                                 "cut short (truncated) or damaged; copy the folder again."));
}

/* ---- The Open Graph Benchmark ---- */

/* Takes the line of `file` that `other` calls for. */
static gboolean take_numbers(VeilTextFile *file, const VeilTextFile *other, guint32 *numbers,
                             guint count, GError **error)
{
    char *line = veil_text_file_next(file);
    return line != NULL ? parse_numbers(file, line, numbers, count, error)
                        : refuse_mismatch(file, other, error);
}

static gboolean read_ogb_graph(VeilReading *reading, guint32 node_count, VeilTextFile *node_counts,
                               VeilTextFile *edge_counts, VeilTextFile *ends, GError **error)
{
    guint32 edge_count = 0;
    if (!veil_reading_check(reading, node_counts, node_count, 0, error) ||
        !take_numbers(edge_counts, node_counts, &edge_count, 1, error) ||
        !veil_reading_check(reading, edge_counts, 0, edge_count, error))
        return FALSE;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    for (guint32 i = 0; i < edge_count; i++) {
        guint32 pair[2] = {0};
        if (!veil_job_check(reading->job, error) ||
            !take_numbers(ends, edge_counts, pair, 2, error))
            return FALSE;
        if (MAX(pair[0], pair[1]) >= node_count)
            return refuse_edge(ends, error);
        const VeilEdge edge = {pair[0], pair[1]};
        g_array_append_val(edges, edge);
    }
    return veil_reading_add(reading, node_counts, node_count, edges, error);
}

gboolean veil_ogb_read(VeilReading *reading, const char *prefix, GError **error)
{
    g_autoptr(VeilTextFile) node_counts = open_part(reading, prefix, "num-node-list.csv", error);
    g_autoptr(VeilTextFile) edge_counts =
        node_counts != NULL ? open_part(reading, prefix, "num-edge-list.csv", error) : NULL;
    g_autoptr(VeilTextFile) ends =
        edge_counts != NULL ? open_part(reading, prefix, "edge.csv", error) : NULL;
    if (ends == NULL)
        return FALSE;
    for (char *line = NULL; (line = veil_text_file_next(node_counts)) != NULL;) {
        guint32 node_count = 0;
        if (!parse_numbers(node_counts, line, &node_count, 1, error) ||
            !read_ogb_graph(reading, node_count, node_counts, edge_counts, ends, error))
            return FALSE;
    }
    if (veil_text_file_next(edge_counts) != NULL)
        return refuse_mismatch(edge_counts, node_counts, error);
    if (veil_text_file_next(ends) != NULL)
        return refuse_mismatch(ends, edge_counts, error);
    if (ends->line_is_cut)
        veil_reading_note_unended(reading, ends);
    return TRUE;
}

/* ---- TUDataset ---- */

typedef struct {
    guint32 graph;
    guint32 number; /* within it */
} Place;

typedef struct {
    guint32 node_count;
    GArray *edges;
    guint64 balance; /* 0 when every edge is listed in both directions */
} Part;

static void clear_part(gpointer data)
{
    g_clear_pointer(&((Part *)data)->edges, g_array_unref);
}

static gboolean read_places(const VeilReading *reading, VeilTextFile *file, GArray *places,
                            GArray *parts, GError **error)
{
    for (char *line = NULL; (line = veil_text_file_next(file)) != NULL;) {
        guint32 graph = 0;
        if (!parse_numbers(file, line, &graph, 1, error))
            return FALSE;
        if (graph == 0 || graph > parts->len + 1)
            return veil_text_file_fail(file, error,
                                       _("Graphs must be numbered from 1, without gaps."));
        if (graph > VEIL_MAX_GRAPHS || places->len >= VEIL_MAX_COLLECTION_NODES)
            return veil_reading_check(reading, file, 0, VEIL_MAX_EDGES + 1, error);
        if (graph > parts->len) {
            const Part part = {.edges = g_array_new(FALSE, FALSE, sizeof(VeilEdge))};
            g_array_append_val(parts, part);
        }
        const Place place = {graph - 1, g_array_index(parts, Part, graph - 1).node_count++};
        g_array_append_val(places, place);
        if (!veil_reading_check(reading, file, place.number + 1, 0, error))
            return FALSE;
    }
    return TRUE;
}

static guint64 hash_edge(guint64 from, guint64 to)
{
    const guint64 product = (from << 32 | to) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
    return product ^ product >> 29;
}

static gboolean read_ends(const VeilReading *reading, VeilTextFile *file, const GArray *places,
                          GArray *parts, guint *count, GError **error)
{
    for (char *line = NULL; (line = veil_text_file_next(file)) != NULL; (*count)++) {
        guint32 pair[2] = {0};
        if (!parse_numbers(file, line, pair, 2, error) ||
            !veil_reading_check(reading, file, 0, *count / 2, error))
            return FALSE;
        if (MIN(pair[0], pair[1]) == 0 || MAX(pair[0], pair[1]) > places->len)
            return refuse_edge(file, error);
        const Place from = g_array_index(places, Place, pair[0] - 1);
        const Place to = g_array_index(places, Place, pair[1] - 1);
        if (from.graph != to.graph)
            return refuse_edge(file, error);
        Part *part = &g_array_index(parts, Part, from.graph);
        const VeilEdge edge = {from.number, to.number};
        g_array_append_val(part->edges, edge);
        part->balance += hash_edge(from.number, to.number) - hash_edge(to.number, from.number);
    }
    return TRUE;
}

/* A file of labels, if there is one, has a line for each of the `count` things in `labelled`. */
static gboolean check_labels(const VeilReading *reading, const char *prefix, const char *name,
                             const VeilTextFile *labelled, guint count, GError **error)
{
    g_autofree char *path = find_part(prefix, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(VeilTextFile) labels = veil_text_file_open(path, reading->job, error);
    if (labels == NULL)
        return FALSE;
    guint lines = 0;
    while (veil_text_file_next(labels) != NULL)
        lines++;
    return lines == count || refuse_mismatch(labelled, labels, error);
}

/* Nothing states the number of edges. A cut shows as a last graph that alone has edges in one
 * direction only, or as a run of graphs at the end that alone have no edges. */
static gboolean check_ending(const VeilReading *reading, const VeilTextFile *ends,
                             const VeilTextFile *indicator, const GArray *parts, GError **error)
{
    guint whole = 0;
    while (whole < parts->len && g_array_index(parts, Part, whole).edges->len > 0 &&
           g_array_index(parts, Part, whole).balance == 0)
        whole++;
    for (guint i = whole + 1; i < parts->len; i++)
        if (g_array_index(parts, Part, i).edges->len > 0)
            return TRUE;
    if (whole == parts->len)
        return TRUE;
    if (whole > 0 && g_array_index(parts, Part, whole).balance != 0)
        return refuse_mismatch(ends, indicator, error);
    if (g_array_index(parts, Part, parts->len - 1).edges->len == 0)
        veil_reading_note(reading,
                          _("“%s” has no edges for the last graphs. Check that it was not cut "
                            "short."),
                          ends->name);
    return TRUE;
}

/* Listing both directions is this format's custom, and needs no note. */
static void drop_reversed(GArray *edges)
{
    guint kept = 0;
    for (guint i = 0; i < edges->len; i++) {
        const VeilEdge edge = g_array_index(edges, VeilEdge, i);
        if (edge.reader <= edge.read)
            g_array_index(edges, VeilEdge, kept++) = edge;
    }
    g_array_set_size(edges, kept);
}

gboolean veil_tudataset_read(VeilReading *reading, const char *prefix, GError **error)
{
    g_autoptr(VeilTextFile) indicator = open_part(reading, prefix, "_graph_indicator.txt", error);
    g_autoptr(VeilTextFile) ends =
        indicator != NULL ? open_part(reading, prefix, "_A.txt", error) : NULL;
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, clear_part);
    guint edge_count = 0;
    if (ends == NULL || !read_places(reading, indicator, places, parts, error) ||
        !check_labels(reading, prefix, "_graph_labels.txt", indicator, parts->len, error) ||
        !read_ends(reading, ends, places, parts, &edge_count, error) ||
        !check_labels(reading, prefix, "_edge_labels.txt", ends, edge_count, error) ||
        !check_ending(reading, ends, indicator, parts, error))
        return FALSE;
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        if (part->balance == 0)
            drop_reversed(part->edges);
        if (!veil_reading_add(reading, ends, part->node_count, part->edges, error))
            return FALSE;
    }
    return TRUE;
}
