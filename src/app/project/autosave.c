#include "app/project/autosave.h"

#include "base/i18n.h"

enum {
    LEAST_DELAY_MS = 1000,
    REST_FACTOR = 10, /* so that copying a large cohort takes a tenth of the time at most */
};

struct VeilAutosave {
    VeilWorkspace *workspace;
    const VeilOrigin *origin;
    VeilRecovery *recovery;
    VeilJob *job;
    guint timer;
    gboolean is_behind; /* the work has changed since the last copy was begun */
    gboolean has_warned;
    gint64 started;
    guint delay_ms;
};

typedef struct {
    VeilRecovery *recovery;
    VeilFindings findings;
    GKeyFile *view;
    VeilOrigin origin;
} Copy;

static void free_copy(gpointer data)
{
    Copy *copy = data;
    veil_recovery_unref(copy->recovery);
    veil_findings_clear(&copy->findings);
    g_key_file_unref(copy->view);
    veil_origin_clear(&copy->origin);
    g_free(copy);
}

static gboolean write_copy(VeilJob *job, gpointer data, GError **error)
{
    Copy *copy = data;
    return veil_recovery_write(copy->recovery, &copy->findings, copy->view, &copy->origin, job,
                               error);
}

static void warn_once(VeilAutosave *self, const GError *error)
{
    g_debug("%s", error->message);
    if (!self->has_warned)
        veil_workspace_toast(self->workspace, "%s",
                             _("No copy can be kept in case of a crash, so save often"));
    self->has_warned = TRUE;
}

static void on_job_changed(G_GNUC_UNUSED VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilAutosave *self = data;
    if (!veil_job_state_has_ended(status->state))
        return;
    if (status->error != NULL)
        warn_once(self, status->error);
    g_clear_pointer(&self->job, veil_job_free);
    const gint64 taken_ms = (g_get_monotonic_time() - self->started) / 1000;
    self->delay_ms = (guint)CLAMP(REST_FACTOR * taken_ms, LEAST_DELAY_MS, 300000);
    if (self->is_behind)
        veil_autosave_schedule(self);
}

static void start_copy(gpointer data)
{
    VeilAutosave *self = data;
    self->timer = 0;
    self->is_behind = FALSE;
    g_autoptr(GError) error = NULL;
    if (self->recovery == NULL)
        self->recovery = veil_recovery_new(&error);
    if (self->recovery == NULL) {
        warn_once(self, error);
        return;
    }
    Copy *copy = g_new(Copy, 1);
    *copy = (Copy){veil_recovery_ref(self->recovery),
                   veil_findings_copy(veil_workspace_get_findings(self->workspace)),
                   veil_workspace_collect_view(self->workspace), veil_origin_copy(self->origin)};
    self->started = g_get_monotonic_time();
    self->job = veil_job_new(1);
    veil_job_watch(self->job, on_job_changed, self);
    veil_job_start(self->job, write_copy, copy, free_copy);
}

void veil_autosave_schedule(VeilAutosave *self)
{
    self->is_behind = TRUE;
    if (self->timer == 0 && self->job == NULL)
        self->timer = g_timeout_add_once(self->delay_ms, start_copy, self);
}

void veil_autosave_forget(VeilAutosave *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_pointer(&self->recovery, veil_recovery_unref);
    self->delay_ms = LEAST_DELAY_MS;
}

void veil_autosave_take_over(VeilAutosave *self, VeilRecovery *recovery)
{
    veil_autosave_forget(self);
    veil_recovery_take_over(recovery);
    self->recovery = veil_recovery_ref(recovery);
}

VeilAutosave *veil_autosave_new(VeilWorkspace *workspace, const VeilOrigin *origin)
{
    VeilAutosave *self = g_new(VeilAutosave, 1);
    *self = (VeilAutosave){.workspace = workspace, .origin = origin, .delay_ms = LEAST_DELAY_MS};
    return self;
}

void veil_autosave_free(VeilAutosave *self)
{
    veil_autosave_forget(self);
    g_free(self);
}
