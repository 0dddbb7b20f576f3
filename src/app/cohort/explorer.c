#include "app/cohort/explorer.h"

#include "base/i18n.h"

#include <math.h>

typedef struct {
    VeilExplorer *explorer;
    VeilVariableKind kind;
    VeilJob *job; /* predictions run in the strip instead */
    gboolean is_working;
    char *problem;
} Work;

struct _VeilExplorer {
    GObject parent;
    VeilWorkspace *workspace;
    VeilProgressStrip *strip;
    VeilCohort *cohort;
    GPtrArray *variables;
    Work works[VEIL_VARIABLE_COUNT];

    VeilFoldSettings fold_settings;
    VeilOutOfFold *predictions;
    VeilDecision decision; /* the variables were computed from these two */
    VeilMembership *audit;

    VeilSelection *selection;
    VeilJob *search;
};

G_DEFINE_FINAL_TYPE(VeilExplorer, veil_explorer, G_TYPE_OBJECT)

/* What a worker needs. */
typedef struct {
    VeilCohort *cohort;
    VeilVariableKind kind;
    VeilFoldSettings settings;
    GPtrArray *variables;
    char *query;
} Task;

static Task *new_task(VeilExplorer *self)
{
    Task *task = g_new0(Task, 1);
    task->cohort = veil_cohort_ref(self->cohort);
    task->settings = self->fold_settings;
    return task;
}

static void free_task(gpointer data)
{
    Task *task = data;
    veil_cohort_unref(task->cohort);
    g_clear_pointer(&task->variables, g_ptr_array_unref);
    g_free(task->query);
    g_free(task);
}

VeilWorkspace *veil_explorer_get_workspace(VeilExplorer *self)
{
    return self->workspace;
}

const VeilCohort *veil_explorer_get_cohort(VeilExplorer *self)
{
    return self->cohort;
}

guint veil_explorer_count_variables(VeilExplorer *self)
{
    return self->variables->len;
}

const VeilVariable *veil_explorer_get_variable(VeilExplorer *self, guint index)
{
    return index < self->variables->len ? self->variables->pdata[index] : NULL;
}

const VeilOutOfFold *veil_explorer_get_predictions(VeilExplorer *self)
{
    return self->predictions;
}

VeilFoldSettings *veil_explorer_get_fold_settings(VeilExplorer *self)
{
    return &self->fold_settings;
}

/* ---- Variables ---- */

static void set_kind(VeilExplorer *self, VeilVariableKind kind, VeilVariable *variable)
{
    veil_variable_unref(self->variables->pdata[kind]);
    self->variables->pdata[kind] = variable;
}

static Work *get_work(VeilExplorer *self, VeilVariableKind kind)
{
    return &self->works[kind == VEIL_VARIABLE_ERROR ? VEIL_VARIABLE_PREDICTION : kind];
}

gboolean veil_explorer_is_working(VeilExplorer *self, VeilVariableKind kind)
{
    return get_work(self, kind)->is_working;
}

const char *veil_explorer_get_problem(VeilExplorer *self, VeilVariableKind kind)
{
    return get_work(self, kind)->problem;
}

static void drop_work(Work *work)
{
    work->is_working = FALSE;
    g_clear_pointer(&work->job, veil_job_free);
    g_clear_pointer(&work->problem, g_free);
}

static gboolean work_out(VeilJob *job, gpointer data, GError **error)
{
    const Task *task = data;
    if (task->kind == VEIL_VARIABLE_PREDICTION) {
        VeilOutOfFold *result = veil_out_of_fold_new(task->cohort, &task->settings, job, error);
        if (result != NULL)
            veil_job_publish(job, result, (GDestroyNotify)veil_out_of_fold_free);
        return result != NULL;
    }
    VeilVariable *variable = task->kind == VEIL_VARIABLE_HOMOPHILY
                                 ? veil_variable_new_homophily(task->cohort, job, error)
                                 : veil_variable_new_community(task->cohort, job, error);
    if (variable != NULL)
        veil_job_publish(job, variable, (GDestroyNotify)veil_variable_unref);
    return variable != NULL;
}

static void decide(VeilExplorer *self)
{
    self->decision = veil_workspace_get_findings(self->workspace)->decision;
    set_kind(self, VEIL_VARIABLE_PREDICTION,
             veil_variable_new_prediction(self->predictions, self->decision));
}

