/* A GtkDropDown of names that come from the user's data, and so may be long or many. */
#pragma once

#include <gtk/gtk.h>

/* Shortens the chosen name to the room that the button has, and lets a long list be searched. */
void veil_drop_down_prepare_for_names(GtkDropDown *drop_down);
/* The same, with the button's width in characters. */
void veil_drop_down_prepare_for_names_within(GtkDropDown *drop_down, int least, int most);

/* An unchanged list is left alone, so that it can stay open. */
void veil_drop_down_set_names(GtkDropDown *drop_down, const char *const *names);

/* Sets the names, and selects `chosen` or else the first. */
void veil_drop_down_offer_names(GtkDropDown *drop_down, const char *const *names, guint chosen);

/* NULL if the list is empty. */
const char *veil_drop_down_get_name(GtkDropDown *drop_down);
