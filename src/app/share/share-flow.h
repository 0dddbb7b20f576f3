/* "Can I Share This?": from a table to a released model or stand-in, one step at a time. It fills
 * the window, with a header bar of its own, and is kept while other pages are on show.
 *
 * Actions: "step.back" and "step.next". Signal: "released", when a release has ended, well or not.
 */
#pragma once

#include "app/frame/workspace.h"

#include <adwaita.h>

#define VEIL_TYPE_SHARE_FLOW (veil_share_flow_get_type())
G_DECLARE_FINAL_TYPE(VeilShareFlow, veil_share_flow, VEIL, SHARE_FLOW, AdwBin)

/* For the workspace's cohort, which must exist. `ranges` is NULL, or what an earlier flow gave. */
GtkWidget *veil_share_flow_new(VeilWorkspace *workspace, const char *ranges);

/* Goes to the first step, with a stand-in chosen at that epsilon. Does nothing while it is busy. */
void veil_share_flow_propose_stand_in(VeilShareFlow *self, double epsilon);

/* The finished ranges as the text of a file, or NULL. */
const char *veil_share_flow_get_ranges(VeilShareFlow *self);

/* Whether it is about the table and the outcome that the workspace holds now. */
gboolean veil_share_flow_is_current(VeilShareFlow *self);

/* Whether a release is under way. Disposing of the flow would stop it, and it would stay charged.
 */
gboolean veil_share_flow_is_releasing(VeilShareFlow *self);

/* Why it should not be disposed of now, or NULL. Of a release that is not saved, it says so once.
 */
const char *veil_share_flow_object_to_leaving(VeilShareFlow *self);
