/* Finds the files that came with the running program, even if it was moved or never installed. */
#pragma once

/* `shared` is the file's path under the installed share folder, and `built` is its path in the
 * build folder. NULL if it is not found. The caller frees it. */
char *veil_installed_find(const char *shared, const char *built);
