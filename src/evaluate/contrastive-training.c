#include "evaluate/contrastive-training.h"

#include "base/i18n.h"
#include "graph/simple.h"
#include "learn/activation.h"
#include "learn/adam.h"

#include <math.h>

#define EPOCHS 100
#define BATCH 64
#define LEARNING_RATE 0.01
#define TEMPERATURE 0.2F
#define DROPPED_SHARE 0.1
#define WALKS 1000
#define WALK_LENGTH 10
#define POWER_ROUNDS 30
#define EDGES_AS_NODE 20

/* Row `view` of `weights` holds its similarities, and becomes their gradient. The candidates are
 * the other side's views. */
static double contrast_view(VeilMatrix weights, size_t view)
{
    float *row = veil_matrix_row(weights, view);
    const size_t partner = view ^ 1;
    const float share = 1 / (float)weights.rows;
    double total = 0;
    for (size_t other = 0; other < weights.columns; other++) {
        row[other] = other % 2 != view % 2 ? expf(row[other] / TEMPERATURE) : 0;
        total += row[other];
    }
    const double loss = -log(row[partner] / total);
    for (size_t other = 0; other < weights.columns; other++)
        row[other] = (float)(row[other] / total - (other == partner)) * share / TEMPERATURE;
    return loss * share;
}

double veil_contrastive_loss(const VeilGin *gin, VeilGinBatch *batch, VeilTrace *trace,
                             float *gradient)
{
    VeilValue *value =
        veil_trace_dense(trace, veil_gin_forward(gin, batch, TRUE, trace), gin->head[0]);
    const VeilMatrix outputs =
        veil_trace_dense(trace, veil_trace_rectify(trace, value, 0), gin->head[1])->matrix;
    g_auto(VeilMatrix) units = veil_matrix_new(outputs.rows, outputs.columns);
    g_auto(VeilMatrix) changes = veil_matrix_new(outputs.rows, outputs.columns);
    g_auto(VeilMatrix) weights = veil_matrix_new(outputs.rows, outputs.rows);
    veil_unit_rows(outputs, units);
    veil_matrix_multiply(VEIL_PRODUCT_ABT, units, units, 0, weights);
    double loss = 0;
    for (size_t view = 0; view < weights.rows; view++)
        loss += contrast_view(weights, view);
    veil_matrix_multiply(VEIL_PRODUCT_AB, weights, units, 0, changes);
    veil_matrix_multiply(VEIL_PRODUCT_ATB, weights, units, 1, changes);
    veil_unit_rows_backward(outputs, changes);
    veil_trace_backward(trace, changes, gradient);
    return loss;
}

/* Fills `nodes` with those that random walks visit, and counts them. */
static guint32 walk(const VeilGraph *graph, guint32 *nodes, VeilRandom *random)
{
    g_autofree gboolean *visited = g_new0(gboolean, graph->node_count);
    guint32 count = 0;
    for (int start = 0; start < WALKS && count < graph->node_count; start++) {
        guint32 node = veil_random_below(random, graph->node_count);
        for (int step = 0; step <= WALK_LENGTH; step++) {
            if (!visited[node])
                nodes[count++] = node;
            visited[node] = TRUE;
            node = veil_graph_neighbours(
                graph, node)[veil_random_below(random, veil_graph_degree(graph, node))];
        }
    }
    return count;
}

static VeilGraph *new_with_fewer_edges(const VeilGraph *graph, VeilRandom *random)
{
    g_autofree VeilEdge *edges = g_new(VeilEdge, veil_graph_edge_count(graph));
    size_t count = 0;
    for (guint32 node = 0; node < graph->node_count; node++)
        for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++)
            if (graph->neighbours[i] < node && veil_random_uniform(random) >= DROPPED_SHARE)
                edges[count++] = (VeilEdge){node, graph->neighbours[i]};
    return veil_graph_new_simple(graph->node_count, edges, count);
}

static void add_views(VeilGinBatch *batch, const VeilGraphProfile *profile, VeilRandom *random)
{
    enum {
        DROP_EDGES,
        DROP_NODES,
        WALK,
        DAMAGE_COUNT
    };
    const VeilGraph *graph = profile->graph;
    veil_gin_batch_add(batch, profile, graph, NULL);
    const guint32 damage = veil_random_below(random, DAMAGE_COUNT);
    if (damage == DROP_EDGES) {
        g_autoptr(VeilGraph) view = new_with_fewer_edges(graph, random);
        veil_gin_batch_add(batch, profile, view, NULL);
        return;
    }
    g_autofree guint32 *nodes = veil_random_permutation(random, graph->node_count);
    const guint32 count = damage == WALK
                              ? walk(graph, nodes, random)
                              : graph->node_count - (guint32)(DROPPED_SHARE * graph->node_count);
    g_autoptr(VeilGraph) view = veil_graph_new_induced(graph, nodes, count);
    veil_gin_batch_add(batch, profile, view, nodes);
}

