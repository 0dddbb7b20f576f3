/* For a file that is too large for base/file.h to take in one piece, or that a library writes: an
 * empty file of mode 0600 beside the target, which takes the target's place once it is whole. */
#pragma once

#include "base/job.h"

typedef struct VeilDraft VeilDraft;

/* Also removes the drafts of `target` that killed programs left behind. */
VeilDraft *veil_draft_new(const char *target, GError **error);
const char *veil_draft_get_path(const VeilDraft *draft);

/* The file is on the disk before it is renamed. A job that was stopped renames nothing. */
gboolean veil_draft_commit(VeilDraft *draft, VeilJob *job, GError **error);

/* The same, but a target that exists stays as it is, which is no failure. */
gboolean veil_draft_commit_if_absent(VeilDraft *draft, GError **error);

/* Removes the file unless it was committed. */
void veil_draft_free(VeilDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilDraft, veil_draft_free)
