/* From a file to a table. */
#pragma once

#include "privacy/stand-in-card.h"
#include "table/table.h"

/* Reads a table in any known format, which its contents tell. `source` is the path, for messages
 * and to find a stand-in's card. `settings` may be NULL. */
VeilTable *veil_table_read_bytes(GBytes *bytes, const char *source,
                                 const VeilTableSettings *settings, VeilJob *job, GError **error);

/* The same short of reshaping. `layout` may be NULL. */
VeilTable *veil_table_read_unshaped(GBytes *bytes, const char *source,
                                    const VeilTableSettings *settings, const VeilLayout *layout,
                                    VeilJob *job, GError **error);

/* A stand-in's CSV that is not on the disk, with the card that was written for it. */
VeilTable *veil_table_read_stand_in(GBytes *csv, const VeilStandInCard *card, const char *source,
                                    VeilJob *job, GError **error);
