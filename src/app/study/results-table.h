/* A study's results, one row for each point.
 *
 * Signal: "point-chosen" (the point's index), when the user selects a row. */
#pragma once

#include "study/study.h"

#include <adwaita.h>

#define VEIL_TYPE_RESULTS_TABLE (veil_results_table_get_type())
G_DECLARE_FINAL_TYPE(VeilResultsTable, veil_results_table, VEIL, RESULTS_TABLE, AdwBin)

/* Takes a reference; NULL empties the table. Rows stay in place, so it may be called live. */
void veil_results_table_set_study(VeilResultsTable *self, const VeilStudy *study);

/* Selects a row without the signal; VEIL_UNSET for none. */
void veil_results_table_set_marked(VeilResultsTable *self, guint index);
