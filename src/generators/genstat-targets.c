#include "generators/genstat-targets.h"

#include "generators/genstat-bins.h"
#include "generators/genstat-histogram.h"

#include <math.h>

typedef void (*VisitFunc)(double value, guint32 count, gpointer data);

static gboolean is_of_pairs(VeilBlockKind kind)
{
    return kind >= VEIL_BLOCK_WALKS_2;
}

static gboolean is_reach(VeilBlockKind kind)
{
    return kind >= VEIL_BLOCK_REACH_2 && kind <= VEIL_BLOCK_REACH_4;
}

static const GArray *find_tally(const VeilGraphStatistics *graph, VeilBlockKind kind)
{
    return graph->tallies[kind == VEIL_BLOCK_WALKS_2 ? VEIL_TALLY_WALKS_2 : VEIL_TALLY_WALKS_3];
}

static VeilDescriptor find_descriptor(VeilBlockKind kind)
{
    if (is_reach(kind))
        return VEIL_DESCRIPTOR_REACH_2 + (kind - VEIL_BLOCK_REACH_2);
    return kind == VEIL_BLOCK_TRIANGLES ? VEIL_DESCRIPTOR_TRIANGLES : VEIL_DESCRIPTOR_DEGREE;
}

static const double *find_walks(const VeilGraphStatistics *graph, VeilBlockKind reach)
{
    return graph->values[VEIL_DESCRIPTOR_WALKS_2 + (reach - VEIL_BLOCK_REACH_2)];
}

/* Zero if the statistics lack the block. Degrees count in full however noisy, since nothing else
 * could stand in for them. */
static double weigh_block(const VeilStatistics *statistics, VeilBlockKind kind)
{
    const VeilGraphStatistics *graph = veil_statistics_get(statistics, 0);
    if (is_of_pairs(kind))
        return find_tally(graph, kind) != NULL;
    const VeilDescriptor descriptor = find_descriptor(kind);
    if (graph->values[descriptor] == NULL || (is_reach(kind) && find_walks(graph, kind) == NULL))
        return 0;
    return descriptor == VEIL_DESCRIPTOR_DEGREE ? 1 : statistics->trust[descriptor];
}

/* About the largest value that a block can have. */
static double bound_block(VeilBlockKind kind, double node_count)
{
    if (kind == VEIL_BLOCK_TRIANGLES)
        return node_count * node_count / 2;
    if (kind == VEIL_BLOCK_WALKS_3)
        return node_count * node_count;
    return is_reach(kind) ? 2 * node_count : node_count;
}

static double describe_node(const VeilGraphStatistics *graph, VeilBlockKind kind, guint32 node)
{
    const double value = graph->values[find_descriptor(kind)][node];
    if (!is_reach(kind))
        return value;
    /* A node with a neighbour also reaches itself. */
    const double reached = value + (graph->values[VEIL_DESCRIPTOR_DEGREE][node] > 0);
    return reached + VEIL_REACH_LEAK * (find_walks(graph, kind)[node] - reached);
}

/* Noisy statistics may be anything. Hundredths keep exact ones, and bound how many are distinct. */
static double tidy(double value)
{
    return round(100 * fmin(fmax(value, 0), G_MAXINT32)) / 100;
}

static void visit_values(const VeilGraphStatistics *graph, VeilBlockKind kind, guint32 node_count,
                         VisitFunc visit, gpointer data)
{
    guint32 padding = node_count - graph->node_count;
    if (is_of_pairs(kind)) {
        const GArray *tally = find_tally(graph, kind);
        for (guint i = 0; i < tally->len; i++) {
            const VeilStatisticCount entry = g_array_index(tally, VeilStatisticCount, i);
            visit(tidy(entry.value), entry.count, data);
        }
        padding = (guint32)(veil_pair_count(node_count) - veil_pair_count(graph->node_count));
    } else {
        for (guint32 node = 0; node < graph->node_count; node++)
            visit(tidy(describe_node(graph, kind, node)), 1, data);
    }
    visit(0, padding, data);
}

static int compare_values(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data)
{
    const double a = ((const VeilValueCount *)left)->value;
    const double b = ((const VeilValueCount *)right)->value;
    return (a > b) - (a < b);
}

static void add_to_pool(double value, guint32 count, gpointer pool)
{
    const VeilValueCount fresh = {value, count};
    VeilValueCount *known = g_tree_lookup(pool, &fresh);
    if (known != NULL) {
        known->count += count;
    } else if (count > 0) {
        known = g_memdup2(&fresh, sizeof fresh);
        g_tree_insert(pool, known, known);
    }
}

static void add_to_grid(double value, guint32 count, gpointer grid)
{
    const float narrow = (float)value;
    veil_histogram_grid_add(grid, &narrow, 1, count);
}

