/* Saves a page's figure as PNG, SVG, PDF or CSV, in the background, and copies its command.
 *
 * Actions: "export.choose" (a suffix such as "pdf") asks where to save; "export.save" (a path,
 * whose suffix gives the format) saves there and ends in a toast or an error;
 * "export.copy-command". Make the button insensitive while there is nothing to export. */
#pragma once

#include "app/frame/workspace.h"
#include "draw/figure.h"

#include <adwaita.h>

#define VEIL_TYPE_EXPORT_BUTTON (veil_export_button_get_type())
G_DECLARE_FINAL_TYPE(VeilExportButton, veil_export_button, VEIL, EXPORT_BUTTON, AdwBin)

/* Both are called on the main thread and must be quick. The caller owns what they return. */
typedef struct {
    const char *file_name; /* suggested, without a suffix; marked with N_() */
    /* A figure that nothing else changes, since a worker draws it; NULL if there is none yet. */
    VeilFigure *(*make_figure)(gpointer page);
    /* The command line that reproduces it; NULL if there is none yet. May itself be NULL. */
    char *(*make_command)(gpointer page);
} VeilExportSource;

/* `source` is static, and `page` must outlive the button. */
void veil_export_button_set_source(VeilExportButton *self, VeilWorkspace *workspace,
                                   const VeilExportSource *source, gpointer page);

/* Adds the page's own further ways to export, under the figure's. */
void veil_export_button_append(VeilExportButton *self, GtkWidget *more);
