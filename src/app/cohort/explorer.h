/* What the parts of the Cohort page share: who is selected, and what is known about each patient.
 *
 * Signals: "cohort-changed", "selection-changed" and "variables-changed". The first is followed by
 * the other two. */
#pragma once

#include "app/frame/workspace.h"
#include "app/widgets/progress-strip.h"
#include "explore/patient-variables.h"
#include "picture/selection.h"

#define VEIL_TYPE_EXPLORER (veil_explorer_get_type())
G_DECLARE_FINAL_TYPE(VeilExplorer, veil_explorer, VEIL, EXPLORER, GObject)

/* Predictions run in `strip`, which must not outlive the explorer. */
VeilExplorer *veil_explorer_new(VeilWorkspace *workspace, VeilProgressStrip *strip);
VeilWorkspace *veil_explorer_get_workspace(VeilExplorer *self);

/* Takes over the workspace's cohort. The selection stays if the patients do. */
void veil_explorer_follow_cohort(VeilExplorer *self);
const VeilCohort *veil_explorer_get_cohort(VeilExplorer *self);

/* Variables are numbered: first each VeilVariableKind, then the cohort's columns. A variable is
 * NULL until it is known. All are borrowed until the next "variables-changed". */
guint veil_explorer_count_variables(VeilExplorer *self);
const VeilVariable *veil_explorer_get_variable(VeilExplorer *self, guint index);
const VeilOutOfFold *veil_explorer_get_predictions(VeilExplorer *self);

/* Starts computing a variable, unless it is known, under way, or was stopped or failed. Exposure is
 * never computed here: it comes from the workspace's audit. */
void veil_explorer_want(VeilExplorer *self, VeilVariableKind kind);
/* As veil_explorer_want(), even after an earlier stop or failure. */
void veil_explorer_retry(VeilExplorer *self, VeilVariableKind kind);
gboolean veil_explorer_is_working(VeilExplorer *self, VeilVariableKind kind);
/* Why the variable is unknown, or NULL if it was never tried. */
const char *veil_explorer_get_problem(VeilExplorer *self, VeilVariableKind kind);

/* After changing these settings, call veil_explorer_forget_predictions(). */
VeilFoldSettings *veil_explorer_get_fold_settings(VeilExplorer *self);
void veil_explorer_forget_predictions(VeilExplorer *self);

/* NULL when nobody is selected; never an empty selection. Setting takes a reference. */
const VeilSelection *veil_explorer_get_selection(VeilExplorer *self);
void veil_explorer_select(VeilExplorer *self, const VeilSelection *selection);
/* Selects only `patient`, or with `toggles` adds or removes that patient. */
void veil_explorer_select_patient(VeilExplorer *self, guint32 patient, gboolean toggles);
/* Selects what veil_selection_search() finds, a moment later, or says that it found nobody. */
void veil_explorer_search(VeilExplorer *self, const char *query);
