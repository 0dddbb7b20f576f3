#include "generators/statistics-file.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/number.h"
#include "collection/collection-file.h"

#include <math.h>

enum {
    VERSION = 1
};

#define LARGEST_REPORT 1e18

/* ---- Writing ---- */

static void append_number(GString *text, double value)
{
    if (value == floor(value) && fabs(value) < LARGEST_REPORT)
        g_string_append_printf(text, " %" G_GINT64_FORMAT, (gint64)value);
    else
        g_string_append_printf(text, " %s", veil_number_print(value).text);
}

static void append_privacy(const VeilLocalPrivacy *privacy, GString *text)
{
    if (!veil_local_privacy_has_noise(privacy)) {
        g_string_append(text, "# Exact statistics are no privacy guarantee: they often identify a "
                              "small graph.\nnoise none\n");
        return;
    }
    if (privacy->seeded)
        g_string_append(text, "# No privacy guarantee: the noise comes from a seed, so it can be "
                              "removed.\n");
    else
        g_string_append_printf(text,
                               "# Local privacy: epsilon %s per neighbour list, and %s per edge. "
                               "Node counts are exact.\n",
                               veil_number_print(veil_local_privacy_per_list(privacy)).text,
                               veil_number_print(veil_local_privacy_per_edge(privacy)).text);
    g_string_append_printf(text, "noise %s", privacy->seeded ? "seeded" : "secret");
    append_number(text, privacy->degree_epsilon);
    append_number(text, privacy->pair_epsilon);
    g_string_append_c(text, '\n');
}

static void append_graph(const VeilGraphStatistics *graph, GString *text)
{
    g_string_append_printf(text, "\n\nnodes %u", graph->node_count);
    for (guint descriptor = 0; descriptor < VEIL_DESCRIPTOR_COUNT; descriptor++) {
        if (graph->values[descriptor] == NULL)
            continue;
        g_string_append_printf(text, "\n%s", veil_descriptor_name(descriptor));
        for (guint32 node = 0; node < graph->node_count; node++)
            append_number(text, graph->values[descriptor][node]);
    }
    for (guint tally = 0; tally < VEIL_TALLY_COUNT; tally++) {
        const GArray *entries = graph->tallies[tally];
        if (entries == NULL)
            continue;
        g_string_append_printf(text, "\n%s", veil_statistic_counts_name(tally));
        for (guint i = 0; i < entries->len; i++) {
            append_number(text, g_array_index(entries, VeilStatisticCount, i).value);
            append_number(text, g_array_index(entries, VeilStatisticCount, i).count);
        }
    }
}

gboolean veil_statistics_file_save(const VeilStatisticsFile *contents, const char *path,
                                   GError **error)
{
    const VeilStatistics *statistics = contents->statistics;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, VEIL_STATISTICS_MARK " %d\n", VERSION);
    append_privacy(&contents->privacy, text);
    g_autofree char *name = g_strdelimit(g_utf8_make_valid(statistics->name, -1), "\r\n", ' ');
    g_string_append_printf(text, "name %s\npatient-data %s\ngraphs %u", name,
                           contents->is_patient_data ? "yes" : "no",
                           veil_statistics_size(statistics));
    for (guint i = 0; i < veil_statistics_size(statistics); i++)
        append_graph(veil_statistics_get(statistics, i), text);
    g_string_append(text, "\n\nend\n");
    /* Without a guarantee, statistics often identify a graph. */
    VeilGuarantee guarantee;
    const gboolean is_covered = !contents->is_patient_data &&
                                veil_local_privacy_get_guarantee(&contents->privacy, &guarantee);
    return veil_file_write(path, text->str, text->len,
                           is_covered ? VEIL_FILE_ORDINARY : VEIL_FILE_PATIENT_DATA, error);
}

/* ---- Reading ---- */

typedef struct {
    VeilTextFile *file;
    const char *key; /* the current line's first word; empty at the end of the file */
    char *rest;
    gboolean noisy;
    guint64 node_total;
    char *unknown; /* the first key that this version does not know */
} Reader;

static char *take_word(Reader *reader)
{
    char *word = reader->rest;
    char *end = word + strcspn(word, " \t");
    reader->rest = end + strspn(end, " \t");
    *end = '\0';
    return word;
}

static void next_line(Reader *reader)
{
    char *line = NULL;
    do
        line = veil_text_file_next(reader->file);
    while (line != NULL && *line == '#');
    reader->rest = line != NULL ? line : reader->file->rest;
    reader->key = take_word(reader);
}

static gboolean refuse(const Reader *reader, GError **error)
{
    return veil_text_file_fail(reader->file, error,
                               _("The values of “%.60s” are impossible, or not as many as they "
                                 "should be. The file is cut short (truncated) or damaged; write "
                                 "it again with the stats command."),
                               reader->key);
}

static gboolean refuse_missing(const Reader *reader, const char *key, GError **error)
{
    return veil_text_file_fail(reader->file, error,
                               _("A line with “%s” is missing or out of place. The file is cut "
                                 "short (truncated) or damaged; write it again with the stats "
                                 "command."),
                               key);
}

