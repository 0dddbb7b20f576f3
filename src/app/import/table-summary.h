/* Small views of a table, for checking that it was read as meant. Each shows a bounded part. */
#pragma once

#include "cohort/preview.h"

#include <gtk/gtk.h>

/* The first rows and columns, as they will be used: the identifier and the outcome come first. */
GtkWidget *veil_summarise_cells(const VeilPreview *preview);

/* What the reader skipped or decided. NULL if it has nothing to say. */
GtkWidget *veil_summarise_notes(const VeilTable *table, const gboolean *is_dropped);

/* A message of the reader's as valid UTF-8, in which a command-line option such as --header gives
 * way to the dialog's row for it. The caller frees it. */
char *veil_reword_for_dialog(const char *message);

/* An outcome's classes, each with its count and a bar. */
GtkWidget *veil_summarise_classes(const VeilLevels *classes, guint32 row_count);