/* Scales the weights down to a spectral norm of 1, found by power iteration. */
static void limit_stretch(VeilGin *gin, VeilDense layer)
{
    const VeilMatrix weights = {layer.inputs, layer.outputs, gin->parameters + layer.offset};
    g_auto(VeilMatrix) left = veil_matrix_new(1, weights.rows);
    g_auto(VeilMatrix) right = veil_matrix_new(1, weights.columns);
    for (size_t i = 0; i < right.columns; i++)
        right.cells[i] = 1;
    for (int round = 0; round < POWER_ROUNDS; round++) {
        veil_matrix_multiply(VEIL_PRODUCT_ABT, right, weights, 0, left);
        veil_unit_rows(left, left);
        veil_matrix_multiply(VEIL_PRODUCT_AB, left, weights, 0, right);
    }
    const float norm = sqrtf(veil_dot(right.cells, right.cells, right.columns));
    for (size_t i = 0; norm > 1 && i < weights.rows * weights.columns; i++)
        weights.cells[i] /= norm;
}

static void limit_layers(VeilGin *gin)
{
    for (size_t round = 0; round < gin->round_count; round++)
        for (size_t i = 0; i < 2; i++)
            limit_stretch(gin, gin->rounds[round].dense[i]);
}

static GPtrArray *draw_epoch(const GPtrArray *list, VeilRandom *random)
{
    g_autoptr(GPtrArray) order = veil_profile_list_draw(list, list->len, random);
    GPtrArray *epoch = g_ptr_array_new();
    size_t nodes = 0;
    for (guint i = 0; i < order->len && (nodes < VEIL_CONTRASTIVE_EPOCH_NODES || epoch->len < 2);
         i++) {
        VeilGraphProfile *profile = order->pdata[i];
        if (!veil_graph_profile_has_edges(profile))
            continue;
        g_ptr_array_add(epoch, profile);
        nodes +=
            profile->graph->node_count + veil_graph_edge_count(profile->graph) / 2 / EDGES_AS_NODE;
    }
    return epoch;
}

static gboolean train_epoch(VeilGin *gin, const GPtrArray *epoch, VeilAdam *adam, VeilTrace *trace,
                            VeilRandom *random, VeilJob *job, GError **error)
{
    /* Batches of equal size, so that the last is never too small to offer a contrast. */
    const guint batches = (epoch->len + BATCH - 1) / BATCH;
    for (guint first = 0; first < batches; first++) {
        g_auto(VeilGinBatch) batch = veil_gin_batch_new(gin->kind);
        for (guint i = first; i < epoch->len; i += batches) {
            if (!veil_job_check(job, error))
                return FALSE;
            add_views(&batch, epoch->pdata[i], random);
        }
        g_autofree float *gradient = g_new0(float, gin->parameter_count);
        veil_contrastive_loss(gin, &batch, trace, gradient);
        veil_adam_step(adam, gradient, gin->parameters);
        limit_layers(gin);
    }
    return TRUE;
}

/* From now on every graph is normalised by the moments of these undamaged ones. */
static void freeze_moments(VeilGin *gin, const GPtrArray *epoch, VeilTrace *trace)
{
    g_auto(VeilGinBatch) batch = veil_gin_batch_new(gin->kind);
    for (guint i = 0; i < epoch->len; i++) {
        const VeilGraphProfile *profile = epoch->pdata[i];
        veil_gin_batch_add(&batch, profile, profile->graph, NULL);
    }
    veil_gin_forward(gin, &batch, TRUE, trace);
}

VeilGin *veil_gin_new_pretrained(const GPtrArray *list, VeilRandom *random, VeilJob *job,
                                 GError **error)
{
    g_autoptr(VeilGin) gin = veil_gin_new(VEIL_GIN_PRETRAINED, random);
    g_auto(VeilAdam) adam = veil_adam_new(gin->parameter_count, LEARNING_RATE);
    g_auto(VeilTrace) trace = {0};
    veil_job_begin_stage(job, _("Pretraining a graph network"), EPOCHS);
    for (int i = 0; i < EPOCHS; i++) {
        g_autoptr(GPtrArray) epoch = draw_epoch(list, random);
        if (!train_epoch(gin, epoch, &adam, &trace, random, job, error))
            return NULL;
        veil_job_advance(job, 1);
    }
    g_autoptr(GPtrArray) epoch = draw_epoch(list, random);
    freeze_moments(gin, epoch, &trace);
    return g_steal_pointer(&gin);
}
