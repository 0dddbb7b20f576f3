/* A window's actions that work the page on show, wherever the focus is: "win.run", "win.pause",
 * "win.stop" and "win.export-figure". */
#pragma once

#include <gtk/gtk.h>

void veil_page_actions_install(GtkWidgetClass *window_class);