static gboolean is_at(const Reader *reader, const char *key)
{
    return g_str_equal(reader->key, key);
}

static gboolean expect_line(Reader *reader, const char *key, GError **error)
{
    next_line(reader);
    return is_at(reader, key) || refuse_missing(reader, key, error);
}

static gboolean take_number(Reader *reader, double least, double most, double *value)
{
    return veil_number_parse(take_word(reader), value) && *value >= least && *value <= most;
}

static gboolean take_whole(Reader *reader, double least, double most, double *value)
{
    return take_number(reader, least, most, value) && *value == floor(*value);
}

static gboolean take_size(Reader *reader, double most, double *size, GError **error)
{
    if (!take_whole(reader, 1, G_MAXDOUBLE, size))
        return refuse(reader, error);
    return *size <= most ||
           veil_fail(error, VEIL_ERROR_LIMIT,
                     _("Line %u of “%s” passes the limit of %s graphs, %s nodes in one graph or %s "
                       "nodes in all. Use a part of the collection."),
                     reader->file->line, reader->file->name,
                     veil_number_show_count(VEIL_MAX_GRAPHS).text,
                     veil_number_show_count(VEIL_MAX_GRAPH_NODES).text,
                     veil_number_show_count(VEIL_MAX_COLLECTION_NODES).text);
}

static gboolean take_privacy(Reader *reader, VeilLocalPrivacy *privacy)
{
    const char *kind = take_word(reader);
    const double least = VEIL_MIN_LOCAL_EPSILON / 10;
    privacy->seeded = g_str_equal(kind, "seeded");
    reader->noisy = privacy->seeded || g_str_equal(kind, "secret");
    if (!reader->noisy)
        return g_str_equal(kind, "none") && *reader->rest == '\0';
    return take_number(reader, least, VEIL_MAX_LOCAL_EPSILON, &privacy->degree_epsilon) &&
           take_number(reader, least, VEIL_MAX_LOCAL_EPSILON, &privacy->pair_epsilon) &&
           *reader->rest == '\0';
}

static gboolean read_version(Reader *reader, GError **error)
{
    double version = 0;
    if (!expect_line(reader, VEIL_STATISTICS_MARK, error))
        return FALSE;
    if (!take_whole(reader, 1, G_MAXUINT, &version))
        return refuse(reader, error);
    return version <= VERSION ||
           veil_text_file_fail(reader->file, error,
                               _("This statistics file has version %u, and this Graphveil reads "
                                 "only up to version %d. Install a newer Graphveil."),
                               (guint)version, VERSION);
}

static gboolean read_header(Reader *reader, VeilStatisticsFile *contents, double *size,
                            GError **error)
{
    if (!read_version(reader, error) || !expect_line(reader, "noise", error))
        return FALSE;
    if (!take_privacy(reader, &contents->privacy))
        return refuse(reader, error);
    if (!expect_line(reader, "name", error))
        return FALSE;
    g_autofree char *name = g_utf8_make_valid(reader->rest, -1);
    contents->statistics = veil_statistics_new(name);
    if (!expect_line(reader, "patient-data", error))
        return FALSE;
    contents->is_patient_data = !g_str_equal(reader->rest, "no");
    return expect_line(reader, "graphs", error) && take_size(reader, VEIL_MAX_GRAPHS, size, error);
}

/* The most that a node of this degree can have. */
static double find_ceiling(VeilDescriptor descriptor, double others, double degree)
{
    const double pairs = degree * (degree - 1) / 2;
    if (descriptor == VEIL_DESCRIPTOR_TRIANGLES)
        return pairs;
    if (descriptor == VEIL_DESCRIPTOR_SQUARES)
        return pairs * others;
    if (descriptor >= VEIL_DESCRIPTOR_WALKS_2 && descriptor <= VEIL_DESCRIPTOR_WALKS_4)
        return degree * pow(others + 1, descriptor - VEIL_DESCRIPTOR_WALKS_2 + 1);
    return others;
}

static gboolean take_value(Reader *reader, const VeilGraphStatistics *graph,
                           VeilDescriptor descriptor, guint32 node)
{
    double *value = &graph->values[descriptor][node];
    if (reader->noisy)
        return descriptor <= VEIL_DESCRIPTOR_TRIANGLES &&
               take_number(reader, -LARGEST_REPORT, LARGEST_REPORT, value);
    const double degree = graph->values[VEIL_DESCRIPTOR_DEGREE][node];
    return take_whole(reader, 0, find_ceiling(descriptor, graph->node_count - 1, degree), value);
}

static gboolean take_values(Reader *reader, VeilGraphStatistics *graph, VeilDescriptor descriptor)
{
    if (graph->values[descriptor] != NULL)
        return FALSE;
    graph->values[descriptor] = g_new0(double, graph->node_count);
    for (guint32 node = 0; node < graph->node_count; node++)
        if (!take_value(reader, graph, descriptor, node))
            return FALSE;
    return *reader->rest == '\0';
}

