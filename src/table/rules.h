/* What the settings say about each column: its missing-value codes, decimal mark and type. */
#pragma once

#include "table/column.h"

typedef struct {
    guint32 count;
    VeilColumnRules *of_columns;
} VeilRules;

/* Nothing in them comes from a cell. `rules` needs clearing even after a failure. */
gboolean veil_rules_init(VeilRules *rules, const VeilTable *table, GError **error);
void veil_rules_clear(VeilRules *rules);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilRules, veil_rules_clear)
