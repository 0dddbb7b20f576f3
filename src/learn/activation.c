#include "learn/activation.h"

#include "base/vector.h"
#include "learn/exponential.h"

#include <math.h>

enum {
    ROWS_AT_ONCE = 64 /* whose roots and quotients are taken as vectors */
};

static const float selu_scale = 1.05070098F;
static const float selu_floor = 1.75809934F; /* the scale times alpha */

/* A ratio of polynomials, fitted for the least relative error up to where tanh rounds to 1. It is
 * within 4e-7, stays inside (-1, 1), and passes NaN on. */
static inline float approximate_tanh(float x)
{
    const float flat = 7.99F;
    x = x < -flat ? -flat : x;
    x = x > flat ? flat : x;
    const float s = x * x;
    const float above = 0.0035750519F + s * (2.19519752e-5F + s * 1.53121995e-8F);
    const float below = 0.0261775795F + s * (3.41695355e-4F + s * 8.55532335e-7F);
    return x * (1 + s * (0.134474069F + s * above)) / (1 + s * (0.467807353F + s * below));
}

VEIL_VECTORISED void veil_tanh(VeilMatrix from, VeilMatrix to)
{
    for (size_t i = 0; i < from.rows * from.columns; i++)
        to.cells[i] = approximate_tanh(from.cells[i]);
}

VEIL_VECTORISED void veil_tanh_backward(VeilMatrix outputs, VeilMatrix gradients)
{
    for (size_t i = 0; i < outputs.rows * outputs.columns; i++)
        gradients.cells[i] *= 1 - outputs.cells[i] * outputs.cells[i];
}

VEIL_VECTORISED void veil_selu(VeilMatrix from, VeilMatrix to)
{
    for (size_t i = 0; i < from.rows * from.columns; i++) {
        const float x = from.cells[i];
        const float below = selu_floor * (veil_exponential(x) - 1);
        to.cells[i] = x > 0 ? selu_scale * x : below;
    }
}

VEIL_VECTORISED void veil_selu_backward(VeilMatrix outputs, VeilMatrix gradients)
{
    for (size_t i = 0; i < outputs.rows * outputs.columns; i++)
        gradients.cells[i] *= outputs.cells[i] > 0 ? selu_scale : outputs.cells[i] + selu_floor;
}

VEIL_VECTORISED void veil_unit_rows(VeilMatrix from, VeilMatrix to)
{
    for (size_t first = 0; first < from.rows; first += ROWS_AT_ONCE) {
        const size_t count = MIN(ROWS_AT_ONCE, from.rows - first);
        double factors[ROWS_AT_ONCE];
        for (size_t row = 0; row < count; row++)
            factors[row] = veil_sum_squares(veil_matrix_row(from, first + row), from.columns);
        for (size_t row = 0; row < count; row++) {
            const double length = sqrt(factors[row]);
            factors[row] = (1 - 0x1p-23) / (length < 1e-12 ? 1e-12 : length);
        }
        for (size_t row = 0; row < count; row++) {
            const float *input = veil_matrix_row(from, first + row);
            float *output = veil_matrix_row(to, first + row);
            const double factor = factors[row]; /* 0 or NaN, unless the row is finite */
            for (size_t i = 0; i < from.columns; i++)
                output[i] = factor > 0 ? (float)(input[i] * factor) : 0;
        }
    }
}

VEIL_VECTORISED void veil_unit_rows_backward(VeilMatrix inputs, VeilMatrix gradients)
{
    for (size_t first = 0; first < inputs.rows; first += ROWS_AT_ONCE) {
        const size_t count = MIN(ROWS_AT_ONCE, inputs.rows - first);
        const VeilMatrix some_inputs = veil_matrix_view(inputs, first, count);
        const VeilMatrix some_gradients = veil_matrix_view(gradients, first, count);
        float factors[ROWS_AT_ONCE];
        float along[ROWS_AT_ONCE];
        veil_matrix_dot_rows(some_inputs, some_inputs, factors);
        veil_matrix_dot_rows(some_inputs, some_gradients, along);
        for (size_t row = 0; row < count; row++) {
            const float length = sqrtf(factors[row]);
            factors[row] = 1 / (length > 1e-12F ? length : 1e-12F);
            along[row] = along[row] * factors[row] * factors[row];
        }
        for (size_t row = 0; row < count; row++) {
            const float *restrict input = veil_matrix_row(some_inputs, row);
            float *restrict gradient = veil_matrix_row(some_gradients, row);
            for (size_t i = 0; i < inputs.columns; i++)
                gradient[i] = (gradient[i] - along[row] * input[i]) * factors[row];
        }
    }
}

/* Rows are too short for vectors, so the exponentials are taken of the whole matrix. */
VEIL_VECTORISED static void exponentiate(VeilMatrix gaps)
{
    /* Smaller probabilities would lead to denormal gradients, which are very slow. */
    const float negligible = -25;
    for (size_t i = 0; i < gaps.rows * gaps.columns; i++) {
        const float power = veil_exponential(gaps.cells[i]);
        gaps.cells[i] = gaps.cells[i] < negligible ? 0 : power;
    }
}

void veil_softmax(VeilMatrix from, VeilMatrix to)
{
    for (size_t row = 0; row < from.rows; row++) {
        const float *logits = veil_matrix_row(from, row);
        float largest = logits[0];
        for (size_t i = 1; i < from.columns; i++)
            largest = MAX(largest, logits[i]);
        for (size_t i = 0; i < from.columns; i++)
            veil_matrix_row(to, row)[i] = logits[i] - largest;
    }
    exponentiate(veil_matrix_view(to, 0, from.rows));
    for (size_t row = 0; row < from.rows; row++) {
        float *shares = veil_matrix_row(to, row);
        float total = 0;
        for (size_t i = 0; i < from.columns; i++)
            total += shares[i];
        for (size_t i = 0; i < from.columns; i++)
            shares[i] /= total;
    }
}
