/* From the noise that was added to the epsilon that it costs, and back. */
#pragma once

#include "privacy/mechanism.h"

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
