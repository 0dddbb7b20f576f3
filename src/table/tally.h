/* The different spellings in a column. Each is examined once, however many rows hold it. */
#pragma once

#include "table/cell.h"
#include "table/table.h"

typedef enum {
    VEIL_SPELLING_MISSING,
    VEIL_SPELLING_NUMBER,
    VEIL_SPELLING_WORD,
    VEIL_SPELLING_KINDS,
} VeilSpellingKind;

typedef struct {
    const char *text;  /* the table's */
    const char *alias; /* the code of a label or the label of a code; else NULL */
    gboolean is_label; /* a word, whose `number` is its code */
    guint32 count;
    guint32 first_row;
    VeilSpellingKind kind;
    gboolean is_kept; /* the user said that it does not mean missing */
    VeilCellNumber number;
} VeilSpelling;

typedef struct {
    const VeilTable *table;
    guint32 column;
    const GPtrArray *codes; /* the user's missing-value codes, borrowed; may be NULL */
    guint32 count;
    VeilSpelling *spellings; /* in order of first appearance */
    guint32 *of_rows;

    /* For each kind, as of the last veil_tally_recount(). */
    guint32 distinct[VEIL_SPELLING_KINDS];
    guint32 rows[VEIL_SPELLING_KINDS];
} VeilTally;

/* `codes` are the user's missing-value codes for this column, or NULL. Only numbers written with
 * one of `marks` count as numbers. */
VeilTally *veil_tally_new(const VeilTable *table, guint32 column, const GPtrArray *codes,
                          VeilDecimal marks, VeilJob *job, GError **error);
void veil_tally_free(VeilTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilTally, veil_tally_free)

/* Whether one of the missing-value `codes` stands for a plain number or a word. */
gboolean veil_codes_cover(const GPtrArray *codes, const char *text);

/* Call after changing a spelling's kind. */
void veil_tally_recount(VeilTally *tally);

/* The file's line on which a spelling first appears. */
guint32 veil_tally_line(const VeilTally *tally, const VeilSpelling *spelling);

static inline guint32 veil_tally_distinct_values(const VeilTally *tally)
{
    return tally->distinct[VEIL_SPELLING_NUMBER] + tally->distinct[VEIL_SPELLING_WORD];
}

static inline guint32 veil_tally_filled_rows(const VeilTally *tally)
{
    return tally->rows[VEIL_SPELLING_NUMBER] + tally->rows[VEIL_SPELLING_WORD];
}
