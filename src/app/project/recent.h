/* The projects that were last opened or saved. The list is Graphveil's own and readable by its
 * owner alone, since the desktop's shows file names to every program. Any thread may call these. */
#pragma once

#include <glib.h>

/* Absolute paths, the latest first. The caller frees them. */
GStrv veil_recent_list(void);

/* Failure to write the list is ignored. */
void veil_recent_add(const char *path);
void veil_recent_remove(const char *path);

/* A project's name for people. The caller frees it. */
char *veil_recent_name(const char *path);