static gboolean take_tally(Reader *reader, VeilGraphStatistics *graph, VeilStatisticCounts tally)
{
    if (graph->tallies[tally] != NULL || reader->noisy)
        return FALSE;
    GArray *entries = graph->tallies[tally] = g_array_new(FALSE, FALSE, sizeof(VeilStatisticCount));
    const double nodes = graph->node_count;
    const double most = tally == VEIL_TALLY_WALKS_2 ? nodes : nodes * nodes;
    double pairs_left = nodes * (nodes - 1) / 2;
    VeilStatisticCount entry = {-1, 0};
    while (*reader->rest != '\0') {
        double count = 0;
        if (!take_whole(reader, entry.value + 1, most, &entry.value) ||
            !take_whole(reader, 1, pairs_left, &count))
            return FALSE;
        entry.count = (guint32)count;
        pairs_left -= count;
        g_array_append_val(entries, entry);
    }
    return pairs_left == 0;
}

static gboolean take_line(Reader *reader, VeilGraphStatistics *graph)
{
    for (guint descriptor = 0; descriptor < VEIL_DESCRIPTOR_COUNT; descriptor++)
        if (is_at(reader, veil_descriptor_name(descriptor)))
            return take_values(reader, graph, descriptor);
    for (guint tally = 0; tally < VEIL_TALLY_COUNT; tally++)
        if (is_at(reader, veil_statistic_counts_name(tally)))
            return take_tally(reader, graph, tally);
    if (reader->unknown == NULL)
        reader->unknown = g_utf8_make_valid(reader->key, (gssize)strnlen(reader->key, 60));
    return TRUE;
}

/* The name of something that only one of the two has, or NULL. */
static const char *find_difference(const VeilGraphStatistics *a, const VeilGraphStatistics *b)
{
    for (guint descriptor = 0; descriptor < VEIL_DESCRIPTOR_COUNT; descriptor++)
        if ((a->values[descriptor] == NULL) != (b->values[descriptor] == NULL))
            return veil_descriptor_name(descriptor);
    for (guint tally = 0; tally < VEIL_TALLY_COUNT; tally++)
        if ((a->tallies[tally] == NULL) != (b->tallies[tally] == NULL))
            return veil_statistic_counts_name(tally);
    return NULL;
}

/* Starts on the graph's first line, and ends on the line after its last. */
static gboolean read_graph(Reader *reader, VeilStatistics *statistics, GError **error)
{
    if (!is_at(reader, "nodes"))
        return refuse_missing(reader, "nodes", error);
    const double room = (double)(VEIL_MAX_COLLECTION_NODES - reader->node_total);
    double node_count = 0;
    if (!take_size(reader, fmin(VEIL_MAX_GRAPH_NODES, room), &node_count, error))
        return FALSE;
    VeilGraphStatistics *graph = veil_graph_statistics_new((guint32)node_count);
    veil_statistics_add(statistics, graph);
    reader->node_total += graph->node_count;
    if (!expect_line(reader, veil_descriptor_name(VEIL_DESCRIPTOR_DEGREE), error))
        return FALSE;
    for (; !is_at(reader, "") && !is_at(reader, "nodes") && !is_at(reader, "end");
         next_line(reader))
        if (!take_line(reader, graph))
            return refuse(reader, error);
    veil_graph_statistics_sort(graph);
    const char *difference = find_difference(graph, veil_statistics_get(statistics, 0));
    return difference == NULL || refuse_missing(reader, difference, error);
}

static gboolean read_contents(Reader *reader, VeilStatisticsFile *contents, VeilJob *job,
                              GError **error)
{
    double size = 0;
    if (!read_header(reader, contents, &size, error))
        return FALSE;
    next_line(reader);
    while (veil_statistics_size(contents->statistics) < size)
        if (!veil_job_check(job, error) || !read_graph(reader, contents->statistics, error))
            return FALSE;
    return (is_at(reader, "end") && veil_text_file_next(reader->file) == NULL) ||
           refuse_missing(reader, "end", error);
}

gboolean veil_statistics_file_detect(const VeilTextFile *file)
{
    return g_str_has_prefix(file->rest + strspn(file->rest, " \t\r\n"), VEIL_STATISTICS_MARK);
}

gboolean veil_statistics_file_read(VeilTextFile *file, VeilStatisticsFile *contents,
                                   GPtrArray *warnings, VeilJob *job, GError **error)
{
    Reader reader = {.file = file};
    *contents = (VeilStatisticsFile){0};
    /* At worst, two bytes of text (a digit and a space) become an eight-byte double. */
    const gboolean read =
        veil_check_memory(5.0 * (double)strlen(file->rest), _("This file"), error) &&
        read_contents(&reader, contents, job, error);
    g_autofree char *unknown = reader.unknown;
    if (!read)
        g_clear_pointer(&contents->statistics, veil_statistics_unref);
    else if (unknown != NULL)
        veil_add_note(warnings,
                      _("Statistics that this Graphveil does not know, "
                        "such as “%s”, were left out."),
                      unknown);
    return read;
}
