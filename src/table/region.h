/* Where in a grid the header and the patients lie. */
#pragma once

#include "table/table.h"

/* From the table's grid and settings, fills in its rows and its columns' names. What was skipped or
 * guessed is added to `notes`. */
gboolean veil_table_find_region(VeilTable *table, GPtrArray *notes, VeilJob *job, GError **error);
