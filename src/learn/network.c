#include "learn/network.h"

#include "learn/activation.h"

VeilDense veil_network_add_layer(VeilNetwork *network, size_t inputs, size_t outputs)
{
    g_assert(network->layer_count < VEIL_MAX_LAYERS);
    network->layers[network->layer_count] =
        veil_dense_place(inputs, outputs, &network->parameter_count);
    return network->layers[network->layer_count++];
}

size_t veil_network_rows_at_once(const VeilNetwork *network)
{
    /* A few milliseconds of work, so that a stop is noticed however large the network is. */
    const size_t multiplications = 50000000;
    return CLAMP(multiplications / network->parameter_count, 8, 512);
}

void veil_network_nudge_inputs(const VeilNetwork *network, const guint32 *nodes, VeilMatrix inputs)
{
    const VeilNudge nudge = network->nudge;
    for (size_t row = 0; nudge.size != 0 && row < inputs.rows; row++) {
        if (nodes[row] != nudge.node)
            continue;
        float *cells = veil_matrix_row(inputs, row);
        const gboolean is_zero = veil_dot(cells, cells, inputs.columns) == 0;
        for (size_t i = 0; i < inputs.columns; i++)
            cells[i] += nudge.size * (is_zero ? 1 : cells[i]);
    }
}

void veil_network_free(VeilNetwork *network)
{
    if (network == NULL)
        return;
    if (network->clear != NULL)
        network->clear(network);
    veil_scratch_clear(&network->scratch);
    g_free(network);
}

float *veil_network_new_parameters(const VeilNetwork *network, VeilRandom *random)
{
    float *parameters = g_new0(float, network->parameter_count);
    for (guint i = 0; i < network->layer_count; i++)
        veil_dense_initialise(network->layers[i], random, parameters);
    return parameters;
}

gboolean veil_network_apply(VeilNetwork *network, const float *parameters, const guint32 *nodes,
                            VeilMatrix outputs, VeilJob *job, GError **error)
{
    g_assert(outputs.columns == network->output_count);
    g_autofree guint32 *everybody = nodes == NULL ? g_new(guint32, outputs.rows) : NULL;
    if (nodes == NULL) {
        for (size_t i = 0; i < outputs.rows; i++)
            everybody[i] = (guint32)i;
        nodes = everybody;
    }
    for (size_t done = 0; done < outputs.rows;) {
        if (!veil_job_check(job, error))
            return FALSE;
        veil_scratch_reset(&network->scratch);
        const VeilMatrix piece =
            network->forward(network, parameters, nodes + done, outputs.rows - done);
        memcpy(veil_matrix_row(outputs, done), piece.cells,
               piece.rows * piece.columns * sizeof(float));
        done += piece.rows;
    }
    return TRUE;
}

/* Passes the first few of `nodes` forward and back. */
static VeilTape record_piece(VeilNetwork *network, const float *parameters, const guint32 *nodes,
                             size_t count, const gint32 *labels)
{
    veil_scratch_reset(&network->scratch);
    const VeilMatrix logits = network->forward(network, parameters, nodes, count);
    const VeilMatrix gradients =
        veil_scratch_borrow(&network->scratch, logits.rows, logits.columns);
    veil_softmax(logits, gradients);
    for (size_t row = 0; row < gradients.rows; row++)
        veil_matrix_row(gradients, row)[labels[nodes[row]]] -= 1;

    VeilTape tape = {.example_count = logits.rows};
    network->backward(network, parameters, gradients, &tape);
    return tape;
}

gboolean veil_network_add_gradients(VeilNetwork *network, const float *parameters,
                                    const guint32 *nodes, size_t count, const gint32 *labels,
                                    double clip, float *sum, VeilJob *job, GError **error)
{
    for (size_t done = 0; done < count;) {
        if (!veil_job_check(job, error))
            return FALSE;
        const VeilTape tape = record_piece(network, parameters, nodes + done, count - done, labels);
        veil_tape_add_clipped(&tape, clip, &network->scratch, sum);
        done += tape.example_count;
    }
    return TRUE;
}

gboolean veil_network_add_exact_gradients(VeilNetwork *network, const float *parameters,
                                          const guint32 *nodes, size_t count, const gint32 *labels,
                                          VeilExactSum *sum, VeilJob *job, GError **error)
{
    g_assert(network->isolates_rows);
    for (size_t done = 0; done < count;) {
        if (!veil_job_check(job, error))
            return FALSE;
        const VeilTape tape = record_piece(network, parameters, nodes + done, count - done, labels);
        veil_tape_add_rounded(&tape, sum);
        done += tape.example_count;
    }
    return TRUE;
}
