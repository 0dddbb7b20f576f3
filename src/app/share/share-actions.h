/* A window's actions for sharing: "share.start", "share.stand-in" (which starts with a stand-in
 * chosen, and takes its epsilon), "share.ledger", "share.apply" and "share.validate". */
#pragma once

#include "app/frame/workspace.h"

#include <gtk/gtk.h>

/* "Can I Share This?" is shown as one more of `screens`. */
void veil_share_actions_add(GtkWindow *window, VeilWorkspace *workspace, GtkStack *screens);

/* Whether the window's work must stay, because a release would be lost. If so, it says why. */
gboolean veil_share_actions_hold_work(GtkWindow *window);
