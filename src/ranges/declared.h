/* From a table's cells to declared rows. The ranges alone decide the features, their order and the
 * classes, and each row is encoded from its own cells alone. Releases, predictions and studies
 * under public ranges all read through here. */
#pragma once

#include "ranges/misfits.h"
#include "ranges/rows.h"

typedef struct {
    const VeilRanges *ranges;
    guint outcome;              /* the table's column; VEIL_UNSET for new patients */
    const gboolean *is_dropped; /* for each column: the user left it out. May be NULL. */
    GPtrArray *warnings;  /* gains a sentence for each line that names no column; may be NULL */
    VeilMisfits *misfits; /* gains the cells that were clamped or not understood */
    /* Is shown each column that is read, in the order of the ranges. May be NULL. */
    void (*review)(const VeilColumnValues *values, gpointer data);
    gpointer review_data;
} VeilDeclaration;

/* Reads only the table's names, cells and settings. No cell can cause a refusal. */
VeilRows *veil_table_declare(const VeilTable *table, const VeilDeclaration *declaration,
                             VeilJob *job, GError **error);
