/* The different values of a column, and which row holds which. */
#pragma once

#include "table/tally.h"

/* Sets a category column's levels and count of values. Spellings that differ only in case or
 * spacing, or that write the same number, are one level. */
void veil_column_fill_levels(VeilColumn *column, const VeilTally *tally);

/* A copy of a category column's levels, or a number column's different numbers, ascending. */
VeilLevels veil_table_get_levels(const VeilTable *table, guint32 column);
