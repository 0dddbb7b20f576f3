/* The files of statistics programs, through ReadStat: SPSS (sav, zsav, por), Stata (dta) and SAS
 * (sas7bdat, xpt). */
#pragma once

#include "table/table.h"

gboolean veil_readstat_recognises(GBytes *bytes);

/* A row's line is its number among the observations. Records the format and the encoding in the
 * table. */
VeilGrid *veil_readstat_read(GBytes *bytes, VeilTable *table, GPtrArray *notes, VeilJob *job,
                             GError **error);