static void on_work_changed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    Work *work = data;
    VeilExplorer *self = work->explorer;
    if (!veil_job_state_has_ended(status->state))
        return;
    if (status->state != VEIL_JOB_FINISHED) {
        work->problem = g_utf8_make_valid(
            status->state == VEIL_JOB_FAILED ? status->error->message : _("This was stopped."), -1);
    } else if (work->kind == VEIL_VARIABLE_PREDICTION) {
        self->predictions = veil_job_take_snapshot(job);
        decide(self);
        set_kind(self, VEIL_VARIABLE_ERROR, veil_variable_new_error(self->predictions));
    } else {
        set_kind(self, work->kind, veil_job_take_snapshot(job));
    }
    work->is_working = FALSE;
    g_clear_pointer(&work->job, veil_job_free);
    g_signal_emit_by_name(self, "variables-changed");
}

void veil_explorer_want(VeilExplorer *self, VeilVariableKind kind)
{
    Work *work = get_work(self, kind);
    if (kind == VEIL_VARIABLE_EXPOSURE || self->variables->pdata[kind] != NULL ||
        work->is_working || work->problem != NULL)
        return;
    Task *task = new_task(self);
    task->kind = work->kind;
    work->is_working = TRUE;
    if (work->kind == VEIL_VARIABLE_PREDICTION) {
        veil_progress_strip_start(self->strip, work_out, task, free_task, on_work_changed, work);
        return;
    }
    work->job = veil_job_new(1);
    veil_job_watch(work->job, on_work_changed, work);
    veil_job_start(work->job, work_out, task, free_task);
}

void veil_explorer_retry(VeilExplorer *self, VeilVariableKind kind)
{
    g_clear_pointer(&get_work(self, kind)->problem, g_free);
    veil_explorer_want(self, kind);
    g_signal_emit_by_name(self, "variables-changed");
}

static void drop_predictions(VeilExplorer *self)
{
    veil_progress_strip_drop(self->strip);
    drop_work(&self->works[VEIL_VARIABLE_PREDICTION]);
    g_clear_pointer(&self->predictions, veil_out_of_fold_free);
}

void veil_explorer_forget_predictions(VeilExplorer *self)
{
    drop_predictions(self);
    set_kind(self, VEIL_VARIABLE_PREDICTION, NULL);
    set_kind(self, VEIL_VARIABLE_ERROR, NULL);
    g_signal_emit_by_name(self, "variables-changed");
}

static void adopt_audit(VeilExplorer *self)
{
    const VeilMembership *audit =
        veil_findings_get(veil_workspace_get_findings(self->workspace), &veil_membership_analysis);
    g_clear_pointer(&self->audit, veil_result_unref);
    self->audit = veil_result_ref(audit);
    set_kind(self, VEIL_VARIABLE_EXPOSURE, veil_variable_new_exposure(self->cohort, audit));
}

static void on_findings_changed(VeilExplorer *self)
{
    const VeilFindings *findings = veil_workspace_get_findings(self->workspace);
    if (self->cohort == NULL || self->cohort != findings->cohort)
        return;
    const VeilDecision now = findings->decision;
    const gboolean same_threshold = now.threshold == self->decision.threshold ||
                                    (isnan(now.threshold) && isnan(self->decision.threshold));
    const gboolean redecides =
        self->predictions != NULL && (now.positive != self->decision.positive || !same_threshold);
    const gboolean has_new_audit =
        veil_findings_get(findings, &veil_membership_analysis) != self->audit;
    if (redecides)
        decide(self);
    if (has_new_audit)
        adopt_audit(self);
    if (redecides || has_new_audit)
        g_signal_emit_by_name(self, "variables-changed");
}

/* ---- The selection ---- */

const VeilSelection *veil_explorer_get_selection(VeilExplorer *self)
{
    return self->selection;
}

void veil_explorer_select(VeilExplorer *self, const VeilSelection *selection)
{
    g_autoptr(VeilSelection) old = self->selection;
    g_clear_pointer(&self->search, veil_job_free);
    self->selection =
        selection != NULL && selection->count > 0 ? veil_selection_ref(selection) : NULL;
    if (self->selection != old)
        g_signal_emit_by_name(self, "selection-changed");
}

void veil_explorer_select_patient(VeilExplorer *self, guint32 patient, gboolean toggles)
{
    g_autoptr(VeilSelection) selection =
        veil_selection_copy(toggles ? self->selection : NULL, self->cohort->patient_count);
    veil_selection_set(selection, patient, !selection->has[patient]);
    veil_explorer_select(self, selection);
}

