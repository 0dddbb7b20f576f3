/* With A the matrix of probabilities, every block is read from A, A², A³ and A⁴.
 *
 * All four are symmetric. A gradient at one of them is kept as G + transpose(G), whose cell (i, j)
 * is the derivative by the pair's one value. */
#include "generators/genstat-soft.h"

#include "base/vector.h"
#include "generators/genstat-histogram.h"
#include "learn/exponential.h"

#define POWERS 4
#define NODE_BLOCKS VEIL_BLOCK_WALKS_2

struct VeilSoftGraph {
    const VeilTargets *targets;
    size_t size;
    gboolean needs_powers;     /* degrees alone need no products */
    VeilMatrix powers[POWERS]; /* [k] is A to the power k + 1 */
    VeilMatrix gradients[POWERS];
    VeilMatrix node_values; /* a row for each block with a value for each node */
    VeilMatrix node_gradients;
    VeilMatrix slopes; /* a row for each tally */
    guint32 used[VEIL_BLOCK_COUNT];
    VeilHistogramGrid grid;
};

G_STATIC_ASSERT(VEIL_SOFT_GRAPH_MATRICES == 2 * POWERS);

VeilSoftGraph *veil_soft_graph_new(const VeilTargets *targets)
{
    VeilSoftGraph *graph = g_new0(VeilSoftGraph, 1);
    const size_t size = targets->node_count;
    graph->targets = targets;
    graph->size = size;
    for (VeilBlockKind kind = VEIL_BLOCK_TRIANGLES; kind < VEIL_BLOCK_COUNT; kind++)
        graph->needs_powers |= targets->blocks[kind].curves.rows > 0;
    for (guint power = 0; power < POWERS; power++) {
        graph->powers[power] = veil_matrix_new(size, size);
        graph->gradients[power] = veil_matrix_new(size, size);
    }
    graph->node_values = veil_matrix_new(NODE_BLOCKS, size);
    graph->node_gradients = veil_matrix_new(NODE_BLOCKS, size);
    graph->slopes = veil_matrix_new(2, VEIL_HISTOGRAM_GRID_CELLS + 1);
    return graph;
}

void veil_soft_graph_free(VeilSoftGraph *graph)
{
    if (graph == NULL)
        return;
    for (guint power = 0; power < POWERS; power++) {
        veil_matrix_clear(&graph->powers[power]);
        veil_matrix_clear(&graph->gradients[power]);
    }
    veil_matrix_clear(&graph->node_values);
    veil_matrix_clear(&graph->node_gradients);
    veil_matrix_clear(&graph->slopes);
    g_free(graph);
}

/* `spare` has room for the pairs. */
VEIL_VECTORISED static void fill_probabilities(const float *logits, float *restrict spare,
                                               VeilMatrix edges)
{
    /* Below this a probability is lost in every sum, and its powers would underflow. */
    const float lowest = -20;
    for (size_t pair = 0; pair < veil_pair_count(edges.rows); pair++)
        spare[pair] = 1 / (1 + veil_exponential(-MAX(logits[pair], lowest)));
    for (size_t i = 1; i < edges.rows; i++) {
        const float *lower = spare + veil_pair_count(i);
        memcpy(veil_matrix_row(edges, i), lower, i * sizeof *lower);
        for (size_t j = 0; j < i; j++)
            veil_matrix_row(edges, j)[i] = lower[j];
    }
}

/* Sums run down the columns, here and below, because that vectorises in a fixed order. */
VEIL_VECTORISED static void add_degrees(VeilMatrix edges, float *restrict degrees,
                                        float *restrict returns)
{
    for (size_t i = 0; i < edges.rows; i++) {
        const float *row = veil_matrix_row(edges, i);
        for (size_t j = 0; j < edges.columns; j++) {
            degrees[j] += row[j];
            returns[j] += row[j] * row[j];
        }
    }
}

static inline float leaky_min(float walks)
{
    const float leaked = 1 + VEIL_REACH_LEAK * (walks - 1);
    return walks < leaked ? walks : leaked;
}

static inline float leaky_min_slope(float walks)
{
    return walks <= 1 ? 1 : VEIL_REACH_LEAK;
}

VEIL_VECTORISED static void add_reaches(const VeilMatrix *powers, float *restrict within_2,
                                        float *restrict within_3, float *restrict within_4)
{
    const size_t size = powers[0].rows;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            const size_t cell = i * size + j;
            const float up_to_2 = powers[0].cells[cell] + powers[1].cells[cell];
            const float up_to_3 = up_to_2 + powers[2].cells[cell];
            within_2[j] += leaky_min(up_to_2);
            within_3[j] += leaky_min(up_to_3);
            within_4[j] += leaky_min(up_to_3 + powers[3].cells[cell]);
        }
    }
}

