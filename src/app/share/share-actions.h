/* A window's actions for sharing: "share.start", "share.ledger", "share.apply" and
 * "share.validate". */
#pragma once

#include "app/frame/workspace.h"

#include <gtk/gtk.h>

void veil_share_actions_add(GtkWindow *window, VeilWorkspace *workspace);
