#include "app/frame/runner.h"

#include "base/i18n.h"
#include "cohort/synthetic.h"

#include <math.h>

void veil_run_catch_up(VeilJobBar *bar, gboolean is_due, gboolean is_cheap,
                       void (*start)(gpointer data), gpointer data)
{
    if (is_due && is_cheap)
        start(data);
    else
        veil_job_bar_set_out_of_date(bar, is_due);
}

gboolean veil_run_check_form(VeilWorkspace *workspace, AdwPreferencesRow *mistake)
{
    if (mistake != NULL)
        veil_workspace_toast(workspace, _("Correct “%s” first"),
                             adw_preferences_row_get_title(mistake));
    return mistake == NULL;
}

VeilRunner *veil_runner_new(const VeilAnalysis *analysis, VeilWorkspace *workspace,
                            const VeilRunnerPage *hooks, GtkWidget *page)
{
    VeilRunner *self = g_new(VeilRunner, 1);
    *self = (VeilRunner){analysis,
                         g_malloc(analysis->settings_size),
                         .workspace = workspace,
                         .hooks = hooks,
                         .page = page,
                         .run_settings = g_malloc0(analysis->settings_size)};
    veil_analysis_init_settings(analysis, self->settings);
    return self;
}

void veil_runner_free(VeilRunner *self)
{
    veil_result_unref(self->result);
    veil_cohort_unref(self->cohort);
    veil_cohort_unref(self->run_cohort);
    g_free(self->settings);
    g_free(self->run_settings);
    g_free(self->message);
    g_free(self);
}

static void keep_cohort(VeilCohort **place, const VeilCohort *cohort)
{
    g_autoptr(VeilCohort) previous = *place;
    *place = cohort != NULL ? veil_cohort_ref(cohort) : NULL;
}

/* A message takes the place of the result. */
static void enter(VeilRunner *self, VeilRunState state, const char *message)
{
    self->state = state;
    g_free(self->message);
    self->message = g_strdup(message);
    if (message != NULL)
        g_clear_pointer(&self->result, veil_result_unref);
    if (self->bar != NULL)
        self->hooks->show(self->page);
}

static void forget_run(VeilRunner *self)
{
    if (self->bar != NULL)
        veil_job_bar_reset(self->bar);
    keep_cohort(&self->run_cohort, NULL);
    g_clear_pointer(&self->result, veil_result_unref);
}

void veil_runner_fail(VeilRunner *self, const char *message)
{
    enter(self, VEIL_RUN_FAILED, message);
}

void veil_runner_fill_message(const VeilRunner *self, AdwStatusPage *page, const char *icon)
{
    const gboolean has_failed = self->state == VEIL_RUN_FAILED;
    const char *title = self->state == VEIL_RUN_READY ? _("Ready to run") : _("Stopped");
    g_autofree char *markup = g_markup_escape_text(self->message, -1);
    g_object_set(page, "icon-name", has_failed ? "dialog-warning-symbolic" : icon, "title",
                 has_failed ? _(self->hooks->refused) : title, "description", markup, NULL);
}

/* ---- Running ---- */

typedef struct {
    const VeilAnalysis *analysis;
    VeilCohort *cohort; /* NULL for the default synthetic one */
    gpointer settings;
} Request;

static void free_request(gpointer data)
{
    Request *request = data;
    veil_cohort_unref(request->cohort);
    g_free(request->settings);
    g_free(request);
}

static gboolean run_request(VeilJob *job, gpointer data, GError **error)
{
    Request *request = data;
    if (request->cohort == NULL)
        request->cohort = veil_cohort_new_synthetic(NULL, 0, job, error);
    if (request->cohort == NULL)
        return FALSE;
    g_autoptr(VeilResult) result =
        request->analysis->run(request->analysis, request->cohort, request->settings, job, error);
    return result != NULL;
}

static gboolean is_due(const VeilRunner *self)
{
    return self->cohort != self->run_cohort ||
           !veil_analysis_settings_equal(self->analysis, self->settings, self->run_settings);
}

static void end_run(VeilRunner *self, const VeilJobStatus *status)
{
    /* A run that ends before its first snapshot must not leave older results as its own. */
    const gboolean has_points = !self->is_result_older && veil_result_has_points(self->result);
    if (has_points)
        enter(self, is_due(self) ? VEIL_RUN_OUT_OF_DATE : VEIL_RUN_CURRENT, NULL);
    else if (status->state == VEIL_JOB_FAILED)
        enter(self, VEIL_RUN_FAILED, status->error->message);
    else
        enter(self, VEIL_RUN_STOPPED, _("Press Run to start again."));
    veil_workspace_set_result(self->workspace, self->analysis, self->result);
    if (has_points && status->state == VEIL_JOB_FAILED)
        veil_workspace_show_error(self->workspace, _(self->hooks->unfinished), status->error);
}

static void on_job_changed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilRunner *self = data;
    VeilResult *snapshot = veil_job_take_snapshot(job);
    if (snapshot != NULL) {
        veil_result_unref(self->result);
        self->result = snapshot;
        self->is_result_older = FALSE;
    }
    if (veil_job_state_has_ended(status->state))
        end_run(self, status);
    else if (snapshot != NULL)
        self->hooks->show(self->page);
}

