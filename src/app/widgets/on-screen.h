#pragma once

#include <gtk/gtk.h>

/* A widget of that type which is on show at or under `widget`, or NULL. The last one, since a
 * page's own tools come after any among its settings. */
GtkWidget *veil_find_on_screen(GtkWidget *widget, GType type);
