#include "generators/genstat-training.h"

#include "base/error.h"
#include "base/i18n.h"
#include "generators/genstat-soft.h"
#include "learn/denormals.h"

#include <math.h>

struct VeilGenstatTrainer {
    const VeilGenstatPlan *plan;
    const VeilTargets *targets;
    VeilJob *job;
    VeilRandom *random;
    VeilAutoencoder *network;
    GPtrArray *graphs; /* a VeilSoftGraph for each row of the batch */
    guint32 *order;    /* of the training graphs in this epoch */
    size_t next;
    VeilMatrix inputs;
    VeilMatrix wanted;
    VeilMatrix noise;
    VeilMatrix codes;
    VeilMatrix logits; /* these two turn into their gradients */
    VeilMatrix decoded;
};

static guint count_steps(double wanted)
{
    return (guint)CLAMP(round(wanted), 1, G_MAXINT);
}

static void plan_as_authors(guint graph_count, double effort, VeilGenstatPlan *plan)
{
    const double epochs = 40000;
    plan->shape.encoder[0] = 256;
    plan->shape.encoder[1] = 128;
    plan->shape.latent = 128;
    plan->shape.width = 2048;
    plan->shape.depth = 4;
    plan->shape.batch = 64;
    plan->peak_rate = 3e-4;
    plan->beta = 4.0 / (double)plan->shape.latent;
    const size_t steps_in_epoch = MAX(graph_count / plan->shape.batch, 1);
    plan->steps = count_steps(effort * epochs * (double)steps_in_epoch);
}

/* In nanoseconds of one core, roughly. */
static double cost_step(VeilAutoencoderShape shape, double nodes)
{
    const double parameters = veil_autoencoder_count_parameters(shape);
    const double graph = 0.2 * nodes * nodes * nodes + 8 * nodes * nodes + 10000;
    return (double)shape.batch * (graph + 0.09 * parameters) + 1.5 * parameters;
}

/* The budget buys few steps on large graphs, so those get small batches and a high rate. */
static void plan_compactly(guint32 node_count, double effort, VeilGenstatPlan *plan)
{
    const double budget = 50e9;
    const double most_steps = 15000;
    plan->shape.encoder[0] = 128;
    plan->shape.encoder[1] = 64;
    plan->shape.latent = 16;
    plan->shape.width = node_count <= 64 ? 256 : 128;
    plan->shape.depth = 3;
    plan->shape.batch = CLAMP(1600 / node_count, 4, 32);
    plan->peak_rate = node_count <= 128 ? 2e-3 : 4e-3;
    plan->beta = 1;
    plan->steps =
        count_steps(effort * fmin(budget / cost_step(plan->shape, node_count), most_steps));
}

VeilGenstatPlan veil_genstat_plan(guint graph_count, guint32 node_count, double effort,
                                  gboolean authors_size)
{
    VeilGenstatPlan plan = {
        .shape.inputs = veil_targets_most_columns(node_count),
        .shape.outputs = veil_pair_count(node_count),
    };
    if (authors_size)
        plan_as_authors(graph_count, effort, &plan);
    else
        plan_compactly(node_count, effort, &plan);
    return plan;
}

double veil_genstat_estimate_memory(const VeilGenstatPlan *plan, guint graph_count,
                                    guint32 node_count)
{
    /* A parameter has a gradient and two moments. Logits and the slices' working memory come to
     * less than four more matrices for each row of the batch. */
    const double network = 4 * veil_autoencoder_count_parameters(plan->shape);
    const double batch =
        (double)plan->shape.batch * (VEIL_SOFT_GRAPH_MATRICES + 4) * node_count * node_count;
    const double targets = 2.0 * graph_count * (double)plan->shape.inputs;
    return sizeof(float) * (network + batch + targets);
}

