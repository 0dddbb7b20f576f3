/* Each pair's gaps are summed in the order of the columns, and each list is filled by one thread,
 * so the graph depends on neither the processor's vector width nor the number of threads. */
#include "graph/gower.h"

#include "base/i18n.h"
#include "base/vector.h"
#include "graph/candidates.h"

enum {
    READERS = 16, /* patients compared with a block of others while it is cached */
    STRETCH = 256,
};

typedef struct {
    const VeilGowerColumn *columns;
    size_t column_count;
    guint k;
    VeilGraph *graph;
    double work_per_block;
} Search;

double veil_gower_distance(const VeilGowerColumn *columns, size_t column_count, guint32 one,
                           guint32 other)
{
    double sum = 0;
    double count = 0;
    for (const VeilGowerColumn *column = columns; column < columns + column_count; column++) {
        const double gap =
            veil_gower_gap(column->values[one], column->values[other], column->scale);
        sum += isnan(gap) ? 0 : gap;
        count += isnan(gap) ? 0 : 1;
    }
    return veil_gower_mean(sum, count);
}

VEIL_VECTORISED static void add_gaps(double own, const double *restrict others, double scale,
                                     size_t length, double *restrict sums, double *restrict counts)
{
    for (size_t i = 0; i < length; i++) {
        const double gap = veil_gower_gap(own, others[i], scale);
        sums[i] += isnan(gap) ? 0 : gap;
        counts[i] += isnan(gap) ? 0 : 1;
    }
}

static void offer_stretch(const Search *search, guint32 reader, guint32 first, VeilCandidate *heap)
{
    const guint32 length = MIN(STRETCH, search->graph->node_count - first);
    double sums[STRETCH] = {0};
    double counts[STRETCH] = {0};
    for (size_t i = 0; i < search->column_count; i++) {
        const VeilGowerColumn *column = &search->columns[i];
        add_gaps(column->values[reader], column->values + first, column->scale, length, sums,
                 counts);
    }
    for (guint32 i = 0; i < length; i++) {
        const VeilCandidate candidate = {veil_gower_mean(sums[i], counts[i]), first + i};
        if (veil_candidate_is_nearer(candidate, heap[0]) && candidate.patient != reader)
            veil_candidates_replace_farthest(heap, search->k, candidate);
    }
}

static gboolean search_block(VeilJob *job, size_t index, gpointer data, GError **error)
{
    const Search *search = data;
    VeilGraph *graph = search->graph;
    const size_t k = search->k;
    const guint32 first = index * READERS;
    const guint32 count = MIN(READERS, graph->node_count - first);
    g_autofree VeilCandidate *heaps = g_new(VeilCandidate, count * k);
    veil_candidates_reset(heaps, count * k);
    for (guint32 other = 0; other < graph->node_count; other += STRETCH) {
        if (!veil_job_check(job, error))
            return FALSE;
        for (guint32 i = 0; i < count; i++)
            offer_stretch(search, first + i, other, heaps + i * k);
    }
    for (guint32 i = 0; i < count; i++)
        veil_candidates_list(heaps + i * k, first + i, search->k, graph);
    veil_job_advance(job, search->work_per_block);
    return TRUE;
}

VeilGraph *veil_graph_new_nearest_gower(const VeilGowerColumn *columns, size_t column_count,
                                        guint32 row_count, guint k, gboolean is_stage, VeilJob *job,
                                        GError **error)
{
    if (!veil_candidates_check_size(row_count, k, error))
        return NULL;
    g_autoptr(VeilGraph) graph = veil_graph_new(row_count, (size_t)row_count * k);
    Search search = {columns, column_count, k, graph, is_stage ? 1 : 0};
    const size_t blocks = (row_count + READERS - 1) / READERS;
    if (is_stage)
        veil_job_begin_stage(job, _("Linking similar patients"), (double)blocks);
    return veil_job_for_each(job, blocks, search_block, &search, error) ? g_steal_pointer(&graph)
                                                                        : NULL;
}
