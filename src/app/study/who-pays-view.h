/* Who pays for privacy: a study's rates by class or subgroup, under the controls that choose them.
 * The threshold and the class that must not be missed are the workspace's decision.
 *
 * Signal: "answered", when the figure has changed.
 * Its widgets are named "series", "subgroup", "measure", "positive", "threshold", "likeliest" and
 * "rates". */
#pragma once

#include "app/frame/workspace.h"
#include "who-pays/who-pays-figure.h"

#include <adwaita.h>

#define VEIL_TYPE_WHO_PAYS_VIEW (veil_who_pays_view_get_type())
G_DECLARE_FINAL_TYPE(VeilWhoPaysView, veil_who_pays_view, VEIL, WHO_PAYS_VIEW, AdwBin)

/* Call it once, before anything else. */
void veil_who_pays_view_set_workspace(VeilWhoPaysView *self, VeilWorkspace *workspace);

/* Takes a reference; NULL empties the view. Answers are worked out only while it is on screen. */
void veil_who_pays_view_set_study(VeilWhoPaysView *self, const VeilStudy *study);

/* What is on show, or NULL. */
const VeilWhoPays *veil_who_pays_view_get_answer(VeilWhoPaysView *self);
