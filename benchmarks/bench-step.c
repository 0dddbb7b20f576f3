/* One private step of a 30-64-64-3 network against its bare matrix products, on one thread. A step
 * is all that training does: Poisson sampling, gathering, clipping, noise, Adam and averaging. */
#include "base/startup.h"
#include "bench.h"
#include "learn/stack.h"
#include "learn/training.h"

enum {
    BATCH = 256,
    PATIENTS = 1277,
    STEPS = 400,
    ROUNDS = 15,
    LAYERS = 3,
};

static const size_t widths[LAYERS + 1] = {30, 64, 64, 3};

static VeilMatrix make_normal(size_t rows, size_t columns, VeilRandom *random)
{
    const VeilMatrix matrix = veil_matrix_new(rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        matrix.cells[i] = (float)veil_random_normal(random);
    return matrix;
}

/* Eight products: three forward, two back, and three for the weights' gradients. */
static double time_products(VeilRandom *random)
{
    g_auto(VeilMatrix) rows = make_normal(BATCH, 64, random);
    g_auto(VeilMatrix) others = make_normal(BATCH, 64, random);
    g_auto(VeilMatrix) weights = make_normal(64, 64, random);
    g_auto(VeilMatrix) results = veil_matrix_new(BATCH, 64);
    const double start = veil_bench_processor_now();
    for (int step = 0; step < STEPS; step++) {
        for (int layer = 0; layer < LAYERS; layer++) {
            const size_t in = widths[layer];
            const size_t out = widths[layer + 1];
            const VeilMatrix inputs = {BATCH, in, rows.cells};
            const VeilMatrix gradients = {BATCH, out, others.cells};
            const VeilMatrix layer_weights = {in, out, weights.cells};
            veil_matrix_multiply(VEIL_PRODUCT_AB, inputs, layer_weights, 0,
                                 (VeilMatrix){BATCH, out, results.cells});
            veil_matrix_multiply(VEIL_PRODUCT_ATB, inputs, gradients, 0,
                                 (VeilMatrix){in, out, results.cells});
            if (layer > 0)
                veil_matrix_multiply(VEIL_PRODUCT_ABT, gradients, layer_weights, 0,
                                     (VeilMatrix){BATCH, in, results.cells});
        }
    }
    return (veil_bench_processor_now() - start) / STEPS;
}

static double time_steps(VeilRandom *random)
{
    const VeilStage stages[] = {{VEIL_STAGE_DENSE, widths[1]},
                                {VEIL_STAGE_TANH, 0},
                                {VEIL_STAGE_DENSE, widths[2]},
                                {VEIL_STAGE_TANH, 0},
                                {VEIL_STAGE_DENSE, widths[3]}};
    g_auto(VeilMatrix) features = make_normal(PATIENTS, widths[0], random);
    g_autoptr(VeilNetwork) network = veil_stack_new(features, 1, stages, G_N_ELEMENTS(stages));
    g_autofree guint32 *nodes = veil_random_permutation(random, PATIENTS);
    g_autofree gint32 *labels = g_new(gint32, PATIENTS);
    for (guint32 i = 0; i < PATIENTS; i++)
        labels[i] = (gint32)veil_random_below(random, widths[LAYERS]);
    g_autoptr(VeilNoise) noise =
        veil_noise_new_continuing(&(VeilMechanism){0}, 1, 1e-5, random, NULL);
    const VeilTraining training = {
        .nodes = nodes,
        .labels = labels,
        .sampling = {.population = PATIENTS, .batch = BATCH, .terms = 1},
        .steps = STEPS,
        .learning_rate = 0.01,
        .clip = 1,
        .noise = noise,
    };
    const double start = veil_bench_processor_now();
    g_free(veil_train(network, &training, random, NULL, NULL));
    return (veil_bench_processor_now() - start) / STEPS;
}

int main(void)
{
    veil_startup();
    g_autoptr(VeilRandom) random = veil_random_new(0);
    double products[ROUNDS];
    double steps[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        products[round] = time_products(random);
        steps[round] = time_steps(random);
    }
    const double baseline = veil_bench_median(products, ROUNDS);
    const double step = veil_bench_median(steps, ROUNDS);
    veil_bench_note("One private step, 30-64-64-3, batch 256", 1e3 * step, "ms");
    veil_bench_note("  its bare sgemm calls", 1e3 * baseline, "ms");
    veil_bench_at_most("  step over baseline", step / baseline, 2.2, "×");
    return 0;
}
