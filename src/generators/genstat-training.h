/* How genstat is trained: the plan, the loss and the steps. */
#pragma once

#include "generators/genstat-network.h"
#include "generators/genstat-targets.h"

typedef struct {
    VeilAutoencoderShape shape; /* with an upper bound for the inputs */
    guint steps;
    double peak_rate;
    double beta; /* the weight of the divergence, summed over the latent coordinates */
} VeilGenstatPlan;

/* Depends on nothing but its arguments, so a run is the same on a slow machine and a fast one. */
VeilGenstatPlan veil_genstat_plan(guint graph_count, guint32 node_count, double effort,
                                  gboolean authors_size);

/* The bytes that training takes. */
double veil_genstat_estimate_memory(const VeilGenstatPlan *plan, guint graph_count,
                                    guint32 node_count);

/* The Gaussian negative log-likelihood of the `wanted` rows, each block with the variance that its
 * errors have in this batch. Turns `decoded` into the gradient at it. */
double veil_genstat_loss(const VeilTargets *targets, VeilMatrix wanted, VeilMatrix decoded);

/* One cycle: 0 to 1 over the first quarter of training and back over the rest, by half-cosines.
 * Gives the learning rate as a share of its peak, and Adam's first decay rate. */
void veil_genstat_schedule(double progress, double *rate, double *beta1);

typedef struct VeilGenstatTrainer VeilGenstatTrainer;

/* Borrows all its arguments. NULL only if the job is stopped. */
VeilGenstatTrainer *veil_genstat_trainer_new(const VeilGenstatPlan *plan,
                                             const VeilTargets *targets, const VeilRandom *random,
                                             VeilJob *job, GError **error);
void veil_genstat_trainer_free(VeilGenstatTrainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilGenstatTrainer, veil_genstat_trainer_free)

/* Takes step number `step` of the plan, and gives the loss of its batch. */
gboolean veil_genstat_trainer_step(VeilGenstatTrainer *trainer, guint step, double *loss,
                                   GError **error);

/* It may decode between steps without changing the training. */
VeilAutoencoder *veil_genstat_trainer_network(VeilGenstatTrainer *trainer);
