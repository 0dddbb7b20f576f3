/* Presentation mode: full screen, with a font size to suit the screen. The window then has the
 * style class "presenting", and one for that size. */
#pragma once

#include <gtk/gtk.h>

void veil_presentation_set(GtkWindow *window, gboolean is_on);
gboolean veil_presentation_is_on(GtkWindow *window);
