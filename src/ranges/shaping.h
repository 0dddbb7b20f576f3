/* The steps of table/reshape.h, with every cell judged alone by the ranges. No row can change which
 * others are kept or how they are grouped, and none can cause a refusal. */
#pragma once

#include "ranges/misfits.h"

typedef struct {
    const VeilRanges *ranges;
    /* Rows are left out where this column is blank, as for the setting `per_patient`. May be NULL.
     */
    const char *identifier;
    gboolean has_every_line; /* so totals, and the header again, are still to be left out */
    VeilMisfits *misfits;    /* gains the cells whose reading is in doubt */
} VeilShapingRules;

/* `file` is unshaped, and has the settings. In the result, only names and cells may be relied on.
 */
VeilTable *veil_table_shape_by_ranges(const VeilTable *file, const VeilShapingRules *rules,
                                      VeilJob *job, GError **error);

/* The same for identifiers that differ only in case, spacing, leading zeros or a final ".0". The
 * caller frees it.
 */
char *veil_identifier_key(const char *text);
