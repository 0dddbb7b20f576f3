/* Value labels: the names that a statistics program gives to a column's codes. */
#pragma once

#include "table/grid.h"

/* `labels` maps codes, spelt as the cells are, to their labels. If most of the column's different
 * values have one, it becomes a category and its cells show the labels. Otherwise it is a
 * measurement with a few special codes, and they stay. Either way, the column's declaration gives
 * each labelled cell's other name. */
gboolean veil_grid_apply_labels(VeilGrid *grid, guint32 column, GHashTable *labels, VeilJob *job,
                                GError **error);

/* The same with no look at the rows. The cells keep their codes, and the declaration gives each
 * code's label and lists the labels as categories. */
void veil_grid_attach_labels(VeilGrid *grid, guint32 column, GHashTable *labels);
