/* Real rows and a stand-in's, written the same way so that they can be compared. The real rows
 * alone decide each column's kind and levels, so every stand-in is held to the same ruler. */
#pragma once

#include "base/matrix.h"
#include "base/random.h"
#include "ranges/rows.h"
#include "stand-in/stand-in.h"

typedef struct {
    char *name;
    GStrv levels;        /* NULL for a number with many values */
    guint32 level_count; /* a cell that holds this has a value that is none of the levels */
    GHashTable *places;  /* from a level's key to its place, counted from 1 */
} VeilAlignedColumn;

/* A plain value that borrows its cells. */
typedef struct {
    const VeilAlignedColumn *columns; /* the outcome is the last */
    guint32 width;
    guint32 count;
    double *cells; /* row by row: a number, or the place of a level; NaN for a blank */
} VeilAligned;

/* Of VeilAlignedColumn. A number with ten values or fewer counts as a category. */
GArray *veil_aligned_columns_new(const VeilRows *rows);

/* Both own their cells, until veil_aligned_clear(). The rows of the first are `patients`. Those of
 * the second are shuffled, so that its first few are a sample. */
VeilAligned veil_align_real(const GArray *columns, const VeilRows *rows, const guint32 *patients,
                            guint32 count);
VeilAligned veil_align_made(const GArray *columns, const VeilStandIn *stand_in, VeilRandom *random);
void veil_aligned_clear(VeilAligned *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilAligned, veil_aligned_clear)

static inline double veil_aligned_get(VeilAligned table, guint32 row, guint32 column)
{
    return table.cells[(size_t)row * table.width + column];
}

/* A view of at most `count` rows from the top. */
static inline VeilAligned veil_aligned_head(VeilAligned table, guint32 count)
{
    table.count = MIN(table.count, count);
    return table;
}

/* A copy of the first rows that have an outcome: `most` or fewer. */
VeilAligned veil_aligned_keep_labelled(VeilAligned table, guint32 most);

/* Of double, ascending: the column's cells that are not blank. */
GArray *veil_aligned_sort(VeilAligned table, guint32 column);

/* How many of the ascending `values` are below `value`. */
guint32 veil_count_below(const double *values, guint32 count, double value);

/* The features of a population graph, without the outcome. A number is standardised as in
 * `reference`, whose median fills its blanks. A category has a feature for each level. */
VeilMatrix veil_aligned_encode(VeilAligned table, VeilAligned reference);

/* For a table whose rows all have an outcome. The caller frees them. */
gint32 *veil_aligned_list_labels(VeilAligned table);
