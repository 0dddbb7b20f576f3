/* Which column of a new table holds each of a model's: the one of the same name, unless the user
 * says otherwise. */
#pragma once

#include "release/released.h"

/* Immutable and counted by reference. */
typedef struct {
    VeilReleased *model;
    VeilTable *table; /* with its new names, but every row; `table->file` is unshaped */
    /* The table's column, or VEIL_UNSET, for each of the dictionary's and then for the outcome. */
    guint *columns;
} VeilMatching;

/* `match`, for a GStrv. */
extern const VeilSetting veil_match_settings[];

/* Each of `matches` is MODEL_COLUMN=TABLE_COLUMN. It and `settings` may be NULL. A column that is
 * left unmatched is no failure yet. */
VeilMatching *veil_matching_read(const VeilReleased *model, GBytes *bytes, const char *source,
                                 const VeilTableSettings *settings, char *const *matches,
                                 VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilMatching, veil_matching)

/* The place of the outcome in `columns`, which is the last. */
static inline guint veil_matching_outcome_place(const VeilMatching *matching)
{
    return matching->model->dictionary->rows->len;
}

/* The model's name for a place in `columns`. */
const char *veil_matching_name(const VeilMatching *matching, guint place);

/* The model's dictionary under the table's names. Refuses columns that are absent, and one that
 * would be read as two. */
VeilRanges *veil_matching_make_dictionary(const VeilMatching *matching, GError **error);

/* The place among `names` of `wanted`, or else of one that differs only in case or spacing, or else
 * VEIL_UNSET. */
guint veil_match_find(const char *wanted, const char *const *names);

/* Splits NAME=REST, where NAME is one of `names` and may itself hold the sign. Returns its place
 * and sets `rest`, or returns VEIL_UNSET. */
guint veil_match_split(const char *text, const char *const *names, const char **rest);

/* The first few of `names`, each in quotation marks. The caller frees it. */
char *veil_quote_names(const char *const *names);
