/* Work on its way to or from a project's file. A job fills it in, and the window reads it once
 * that job has ended. Counted by reference. */
#pragma once

#include "app/project/recovery.h"

typedef struct {
    VeilProject *project;
    VeilOrigin origin;
    VeilRecovery *recovery; /* to read in place of the origin's path */
    guint edits;            /* how many the user had made by then */
} VeilTransfer;

/* `path` may be NULL. */
VeilTransfer *veil_transfer_new(const char *path);
VeilTransfer *veil_transfer_ref(VeilTransfer *transfer);
void veil_transfer_unref(gpointer transfer);

/* A text that changes whenever the file is saved. NULL if there is no file. */
char *veil_transfer_stamp_file(const char *path);

/* Jobs on a transfer. Reading publishes it. */
gboolean veil_transfer_write(VeilJob *job, gpointer data, GError **error);
gboolean veil_transfer_read(VeilJob *job, gpointer data, GError **error);
