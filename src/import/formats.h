/* From a file's bytes to a grid, in whichever format the bytes show. The file's name has no say. */
#pragma once

#include "table/table.h"

/* Follows the table's settings and fills in its `reading`, but for the header and decimal mark. */
VeilGrid *veil_formats_read(GBytes *bytes, VeilTable *table, GPtrArray *notes, VeilJob *job,
                            GError **error);
