/* A cohort's graph as text for other programs. Both hold patient data, unless it is a stand-in, and
 * are the same in every locale. The caller frees them. */
#pragma once

#include "cohort/cohort.h"

/* A node for each patient, with the outcome and every column that was not left out. Opened again,
 * it gives the same cohort. */
GString *veil_cohort_to_graphml(const VeilCohort *cohort, VeilJob *job, GError **error);

/* The columns `source` and `target`: a row for each link, and for each patient without any. */
GString *veil_cohort_to_edge_csv(const VeilCohort *cohort, VeilJob *job, GError **error);

/* Writes GraphML if `path` ends in .graphml, and else CSV. Patient data is readable by its owner
 * alone. */
gboolean veil_cohort_export(const VeilCohort *cohort, const char *path, VeilJob *job,
                            GError **error);
