/* A dense layer: a named view into a network's one block of parameters. */
#pragma once

#include "base/matrix.h"
#include "base/random.h"

/* From `offset` on lie inputs × outputs weights, and then the biases. */
typedef struct {
    size_t inputs;
    size_t outputs;
    size_t offset;
} VeilDense;

/* Places a layer at the end of a block of `*parameter_count`, which grows. */
VeilDense veil_dense_place(size_t inputs, size_t outputs, size_t *parameter_count);

/* Uniform within one over the square root of the inputs. */
void veil_dense_initialise(VeilDense layer, VeilRandom *random, float *parameters);

void veil_dense_forward(VeilDense layer, const float *parameters, VeilMatrix inputs,
                        VeilMatrix outputs);

/* From the gradient at the outputs to the gradient at the inputs. */
void veil_dense_backward(VeilDense layer, const float *parameters, VeilMatrix output_gradients,
                         VeilMatrix input_gradients);

/* The same two without BLAS, in which a row's last bits depend on its place among the others. */
void veil_dense_forward_by_row(VeilDense layer, const float *parameters, VeilMatrix inputs,
                               VeilMatrix outputs);
void veil_dense_backward_by_row(VeilDense layer, const float *parameters,
                                VeilMatrix output_gradients, VeilMatrix input_gradients);

/* Adds the gradient of the layer's parameters to its place in the block `sum`. */
void veil_dense_add_gradient(VeilDense layer, VeilMatrix inputs, VeilMatrix output_gradients,
                             float *sum);
