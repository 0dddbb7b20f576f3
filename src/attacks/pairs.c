#include "attacks/pairs.h"

#include <math.h>
#include <stdlib.h>

gboolean veil_graph_has_edge(const VeilGraph *graph, VeilEdge edge)
{
    for (guint32 i = graph->starts[edge.reader]; i < graph->starts[edge.reader + 1]; i++)
        if (graph->neighbours[i] == edge.read)
            return TRUE;
    return FALSE;
}

void veil_pairs_add_directions(VeilMatrix scores)
{
    for (size_t read = 0; read < scores.rows; read++)
        for (size_t reader = 0; reader < read; reader++)
            veil_matrix_row(scores, read)[reader] += veil_matrix_row(scores, reader)[read];
}

static int compare_descending(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

/* Scores fall into bands, highest first: band 2i lies between the links' scores i - 1 and i, and
 * band 2i + 1 is exactly score i. */
static size_t find_band(const float *sorted, size_t count, float score)
{
    size_t higher = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        higher += sorted[higher + left / 2 - 1] > score ? left / 2 : 0;
    higher += sorted[higher] > score;
    return 2 * higher + (higher < count && sorted[higher] == score);
}

static VeilRoc join_bands(const guint32 *pairs, const guint32 *links, size_t band_count)
{
    VeilRoc roc = {.points = g_new0(VeilRocPoint, band_count + 1), .count = 1};
    double area = 0;
    for (size_t band = 0; band < band_count; band++) {
        area += (pairs[band] - links[band]) * (roc.positives + links[band] / 2.0);
        roc.negatives += pairs[band] - links[band];
        roc.positives += links[band];
        if (pairs[band] > 0)
            roc.points[roc.count++] = (VeilRocPoint){roc.negatives, roc.positives};
    }
    roc.auc = area / ((double)roc.positives * roc.negatives);
    if (roc.negatives == 0)
        veil_roc_clear(&roc);
    return roc;
}

gboolean veil_pairs_trace_roc(VeilMatrix scores, const VeilGraph *links, gboolean is_undirected,
                              VeilRoc *roc, VeilJob *job, GError **error)
{
    const size_t count = veil_graph_edge_count(links);
    *roc = (VeilRoc){.auc = NAN};
    if (count == 0)
        return TRUE;
    g_autofree float *sorted = g_new0(float, count);
    for (guint32 reader = 0; reader < links->node_count; reader++)
        for (guint32 i = links->starts[reader]; i < links->starts[reader + 1]; i++)
            sorted[i] = veil_matrix_row(scores, links->neighbours[i])[reader];
    qsort(sorted, count, sizeof *sorted, compare_descending);

    g_autofree guint32 *links_in_band = g_new0(guint32, 2 * count + 1);
    g_autofree guint32 *pairs_in_band = g_new0(guint32, 2 * count + 1);
    for (size_t i = 0; i < count; i++)
        links_in_band[find_band(sorted, count, sorted[i])]++;
    for (size_t read = 0; read < scores.rows; read++) {
        if (!veil_job_check(job, error))
            return FALSE;
        for (size_t reader = 0; reader < (is_undirected ? read : scores.columns); reader++)
            pairs_in_band[find_band(sorted, count, veil_matrix_row(scores, read)[reader])] +=
                reader != read;
    }
    *roc = join_bands(pairs_in_band, links_in_band, 2 * count + 1);
    return TRUE;
}

typedef struct {
    float score;
    guint32 luck;
    VeilEdge edge;
} Pick;

static gboolean is_lower(const Pick *a, const Pick *b)
{
    return a->score < b->score || (a->score == b->score && a->luck < b->luck);
}

/* `heap` keeps its lowest pick first. */
static void replace_lowest(Pick *heap, size_t count, Pick pick)
{
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && is_lower(&heap[child + 1], &heap[child]);
        if (!is_lower(&heap[child], &pick))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = pick;
}

GArray *veil_pairs_pick_highest(VeilMatrix scores, gboolean is_undirected, size_t count,
                                VeilRandom *random)
{
    g_assert(count <= scores.rows * (scores.rows - 1) / (is_undirected ? 2 : 1));
    g_autofree Pick *heap = g_new0(Pick, count);
    for (size_t i = 0; i < count; i++)
        heap[i].score = -INFINITY;
    for (guint32 read = 0; read < scores.rows && count > 0; read++) {
        for (guint32 reader = 0; reader < (is_undirected ? read : scores.columns); reader++) {
            const float score = veil_matrix_row(scores, read)[reader];
            if (reader == read || score < heap[0].score)
                continue;
            const Pick pick = {score, (guint32)veil_random_bits(random), {reader, read}};
            if (is_lower(&heap[0], &pick))
                replace_lowest(heap, count, pick);
        }
    }
    GArray *edges = g_array_sized_new(FALSE, FALSE, sizeof(VeilEdge), count);
    for (size_t i = 0; i < count; i++)
        g_array_append_val(edges, heap[i].edge);
    return edges;
}
