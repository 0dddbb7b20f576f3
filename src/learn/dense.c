#include "learn/dense.h"

#include "base/vector.h"

#include <math.h>

static VeilMatrix view_weights(VeilDense layer, const float *parameters)
{
    return (VeilMatrix){layer.inputs, layer.outputs, (float *)parameters + layer.offset};
}

static size_t locate_biases(VeilDense layer)
{
    return layer.offset + layer.inputs * layer.outputs;
}

VeilDense veil_dense_place(size_t inputs, size_t outputs, size_t *parameter_count)
{
    const VeilDense layer = {inputs, outputs, *parameter_count};
    *parameter_count += (inputs + 1) * outputs;
    return layer;
}

void veil_dense_initialise(VeilDense layer, VeilRandom *random, float *parameters)
{
    const double bound = 1 / sqrt((double)layer.inputs);
    for (size_t i = 0; i < (layer.inputs + 1) * layer.outputs; i++)
        parameters[layer.offset + i] = (float)(bound * (2 * veil_random_uniform(random) - 1));
}

void veil_dense_forward(VeilDense layer, const float *parameters, VeilMatrix inputs,
                        VeilMatrix outputs)
{
    /* The biases go into the first row, and each copy doubles the rows that have them. */
    const size_t cells = outputs.rows * layer.outputs;
    memcpy(outputs.cells, parameters + locate_biases(layer),
           MIN(layer.outputs, cells) * sizeof(float));
    for (size_t filled = layer.outputs; filled < cells; filled *= 2)
        memcpy(outputs.cells + filled, outputs.cells, MIN(filled, cells - filled) * sizeof(float));
    veil_matrix_multiply(VEIL_PRODUCT_AB, inputs, view_weights(layer, parameters), 1, outputs);
}

void veil_dense_backward(VeilDense layer, const float *parameters, VeilMatrix output_gradients,
                         VeilMatrix input_gradients)
{
    veil_matrix_multiply(VEIL_PRODUCT_ABT, output_gradients, view_weights(layer, parameters), 0,
                         input_gradients);
}

enum {
    WIDE_BAND = 4 /* vectors, so that no addition waits for the one before it */
};

/* Some vectors of one row's outputs. `weights` starts at the first of their columns. */
static inline void forward_band(VeilDense layer, const float *weights, const float *input,
                                size_t vectors, float *output)
{
    VeilLanes sums[WIDE_BAND];
    for (size_t v = 0; v < vectors; v++)
        sums[v] = ((const VeilLanes *)(weights + layer.inputs * layer.outputs))[v];
    for (size_t i = 0; i < layer.inputs; i++)
        for (size_t v = 0; v < vectors; v++)
            sums[v] += input[i] * ((const VeilLanes *)(weights + i * layer.outputs))[v];
    for (size_t v = 0; v < vectors; v++)
        ((VeilLanes *)output)[v] = sums[v];
}

VEIL_VECTORISED void veil_dense_forward_by_row(VeilDense layer, const float *parameters,
                                               VeilMatrix inputs, VeilMatrix outputs)
{
    const float *weights = parameters + layer.offset;
    const size_t wide = (size_t)WIDE_BAND * VEIL_LANES;
    size_t first = 0;
    for (; first + wide <= layer.outputs; first += wide)
        for (size_t row = 0; row < inputs.rows; row++)
            forward_band(layer, weights + first, veil_matrix_row(inputs, row), WIDE_BAND,
                         veil_matrix_row(outputs, row) + first);
    for (; first + VEIL_LANES <= layer.outputs; first += VEIL_LANES)
        for (size_t row = 0; row < inputs.rows; row++)
            forward_band(layer, weights + first, veil_matrix_row(inputs, row), 1,
                         veil_matrix_row(outputs, row) + first);

    g_autofree float *column = g_new(float, layer.inputs + 1);
    for (; first < layer.outputs; first++) {
        for (size_t i = 0; i <= layer.inputs; i++)
            column[i] = weights[i * layer.outputs + first];
        for (size_t row = 0; row < inputs.rows; row++)
            veil_matrix_row(outputs, row)[first] =
                column[layer.inputs] + veil_dot(veil_matrix_row(inputs, row), column, layer.inputs);
    }
}

/* A forward pass through the transposed weights, with biases of zero. */
void veil_dense_backward_by_row(VeilDense layer, const float *parameters,
                                VeilMatrix output_gradients, VeilMatrix input_gradients)
{
    const VeilMatrix weights = view_weights(layer, parameters);
    g_auto(VeilMatrix) transposed = veil_matrix_new(layer.outputs + 1, layer.inputs);
    for (size_t i = 0; i < layer.inputs; i++)
        for (size_t j = 0; j < layer.outputs; j++)
            veil_matrix_row(transposed, j)[i] = veil_matrix_row(weights, i)[j];
    veil_dense_forward_by_row((VeilDense){layer.outputs, layer.inputs, 0}, transposed.cells,
                              output_gradients, input_gradients);
}

VEIL_VECTORISED void veil_dense_add_gradient(VeilDense layer, VeilMatrix inputs,
                                             VeilMatrix output_gradients, float *sum)
{
    veil_matrix_multiply(VEIL_PRODUCT_ATB, inputs, output_gradients, 1, view_weights(layer, sum));
    float *restrict biases = sum + locate_biases(layer);
    const size_t band_width = (size_t)2 * VEIL_LANES;
    size_t first = 0;
    for (; first + band_width <= layer.outputs; first += band_width) {
        VeilLanes *band = (VeilLanes *)(biases + first);
        VeilLanes low = band[0];
        VeilLanes high = band[1];
        for (size_t row = 0; row < output_gradients.rows; row++) {
            const float *gradient = veil_matrix_row(output_gradients, row) + first;
            low += *(const VeilLanes *)gradient;
            high += *(const VeilLanes *)(gradient + VEIL_LANES);
        }
        band[0] = low;
        band[1] = high;
    }
    for (; first < layer.outputs; first++)
        for (size_t row = 0; row < output_gradients.rows; row++)
            biases[first] += veil_matrix_row(output_gradients, row)[first];
}