static void describe_by_powers(VeilSoftGraph *graph)
{
    const VeilMatrix *powers = graph->powers;
    const VeilMatrix values = graph->node_values;
    veil_matrix_multiply(VEIL_PRODUCT_AB, powers[0], powers[0], 0, powers[1]);
    veil_matrix_multiply(VEIL_PRODUCT_AB, powers[1], powers[0], 0, powers[2]);
    veil_matrix_multiply(VEIL_PRODUCT_AB, powers[1], powers[1], 0, powers[3]);
    add_reaches(powers, veil_matrix_row(values, VEIL_BLOCK_REACH_2),
                veil_matrix_row(values, VEIL_BLOCK_REACH_3),
                veil_matrix_row(values, VEIL_BLOCK_REACH_4));
    for (size_t i = 0; i < graph->size; i++)
        veil_matrix_row(values, VEIL_BLOCK_TRIANGLES)[i] = veil_matrix_row(powers[2], i)[i] / 2;
}

static void gather_block(VeilSoftGraph *graph, VeilBlockKind kind)
{
    if (kind < NODE_BLOCKS) {
        veil_histogram_grid_add(&graph->grid, veil_matrix_row(graph->node_values, kind),
                                graph->size, 1);
        return;
    }
    const VeilMatrix walks = graph->powers[1 + kind - VEIL_BLOCK_WALKS_2];
    for (size_t i = 1; i < graph->size; i++)
        veil_histogram_grid_add(&graph->grid, veil_matrix_row(walks, i), i, 1);
}

void veil_soft_graph_forward(VeilSoftGraph *graph, const float *logits, float *row)
{
    const VeilMatrix values = graph->node_values;
    float *degrees = veil_matrix_row(values, VEIL_BLOCK_DEGREE);
    fill_probabilities(logits, graph->powers[1].cells, graph->powers[0]);
    veil_matrix_zero(values);
    add_degrees(graph->powers[0], degrees, veil_matrix_row(values, VEIL_BLOCK_RETURNS));
    memcpy(veil_matrix_row(values, VEIL_BLOCK_SIZE), degrees, graph->size * sizeof *degrees);
    if (graph->needs_powers)
        describe_by_powers(graph);

    for (VeilBlockKind kind = 0; kind < VEIL_BLOCK_COUNT; kind++) {
        const VeilBlock *block = &graph->targets->blocks[kind];
        if (block->curves.rows > 0) {
            gather_block(graph, kind);
            graph->used[kind] =
                veil_histogram_read(block->curves, &graph->grid, row + block->first);
        }
    }
}

/* Fills the nodes' gradients, and leaves the slopes of the two blocks of pairs. Those of an absent
 * block are zero. */
static void leave_histograms(VeilSoftGraph *graph, const float *row_gradient)
{
    for (VeilBlockKind kind = 0; kind < VEIL_BLOCK_COUNT; kind++) {
        const VeilBlock *block = &graph->targets->blocks[kind];
        if (block->curves.rows == 0)
            continue;
        float *slopes = veil_matrix_row(graph->slopes, kind == VEIL_BLOCK_WALKS_3);
        veil_histogram_backward(block->curves, row_gradient + block->first, graph->used[kind],
                                slopes);
        if (kind >= NODE_BLOCKS)
            continue;
        const float *values = veil_matrix_row(graph->node_values, kind);
        for (size_t i = 0; i < graph->size; i++)
            veil_matrix_row(graph->node_gradients, kind)[i] =
                slopes[veil_histogram_grid_cell(values[i])];
        memset(slopes, 0, (graph->used[kind] + 1) * sizeof *slopes);
    }
}

/* The gradient at A⁴ is doubled, for the two factors A² that it will pass to. */
VEIL_VECTORISED static void leave_reaches(const VeilSoftGraph *graph, float *restrict at_1,
                                          float *restrict at_2, float *restrict at_3,
                                          float *restrict at_4)
{
    const size_t size = graph->size;
    const VeilMatrix *powers = graph->powers;
    const float *within_2 = veil_matrix_row(graph->node_gradients, VEIL_BLOCK_REACH_2);
    const float *within_3 = veil_matrix_row(graph->node_gradients, VEIL_BLOCK_REACH_3);
    const float *within_4 = veil_matrix_row(graph->node_gradients, VEIL_BLOCK_REACH_4);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            const size_t cell = i * size + j;
            const float up_to_2 = powers[0].cells[cell] + powers[1].cells[cell];
            const float up_to_3 = up_to_2 + powers[2].cells[cell];
            const float up_to_4 = up_to_3 + powers[3].cells[cell];
            float sum = (within_4[i] + within_4[j]) * leaky_min_slope(up_to_4);
            at_4[cell] = 2 * sum;
            sum += (within_3[i] + within_3[j]) * leaky_min_slope(up_to_3);
            at_3[cell] = sum;
            sum += (within_2[i] + within_2[j]) * leaky_min_slope(up_to_2);
            at_2[cell] = sum;
            at_1[cell] = sum;
        }
    }
}

