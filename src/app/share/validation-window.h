/* A validation: its verdict, its figures at a movable threshold, and its three charts.
 *
 * Action: "validation.reset" goes back to the model's threshold. */
#pragma once

#include "validate/validation.h"

#include <adwaita.h>

#define VEIL_TYPE_VALIDATION_WINDOW (veil_validation_window_get_type())
G_DECLARE_FINAL_TYPE(VeilValidationWindow, veil_validation_window, VEIL, VALIDATION_WINDOW,
                     AdwWindow)

/* `command` is the command line that gives the same validation. */
GtkWidget *veil_validation_window_new(GtkWindow *parent, const VeilValidation *validation,
                                      const char *command);
