/* Keeps a recovery copy of a workspace up to date, in the background. */
#pragma once

#include "app/frame/workspace.h"
#include "app/project/recovery.h"

typedef struct VeilAutosave VeilAutosave;

/* Both are borrowed, and are read whenever a copy is made. */
VeilAutosave *veil_autosave_new(VeilWorkspace *workspace, const VeilOrigin *origin);

/* Removes the copy, as veil_autosave_forget() does. */
void veil_autosave_free(VeilAutosave *self);

/* There is unsaved work that the copy lacks. */
void veil_autosave_schedule(VeilAutosave *self);

/* Nothing is unsaved. The copy goes, as soon as any job that is writing it has wound down. */
void veil_autosave_forget(VeilAutosave *self);

/* Carries on with a copy that was recovered, in place of its own. */
void veil_autosave_take_over(VeilAutosave *self, VeilRecovery *recovery);
