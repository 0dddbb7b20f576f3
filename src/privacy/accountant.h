/* From the noise that was added to the epsilon that it costs, and back. */
#pragma once

#include "privacy/mechanism.h"

/* Refuses, by name, a mechanism or a delta that makes no sense. */
gboolean veil_mechanism_check(const VeilMechanism *mechanism, double delta, GError **error);

/* Whether any step can see a row at all. */
gboolean veil_mechanism_reads_data(const VeilMechanism *mechanism);

/* Whether any step sees only a sample of the rows. If none does, veil_account() is exact. */
gboolean veil_mechanism_is_sampled(const VeilMechanism *mechanism);

/* The plain Gaussian releases, with every step on a full batch counted as one. */
double veil_mechanism_count_gaussians(const VeilMechanism *mechanism);

/* The tightest valid epsilon, never below the true one. No noise gives infinity. */
double veil_account(const VeilMechanism *mechanism, double noise, double delta);

/* The same. Once `job` is stopped it returns early, with an epsilon that is valid but loose. */
double veil_account_in_job(const VeilMechanism *mechanism, double noise, double delta,
                           VeilJob *job);

/* A quick guess at that for a sampled mechanism. It is no bound, and must never be shown. */
double veil_account_roughly(const VeilMechanism *mechanism, double noise, double delta,
                            VeilJob *job);

/* The least noise whose veil_account() is at most `epsilon`, to within 0.01% of that epsilon; 0 for
 * an infinite epsilon. Checks the mechanism first. */
gboolean veil_calibrate(const VeilMechanism *mechanism, double epsilon, double delta, VeilJob *job,
                        double *noise, GError **error);
