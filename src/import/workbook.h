/* What the readers of workbooks share: they hand over sheets and cells, and this keeps them within
 * the limits and chooses the sheet of patients.
 *
 * The first failure is kept, and every later call does nothing and returns FALSE. */
#pragma once

#include "import/sheet.h"
#include "import/styles.h"
#include "table/table.h"

typedef struct {
    VeilTable *table;
    VeilJob *job;
    GError *error;
    gboolean is_1904; /* the day from which its dates count */

    GPtrArray *names;  /* of every sheet */
    GPtrArray *sheets; /* those that were read */
    VeilSheet *sheet;  /* under way, or NULL */
    GString *shared;   /* strings that cells refer to, each ended by a zero byte */
    GArray *shared_starts;
    GHashTable *stored; /* where the sheet under way has each shared string that it uses */
    guint64 size;       /* of all its contents, were they written out */
    guint64 checked_size;
} VeilWorkbook;

VeilWorkbook *veil_workbook_new(VeilTable *table, VeilJob *job);
void veil_workbook_free(VeilWorkbook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilWorkbook, veil_workbook_free)

/* Each returns FALSE. */
gboolean veil_workbook_refuse_damaged(VeilWorkbook *book);
gboolean veil_workbook_refuse_protected(VeilWorkbook *book);
gboolean veil_workbook_refuse_other(VeilWorkbook *book);

/* Whether reading may go on: nothing failed, and the job was not stopped. */
gboolean veil_workbook_check(VeilWorkbook *book);

/* Whether the sheet's cells are wanted. Those of any other are ignored. */
gboolean veil_workbook_begin_sheet(VeilWorkbook *book, const char *name, gboolean is_hidden);
gboolean veil_workbook_end_sheet(VeilWorkbook *book);

/* Text is UTF-8. Shared strings are numbered from 0 as they come. */
gboolean veil_workbook_share(VeilWorkbook *book, const char *text);
gboolean veil_workbook_add_shared(VeilWorkbook *book, VeilAddress address, guint64 index);
gboolean veil_workbook_add_text(VeilWorkbook *book, VeilAddress address, const char *text);
gboolean veil_workbook_add_number(VeilWorkbook *book, VeilAddress address, double value,
                                  VeilStyle style);
gboolean veil_workbook_merge(VeilWorkbook *book, VeilMerge merge);

/* Copies the cells from `first_cell` of the sheet's list on, `count` times, each a `step` further.
 */
gboolean veil_workbook_repeat(VeilWorkbook *book, guint first_cell, guint64 count,
                              VeilAddress step);

/* The grid of the sheet that the settings name, or else of the one that most looks like a table of
 * patients. Records the sheets in the table. */
VeilGrid *veil_workbook_finish(VeilWorkbook *book, GPtrArray *notes, GError **error);
