/* A study as it fills in: its figure, its table, and one result's training curves and guarantee.
 * That result is the one the user chose; until then the curves follow the live run. A study that
 * varies homophily has the graph at the hovered homophily in place of the curves.
 *
 * Its widgets are named "figure", "table", "curves", "preview" and "guarantee". */
#pragma once

#include "study/study-figures.h"

#include <gtk/gtk.h>

#define VEIL_TYPE_STUDY_VIEW (veil_study_view_get_type())
G_DECLARE_FINAL_TYPE(VeilStudyView, veil_study_view, VEIL, STUDY_VIEW, GtkWidget)

/* Takes a reference; NULL forgets the study and the user's choice. Cheap when little has changed.
 * Returns whether the results differ from those shown before. */
gboolean veil_study_view_show(VeilStudyView *self, const VeilStudy *study,
                              const VeilStudyLook *look, gboolean is_live);

/* Puts the table in the figure's place. Otherwise it lies below the figure if there is room. */
void veil_study_view_set_shows_table(VeilStudyView *self, gboolean shows_table);

/* The figure on show, or NULL. */
const VeilFigure *veil_study_view_get_figure(VeilStudyView *self);

/* Explains the result at `index`, as if the user had chosen it. */
void veil_study_view_choose(VeilStudyView *self, guint index);
