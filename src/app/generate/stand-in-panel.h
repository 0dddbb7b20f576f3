/* The Generate page's rehearsal of a stand-in for the open cohort: a slider for epsilon, the live
 * comparison, advice, and the way on to a release. */
#pragma once

#include "app/frame/workspace.h"

#include <adwaita.h>

#define VEIL_TYPE_STAND_IN_PANEL (veil_stand_in_panel_get_type())
G_DECLARE_FINAL_TYPE(VeilStandInPanel, veil_stand_in_panel, VEIL, STAND_IN_PANEL, AdwBin)

void veil_stand_in_panel_set_workspace(VeilStandInPanel *self, VeilWorkspace *workspace);

/* `cohort` has a table, or is NULL. Returns whether that is another table than before. */
gboolean veil_stand_in_panel_set_cohort(VeilStandInPanel *self, const VeilCohort *cohort);
