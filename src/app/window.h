/* The application's window: the welcome page, then the pages in a view switcher.
 *
 * Actions: "win.open" asks for a file; "win.open-source" (a path or "sample:NAME") opens one;
 * "win.open-path" does so for a path as bytes; "win.save", "win.save-as" and "win.recover" (an id);
 * "win.welcome" and "win.pages" go to the welcome page and back; "win.show-page" (a page's name).
 */
#pragma once

#include "app/frame/workspace.h"
#include "app/project/project-controller.h"

#include <adwaita.h>

#define VEIL_TYPE_WINDOW (veil_window_get_type())
G_DECLARE_FINAL_TYPE(VeilWindow, veil_window, VEIL, WINDOW, AdwApplicationWindow)

GtkWidget *veil_window_new(GtkApplication *application);

VeilWorkspace *veil_window_get_workspace(VeilWindow *self);
VeilProjectController *veil_window_get_project_controller(VeilWindow *self);

/* The one way to open anything: a table, a project, graphs, a lesson or "sample:NAME". It asks
 * about unsaved work first, and that work stays until the new one is ready. */
void veil_window_open(VeilWindow *self, const char *source);

/* For a window that skips the welcome page, where work left by a crash is offered. */
void veil_window_mention_recovery(VeilWindow *self);
