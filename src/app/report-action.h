/* “Export Report…”: the window's findings as a PDF. */
#pragma once

#include "app/frame/workspace.h"

#include <gtk/gtk.h>

/* For the class of VeilWindow: "win.export-report" opens the dialog. */
void veil_report_actions_install(GtkWidgetClass *window_class);

/* For each window of that class, which owns `workspace`. */
void veil_report_actions_add(GtkWindow *window, VeilWorkspace *workspace);
