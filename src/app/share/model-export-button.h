/* Saves a released model as a calculator or a script. It belongs inside a VeilDialogFrame's dialog.
 *
 * Actions: "model.choose" (a VeilExportFormat) asks where to save; "model.export" (a path, whose
 * suffix gives the format) saves there. */
#pragma once

#include "release/released.h"

#include <adwaita.h>

#define VEIL_TYPE_MODEL_EXPORT_BUTTON (veil_model_export_button_get_type())
G_DECLARE_FINAL_TYPE(VeilModelExportButton, veil_model_export_button, VEIL, MODEL_EXPORT_BUTTON,
                     AdwBin)

/* It is insensitive while `released` is NULL. `path`, the model's own file, is never saved over,
 * and may be NULL. */
void veil_model_export_button_set_model(VeilModelExportButton *self, const VeilReleased *released,
                                        const char *path);
