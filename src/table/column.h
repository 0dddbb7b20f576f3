/* From a column's cells to its type and values. */
#pragma once

#include "table/rules.h"

/* Fills in all of a column but its name. If that leaves `rules->ambiguous` set, the column has no
 * values yet: call again with one decimal mark. */
gboolean veil_column_read(VeilTable *table, guint32 index, VeilColumnRules *rules, VeilJob *job,
                          GError **error);
