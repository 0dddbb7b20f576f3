/* What the window may save over. The file chooser has asked about replacing, so only a file that is
 * open in any window, a write-protected file, a project and the ledger are refused. */
#pragma once

#include <gtk/gtk.h>

/* Adds the paths that `owner` has open, with veil_source_list_files(). */
typedef void (*VeilListInputsFunc)(gpointer owner, GStrvBuilder *inputs);

/* `list` is asked at each check, until `owner` is disposed of. */
void veil_destination_spare(gpointer owner, VeilListInputsFunc list);

/* While `editor` is on the screen, the file at `path` may be saved over though it is open. */
void veil_destination_allow(GtkWidget *editor, const char *path);

/* Call it on the main thread, before the work. `input` is one more file to spare, or NULL. */
gboolean veil_destination_check(const char *path, const char *input, GError **error);
