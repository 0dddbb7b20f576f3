/* Links that come with a table: those of a graph file, or the file that the settings name. */
#pragma once

#include "cohort/cohort.h"

VeilGraphKind veil_table_find_graph_kind(const VeilTable *table,
                                         const VeilCohortSettings *settings);

/* Whether the links of a cohort made from these will come from a file, and not from similarity. */
gboolean veil_table_supplies_links(const VeilTable *table, const VeilCohortSettings *settings);

/* Fills in the outcome and the identifier that the file states, where `settings` has none. */
void veil_table_suggest_roles(const VeilTable *table, VeilCohortSettings *settings);

/* Gives a cohort that has its features and its `graph_kind` a graph, and sets `k`. The graph comes
 * from a file if there is one, and else from similarity. Adds to the warnings. */
gboolean veil_cohort_link(VeilCohort *cohort, VeilJob *job, GError **error);

/* For the fact "links" of a graph file. */
const char *veil_graph_kind_name(VeilGraphKind kind);
