/* Keeps a window's work: which project it is, whether it is saved, and its copy for after a crash.
 *
 * Signal: "changed", for the name or the state. */
#pragma once

#include "app/frame/workspace.h"
#include "app/widgets/progress-strip.h"

#define VEIL_TYPE_KEEPER (veil_keeper_get_type())
G_DECLARE_FINAL_TYPE(VeilKeeper, veil_keeper, VEIL, KEEPER, GObject)

/* Dispose of it before the window, whose `strip` shows the progress of opening. */
VeilKeeper *veil_keeper_new(GtkWindow *window, VeilWorkspace *workspace, VeilProgressStrip *strip);

/* The project's name, or else the cohort's. */
const char *veil_keeper_get_name(VeilKeeper *self);
/* NULL until the work has been saved. */
const char *veil_keeper_get_path(VeilKeeper *self);

gboolean veil_keeper_can_save(VeilKeeper *self);
gboolean veil_keeper_is_saving(VeilKeeper *self);
/* A sample that has only been looked at is not unsaved work. */
gboolean veil_keeper_is_unsaved(VeilKeeper *self);

/* The first asks where only if it must; the second always; the last never. */
void veil_keeper_save(VeilKeeper *self);
void veil_keeper_save_as(VeilKeeper *self);
void veil_keeper_save_to(VeilKeeper *self, const char *path);

/* Calls `proceed` once the work is saved or given up, which may be at once, or never. A later call
 * takes the place of one that is waiting. `argument` is copied, and may be NULL. */
typedef void (*VeilProceedFunc)(GtkWindow *window, const char *argument);
void veil_keeper_confirm(VeilKeeper *self, VeilProceedFunc proceed, const char *argument);

/* Whether that would have to wait, for an answer or for a save. */
gboolean veil_keeper_must_confirm(VeilKeeper *self);

/* With FALSE, unsaved work is given up without a question. For scripted windows. */
void veil_keeper_set_asking(VeilKeeper *self, gboolean is_asking);

/* These replace the work without asking. A table or a sample, as new work: */
void veil_keeper_begin(VeilKeeper *self, const VeilCohort *cohort);
/* Or a cohort that has results already: */
void veil_keeper_begin_with(VeilKeeper *self, const VeilFindings *findings);
/* A project, or a copy from veil_recovery_list(). The present work stays if that fails. */
void veil_keeper_open(VeilKeeper *self, const char *path);
void veil_keeper_recover(VeilKeeper *self, const char *id);
