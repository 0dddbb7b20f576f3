#include "app/project/recovery.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define LOCK_FILE "lock"
#define NAME_FILE "name"
#define WORK_FILE "work" VEIL_PROJECT_SUFFIX
#define ORIGIN_GROUP "recovery"

enum {
    SETTLING_SECONDS = 60 /* a folder that is younger may be about to be locked */
};

struct VeilRecovery {
    char *folder;
    int lock;
    gboolean is_ours;
};

VeilOrigin veil_origin_copy(const VeilOrigin *origin)
{
    return (VeilOrigin){g_strdup(origin->name), g_strdup(origin->path), g_strdup(origin->stamp)};
}

void veil_origin_clear(VeilOrigin *origin)
{
    g_clear_pointer(&origin->name, g_free);
    g_clear_pointer(&origin->path, g_free);
    g_clear_pointer(&origin->stamp, g_free);
}

/* ---- Holding a folder ---- */

static char *dup_root(void)
{
    return g_build_filename(g_get_user_state_dir(), "graphveil", "recovery", NULL);
}

static char *dup_file(const VeilRecovery *recovery, const char *name)
{
    return g_build_filename(recovery->folder, name, NULL);
}

static void clear_recovery(VeilRecovery *recovery)
{
    g_autoptr(GDir) entries = recovery->is_ours ? g_dir_open(recovery->folder, 0, NULL) : NULL;
    g_autofree char *work = dup_file(recovery, WORK_FILE);
    if (entries != NULL) {
        /* Removed first, so that a half-removed folder is never offered for recovery. */
        g_unlink(work);
        for (const char *name; (name = g_dir_read_name(entries)) != NULL;) {
            g_autofree char *path = dup_file(recovery, name);
            g_unlink(path);
        }
    }
    if (recovery->lock >= 0)
        close(recovery->lock);
    if (entries != NULL)
        g_rmdir(recovery->folder);
    g_free(recovery->folder);
}

VEIL_DEFINE_SHARED(VeilRecovery, veil_recovery, clear_recovery)

/* NULL if it is gone, or another window holds it. */
static VeilRecovery *hold(const char *folder)
{
    g_autoptr(VeilRecovery) recovery = g_atomic_rc_box_new0(VeilRecovery);
    recovery->folder = g_strdup(folder);
    g_autofree char *lock = dup_file(recovery, LOCK_FILE);
    recovery->lock = g_open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (recovery->lock < 0 || !veil_system_try_lock(recovery->lock))
        return NULL;
    return g_steal_pointer(&recovery);
}

VeilRecovery *veil_recovery_new(GError **error)
{
    g_autofree char *root = dup_root();
    g_autofree char *folder = g_build_filename(root, "XXXXXX", NULL);
    VeilRecovery *recovery =
        g_mkdir_with_parents(root, 0700) == 0 && g_mkdtemp(folder) != NULL ? hold(folder) : NULL;
    if (recovery != NULL)
        recovery->is_ours = TRUE;
    else
        veil_file_fail_to_write(root, errno, error);
    return recovery;
}

VeilRecovery *veil_recovery_claim(const char *id, GError **error)
{
    g_autofree char *root = dup_root();
    g_autofree char *folder = g_build_filename(root, id, NULL);
    VeilRecovery *recovery =
        g_ascii_isalnum(id[0]) && strchr(id, '/') == NULL ? hold(folder) : NULL;
    if (recovery == NULL)
        veil_fail(error, VEIL_ERROR_INPUT,
                  _("Another Graphveil window has already recovered or discarded this work."));
    return recovery;
}

void veil_recovery_take_over(VeilRecovery *recovery)
{
    recovery->is_ours = TRUE;
}

/* ---- Listing ---- */

static void clear_leftover(gpointer data)
{
    g_free(((VeilLeftover *)data)->id);
    g_free(((VeilLeftover *)data)->name);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    const gint64 first = ((const VeilLeftover *)a)->time;
    const gint64 second = ((const VeilLeftover *)b)->time;
    return (first < second) - (first > second);
}

static char *read_name(const VeilRecovery *recovery)
{
    g_autofree char *path = dup_file(recovery, NAME_FILE);
    g_autofree char *name = NULL;
    return g_file_get_contents(path, &name, NULL, NULL) ? g_utf8_make_valid(name, -1)
                                                        : g_strdup(_("Untitled"));
}

static void examine(const char *root, const char *id, GArray *leftovers)
{
    g_autofree char *folder = g_build_filename(root, id, NULL);
    g_autofree char *work = g_build_filename(folder, WORK_FILE, NULL);
    GStatBuf status;
    const gboolean has_work = g_stat(work, &status) == 0;
    if (!has_work && (g_stat(folder, &status) != 0 ||
                      g_get_real_time() / G_USEC_PER_SEC - status.st_mtime < SETTLING_SECONDS))
        return;
    g_autoptr(VeilRecovery) recovery = veil_recovery_claim(id, NULL);
    if (recovery == NULL)
        return;
    if (has_work) {
        const VeilLeftover leftover = {g_strdup(id), read_name(recovery), status.st_mtime};
        g_array_append_val(leftovers, leftover);
    } else {
        /* Removes the folder of a program that died before its first copy was complete. */
        veil_recovery_take_over(recovery);
    }
}

GArray *veil_recovery_list(void)
{
    GArray *leftovers = g_array_new(FALSE, FALSE, sizeof(VeilLeftover));
    g_array_set_clear_func(leftovers, clear_leftover);
    g_autofree char *root = dup_root();
    g_autoptr(GDir) entries = g_dir_open(root, 0, NULL);
    for (const char *id; entries != NULL && (id = g_dir_read_name(entries)) != NULL;)
        examine(root, id, leftovers);
    g_array_sort(leftovers, compare_times);
    return leftovers;
}

/* ---- The copy ---- */

/* The origin is stored in `view`, so that it is written atomically with the work. */
gboolean veil_recovery_write(VeilRecovery *recovery, const VeilFindings *findings, GKeyFile *view,
                             const VeilOrigin *origin, VeilJob *job, GError **error)
{
    g_autofree char *address =
        origin->path != NULL ? g_filename_to_uri(origin->path, NULL, NULL) : NULL;
    if (address != NULL && origin->stamp != NULL) {
        g_key_file_set_string(view, ORIGIN_GROUP, "project", address);
        g_key_file_set_string(view, ORIGIN_GROUP, "stamp", origin->stamp);
    }
    g_autofree char *name = dup_file(recovery, NAME_FILE);
    g_autofree char *work = dup_file(recovery, WORK_FILE);
    return veil_file_write(name, origin->name, strlen(origin->name), VEIL_FILE_PATIENT_DATA,
                           error) &&
           veil_project_save(findings, view, work, job, error);
}

VeilProject *veil_recovery_read(VeilRecovery *recovery, VeilOrigin *origin, VeilJob *job,
                                GError **error)
{
    g_autofree char *work = dup_file(recovery, WORK_FILE);
    VeilProject *project = veil_project_load(work, job, error);
    if (project == NULL)
        return NULL;
    g_autofree char *address = g_key_file_get_string(project->view, ORIGIN_GROUP, "project", NULL);
    *origin = (VeilOrigin){read_name(recovery),
                           address != NULL ? g_filename_from_uri(address, NULL, NULL) : NULL,
                           g_key_file_get_string(project->view, ORIGIN_GROUP, "stamp", NULL)};
    return project;
}
