/* Keeps a recovery copy of a workspace up to date, in the background. */
#pragma once

#include "app/frame/workspace.h"
#include "app/project/recovery.h"

typedef struct VeilAutosave VeilAutosave;

/* Both are borrowed, and are read whenever a copy is made. */
VeilAutosave *veil_autosave_new(VeilWorkspace *workspace, const VeilOrigin *origin);

/* Removes the copy, as veil_autosave_forget() does. */
void veil_autosave_free(VeilAutosave *self);

/* Call when there is unsaved work that the copy lacks. */
void veil_autosave_schedule(VeilAutosave *self);

/* Call when nothing is unsaved. Removes the copy, once any job that is writing it has ended. */
void veil_autosave_forget(VeilAutosave *self);

/* Carries on with a copy that was recovered, in place of its own. */
void veil_autosave_take_over(VeilAutosave *self, VeilRecovery *recovery);
