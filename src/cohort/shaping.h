/* The steps of table/reshape.h, with every cell judged alone by the ranges. No row can change which
 * others are kept or how they are grouped, and none can cause a refusal. */
#pragma once

#include "cohort/values.h"

/* `file` is unshaped, and has the settings. In the result, only names and cells may be relied on.
 * If `identifier` is not NULL, rows are left out where that column is blank, as they are for the
 * setting `per_patient`. */
VeilTable *veil_table_shape_by_ranges(const VeilTable *file, const VeilRanges *ranges,
                                      const char *identifier, VeilJob *job, GError **error);

/* The same for identifiers that differ only in case, spacing or a final ".0". The caller frees it.
 */
char *veil_identifier_key(const char *text);