static double score_block(const VeilBlock *block, VeilMatrix wanted, VeilMatrix decoded)
{
    const double least_square = 6e-11;
    const double batch = (double)decoded.rows;
    const size_t length = block->curves.rows;
    double square = 0;
    for (size_t row = 0; row < decoded.rows; row++) {
        float *errors = veil_matrix_row(decoded, row) + block->first;
        veil_add_scaled(errors, veil_matrix_row(wanted, row) + block->first, -1, length);
        for (size_t i = 0; i < length; i++)
            square += (double)errors[i] * errors[i];
    }
    square /= batch * (double)length;

    const double root = sqrt(fmax(square, least_square));
    const double sigma = root + exp(-6);
    double slope = 1 / (sigma * sigma);
    if (square > least_square)
        slope += (1 - square / (sigma * sigma)) / (sigma * root);
    const float factor = (float)(block->weight * slope / batch);
    for (size_t row = 0; row < decoded.rows; row++) {
        for (size_t i = 0; i < length; i++)
            veil_matrix_row(decoded, row)[block->first + i] *= factor;
    }
    return block->weight * (double)length *
           (square / (2 * sigma * sigma) + log(sigma) + log(2 * G_PI) / 2);
}

double veil_genstat_loss(const VeilTargets *targets, VeilMatrix wanted, VeilMatrix decoded)
{
    double loss = 0;
    for (VeilBlockKind kind = 0; kind < VEIL_BLOCK_COUNT; kind++) {
        if (targets->blocks[kind].curves.rows > 0)
            loss += score_block(&targets->blocks[kind], wanted, decoded);
    }
    return loss;
}

void veil_genstat_schedule(double progress, double *rate, double *beta1)
{
    const double peak = 0.25;
    const gboolean rising = progress < peak;
    const double climbed = rising ? progress / peak : (1 - progress) / (1 - peak);
    const double height = (1 - cos(G_PI * climbed)) / 2;
    const double lowest = rising ? 1.0 / 25 : 1.0 / 100;
    *rate = lowest + (1 - lowest) * height;
    *beta1 = 0.95 - 0.1 * height;
}

/* Each pair starts at its mean density, so the decoder need not learn which nodes are padding. */
static float *choose_biases(const VeilTargets *targets)
{
    float *biases = g_new(float, veil_pair_count(targets->node_count));
    for (size_t i = 1; i < targets->node_count; i++) {
        const double density = CLAMP(targets->densities[i], 1e-4, 0.9);
        for (size_t j = 0; j < i; j++)
            biases[veil_pair_count(i) + j] = (float)log(density / (1 - density));
    }
    return biases;
}

VeilGenstatTrainer *veil_genstat_trainer_new(const VeilGenstatPlan *plan,
                                             const VeilTargets *targets, const VeilRandom *random,
                                             VeilJob *job, GError **error)
{
    VeilAutoencoderShape shape = plan->shape;
    shape.inputs = targets->rows.columns;
    g_autofree float *biases = choose_biases(targets);
    VeilAutoencoder *network = veil_autoencoder_new(shape, biases, random, job, error);
    if (network == NULL)
        return NULL;

    VeilGenstatTrainer *trainer = g_new(VeilGenstatTrainer, 1);
    *trainer = (VeilGenstatTrainer){
        .plan = plan,
        .targets = targets,
        .job = job,
        .random = veil_random_new_child(random, "batches", 0),
        .network = network,
        .graphs = g_ptr_array_new_with_free_func((GDestroyNotify)veil_soft_graph_free),
        .inputs = veil_matrix_new(shape.batch, shape.inputs),
        .wanted = veil_matrix_new(shape.batch, shape.inputs),
        .noise = veil_matrix_new(shape.batch, shape.latent),
        .codes = veil_matrix_new(shape.batch, shape.latent),
        .logits = veil_matrix_new(shape.batch, shape.outputs),
        .decoded = veil_matrix_new(shape.batch, shape.inputs),
    };
    for (size_t row = 0; row < shape.batch; row++)
        g_ptr_array_add(trainer->graphs, veil_soft_graph_new(targets));
    return trainer;
}

