/* Patients' rows, read by public ranges alone. This is all that a release trains on: it points to
 * no table, and every member but the arrays and their length was declared by the user. */
#pragma once

#include "base/shared.h"
#include "ranges/ranges.h"

#define VEIL_NO_LABEL (-1)

/* Immutable and counted by reference. */
typedef struct {
    VeilRanges *dictionary; /* the columns that give features, with every missing-value code */
    char *outcome;          /* this, the classes and the labels are unset for new patients */
    guint32 class_count;
    GStrv class_names;
    guint outcome_place;    /* how many of the dictionary's columns the ranges list before it */
    gboolean is_identified; /* an identifier showed that no patient has two rows */

    /* For each patient, a cell for each column of the dictionary, made from that patient's own. A
     * column whose type is open is read both ways. */
    guint32 count;
    double *numbers; /* clamped to any range; NaN for none */
    gint16 *codes;   /* as veil_range_find_category() gives them; -1 for none */
    GStringChunk *spellings;
    const char **words; /* as typed, behind each hashed code; NULL if no column has such codes */
    gint32 *labels;     /* a class, or VEIL_NO_LABEL */
    guint64 *keys;      /* all different; they seed each row's own random draws */
} VeilRows;

/* Empty; the caller fills it in. */
VeilRows *veil_rows_new(void);
VEIL_DECLARE_SHARED(VeilRows, veil_rows)

static inline const double *veil_rows_get_numbers(const VeilRows *rows, guint32 patient)
{
    return rows->numbers + (size_t)patient * rows->dictionary->rows->len;
}

static inline const gint16 *veil_rows_get_codes(const VeilRows *rows, guint32 patient)
{
    return rows->codes + (size_t)patient * rows->dictionary->rows->len;
}

/* Sets `keys` from the cells and labels. */
gboolean veil_rows_make_keys(VeilRows *rows, VeilJob *job, GError **error);

/* The numbers, codes and keys of some of the patients, without the outcome. */
VeilRows *veil_rows_new_subset(const VeilRows *whole, const guint32 *patients, guint32 count);
