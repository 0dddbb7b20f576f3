/* The desktop's file choosers. One closes with its `owner`, and `chosen` is then never called. */
#pragma once

#include <gtk/gtk.h>

typedef void (*VeilFileChosenFunc)(GtkWidget *owner, const char *path);

void veil_choose_table(GtkWidget *owner, const char *title, VeilFileChosenFunc chosen);
void veil_choose_table_or_project(GtkWidget *owner, VeilFileChosenFunc chosen);

void veil_choose_recipe(GtkWidget *owner, VeilFileChosenFunc chosen);
void veil_choose_lesson(GtkWidget *owner, VeilFileChosenFunc chosen);

/* A file of graphs or of statistics, or else a folder of graphs. */
void veil_choose_graphs(GtkWidget *owner, const char *title, gboolean is_folder,
                        VeilFileChosenFunc chosen);

/* A released model. */
void veil_choose_model(GtkWidget *owner, VeilFileChosenFunc chosen);

/* `suffix` is such as ".pdf". */
void veil_choose_destination(GtkWidget *owner, const char *name, const char *suffix,
                             VeilFileChosenFunc chosen);

/* The chosen path, ending in `suffix`. The chooser asked before replacing `chosen`, but knows
 * nothing of a longer name, so one that exists is refused, as is all that app/frame/destination.h
 * refuses. The caller frees it. */
char *veil_complete_destination(const char *chosen, const char *suffix, GError **error);

/* Where to save a project. It starts in the folder of the file `beside`, which may be NULL. */
void veil_choose_project_destination(GtkWidget *owner, const char *name, const char *beside,
                                     VeilFileChosenFunc chosen);
