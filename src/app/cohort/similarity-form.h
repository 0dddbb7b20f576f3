/* The rows that say how patients are linked: k, the distance and the columns. A part of a page, and
 * no widget. The controls are named "k", "distance" and "similar_by". */
#pragma once

#include "app/widgets/column-picker.h"
#include "app/widgets/setting-row.h"
#include "cohort/cohort.h"

typedef struct {
    VeilCohortSettings settings; /* only k, distance and similar_by are used */
    VeilCohort *cohort;          /* the last one shown */
    VeilSettingRow *k_row;
    VeilSettingRow *distance_row;
    AdwExpanderRow *expander;
    VeilColumnPicker *columns;
    VeilSettingChangedFunc changed;
    gpointer data;
} VeilSimilarityForm;

/* Puts the rows at the top of `list`. `changed` is called whenever the user edits one. */
void veil_similarity_form_init(VeilSimilarityForm *form, GtkListBox *list,
                               VeilSettingChangedFunc changed, gpointer data);
void veil_similarity_form_clear(VeilSimilarityForm *form);

/* Shows what `cohort` was linked by, and hides what cannot be chosen for it. */
void veil_similarity_form_show(VeilSimilarityForm *form, const VeilCohort *cohort);

/* Whether the rows ask for another graph than that of `cohort`. */
gboolean veil_similarity_form_differs(const VeilSimilarityForm *form, const VeilCohort *cohort);
