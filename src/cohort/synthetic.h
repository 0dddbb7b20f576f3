/* A made-up cohort whose homophily can be chosen. Features are standard normal around class means
 * 2.06 apart, so with two classes a row alone can be right 84.8% of the time. Each patient reads k
 * others, each from its own class with the chosen chance; given the labels, the links are
 * independent of the features. */
#pragma once

#include "cohort/cohort.h"

#define VEIL_SYNTHETIC_K 10
#define VEIL_SYNTHETIC_HOMOPHILY 0.9

/* The patients depend on the settings' shape and seed and on `repeat`; only the links depend on k
 * and the homophily. NULL settings mean the defaults. */
VeilCohort *veil_cohort_new_synthetic(const VeilCohortSettings *settings, guint repeat,
                                      VeilJob *job, GError **error);
