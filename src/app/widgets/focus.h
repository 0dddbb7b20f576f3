/* Keeps track of the keyboard's focus when a widget is switched off. */
#pragma once

#include <gtk/gtk.h>

/* In place of gtk_widget_set_sensitive() for whatever holds an entry, which would otherwise never
 * hear that it has lost the focus. */
void veil_focus_set_sensitive(GtkWidget *widget, gboolean is_sensitive);
