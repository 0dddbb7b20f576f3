/* From a file to a table. */
#pragma once

#include "table/table.h"

/* Reads a table in any known format, which its contents tell. `source` is the path, for messages.
 * `settings` may be NULL. */
VeilTable *veil_table_read_bytes(GBytes *bytes, const char *source,
                                 const VeilTableSettings *settings, VeilJob *job, GError **error);

/* The same short of reshaping. `layout` may be NULL. */
VeilTable *veil_table_read_unshaped(GBytes *bytes, const char *source,
                                    const VeilTableSettings *settings, const VeilLayout *layout,
                                    VeilJob *job, GError **error);
