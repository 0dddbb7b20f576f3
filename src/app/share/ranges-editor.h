/* Where the user ticks the columns to include, and may give them public ranges: a list of their
 * names, and one form for all that are selected. It never reads a cell, and fills in nothing by
 * itself.
 *
 * Signal: "changed". */
#pragma once

#include "cohort/cohort.h"

#include <adwaita.h>

#define VEIL_TYPE_RANGES_EDITOR (veil_ranges_editor_get_type())
G_DECLARE_FINAL_TYPE(VeilRangesEditor, veil_ranges_editor, VEIL, RANGES_EDITOR, AdwBin)

/* Starts afresh from the lines of a template, the outcome's first. All are used, but those that
 * were left out before. `classes` are offered unticked, and may be NULL. */
void veil_ranges_editor_list(VeilRangesEditor *self, const VeilRanges *template,
                             const char *const *classes);

/* Uses the column at that place in the list, with `range` in place of what was typed. One that is
 * not complete only adds what it states. */
void veil_ranges_editor_set(VeilRangesEditor *self, guint place, const VeilRange *range);

/* Does nothing to the outcome. */
void veil_ranges_editor_leave_out(VeilRangesEditor *self, guint place);

/* Shows the first column, and what was set. */
void veil_ranges_editor_refresh(VeilRangesEditor *self);

/* A line for each column that is used. On failure it selects the column at fault. Unless it
 * `is_draft`, the outcome needs its classes, and one other column must be used. */
VeilRanges *veil_ranges_editor_collect(VeilRangesEditor *self, gboolean is_draft, GError **error);

/* The text of a ranges file, with only the name of an unfinished column. The caller frees it. */
char *veil_ranges_editor_dup_finished(VeilRangesEditor *self);
