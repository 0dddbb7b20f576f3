/* The outcome's values as the table has them, each with a box that adds it to a typed list or takes
 * it out. The list becomes public, so nothing is ticked for the user. */
#pragma once

#include <gtk/gtk.h>

#define VEIL_TYPE_CLASS_TICKS (veil_class_ticks_get_type())
G_DECLARE_FINAL_TYPE(VeilClassTicks, veil_class_ticks, VEIL, CLASS_TICKS, GtkBox)

/* `list` holds values separated by |, and must live as long as `self`. */
void veil_class_ticks_follow(VeilClassTicks *self, GtkEditable *list);

/* Offers none if `classes` is NULL, or if they are too many to show. */
void veil_class_ticks_offer(VeilClassTicks *self, const char *const *classes);
gboolean veil_class_ticks_is_empty(VeilClassTicks *self);
