/* Accounting by the privacy-loss distribution (Koskela, Jälkö and Honkela, 2020). */
#pragma once

#include "privacy/mechanism.h"

/* An epsilon that is never below the true one, and usually within 0.01% of it. It is infinite where
 * doubles cannot vouch for it (a delta below 1e-9, extreme noise, too many steps for the delta),
 * and once `job` is stopped. */
double veil_pld_epsilon(const VeilMechanism *mechanism, double noise, double delta, VeilJob *job);

/* Close to that and several times quicker, but no bound: only for guessing where to look. */
double veil_pld_estimate(const VeilMechanism *mechanism, double noise, double delta, VeilJob *job);
