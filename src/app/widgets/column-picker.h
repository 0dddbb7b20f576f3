/* A button that opens a searchable list of a table's columns, to choose one or several. The list
 * grows as it is scrolled, so thousands of columns cost no more than a few.
 *
 * Properties: "title" names it to assistive technology; "multiple" allows several columns;
 * "none-label" is shown while nothing is chosen; "optional" offers that as a choice.
 * Signal: "changed", after the user's choice. A column's check box is named "column-NAME". */
#pragma once

#include "table/table.h"

#include <adwaita.h>

#define VEIL_TYPE_COLUMN_PICKER (veil_column_picker_get_type())
G_DECLARE_FINAL_TYPE(VeilColumnPicker, veil_column_picker, VEIL, COLUMN_PICKER, AdwBin)

/* Offers the columns for which `offered` is set, or all if it is NULL. Earlier choices carry over
 * to columns of the same name. */
void veil_column_picker_set_table(VeilColumnPicker *self, const VeilTable *table,
                                  const gboolean *offered);

/* Of a picker for one column. VEIL_UNSET means none. */
void veil_column_picker_choose(VeilColumnPicker *self, guint column);
guint veil_column_picker_get_choice(VeilColumnPicker *self);

/* Of a picker for several. NULL chooses none. */
void veil_column_picker_set_names(VeilColumnPicker *self, const char *const *names);

/* The chosen columns' names, which the caller frees. */
GStrv veil_column_picker_get_names(VeilColumnPicker *self);

/* Its name, or "Column 3" if it has none. The caller frees it. */
char *veil_title_column(const VeilTable *table, guint32 column);
