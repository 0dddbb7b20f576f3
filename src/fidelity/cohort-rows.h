/* An open cohort, read as a release would read it, so that its stand-in can be rehearsed. */
#pragma once

#include "cohort/cohort.h"

/* By the cohort's public ranges. Without any, by the names of the columns that give it features,
 * and with its own classes. The cohort has a table. */
VeilRows *veil_cohort_declare_rows(const VeilCohort *cohort, VeilJob *job, GError **error);