static gboolean fit_curves(const VeilStatistics *statistics, VeilBlockKind kind,
                           VeilTargets *targets, VeilJob *job, GError **error)
{
    if (kind == VEIL_BLOCK_SIZE) {
        targets->blocks[kind].curves = veil_histogram_new_total();
        return TRUE;
    }
    g_autoptr(GTree) pool = g_tree_new_full(compare_values, NULL, g_free, NULL);
    for (guint graph = 0; graph < veil_statistics_size(statistics); graph++) {
        if (!veil_job_check(job, error))
            return FALSE;
        visit_values(veil_statistics_get(statistics, graph), kind, targets->node_count, add_to_pool,
                     pool);
    }
    g_autofree VeilValueCount *values = g_new0(VeilValueCount, g_tree_nnodes(pool) + 1);
    size_t length = 0;
    for (GTreeNode *node = g_tree_node_first(pool); node != NULL; node = g_tree_node_next(node))
        values[length++] = *(const VeilValueCount *)g_tree_node_key(node);
    length = MAX(length, 1);
    g_autoptr(GArray) bins =
        veil_bins_fit(values, length, targets->node_count, bound_block(kind, targets->node_count));
    targets->blocks[kind].curves = veil_histogram_new(bins, values[length - 1].value);
    return TRUE;
}

static gboolean fill_rows(const VeilStatistics *statistics, VeilTargets *targets, VeilJob *job,
                          GError **error)
{
    VeilHistogramGrid grid = {0};
    for (guint graph = 0; graph < targets->rows.rows; graph++) {
        if (!veil_job_check(job, error))
            return FALSE;
        float *row = veil_matrix_row(targets->rows, graph);
        for (VeilBlockKind kind = 0; kind < VEIL_BLOCK_COUNT; kind++) {
            const VeilBlock *block = &targets->blocks[kind];
            if (block->curves.rows == 0)
                continue;
            visit_values(veil_statistics_get(statistics, graph), kind, targets->node_count,
                         add_to_grid, &grid);
            veil_histogram_read(block->curves, &grid, row + block->first);
        }
        const double edges = row[targets->blocks[VEIL_BLOCK_SIZE].first] / 2;
        const guint32 nodes = veil_statistics_get(statistics, graph)->node_count;
        for (guint32 node = 1; node < nodes; node++)
            targets->densities[node] +=
                edges / (double)(veil_pair_count(nodes) * targets->rows.rows);
    }
    return TRUE;
}

static void standardise_column(VeilMatrix from, size_t column, VeilMatrix to)
{
    double mean = 0;
    for (size_t row = 0; row < from.rows; row++)
        mean += veil_matrix_row(from, row)[column] / (double)from.rows;
    double variance = 1e-5;
    for (size_t row = 0; row < from.rows; row++) {
        const double gap = veil_matrix_row(from, row)[column] - mean;
        variance += gap * gap / (double)from.rows;
    }
    for (size_t row = 0; row < from.rows; row++)
        veil_matrix_row(to, row)[column] =
            (float)((veil_matrix_row(from, row)[column] - mean) / sqrt(variance));
}

VeilTargets *veil_targets_new(const VeilStatistics *statistics, guint32 node_count, VeilJob *job,
                              GError **error)
{
    g_autoptr(VeilTargets) targets = g_new0(VeilTargets, 1);
    targets->node_count = node_count;
    targets->densities = g_new0(double, node_count);
    size_t columns = 0;
    for (VeilBlockKind kind = 0; kind < VEIL_BLOCK_COUNT; kind++) {
        VeilBlock *block = &targets->blocks[kind];
        block->first = columns;
        block->weight = weigh_block(statistics, kind);
        if (block->weight > 0 && !fit_curves(statistics, kind, targets, job, error))
            return NULL;
        columns += block->curves.rows;
    }
    targets->rows = veil_matrix_new(veil_statistics_size(statistics), columns);
    targets->standardised = veil_matrix_new(veil_statistics_size(statistics), columns);
    if (!fill_rows(statistics, targets, job, error))
        return NULL;
    for (size_t column = 0; column < columns; column++) {
        if (!veil_job_check(job, error))
            return NULL;
        standardise_column(targets->rows, column, targets->standardised);
    }
    return g_steal_pointer(&targets);
}

void veil_targets_free(VeilTargets *targets)
{
    if (targets == NULL)
        return;
    for (VeilBlockKind kind = 0; kind < VEIL_BLOCK_COUNT; kind++)
        veil_matrix_clear(&targets->blocks[kind].curves);
    veil_matrix_clear(&targets->rows);
    veil_matrix_clear(&targets->standardised);
    g_free(targets->densities);
    g_free(targets);
}

size_t veil_targets_most_columns(guint32 node_count)
{
    return VEIL_BLOCK_COUNT * (2 * (size_t)sqrt(node_count) + 6);
}
