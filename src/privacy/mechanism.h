/* A description of the noise in one run. */
#pragma once

#include "base/job.h"

/* Everything noisy in one run. One noise multiplier z (standard deviation over sensitivity) serves
 * all of it. A part with no steps is left out. */
typedef struct {
    /* Steps on batches that each row joins independently; a row is added or removed. */
    guint poisson_steps;
    double sampling_rate;

    /* Plain Gaussian releases. A release with multiplier z / sqrt(w) counts as w of them. */
    double gaussians;

    /* DP-GCN: steps on exactly `batch` of `population` examples, drawn without replacement, of
     * which one node touches at most `terms`. The sensitivity is 2 * min(terms, population) * C. */
    guint bounded_steps;
    guint population;
    guint batch;
    guint terms;
} VeilMechanism;

/* Less noise than this counts as none. */
#define VEIL_NEGLIGIBLE_NOISE 1e-100

/* Refuses, by name, a mechanism or a delta that makes no sense. */
gboolean veil_mechanism_check(const VeilMechanism *mechanism, double delta, GError **error);

/* Whether any step can see a row at all. */
gboolean veil_mechanism_reads_data(const VeilMechanism *mechanism);

/* Whether any step sees only a sample of the rows. If none does, veil_account() is exact. */
gboolean veil_mechanism_is_sampled(const VeilMechanism *mechanism);

/* The plain Gaussian releases, with every step on a full batch counted as one. */
double veil_mechanism_count_gaussians(const VeilMechanism *mechanism);

/* The same run, with every step on a full batch counted as the plain Gaussian that it is. */
VeilMechanism veil_mechanism_simplify(const VeilMechanism *mechanism);
