/* “Export Report…”: the window's findings as a PDF, written in a job. */
#pragma once

#include "app/frame/workspace.h"

#include <gtk/gtk.h>

/* For the class of VeilWindow: "win.export-report" asks where, and "win.write-report" takes a path.
 */
void veil_report_actions_install(GtkWidgetClass *window_class);

/* For each window of that class, which owns `workspace`. */
void veil_report_actions_add(GtkWindow *window, VeilWorkspace *workspace);
