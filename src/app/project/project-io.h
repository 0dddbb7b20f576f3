/* The state of one save or load of a project. A job fills it in, and the window reads it once that
 * job has ended. Counted by reference. */
#pragma once

#include "app/project/recovery.h"

typedef struct {
    VeilProject *project;
    VeilOrigin origin;
    VeilRecovery *recovery; /* to read in place of the origin's path */
    guint edits;            /* the user's edit count when saving began */
} VeilProjectIo;

/* `path` may be NULL. */
VeilProjectIo *veil_project_io_new(const char *path);
VeilProjectIo *veil_project_io_ref(VeilProjectIo *io);
void veil_project_io_unref(gpointer io);

/* A text that changes whenever the file is saved. NULL if there is no file. */
char *veil_project_io_stamp_file(const char *path);

/* VeilJobFuncs whose `data` is a VeilProjectIo. Reading publishes it as the snapshot. */
gboolean veil_project_io_write(VeilJob *job, gpointer data, GError **error);
gboolean veil_project_io_read(VeilJob *job, gpointer data, GError **error);
