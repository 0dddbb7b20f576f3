/* Copies of unsaved work, for after a crash. Each has a folder of its own under the user's state
 * folder, and a lock that the system lets go when its program dies. So a copy that can be locked is
 * one that was left behind, however many programs are running. */
#pragma once

#include "base/shared.h"
#include "project/project.h"

typedef struct VeilRecovery VeilRecovery;

/* The work that a recovery copy was made from. A plain value that owns its texts. */
typedef struct {
    char *name;  /* for people */
    char *path;  /* of the project that it was saved as before, or NULL */
    char *stamp; /* of that file then, or NULL */
} VeilOrigin;

VeilOrigin veil_origin_copy(const VeilOrigin *origin);
void veil_origin_clear(VeilOrigin *origin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilOrigin, veil_origin_clear)

typedef struct {
    char *id;
    char *name;
    gint64 time; /* seconds since 1970 */
} VeilLeftover;

/* Of VeilLeftover, the latest first. */
GArray *veil_recovery_list(void);

/* An empty place for a copy. It is removed with its last reference, on whichever thread. */
VeilRecovery *veil_recovery_new(GError **error);

/* A copy that was left behind. It stays on the disk until veil_recovery_take_over(). */
VeilRecovery *veil_recovery_claim(const char *id, GError **error);
void veil_recovery_take_over(VeilRecovery *recovery);

VEIL_DECLARE_SHARED(VeilRecovery, veil_recovery)

gboolean veil_recovery_write(VeilRecovery *recovery, const VeilFindings *findings, GKeyFile *view,
                             const VeilOrigin *origin, VeilJob *job, GError **error);
VeilProject *veil_recovery_read(VeilRecovery *recovery, VeilOrigin *origin, VeilJob *job,
                                GError **error);
