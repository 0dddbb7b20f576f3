/* A column's cells as its line in the ranges declares them. Each cell is judged alone, by that
 * line, the user's settings and the file's own dictionary. */
#pragma once

#include "ranges/ranges.h"
#include "table/rules.h"
#include "table/tally.h"

/* What one spelling means. */
typedef struct {
    const VeilSpelling *spelling;
    gint32 category;     /* its place in the range's list, its bucket, or -1 */
    double number;       /* NaN if it is missing, no number, or in another unit than the range's */
    const char *unit;    /* as typed after the number; "" for none */
    gboolean is_missing; /* blank, or a missing-value code that is not a listed category */
    gboolean has_other_unit;
    VeilDecimal assumed_mark;  /* not 0 if the other mark would give another number */
    gboolean is_mark_by_range; /* only one of the two lies in the range */
    VeilDecimal proved_mark;   /* not 0 if it is no number under the other mark */
} VeilCellValue;

typedef struct {
    const VeilRange *range; /* borrowed; NULL if the column is not listed */
    guint type;             /* as the range or the settings give it, or VEIL_UNSET */
    GPtrArray *codes;       /* for a missing value: the file's, the range's, then the settings' */
    VeilTally *tally;
    VeilCellValue *of_spellings;
} VeilColumnValues;

/* `rules` are the table's. */
VeilColumnValues *veil_values_read(const VeilTable *table, const VeilRules *rules, guint32 column,
                                   const VeilRange *range, VeilJob *job, GError **error);
void veil_values_free(VeilColumnValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilColumnValues, veil_values_free)

static inline const VeilCellValue *veil_values_at(const VeilColumnValues *values, guint32 row)
{
    return &values->of_spellings[values->tally->of_rows[row]];
}

static inline gboolean veil_values_are_categories(const VeilColumnValues *values)
{
    return values->type != VEIL_UNSET && values->type != VEIL_COLUMN_NUMBER;
}

/* What a column without a list calls a cell: its value label if it has one. */
static inline const char *veil_spelling_get_word(const VeilSpelling *spelling)
{
    return spelling->alias != NULL && !spelling->is_label ? spelling->alias : spelling->text;
}

/* What a range or a condition may call a cell: its text, and its value label or code. The caller
 * frees them. */
GStrv veil_spelling_list_names(const VeilSpelling *spelling);

/* For each of the table's columns, its line in `ranges` or NULL. Refuses a column that is listed
 * twice. A line that names no column adds a sentence to `warnings`, unless that is NULL. The caller
 * frees the array. */
const VeilRange **veil_ranges_match_columns(const VeilRanges *ranges, const VeilTable *table,
                                            GPtrArray *warnings, GError **error);
