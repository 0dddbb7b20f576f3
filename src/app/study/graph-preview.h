/* The graph that one result of a study was first trained on. Graphs are made and laid out on a
 * worker and then kept, so that moving between homophilies is instant. */
#pragma once

#include "study/study.h"

#include <gtk/gtk.h>

#define VEIL_TYPE_GRAPH_PREVIEW (veil_graph_preview_get_type())
G_DECLARE_FINAL_TYPE(VeilGraphPreview, veil_graph_preview, VEIL, GRAPH_PREVIEW, GtkBox)

/* `study` varies homophily, and has these values of it and of k. NULL forgets every graph. */
void veil_graph_preview_show(VeilGraphPreview *self, const VeilStudy *study, double homophily,
                             guint k);
