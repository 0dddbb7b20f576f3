/* The outcome column and its classes. */
#pragma once

#include "cohort/cohort.h"

/* Sets the cohort's classes and labels from its table and `outcome_column`, or says why that
 * column cannot be an outcome. */
gboolean veil_cohort_read_outcome(VeilCohort *cohort, GError **error);
