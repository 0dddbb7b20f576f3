/* Contrastive pretraining (GraphCL; You et al., 2020): a network learns to match each graph with a
 * damaged copy of it. */
#pragma once

#include "evaluate/gin.h"

/* Each epoch takes random graphs until it has this many nodes, counting 20 edges as a node. */
#define VEIL_CONTRASTIVE_EPOCH_NODES 4000

/* Trains on a list of profiles, at least one with an edge. Begins a stage of `job`. */
VeilGin *veil_gin_new_pretrained(const GPtrArray *list, VeilRandom *random, VeilJob *job,
                                 GError **error);

/* The symmetric InfoNCE loss of a batch in which graphs 2i and 2i + 1 are views of one graph.
 * Adds its gradient to `gradient`. */
double veil_contrastive_loss(const VeilGin *gin, VeilGinBatch *batch, VeilTrace *trace,
                             float *gradient);