/* Goes by the lower triangle, as the forward pass did: rounding can set the upper one apart. */
static void leave_pairs(VeilSoftGraph *graph)
{
    const float *slopes_2 = veil_matrix_row(graph->slopes, 0);
    const float *slopes_3 = veil_matrix_row(graph->slopes, 1);
    const float *triangles = veil_matrix_row(graph->node_gradients, VEIL_BLOCK_TRIANGLES);
    for (size_t i = 0; i < graph->size; i++) {
        const float *walks_2 = veil_matrix_row(graph->powers[1], i);
        const float *walks_3 = veil_matrix_row(graph->powers[2], i);
        float *at_2 = veil_matrix_row(graph->gradients[1], i);
        float *at_3 = veil_matrix_row(graph->gradients[2], i);
        for (size_t j = 0; j < i; j++) {
            at_2[j] += 2 * slopes_2[veil_histogram_grid_cell(walks_2[j])]; /* shared out later */
            at_3[j] += slopes_3[veil_histogram_grid_cell(walks_3[j])];
            veil_matrix_row(graph->gradients[2], j)[i] = at_3[j];
        }
        at_3[i] += triangles[i];
    }
}

static void add_transpose(VeilMatrix matrix)
{
    for (size_t i = 0; i < matrix.rows; i++) {
        float *row = veil_matrix_row(matrix, i);
        for (size_t j = 0; j <= i; j++) {
            row[j] += veil_matrix_row(matrix, j)[i];
            veil_matrix_row(matrix, j)[i] = row[j];
        }
    }
}

/* Leaves a matrix whose mean with its transpose is the gradient at A. */
static void leave_powers(VeilSoftGraph *graph)
{
    const VeilMatrix *powers = graph->powers;
    const VeilMatrix *at = graph->gradients;
    leave_reaches(graph, at[0].cells, at[1].cells, at[2].cells, at[3].cells);
    leave_pairs(graph);
    veil_matrix_multiply(VEIL_PRODUCT_AB, at[3], powers[1], 1, at[1]);
    veil_matrix_multiply(VEIL_PRODUCT_AB, at[2], powers[0], 1, at[1]);
    veil_matrix_multiply(VEIL_PRODUCT_AB, powers[1], at[2], 1, at[0]);
    add_transpose(at[1]);
    veil_matrix_multiply(VEIL_PRODUCT_AB, at[1], powers[0], 1, at[0]);
}

VEIL_VECTORISED static void leave_probabilities(const VeilSoftGraph *graph,
                                                float *restrict logit_gradient)
{
    const float *sizes = veil_matrix_row(graph->node_gradients, VEIL_BLOCK_SIZE);
    const float *degrees = veil_matrix_row(graph->node_gradients, VEIL_BLOCK_DEGREE);
    const float *returns = veil_matrix_row(graph->node_gradients, VEIL_BLOCK_RETURNS);
    for (size_t i = 1; i < graph->size; i++) {
        const float *edges = veil_matrix_row(graph->powers[0], i);
        const float *by_powers = veil_matrix_row(graph->gradients[0], i);
        float *lower = logit_gradient + veil_pair_count(i);
        for (size_t j = 0; j < i; j++)
            lower[j] = veil_matrix_row(graph->gradients[0], j)[i];
        for (size_t j = 0; j < i; j++) {
            const float at_edge = (lower[j] + by_powers[j]) / 2 + (sizes[i] + sizes[j]) +
                                  (degrees[i] + degrees[j]) +
                                  2 * edges[j] * (returns[i] + returns[j]);
            lower[j] = at_edge * edges[j] * (1 - edges[j]);
        }
    }
}

void veil_soft_graph_backward(VeilSoftGraph *graph, const float *row_gradient,
                              float *logit_gradient)
{
    leave_histograms(graph, row_gradient);
    if (graph->needs_powers)
        leave_powers(graph);
    leave_probabilities(graph, logit_gradient);
}
