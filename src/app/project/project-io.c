#include "app/project/project-io.h"

#include "app/project/recent.h"
#include "base/i18n.h"

#include <glib/gstdio.h>

static void clear_io(gpointer data)
{
    VeilProjectIo *io = data;
    veil_project_free(io->project);
    veil_origin_clear(&io->origin);
    veil_recovery_unref(io->recovery);
}

VeilProjectIo *veil_project_io_ref(VeilProjectIo *io)
{
    return g_atomic_rc_box_acquire(io);
}

void veil_project_io_unref(gpointer io)
{
    g_atomic_rc_box_release_full(io, clear_io);
}

VeilProjectIo *veil_project_io_new(const char *path)
{
    VeilProjectIo *io = g_atomic_rc_box_new0(VeilProjectIo);
    io->origin.path = path != NULL ? g_canonicalize_filename(path, NULL) : NULL;
    return io;
}

char *veil_project_io_stamp_file(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%lld %lld.%ld", (long long)status.st_size,
                           (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

gboolean veil_project_io_write(VeilJob *job, gpointer data, GError **error)
{
    VeilProjectIo *io = data;
    const VeilProject *project = io->project;
    if (!veil_project_save(&project->findings, project->view, io->origin.path, job, error))
        return FALSE;
    io->origin.stamp = veil_project_io_stamp_file(io->origin.path);
    veil_recent_add(io->origin.path);
    return TRUE;
}

gboolean veil_project_io_read(VeilJob *job, gpointer data, GError **error)
{
    VeilProjectIo *io = data;
    veil_job_begin_stage(job, _("Opening the project"), 1);
    if (io->recovery != NULL) {
        io->project = veil_recovery_read(io->recovery, &io->origin, job, error);
    } else {
        io->origin.stamp = veil_project_io_stamp_file(io->origin.path);
        io->project = veil_project_load(io->origin.path, job, error);
        if (io->project != NULL)
            veil_recent_add(io->origin.path);
    }
    if (io->project == NULL)
        return FALSE;
    veil_job_publish(job, veil_project_io_ref(io), veil_project_io_unref);
    return TRUE;
}
