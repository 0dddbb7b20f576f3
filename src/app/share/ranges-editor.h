/* Where the user types public ranges: a list of the columns' names, and one form for all that are
 * selected. It never reads a cell, so it can neither suggest nor hint at a value.
 *
 * Signal: "changed". */
#pragma once

#include "cohort/cohort.h"

#include <adwaita.h>

#define VEIL_TYPE_RANGES_EDITOR (veil_ranges_editor_get_type())
G_DECLARE_FINAL_TYPE(VeilRangesEditor, veil_ranges_editor, VEIL, RANGES_EDITOR, AdwBin)

/* Starts afresh from the lines of a template, the outcome's first. */
void veil_ranges_editor_list(VeilRangesEditor *self, const VeilRanges *template);

/* Puts `range` in place of what was typed for the column at that place in the list. One that is not
 * complete only adds what it states. */
void veil_ranges_editor_set(VeilRangesEditor *self, guint place, const VeilRange *range);

/* Shows the first column, and what was set. */
void veil_ranges_editor_refresh(VeilRangesEditor *self);

/* What was typed, without the columns that are blank. On failure it selects the column at fault.
 * Unless it `is_draft`, only complete lines count, and the outcome and one other need theirs. */
VeilRanges *veil_ranges_editor_collect(VeilRangesEditor *self, gboolean is_draft, GError **error);

/* The text of a ranges file with those that are finished, or NULL if none is. The caller frees it.
 */
char *veil_ranges_editor_dup_finished(VeilRangesEditor *self);
