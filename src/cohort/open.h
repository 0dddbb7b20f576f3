/* From a file or a sample to a cohort.
 *
 * A script calls veil_cohort_open(). A dialog calls veil_cohort_read_table(), offers the columns
 * that can be an outcome, starts from the suggested ones, and then calls veil_cohort_new(). */
#pragma once

#include "cohort/cohort.h"

/* `source` is a path, `sample:NAME` or `synthetic`. A file needs `settings->label`; a sample has
 * its own. Either of the settings may be NULL. */
VeilCohort *veil_cohort_open(const char *source, const VeilTableSettings *table_settings,
                             const VeilCohortSettings *settings, VeilJob *job, GError **error);

/* The bytes of a file, or of `sample:NAME`. */
GBytes *veil_cohort_read_source(const char *source, VeilJob *job, GError **error);

/* The first half of veil_cohort_open(). */
VeilTable *veil_cohort_read_table(const char *source, const VeilTableSettings *settings,
                                  VeilJob *job, GError **error);

/* The second half. The cohort keeps a reference to `table` and a copy of `settings`. */
VeilCohort *veil_cohort_new(const VeilTable *table, const VeilCohortSettings *settings,
                            VeilJob *job, GError **error);

/* The warnings that veil_cohort_new() would give, without the cost of a graph. The outcome may be
 * left unset. The caller frees them. */
GStrv veil_cohort_review_table(const VeilTable *table, const VeilCohortSettings *settings,
                               VeilJob *job, GError **error);

/* The same patients with a graph of their `k` nearest. The features are shared, not copied.
 * Refuses supplied links. See also cohort/similarity.h. */
VeilCohort *veil_cohort_new_with_k(const VeilCohort *cohort, guint k, VeilJob *job, GError **error);

/* The same patients and graph with the public ranges in the file at `path`, or with none if that is
 * NULL. The classes then come from that file, in its order. */
VeilCohort *veil_cohort_new_with_ranges(const VeilCohort *cohort, const char *path, VeilJob *job,
                                        GError **error);

/* The likeliest column, or VEIL_UNSET. */
guint veil_cohort_suggest_identifier(const VeilTable *table);