void veil_genstat_trainer_free(VeilGenstatTrainer *trainer)
{
    if (trainer == NULL)
        return;
    veil_random_free(trainer->random);
    veil_autoencoder_free(trainer->network);
    g_ptr_array_unref(trainer->graphs);
    g_free(trainer->order);
    veil_matrix_clear(&trainer->inputs);
    veil_matrix_clear(&trainer->wanted);
    veil_matrix_clear(&trainer->noise);
    veil_matrix_clear(&trainer->codes);
    veil_matrix_clear(&trainer->logits);
    veil_matrix_clear(&trainer->decoded);
    g_free(trainer);
}

/* A batch runs on into the next epoch, so a collection may be smaller than a batch. */
static void draw_batch(VeilGenstatTrainer *trainer)
{
    const VeilTargets *targets = trainer->targets;
    for (size_t row = 0; row < trainer->inputs.rows; row++) {
        if (trainer->next == 0) {
            g_free(trainer->order);
            trainer->order = veil_random_permutation(trainer->random, targets->rows.rows);
        }
        const guint32 *graph = &trainer->order[trainer->next];
        veil_matrix_gather(targets->standardised, graph, veil_matrix_view(trainer->inputs, row, 1));
        veil_matrix_gather(targets->rows, graph, veil_matrix_view(trainer->wanted, row, 1));
        trainer->next = (trainer->next + 1) % targets->rows.rows;
    }
    for (size_t i = 0; i < trainer->noise.rows * trainer->noise.columns; i++)
        trainer->noise.cells[i] = (float)veil_random_normal(trainer->random);
}

static gboolean enter_graph(VeilJob *job, size_t row, gpointer data, GError **error)
{
    g_auto(VeilFloatMode) mode = veil_flush_denormals();
    const VeilGenstatTrainer *trainer = data;
    veil_soft_graph_forward(trainer->graphs->pdata[row], veil_matrix_row(trainer->logits, row),
                            veil_matrix_row(trainer->decoded, row));
    return veil_job_check(job, error);
}

static gboolean leave_graph(VeilJob *job, size_t row, gpointer data, GError **error)
{
    g_auto(VeilFloatMode) mode = veil_flush_denormals();
    const VeilGenstatTrainer *trainer = data;
    veil_soft_graph_backward(trainer->graphs->pdata[row], veil_matrix_row(trainer->decoded, row),
                             veil_matrix_row(trainer->logits, row));
    return veil_job_check(job, error);
}

gboolean veil_genstat_trainer_step(VeilGenstatTrainer *trainer, guint step, double *loss,
                                   GError **error)
{
    const VeilGenstatPlan *plan = trainer->plan;
    VeilAutoencoder *network = trainer->network;
    draw_batch(trainer);
    const double divergence =
        veil_autoencoder_encode(network, trainer->inputs, trainer->noise, trainer->codes);
    if (!veil_autoencoder_decode(network, trainer->codes, trainer->logits, error) ||
        !veil_job_for_each(trainer->job, plan->shape.batch, enter_graph, trainer, error))
        return FALSE;
    *loss = veil_genstat_loss(trainer->targets, trainer->wanted, trainer->decoded) +
            plan->beta * divergence;
    if (!isfinite(*loss))
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("Training genstat on these statistics broke down. Try another seed, or "
                           "the anneal generator."));

    double rate = 0;
    double beta1 = 0;
    veil_genstat_schedule((double)step / MAX(plan->steps - 1, 1), &rate, &beta1);
    return veil_job_for_each(trainer->job, plan->shape.batch, leave_graph, trainer, error) &&
           veil_autoencoder_backward(network, trainer->logits, plan->beta, error) &&
           veil_autoencoder_update(network, rate * plan->peak_rate, beta1, error);
}

VeilAutoencoder *veil_genstat_trainer_network(VeilGenstatTrainer *trainer)
{
    return trainer->network;
}
