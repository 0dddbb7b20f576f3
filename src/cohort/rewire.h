/* Rewires a cohort's graph to a chosen homophily. */
#pragma once

#include "cohort/cohort.h"

/* The cohort of one repeat of a study. A synthetic cohort is drawn afresh. A real one keeps every
 * patient's degree, and as many links as the target allows: the rest lead to random patients of the
 * right class. That reads every label, so it is an experiment and never a way to predict.
 * A `homophily` of NaN leaves that as it is. */
VeilCohort *veil_cohort_new_with_homophily(const VeilCohort *cohort, double homophily, guint64 seed,
                                           guint repeat, VeilJob *job, GError **error);
