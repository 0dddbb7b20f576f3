#include "app/widgets/on-screen.h"

GtkWidget *veil_find_on_screen(GtkWidget *widget, GType type)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE(widget, type) ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_last_child(widget); child != NULL && found == NULL;
         child = gtk_widget_get_prev_sibling(child))
        found = veil_find_on_screen(child, type);
    return found;
}
