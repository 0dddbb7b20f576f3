#include "base/temp-file.h"

#include "base/file.h"
#include "base/system.h"
#include "base/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    NAME_DIGEST_LENGTH = 12
};

struct VeilTempFile {
    char *asked;  /* the target as it was given, for messages */
    char *target; /* past any links */
    char *path;
    int descriptor;
    gboolean is_committed;
};

/* A temporary file is named by this, its writer's process, a hyphen and random letters. The digest
 * stands for the target's name, which may leave no room for more. */
static char *make_prefix(const char *target)
{
    g_autofree char *name = g_path_get_basename(target);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf(".graphveil-draft-%.*s-", NAME_DIGEST_LENGTH, digest);
}

static void remove_abandoned(const char *folder, const char *prefix)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        if (!g_str_has_prefix(name, prefix))
            continue;
        const gint64 writer = g_ascii_strtoll(name + strlen(prefix), NULL, 10);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (writer > 0 && writer <= G_MAXINT && kill((pid_t)writer, 0) != 0 && errno == ESRCH)
            g_unlink(path);
    }
}

VeilTempFile *veil_temp_file_new(const char *target, GError **error)
{
    if (!veil_file_check_writable(target, error))
        return NULL;
    g_autofree char *resolved = realpath(target, NULL);
    g_autoptr(VeilTempFile) temp_file = g_new0(VeilTempFile, 1);
    temp_file->asked = g_strdup(target);
    temp_file->target = g_strdup(resolved != NULL ? resolved : target);

    g_autofree char *folder = g_path_get_dirname(temp_file->target);
    g_autofree char *prefix = make_prefix(temp_file->target);
    remove_abandoned(folder, prefix);
    temp_file->path = g_strdup_printf("%s/%s%d-XXXXXX", folder, prefix, (int)getpid());
    temp_file->descriptor = veil_unfinished_make_file(temp_file->path, O_RDWR | O_CLOEXEC, 0600);
    if (temp_file->descriptor >= 0)
        return g_steal_pointer(&temp_file);
    veil_file_fail_to_write(target, errno, error);
    return NULL;
}

const char *veil_temp_file_get_path(const VeilTempFile *temp_file)
{
    return temp_file->path;
}

/* So that the new name survives a power cut. Some file systems cannot, and nothing is then lost
 * but this last save. */
static void sync_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const int descriptor = g_open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

gboolean veil_temp_file_commit(VeilTempFile *temp_file, VeilJob *job, GError **error)
{
    if (fsync(temp_file->descriptor) != 0)
        return veil_file_fail_to_write(temp_file->asked, errno, error);
    if (!veil_job_check(job, error))
        return FALSE;
    if (!veil_unfinished_commit(temp_file->path, temp_file->target))
        return veil_file_fail_to_write(temp_file->asked, errno, error);
    temp_file->is_committed = TRUE;
    sync_folder(temp_file->target);
    return TRUE;
}

/* Some file systems have only hard links for this, and others only renaming. */
static gboolean add_name(const char *path, const char *target)
{
    return link(path, target) == 0 || errno == EEXIST ||
           veil_system_rename_if_absent(path, target) || errno == EEXIST;
}

gboolean veil_temp_file_commit_if_absent(VeilTempFile *temp_file, GError **error)
{
    if (fsync(temp_file->descriptor) != 0)
        return veil_file_fail_to_write(temp_file->asked, errno, error);
    /* Closing it later would drop the locks that another thread may by then hold on the target. */
    close(temp_file->descriptor);
    temp_file->descriptor = -1;
    const gboolean is_there = add_name(temp_file->path, temp_file->target) ||
                              veil_file_fail_to_write(temp_file->asked, errno, error);
    veil_unfinished_discard(temp_file->path);
    sync_folder(temp_file->target);
    return is_there;
}

void veil_temp_file_free(VeilTempFile *temp_file)
{
    if (temp_file->descriptor >= 0) {
        close(temp_file->descriptor);
        if (!temp_file->is_committed)
            veil_unfinished_discard(temp_file->path);
    }
    g_free(temp_file->asked);
    g_free(temp_file->target);
    g_free(temp_file->path);
    g_free(temp_file);
}
