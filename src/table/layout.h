/* Finding a file's sheet, separator and header line by the names that the user has declared. */
#pragma once

#include "table/table.h"

#define VEIL_NO_ROW G_MAXUINT32

/* The line of a grid that would be its header. */
typedef struct {
    guint32 row; /* VEIL_NO_ROW if there is none */
    guint32 line;
    guint32 shown; /* how many of the names it holds */
    guint32 filled;
    gboolean shows_most;
    gboolean shows_all;
} VeilHeading;

/* The line that the settings give, or else the first that shows most of the names. Nothing below
 * that line has a say. */
VeilHeading veil_layout_find_heading(const VeilTable *table, const VeilGrid *grid);

/* Whether the settings say that there is no header, or every name is a column's number. */
gboolean veil_layout_is_headless(const VeilTable *table);

/* Names the columns of a strict reading, and makes a row of every line below the header. */
gboolean veil_layout_take_rows(VeilTable *table, GPtrArray *notes, GError **error);

/* Gives each column a name of its own: its cell in the grid's row `header`, which leaves out the
 * first `unnamed` columns, or else its number. */
void veil_table_name_columns(VeilTable *table, guint32 header, guint32 unnamed, GPtrArray *notes);

/* Each returns FALSE. */
gboolean veil_table_refuse_header_line(const VeilTable *table, GError **error);
gboolean veil_table_refuse_no_rows(const VeilTable *table, GError **error);
gboolean veil_table_refuse_ragged(const VeilTable *table, const VeilGridRow *row, guint32 expected,
                                  GError **error);
