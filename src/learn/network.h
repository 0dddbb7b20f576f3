/* A classifier of nodes. It holds its shape, its inputs (borrowed) and its working memory, so it
 * belongs to one thread; the parameters are a flat block that is passed in. */
#pragma once

#include "base/job.h"
#include "learn/rounding.h"

typedef struct VeilNetwork VeilNetwork;

/* One node's inputs scaled by 1 + size, or moved by that much if they are all zero. */
typedef struct {
    guint32 node;
    float size; /* 0 for none */
} VeilNudge;

struct VeilNetwork {
    /* The outputs for the first few of `nodes`, at least one: as many as make a piece of work that
     * stays in the cache. They last until the next call. */
    VeilMatrix (*forward)(VeilNetwork *network, const float *parameters, const guint32 *nodes,
                          size_t count);
    /* Follows a forward pass, given the gradient at its outputs, which it may overwrite. */
    void (*backward)(VeilNetwork *network, const float *parameters, VeilMatrix gradients,
                     VeilTape *tape);
    void (*clear)(VeilNetwork *network); /* may be NULL */

    size_t output_count;
    size_t parameter_count;
    guint layer_count;
    VeilDense layers[VEIL_MAX_LAYERS];
    VeilScratch scratch;
    VeilNudge nudge;        /* obeyed by forward passes, for queries */
    gboolean isolates_rows; /* no bit of a node's results depends on which others are passed */
};

/* For implementations of VeilNetwork. */
VeilDense veil_network_add_layer(VeilNetwork *network, size_t inputs, size_t outputs);
/* How many rows make one piece of work. */
size_t veil_network_rows_at_once(const VeilNetwork *network);

/* Applies the nudge to gathered inputs, whose row i is that of nodes[i]. */
void veil_network_nudge_inputs(const VeilNetwork *network, const guint32 *nodes, VeilMatrix inputs);

void veil_network_free(VeilNetwork *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilNetwork, veil_network_free)

/* Random starting parameters. The caller frees them. */
float *veil_network_new_parameters(const VeilNetwork *network, VeilRandom *random);

/* Row i of `outputs` gets those of nodes[i], or of node i if `nodes` is NULL. */
gboolean veil_network_apply(VeilNetwork *network, const float *parameters, const guint32 *nodes,
                            VeilMatrix outputs, VeilJob *job, GError **error);

/* Adds to `sum` the gradient of each node's cross-entropy, clipped to `clip`. `labels` holds one
 * for every node of the network. */
gboolean veil_network_add_gradients(VeilNetwork *network, const float *parameters,
                                    const guint32 *nodes, size_t count, const gint32 *labels,
                                    double clip, float *sum, VeilJob *job, GError **error);

/* The same without rounding error, clipped to the sum's sensitivity. The network isolates rows. */
gboolean veil_network_add_exact_gradients(VeilNetwork *network, const float *parameters,
                                          const guint32 *nodes, size_t count, const gint32 *labels,
                                          VeilExactSum *sum, VeilJob *job, GError **error);
