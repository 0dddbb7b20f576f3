/* Drop-downs that match a table's columns, its outcome and that outcome's values to a model's.
 *
 * Signals: "columns-changed" when the predictions must be made again, and "outcome-changed" for any
 * other choice. */
#pragma once

#include "validate/outcomes.h"

#include <gtk/gtk.h>

#define VEIL_TYPE_MATCH_LIST (veil_match_list_get_type())
G_DECLARE_FINAL_TYPE(VeilMatchList, veil_match_list, VEIL, MATCH_LIST, GtkBox)

/* Starts again from what was matched by name. NULL shows nothing. */
void veil_match_list_set_matching(VeilMatchList *self, const VeilMatching *matching);
gboolean veil_match_list_has_matching(VeilMatchList *self);

/* The outcome's rows are hidden until this is called. */
void veil_match_list_ask_for_outcome(VeilMatchList *self);

/* Offers a class for each of the values, unless they are too many to be classes. */
void veil_match_list_offer_classes(VeilMatchList *self, const VeilOutcomes *outcomes);

gboolean veil_match_list_has_every_column(VeilMatchList *self);

/* Each MODEL_COLUMN=TABLE_COLUMN that was chosen by hand. The caller frees them. */
GStrv veil_match_list_get_matches(VeilMatchList *self);

/* What was chosen by hand. The caller clears it, by veil_validation_settings. */
VeilValidationSettings veil_match_list_get_settings(VeilMatchList *self);
