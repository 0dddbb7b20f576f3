/* What is remembered from one start to the next. The keys are those of the schema in data/desktop.
 * Where that is not installed nothing is remembered, and everything else still works. */
#pragma once

#include <adwaita.h>

/* NULL if the key is not installed. The caller frees it. */
GVariant *veil_preference_get(const char *key);

/* Takes a floating `value`. */
void veil_preference_set(const char *key, GVariant *value);

/* Gives a new window the size that the last one closed with, and remembers this one's in turn. */
void veil_preferences_follow_window(GtkWindow *window);

/* Applies the remembered colour scheme, and adds "app.colour-scheme": "system", "light" or "dark".
 */
void veil_preferences_add_actions(GtkApplication *application);
