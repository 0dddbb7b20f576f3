/* "Apply a Model": a released model and a table in, predictions or a validation out.
 *
 * Actions: "apply.model", "apply.table" and "apply.save" take a path, or "" to ask for one.
 * "apply.validate" opens the validation. */
#pragma once

#include <adwaita.h>

#define VEIL_TYPE_APPLY_DIALOG (veil_apply_dialog_get_type())
G_DECLARE_FINAL_TYPE(VeilApplyDialog, veil_apply_dialog, VEIL, APPLY_DIALOG, AdwWindow)

GtkWidget *veil_apply_dialog_new(GtkWindow *parent);

void veil_apply_dialog_open_model(VeilApplyDialog *self, const char *path);

/* Makes it "Validate a Model", which asks for the outcome too. */
void veil_apply_dialog_turn_to_validating(VeilApplyDialog *self);
