/* An entry, with a menu of likely texts when there are any. */
#pragma once

#include <gtk/gtk.h>

#define VEIL_TYPE_CHOICE_ENTRY (veil_choice_entry_get_type())
G_DECLARE_FINAL_TYPE(VeilChoiceEntry, veil_choice_entry, VEIL, CHOICE_ENTRY, GtkBox)

/* `name` is the entry's widget name and `title` its accessible one.
 * Signal: "applied", when the user enters a different text, picks one, or leaves it. */
VeilChoiceEntry *veil_choice_entry_new(const char *name, const char *title, int characters);

/* Without its padding. */
const char *veil_choice_entry_get_text(VeilChoiceEntry *self);
void veil_choice_entry_set_text(VeilChoiceEntry *self, const char *text);
void veil_choice_entry_set_placeholder(VeilChoiceEntry *self, const char *text);

/* NULL hides the menu. `labels`, which may be NULL, are shown in place of the texts. */
void veil_choice_entry_offer(VeilChoiceEntry *self, const char *const *texts,
                             const char *const *labels);
