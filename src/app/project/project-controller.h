/* Tracks a window's project: its file, whether it is saved, and its recovery copy.
 *
 * Signal: "changed", for the name or the state. */
#pragma once

#include "app/frame/workspace.h"
#include "app/widgets/progress-strip.h"

#define VEIL_TYPE_PROJECT_CONTROLLER (veil_project_controller_get_type())
G_DECLARE_FINAL_TYPE(VeilProjectController, veil_project_controller, VEIL, PROJECT_CONTROLLER,
                     GObject)

/* Dispose of it before the window, whose `strip` shows the progress of opening. */
VeilProjectController *veil_project_controller_new(GtkWindow *window, VeilWorkspace *workspace,
                                                   VeilProgressStrip *strip);

/* The project's name, or else the cohort's. */
const char *veil_project_controller_get_name(VeilProjectController *self);
/* NULL until the work has been saved. */
const char *veil_project_controller_get_path(VeilProjectController *self);

gboolean veil_project_controller_can_save(VeilProjectController *self);
gboolean veil_project_controller_is_saving(VeilProjectController *self);
/* A sample that has only been looked at is not unsaved work. */
gboolean veil_project_controller_is_unsaved(VeilProjectController *self);

/* The first asks for a path only if there is none; the second always; the last never. */
void veil_project_controller_save(VeilProjectController *self);
void veil_project_controller_save_as(VeilProjectController *self);
void veil_project_controller_save_to(VeilProjectController *self, const char *path);

/* Calls `proceed` once the work is saved or given up, which may be at once, or never. A later call
 * takes the place of one that is waiting. `argument` is copied, and may be NULL. */
typedef void (*VeilProceedFunc)(GtkWindow *window, const char *argument);
void veil_project_controller_confirm(VeilProjectController *self, VeilProceedFunc proceed,
                                     const char *argument);

/* While `hold` returns TRUE, confirming leads nowhere. */
void veil_project_controller_set_hold(VeilProjectController *self,
                                      gboolean (*hold)(GtkWindow *window));

/* Whether confirming would have to wait, for an answer or for a save. */
gboolean veil_project_controller_must_confirm(VeilProjectController *self);

/* With FALSE, unsaved work is given up without a question. For scripted windows. */
void veil_project_controller_set_asking(VeilProjectController *self, gboolean is_asking);

/* These three replace the work without asking. This one starts from a table or a sample. */
void veil_project_controller_begin(VeilProjectController *self, const VeilCohort *cohort);
/* Starts from a cohort that already has results. */
void veil_project_controller_begin_with(VeilProjectController *self, const VeilFindings *findings);
/* Opens a project, or a copy from veil_recovery_list(). The present work stays if that fails. */
void veil_project_controller_open(VeilProjectController *self, const char *path);
void veil_project_controller_recover(VeilProjectController *self, const char *id);