static gboolean search(VeilJob *job, gpointer data, GError **error)
{
    const Task *task = data;
    VeilSelection *found =
        veil_selection_search(task->cohort, task->variables, task->query, job, error);
    if (found != NULL)
        veil_job_publish(job, found, (GDestroyNotify)veil_selection_unref);
    return found != NULL;
}

static void on_searching(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilExplorer *self = data;
    g_autoptr(VeilSelection) found = veil_job_take_snapshot(job);
    if (found != NULL)
        veil_explorer_select(self, found);
    else if (status->state == VEIL_JOB_FAILED)
        veil_workspace_toast(self->workspace, "%s", status->error->message);
}

void veil_explorer_search(VeilExplorer *self, const char *query)
{
    Task *task = new_task(self);
    task->query = g_strdup(query);
    task->variables = g_ptr_array_new_with_free_func((GDestroyNotify)veil_variable_unref);
    for (guint i = 0; i < self->variables->len;
         i++) { /* columns first, so that they win a clash of names */
        const VeilVariable *variable =
            self->variables->pdata[(i + VEIL_VARIABLE_COUNT) % self->variables->len];
        if (variable != NULL)
            g_ptr_array_add(task->variables, veil_variable_ref(variable));
    }
    veil_job_free(self->search);
    self->search = veil_job_new(1);
    veil_job_watch(self->search, on_searching, self);
    veil_job_start(self->search, search, task, free_task);
}

/* ---- The object ---- */

void veil_explorer_follow_cohort(VeilExplorer *self)
{
    g_autoptr(VeilCohort) old = self->cohort;
    self->cohort = veil_cohort_ref(veil_workspace_get_cohort(self->workspace));
    g_clear_pointer(&self->search, veil_job_free);
    if (!veil_cohorts_have_same_patients(old, self->cohort) ||
        veil_workspace_is_restoring(self->workspace))
        g_clear_pointer(&self->selection, veil_selection_unref);
    drop_predictions(self);
    for (guint kind = 0; kind < VEIL_VARIABLE_COUNT; kind++)
        drop_work(&self->works[kind]);

    g_ptr_array_set_size(self->variables, 0);
    g_ptr_array_set_size(self->variables, VEIL_VARIABLE_COUNT);
    for (guint32 column = 0; column < veil_cohort_count_variables(self->cohort); column++)
        g_ptr_array_add(self->variables, veil_variable_new_column(self->cohort, column));
    set_kind(self, VEIL_VARIABLE_OUTCOME, veil_variable_new_outcome(self->cohort));
    adopt_audit(self);
    g_signal_emit_by_name(self, "cohort-changed");
    g_signal_emit_by_name(self, "selection-changed");
    g_signal_emit_by_name(self, "variables-changed");
}

VeilExplorer *veil_explorer_new(VeilWorkspace *workspace, VeilProgressStrip *strip)
{
    VeilExplorer *self = g_object_new(VEIL_TYPE_EXPLORER, NULL);
    self->workspace = g_object_ref(workspace);
    self->strip = strip;
    g_signal_connect_object(workspace, "findings-changed", G_CALLBACK(on_findings_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}

static void finalize(GObject *object)
{
    VeilExplorer *self = VEIL_EXPLORER(object);
    for (guint kind = 0; kind < VEIL_VARIABLE_COUNT; kind++)
        drop_work(&self->works[kind]);
    veil_job_free(self->search);
    veil_selection_unref(self->selection);
    g_clear_pointer(&self->audit, veil_result_unref);
    g_clear_pointer(&self->predictions, veil_out_of_fold_free);
    g_ptr_array_unref(self->variables);
    veil_cohort_unref(self->cohort);
    g_object_unref(self->workspace);
    G_OBJECT_CLASS(veil_explorer_parent_class)->finalize(object);
}

static void veil_explorer_class_init(VeilExplorerClass *class)
{
    static const char *const signals[] = {"cohort-changed", "selection-changed",
                                          "variables-changed"};
    G_OBJECT_CLASS(class)->finalize = finalize;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        g_signal_new(signals[i], VEIL_TYPE_EXPLORER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, 0);
}

static void veil_explorer_init(VeilExplorer *self)
{
    self->variables = g_ptr_array_new_with_free_func((GDestroyNotify)veil_variable_unref);
    veil_settings_init(veil_fold_settings, &self->fold_settings);
    for (guint kind = 0; kind < VEIL_VARIABLE_COUNT; kind++)
        self->works[kind] = (Work){.explorer = self, .kind = kind};
}
