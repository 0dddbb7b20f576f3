/* Where in a grid the header and the patients lie. */
#pragma once

#include "table/grid.h"

/* From the table's grid and settings, fills in its rows and its columns' names. What was skipped or
 * guessed is added to `notes`. */
gboolean veil_table_find_region(VeilTable *table, GPtrArray *notes, VeilJob *job, GError **error);

/* Gives each column a name of its own: its cell in the grid's row `header`, which leaves out the
 * first `unnamed` columns, or else its number. */
void veil_table_name_columns(VeilTable *table, guint32 header, guint32 unnamed, GPtrArray *notes);

/* Each returns FALSE. */
gboolean veil_table_refuse_header_line(const VeilTable *table, GError **error);
gboolean veil_table_refuse_no_rows(const VeilTable *table, GError **error);
gboolean veil_table_refuse_ragged(const VeilTable *table, const VeilGridRow *row, guint32 expected,
                                  GError **error);
