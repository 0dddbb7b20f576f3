/* From the table that a file holds to one with a row for each patient. The steps, in order: rename
 * columns, filter rows, group values, keep one row a patient. Reading a file does them all. */
#pragma once

#include "table/condition.h"
#include "table/visits.h"

/* Whether the settings ask for any step. */
gboolean veil_table_settings_reshape(const VeilTableSettings *settings);

/* Resets the settings of every step, which leaves those that read the file. */
void veil_table_settings_forget_reshaping(VeilTableSettings *settings);

/* `file` was read with the same settings less their reshaping. The result shares its cells. */
VeilTable *veil_table_reshape(const VeilTable *file, const VeilTableSettings *settings,
                              VeilJob *job, GError **error);

/* ---- The steps, for a reshaping that judges cells in a way of its own ---- */

/* A copy of `file` with its columns renamed. `notes` gains the file's. The copy's own `notes` are
 * left for the caller to set. */
VeilTable *veil_table_begin_reshaping(const VeilTable *file, const VeilTableSettings *settings,
                                      GPtrArray *notes, GError **error);

/* Parses NAME:CONDITION and returns the name, which the table owns. The column gains `cells`, each
 * NULL until it is filled in. */
const char *veil_table_begin_group(VeilTable *table, const char *text, VeilCondition *condition,
                                   GError **error);

gboolean veil_table_keep_rows(VeilTable *table, const VeilRowFilter *selection, GPtrArray *notes,
                              VeilJob *job, GError **error);
