/* A page that runs a study on one cohort and shows it as it fills in: Trade-off or Homophily.
 *
 * Action: "study.preset" (a preset's name, or "" for the page's defaults) sets the form and runs.
 */
#pragma once

#include "app/frame/workspace.h"
#include "study/study.h"

#include <adwaita.h>

#define VEIL_TYPE_STUDY_PAGE (veil_study_page_get_type())
G_DECLARE_FINAL_TYPE(VeilStudyPage, veil_study_page, VEIL, STUDY_PAGE, AdwBin)

/* Studies the workspace's cohort. */
GtkWidget *veil_trade_off_page_new(VeilWorkspace *workspace);

/* Studies a synthetic cohort of its own, or the workspace's rewired. */
GtkWidget *veil_homophily_page_new(VeilWorkspace *workspace);

/* The study on show, finished or not; NULL if there is none. */
const VeilStudy *veil_study_page_get_study(VeilStudyPage *self);

/* Marks and explains the result at `index` of that study, and shows accuracy. */
void veil_study_page_point_out(VeilStudyPage *self, guint index);
