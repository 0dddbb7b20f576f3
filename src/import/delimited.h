/* From delimited text to a grid of cells. */
#pragma once

#include "table/table.h"

/* `text` is UTF-8. `separator` is one character, "tab" or "space"; NULL has it guessed. */
VeilGrid *veil_delimited_read(GBytes *text, const char *name, const char *separator, VeilJob *job,
                              GError **error);

/* The same by the table's name, settings and layout. */
VeilGrid *veil_delimited_read_table(GBytes *text, const VeilTable *table, VeilJob *job,
                                    GError **error);
