#include "generators/genstat.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "generators/genstat-training.h"
#include "graph/simple.h"

#include <math.h>

#define MOST_NODES 500U
#define MOST_DRAWS 10U /* for one sample */
#define SHOWINGS 40U
#define LOSS_POINTS 200U

/* Decodes samples a batch at a time. */
typedef struct {
    const VeilGenerateRun *run;
    VeilAutoencoder *network;
    guint32 node_count;
    VeilMatrix codes;
    VeilMatrix logits;
} Sampler;

static void clear_sampler(Sampler *sampler)
{
    veil_matrix_clear(&sampler->codes);
    veil_matrix_clear(&sampler->logits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampler, clear_sampler)

/* Fills the logits for the samples from `first` on. A sample's draws are the same every time. */
static gboolean decode_draw(Sampler *sampler, guint first, guint draw, GError **error)
{
    for (size_t row = 0; row < sampler->codes.rows; row++) {
        g_autoptr(VeilRandom) random =
            veil_random_new_child(sampler->run->random, "code", (first + row) * MOST_DRAWS + draw);
        for (size_t i = 0; i < sampler->codes.columns; i++)
            veil_matrix_row(sampler->codes, row)[i] = (float)veil_random_normal(random);
    }
    return veil_autoencoder_decode(sampler->network, sampler->codes, sampler->logits, error);
}

static VeilGraph *threshold(const float *logits, guint32 node_count, float least)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    for (guint32 i = 1; i < node_count; i++) {
        for (guint32 j = 0; j < i; j++) {
            const VeilEdge edge = {i, j};
            if (*logits++ >= least)
                g_array_append_val(edges, edge);
        }
    }
    return veil_graph_new_simple(node_count, (const VeilEdge *)edges->data, edges->len);
}

static int compare_descending(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a < b) - (a > b);
}

/* The threshold that keeps as many edges as the probabilities add up to, and at least one. */
static float lower_threshold(const float *logits, size_t pairs)
{
    double expected = 0;
    for (size_t pair = 0; pair < pairs; pair++)
        expected += 1 / (1 + exp(-(double)logits[pair]));
    g_autofree float *sorted = g_memdup2(logits, pairs * sizeof *logits);
    qsort(sorted, pairs, sizeof *sorted, compare_descending);
    return sorted[(size_t)fmax(round(expected), 1) - 1];
}

/* NULL if the sample has no edge, unless this is the last draw allowed. */
static VeilGraph *finish_sample(const Sampler *sampler, size_t row, gboolean last_chance)
{
    const float *logits = veil_matrix_row(sampler->logits, row);
    const float least = last_chance ? lower_threshold(logits, sampler->logits.columns) : 0;
    g_autoptr(VeilGraph) padded = threshold(logits, sampler->node_count, least);
    if (veil_graph_edge_count(padded) == 0 && !last_chance)
        return NULL;
    return veil_graph_new_largest_component(padded);
}

/* Fills `count` places of `graphs`, which are NULL, with the samples from `first` on. */
static gboolean sample_batch(Sampler *sampler, guint first, guint count, gpointer *graphs,
                             guint *discarded, GError **error)
{
    guint missing = count;
    for (guint draw = 0; missing > 0; draw++) {
        if (!decode_draw(sampler, first, draw, error))
            return FALSE;
        for (guint row = 0; row < count; row++) {
            if (!veil_job_check(sampler->run->job, error))
                return FALSE;
            if (graphs[row] == NULL) {
                graphs[row] = finish_sample(sampler, row, draw + 1 == MOST_DRAWS);
                missing -= graphs[row] != NULL;
            }
        }
        *discarded += missing;
    }
    return TRUE;
}

static gboolean sample_all(Sampler *sampler, VeilSamples *samples, GError **error)
{
    const VeilGenerateRun *run = sampler->run;
    const guint batch = (guint)sampler->codes.rows;
    veil_job_begin_stage(run->job, _("Drawing graphs from the network"), run->count);
    for (guint first = 0; first < run->count; first += batch) {
        const guint count = MIN(batch, run->count - first);
        g_autofree gpointer *graphs = g_new0(gpointer, count);
        const gboolean done =
            sample_batch(sampler, first, count, graphs, &samples->discarded, error);
        for (guint row = 0; row < count; row++) {
            if (graphs[row] != NULL)
                veil_collection_add(samples->graphs, graphs[row]);
        }
        if (!done)
            return FALSE;
        veil_job_advance(run->job, count);
    }
    return TRUE;
}

