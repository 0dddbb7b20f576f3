/* A ranges file to be filled in, with nothing from the rows. */
#pragma once

#include "cohort/cohort.h"

/* A line for each column but the identifier and those that `roles` drops. It holds the name, and
 * whatever an SPSS, Stata, SAS or ARFF file declares of the column's type, categories and
 * missing-value codes. Other files need the header's line in `settings`. */
VeilRanges *veil_ranges_new_template(GBytes *bytes, const char *source,
                                     const VeilTableSettings *settings,
                                     const VeilCohortSettings *roles, VeilJob *job, GError **error);

/* Adds the line that a template has for one column. */
void veil_ranges_add_template_line(VeilRanges *ranges, const VeilTable *table, guint32 column);
