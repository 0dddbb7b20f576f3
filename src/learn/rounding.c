#include "learn/rounding.h"

#include "base/vector.h"

#include <cblas.h>
#include <math.h>

/* One layer's rounded factors: whole numbers, a row for each example. */
typedef struct {
    double *inputs; /* each row ends with the input of the biases, as they follow the weights */
    double *gradients;
} Factors;

static double *get_inputs(const Factors *factors, VeilDense layer, size_t example)
{
    return factors->inputs + example * (layer.inputs + 1);
}

static double *get_gradients(const Factors *factors, VeilDense layer, size_t example)
{
    return factors->gradients + example * layer.outputs;
}

static inline void round_row(const float *from, size_t count, double scale, double *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = trunc(from[i] * scale);
}

/* Clips the example, and gives a layer's two factors the same length, which loses the least. */
VEIL_VECTORISED static void round_example(const VeilTape *tape, size_t example, double clip,
                                          const Factors *factors)
{
    double of_inputs[VEIL_MAX_LAYERS];
    double of_gradients[VEIL_MAX_LAYERS];
    double square = 0;
    for (guint i = 0; i < tape->use_count; i++) {
        const VeilLayerUse *use = &tape->uses[i];
        of_inputs[i] =
            veil_sum_squares(veil_matrix_row(use->inputs, example), use->layer.inputs) + 1;
        of_gradients[i] =
            veil_sum_squares(veil_matrix_row(use->gradients, example), use->layer.outputs);
        square += of_inputs[i] * of_gradients[i];
    }
    const double scale = VEIL_EXACT_REACH / MAX(clip, sqrt(square));
    for (guint i = 0; i < tape->use_count; i++) {
        const VeilLayerUse *use = &tape->uses[i];
        const double for_inputs = sqrt(scale * sqrt(of_gradients[i] / of_inputs[i]));
        double *inputs = get_inputs(&factors[i], use->layer, example);
        round_row(veil_matrix_row(use->inputs, example), use->layer.inputs, for_inputs, inputs);
        inputs[use->layer.inputs] = trunc(for_inputs);
        round_row(veil_matrix_row(use->gradients, example), use->layer.outputs,
                  for_inputs > 0 ? scale / for_inputs : 0,
                  get_gradients(&factors[i], use->layer, example));
    }
}

/* Exact whenever the answer is below 2^53, since every number on the way is whole and smaller. */
static inline double sum_whole_squares(const double *row, size_t count)
{
    typedef double Four __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));
    Four sums = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        sums += *(const Four *)(row + i) * *(const Four *)(row + i);
    double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; i < count; i++)
        sum += row[i] * row[i];
    return sum;
}

/* The guarantee rests on this check alone, and not on how the factors were made. */
static inline gboolean fits(const VeilTape *tape, size_t example, const Factors *factors)
{
    gint64 room = VEIL_EXACT_REACH * VEIL_EXACT_REACH;
    for (guint i = 0; i < tape->use_count && room >= 0; i++) {
        const VeilDense layer = tape->uses[i].layer;
        const double a =
            sum_whole_squares(get_inputs(&factors[i], layer, example), layer.inputs + 1);
        const double b =
            sum_whole_squares(get_gradients(&factors[i], layer, example), layer.outputs);
        if (!(a < 2 * VEIL_EXACT_REACH && b < 2 * VEIL_EXACT_REACH)) /* NaN too */
            return FALSE;
        room -= (gint64)a * (gint64)b;
    }
    return room >= 0;
}

VEIL_VECTORISED static void round_examples(const VeilTape *tape, double clip,
                                           const Factors *factors)
{
    for (size_t example = 0; example < tape->example_count; example++)
        round_example(tape, example, clip, factors);
    for (size_t example = 0; example < tape->example_count; example++) {
        if (fits(tape, example, factors))
            continue;
        for (guint i = 0; i < tape->use_count; i++) {
            const VeilDense layer = tape->uses[i].layer;
            memset(get_inputs(&factors[i], layer, example), 0, (layer.inputs + 1) * sizeof(double));
            memset(get_gradients(&factors[i], layer, example), 0, layer.outputs * sizeof(double));
        }
    }
}

/* No product is above the reach, so in whatever order BLAS adds them, doubles hold the result. */
static void add_products(VeilDense layer, const Factors *factors, size_t example_count,
                         VeilExactSum *sum)
{
    const size_t cells = (layer.inputs + 1) * layer.outputs;
    g_assert(example_count <= (G_GINT64_CONSTANT(1) << 53) / VEIL_EXACT_REACH);
    g_assert(layer.offset + cells <= sum->length);
    g_autofree double *products = g_new(double, cells);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)layer.inputs + 1, (int)layer.outputs,
                (int)example_count, 1, factors->inputs, (int)layer.inputs + 1, factors->gradients,
                (int)layer.outputs, 0, products, (int)layer.outputs);
    for (size_t i = 0; i < cells; i++)
        sum->units[layer.offset + i] += (gint64)products[i];
}

void veil_tape_add_rounded(const VeilTape *tape, VeilExactSum *sum)
{
    Factors factors[VEIL_MAX_LAYERS] = {0};
    for (guint i = 0; i < tape->use_count; i++) {
        const VeilLayerUse *use = &tape->uses[i];
        g_assert(use->starts == NULL && use->sparse == NULL);
        factors[i].inputs = g_new(double, (use->layer.inputs + 1) * tape->example_count);
        factors[i].gradients = g_new(double, (use->layer.outputs) * tape->example_count);
    }
    round_examples(tape, sum->sensitivity, factors);
    for (guint i = 0; i < tape->use_count; i++) {
        add_products(tape->uses[i].layer, &factors[i], tape->example_count, sum);
        g_free(factors[i].inputs);
        g_free(factors[i].gradients);
    }
}