/* Each sample's first draw with all its nodes, so that their numbers stay the same. */
static gboolean show_samples(Sampler *sampler, GError **error)
{
    const VeilGenerateRun *run = sampler->run;
    const guint shown = run->show != NULL ? MIN(run->shown_count, run->count) : 0;
    for (guint index = 0; index < shown; index++) {
        const size_t row = index % sampler->codes.rows;
        if (row == 0 && !decode_draw(sampler, index, 0, error))
            return FALSE;
        g_autoptr(VeilGraph) graph =
            threshold(veil_matrix_row(sampler->logits, row), sampler->node_count, 0);
        run->show(index, graph, run->watcher_data);
    }
    return TRUE;
}

/* Whether `step` is the last of one of so many equal parts of training. */
static gboolean ends_part(guint64 step, guint steps, guint parts)
{
    return (step + 1) * parts / steps > step * parts / steps;
}

static gboolean train(VeilGenstatTrainer *trainer, guint steps, Sampler *sampler, GError **error)
{
    const VeilGenerateRun *run = sampler->run;
    double loss_sum = 0;
    guint summed = 0;
    for (guint step = 0; step < steps; step++) {
        double loss = 0;
        if (!veil_genstat_trainer_step(trainer, step, &loss, error))
            return FALSE;
        veil_job_advance(run->job, 1);
        loss_sum += loss;
        summed++;
        if (run->note_loss != NULL && ends_part(step, steps, LOSS_POINTS)) {
            run->note_loss((step + 1.0) / steps, loss_sum / summed, run->watcher_data);
            loss_sum = 0;
            summed = 0;
        }
        if (ends_part(step, steps, SHOWINGS) && !show_samples(sampler, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean find_largest(const VeilStatistics *statistics, guint32 *node_count, GError **error)
{
    *node_count = 2;
    for (guint index = 0; index < veil_statistics_size(statistics); index++) {
        const guint32 nodes = veil_statistics_get(statistics, index)->node_count;
        if (nodes > MOST_NODES)
            return veil_fail(error, VEIL_ERROR_LIMIT,
                             _("The genstat generator takes graphs of at most %u nodes, but graph "
                               "%u has %u. Use the anneal generator instead."),
                             MOST_NODES, index + 1, nodes);
        *node_count = MAX(*node_count, nodes);
    }
    return TRUE;
}

static gboolean generate(const VeilStatistics *statistics, const VeilGenerateRun *run,
                         VeilSamples *samples, GError **error)
{
    const guint graph_count = veil_statistics_size(statistics);
    guint32 node_count = 0;
    if (!find_largest(statistics, &node_count, error))
        return FALSE;
    const VeilGenstatPlan plan =
        veil_genstat_plan(graph_count, node_count, run->effort, run->authors_size);
    if (!veil_check_memory(veil_genstat_estimate_memory(&plan, graph_count, node_count),
                           _("Training genstat"), error))
        return FALSE;

    veil_job_begin_stage(run->job, _("Training the network"), plan.steps);
    g_autoptr(VeilTargets) targets = veil_targets_new(statistics, node_count, run->job, error);
    if (targets == NULL)
        return FALSE;
    if (targets->densities[1] == 0)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("None of these graphs has an edge, so genstat has nothing to learn. "
                           "Choose a collection with edges."));
    g_autoptr(VeilGenstatTrainer) trainer =
        veil_genstat_trainer_new(&plan, targets, run->random, run->job, error);
    if (trainer == NULL)
        return FALSE;
    g_auto(Sampler) sampler = {
        .run = run,
        .network = veil_genstat_trainer_network(trainer),
        .node_count = node_count,
        .codes = veil_matrix_new(plan.shape.batch, plan.shape.latent),
        .logits = veil_matrix_new(plan.shape.batch, plan.shape.outputs),
    };
    return train(trainer, plan.steps, &sampler, error) && sample_all(&sampler, samples, error);
}

const VeilGenerator veil_generator_genstat = {
    .name = "genstat",
    .title = N_("Neural network (GenStat, reimplemented)"),
    .summary = N_("Trains a variational autoencoder to draw graphs whose statistics match."),
    .from_statistics = generate,
};