static void start_on(VeilRunner *self, const VeilCohort *cohort)
{
    const size_t size = self->analysis->settings_size;
    keep_cohort(&self->run_cohort, self->cohort);
    memcpy(self->run_settings, self->settings, size);
    self->is_restored = FALSE;
    self->is_result_older =
        self->result != NULL &&
        (self->result->cohort != cohort ||
         !veil_analysis_settings_equal(self->analysis, veil_result_get_settings(self->result),
                                       self->settings));

    Request *request = g_new(Request, 1);
    *request = (Request){self->analysis, NULL, g_memdup2(self->settings, size)};
    keep_cohort(&request->cohort, cohort);
    veil_job_bar_start(self->bar, run_request, request, free_request, on_job_changed, self);
    enter(self, VEIL_RUN_RUNNING, NULL);
}

static void start_unasked(gpointer runner)
{
    start_on(runner, ((VeilRunner *)runner)->cohort);
}

void veil_runner_start(VeilRunner *self)
{
    veil_workspace_note_edit(self->workspace);
    start_on(self, self->cohort);
}

void veil_runner_start_on_synthetic(VeilRunner *self)
{
    veil_workspace_note_edit(self->workspace);
    forget_run(self);
    start_on(self, NULL);
}

/* ---- Changes ---- */

void veil_runner_catch_up(VeilRunner *self)
{
    if (self->cohort == NULL || self->bar == NULL || !self->hooks->is_shown(self->page))
        return;
    const gboolean due = is_due(self);
    const gboolean is_empty = self->result == NULL && self->state != VEIL_RUN_RUNNING;
    const double seconds =
        due ? self->analysis->estimate_seconds(self->analysis, self->cohort, self->settings) /
                  g_get_num_processors()
            : 0;
    const gboolean is_cheap = !self->is_restored && veil_job_is_cheap(seconds, is_empty);
    if (due && is_empty && !is_cheap) {
        g_autofree char *text = self->hooks->invite((guint)CLAMP(round(seconds / 60), 1, G_MAXINT));
        forget_run(self);
        enter(self, VEIL_RUN_READY, text);
        return;
    }
    if (self->result != NULL && self->state != VEIL_RUN_RUNNING)
        self->state = due ? VEIL_RUN_OUT_OF_DATE : VEIL_RUN_CURRENT;
    veil_run_catch_up(self->bar, due, is_cheap, start_unasked, self);
}

void veil_runner_note_edit(VeilRunner *self)
{
    self->is_restored = FALSE;
    veil_workspace_note_edit(self->workspace);
    veil_runner_catch_up(self);
}

/* Results for another graph are merely out of date; results for other patients would mislead. */
gboolean veil_runner_set_cohort(VeilRunner *self, const VeilCohort *cohort)
{
    const gboolean has_other_patients = !veil_cohorts_have_same_patients(cohort, self->cohort);
    keep_cohort(&self->cohort, cohort);
    self->is_restored = FALSE;
    if (has_other_patients) {
        forget_run(self);
        enter(self, VEIL_RUN_EMPTY, NULL);
    }
    return has_other_patients;
}

void veil_runner_set_bar(VeilRunner *self, VeilJobBar *bar)
{
    if (self->bar != NULL)
        veil_job_bar_reset(self->bar);
    self->bar = bar;
    if (self->state != VEIL_RUN_RUNNING && self->state != VEIL_RUN_STOPPED)
        return;
    /* A run that was cut short is due again. */
    keep_cohort(&self->run_cohort, NULL);
    if (!veil_result_has_points(self->result))
        forget_run(self);
    enter(self, self->result != NULL ? VEIL_RUN_OUT_OF_DATE : VEIL_RUN_EMPTY, NULL);
}

/* ---- Projects ---- */

/* Those of the workspace's result, or else the defaults. */
static const VeilResult *read_shared_settings(const VeilRunner *self, gpointer settings)
{
    const VeilResult *result =
        veil_findings_get(veil_workspace_get_findings(self->workspace), self->analysis);
    if (result != NULL)
        memcpy(settings, veil_result_get_settings(result), self->analysis->settings_size);
    else
        veil_analysis_init_settings(self->analysis, settings);
    return result;
}

/* The form is kept only where it has moved on from the result, so that it otherwise follows one
 * that the command line adds. */
void veil_runner_keep_form(const VeilRunner *self, const char *name)
{
    g_autofree gpointer shared = g_malloc(self->analysis->settings_size);
    read_shared_settings(self, shared);
    if (veil_analysis_settings_equal(self->analysis, self->settings, shared))
        return;
    veil_workspace_keep_view(self->workspace, name, veil_study_settings, self->settings);
    veil_workspace_keep_view(self->workspace, name, self->analysis->settings, self->settings);
}

void veil_runner_restore(VeilRunner *self, const char *name, const VeilCohort *cohort)
{
    forget_run(self);
    keep_cohort(&self->cohort, cohort);
    const VeilResult *result = read_shared_settings(self, self->run_settings);
    memcpy(self->settings, self->run_settings, self->analysis->settings_size);
    veil_workspace_recall_view(self->workspace, name, veil_study_settings, self->settings);
    veil_workspace_recall_view(self->workspace, name, self->analysis->settings, self->settings);
    self->result = veil_result_ref(result);
    self->is_restored = result != NULL;
    keep_cohort(&self->run_cohort, result != NULL ? result->cohort : NULL);
    const VeilRunState state = is_due(self) ? VEIL_RUN_OUT_OF_DATE : VEIL_RUN_CURRENT;
    enter(self, result != NULL ? state : VEIL_RUN_EMPTY, NULL);
}
