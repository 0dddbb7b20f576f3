/* "Can I Share This?": from public ranges to a released model, one step at a time. Closing only
 * hides it, so that what was typed is still there next time.
 *
 * Actions: "step.back" and "step.next". */
#pragma once

#include "app/frame/workspace.h"

#include <adwaita.h>

#define VEIL_TYPE_SHARE_DIALOG (veil_share_dialog_get_type())
G_DECLARE_FINAL_TYPE(VeilShareDialog, veil_share_dialog, VEIL, SHARE_DIALOG, AdwWindow)

/* For the workspace's cohort, which must exist. `ranges` is NULL, or what an earlier dialog gave.
 */
GtkWidget *veil_share_dialog_new(GtkWindow *parent, VeilWorkspace *workspace, const char *ranges);

/* The finished ranges as the text of a file, or NULL. */
const char *veil_share_dialog_get_ranges(VeilShareDialog *self);

/* Whether it is about the table and the outcome that the workspace holds now. */
gboolean veil_share_dialog_is_current(VeilShareDialog *self);
