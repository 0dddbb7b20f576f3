/* Cells that do not fit their range. They are for the data holder, and never enter a shared file.
 */
#pragma once

#include "base/error.h"
#include "ranges/values.h"

typedef enum {
    VEIL_MISFIT_OUTSIDE,
    VEIL_MISFIT_WORD,
    VEIL_MISFIT_UNIT,
    VEIL_MISFIT_SECOND_UNIT, /* in a column whose type nobody declared */
    VEIL_MISFIT_UNLISTED,
    VEIL_MISFIT_MARK,  /* the decimal mark was assumed, and the other cells do not bear it out */
    VEIL_MISFIT_ORDER, /* neither a number nor a date, in the column that orders the visits */
    VEIL_MISFIT_KINDS,
} VeilMisfitKind;

/* The cells of one kind in one column. */
typedef struct {
    VeilMisfitKind kind;
    char *column;
    guint32 count;
    char *first; /* the first of them, abridged */
    guint32 line;
    VeilDecimal assumed_marks;
    gboolean has_open_mark; /* one that the range does not settle */
} VeilMisfit;

typedef struct {
    GArray *list;             /* VeilMisfit, column by column */
    VeilDecimal proved_marks; /* that some cell can only be read with */
} VeilMisfits;

VeilMisfits *veil_misfits_new(void);
void veil_misfits_free(VeilMisfits *misfits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilMisfits, veil_misfits_free)

/* Adds the cells of one spelling. */
void veil_misfits_add(VeilMisfits *misfits, VeilMisfitKind kind, const VeilColumnValues *values,
                      const VeilCellValue *value);

/* Adds the decimal marks of a column that is read as numbers. Each column counts once. */
void veil_misfits_collect_marks(VeilMisfits *misfits, const VeilColumnValues *values);

/* Adds those of a column that has a line in the ranges. */
void veil_misfits_collect(VeilMisfits *misfits, const VeilColumnValues *values);

/* Call after the last column. Forgets the assumed decimal marks that the table bears out. */
void veil_misfits_finish(VeilMisfits *misfits, char separator);

/* For readings that rows may refuse: fails with `code` if a decimal mark or an order is in doubt.
 */
gboolean veil_misfits_check_doubts(const VeilMisfits *misfits, VeilError code, GError **error);

/* A translated warning, which quotes the first cell only if `may_quote`. The caller frees it. */
char *veil_misfit_describe(const VeilMisfit *misfit, gboolean may_quote);

/* Adds one for each, with its cell. */
void veil_misfits_warn(const VeilMisfits *misfits, GPtrArray *warnings);
