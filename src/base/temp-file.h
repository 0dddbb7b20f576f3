/* For a file that is too large for base/file.h to take in one piece, or that a library writes: an
 * empty file of mode 0600 beside the target, which takes the target's place once it is whole. */
#pragma once

#include "base/job.h"

typedef struct VeilTempFile VeilTempFile;

/* Also removes the temporary files for `target` that killed programs left behind. */
VeilTempFile *veil_temp_file_new(const char *target, GError **error);
const char *veil_temp_file_get_path(const VeilTempFile *temp_file);

/* The file is on the disk before it is renamed. A job that was stopped renames nothing. */
gboolean veil_temp_file_commit(VeilTempFile *temp_file, VeilJob *job, GError **error);

/* The same, but a target that exists stays as it is, which is no failure. */
gboolean veil_temp_file_commit_if_absent(VeilTempFile *temp_file, GError **error);

/* Removes the file unless it was committed. */
void veil_temp_file_free(VeilTempFile *temp_file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilTempFile, veil_temp_file_free)
