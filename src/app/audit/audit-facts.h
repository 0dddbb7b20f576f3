/* The figures behind one result of an audit, what the attacker did, and the model's guarantee. */
#pragma once

#include "audit/audit.h"

#include <gtk/gtk.h>

/* The result at `index` has something to show. Beside the graph, exposed patients come first. */
GtkWidget *veil_audit_facts_new(VeilAudit audit, guint index, gboolean is_beside_graph);
