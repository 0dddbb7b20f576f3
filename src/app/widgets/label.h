#pragma once

#include <gtk/gtk.h>

/* Plain text that starts at the margin. `style` is style classes separated by spaces, or "". */
GtkWidget *veil_label_new_wrapped(const char *text, const char *style);

/* The same on one line, which ends in an ellipsis past `max_characters` or its room. */
GtkWidget *veil_label_new_line(const char *text, const char *style, int max_characters);
