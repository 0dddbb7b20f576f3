/* Buttons that save the workspace's graph for other programs, in the background.
 *
 * Actions: "links.choose" ("graphml" or "csv") asks where; "links.save" (a path) saves there, and
 * ends in a toast or an error. */
#pragma once

#include "app/frame/workspace.h"

#include <adwaita.h>

#define VEIL_TYPE_GRAPH_EXPORT (veil_graph_export_get_type())
G_DECLARE_FINAL_TYPE(VeilGraphExport, veil_graph_export, VEIL, GRAPH_EXPORT, GtkBox)

GtkWidget *veil_graph_export_new(VeilWorkspace *workspace);
