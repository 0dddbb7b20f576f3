#include "app/project/transfer.h"

#include "app/project/recent.h"
#include "base/i18n.h"

#include <glib/gstdio.h>

static void clear_transfer(gpointer data)
{
    VeilTransfer *transfer = data;
    veil_project_free(transfer->project);
    veil_origin_clear(&transfer->origin);
    veil_recovery_unref(transfer->recovery);
}

VeilTransfer *veil_transfer_ref(VeilTransfer *transfer)
{
    return g_atomic_rc_box_acquire(transfer);
}

void veil_transfer_unref(gpointer transfer)
{
    g_atomic_rc_box_release_full(transfer, clear_transfer);
}

VeilTransfer *veil_transfer_new(const char *path)
{
    VeilTransfer *transfer = g_atomic_rc_box_new0(VeilTransfer);
    transfer->origin.path = path != NULL ? g_canonicalize_filename(path, NULL) : NULL;
    return transfer;
}

char *veil_transfer_stamp_file(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%lld %lld.%ld", (long long)status.st_size,
                           (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

gboolean veil_transfer_write(VeilJob *job, gpointer data, GError **error)
{
    VeilTransfer *transfer = data;
    const VeilProject *project = transfer->project;
    if (!veil_project_save(&project->findings, project->view, transfer->origin.path, job, error))
        return FALSE;
    transfer->origin.stamp = veil_transfer_stamp_file(transfer->origin.path);
    veil_recent_add(transfer->origin.path);
    return TRUE;
}

gboolean veil_transfer_read(VeilJob *job, gpointer data, GError **error)
{
    VeilTransfer *transfer = data;
    veil_job_begin_stage(job, _("Opening the project"), 1);
    if (transfer->recovery != NULL) {
        transfer->project = veil_recovery_read(transfer->recovery, &transfer->origin, job, error);
    } else {
        transfer->origin.stamp = veil_transfer_stamp_file(transfer->origin.path);
        transfer->project = veil_project_load(transfer->origin.path, job, error);
        if (transfer->project != NULL)
            veil_recent_add(transfer->origin.path);
    }
    if (transfer->project == NULL)
        return FALSE;
    veil_job_publish(job, veil_transfer_ref(transfer), veil_transfer_unref);
    return TRUE;
}
