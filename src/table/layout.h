/* Finding a file's sheet, separator and header line by the names that the user has declared. */
#pragma once

#include "table/grid.h"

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
