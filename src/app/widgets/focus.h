/* Where GTK 4.8 loses track of the keyboard's focus. */
#pragma once

#include <gtk/gtk.h>

/* In place of gtk_widget_set_sensitive() for whatever holds an entry, which would otherwise never
 * hear that it has lost the focus. */
void veil_focus_set_sensitive(GtkWidget *widget, gboolean is_sensitive);

/* After a submenu the focus would stay inside the closed menu, where every key is lost. */
void veil_focus_keep_in_sight(GtkWindow *window);

/* In GTK 4.8 a label with links that takes the focus looks at whatever had it before. That may be
 * nothing, or be freed by then, as a closed toast is. Call this once, after GTK has started. */
void veil_focus_mend_links(void);

/* GTK 4.8 never frees a popover that is open when its window goes. After this, a popover closes
 * whenever it leaves the screen. */
void veil_focus_release_from_popovers(void);
