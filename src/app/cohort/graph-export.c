#include "app/cohort/graph-export.h"

#include "app/cohort/cohort-tasks.h"
#include "app/frame/destination.h"
#include "app/frame/file-chooser.h"
#include "base/file.h"
#include "base/i18n.h"

struct _VeilGraphExport {
    GtkBox parent;
    VeilWorkspace *workspace;
    const char *suffix; /* of the last choice, for a name typed without one */
    GPtrArray *jobs;
};

G_DEFINE_FINAL_TYPE(VeilGraphExport, veil_graph_export, GTK_TYPE_BOX)

static void on_saving(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilGraphExport *self = data;
    if (status->state == VEIL_JOB_FINISHED) {
        g_autofree char *name = veil_job_take_snapshot(job);
        veil_workspace_toast(self->workspace,
                             veil_cohort_is_made_up(veil_workspace_get_cohort(self->workspace))
                                 ? _("Saved “%s”")
                                 : _("Saved “%s”. It holds real patients and is not private"),
                             name);
    } else if (status->state == VEIL_JOB_FAILED) {
        veil_workspace_show_error(self->workspace, _("Could Not Export"), status->error);
    }
    if (veil_job_state_has_ended(status->state))
        g_ptr_array_remove_fast(self->jobs, job);
}

static void save(GtkWidget *widget, const char *path)
{
    VeilGraphExport *self = VEIL_GRAPH_EXPORT(widget);
    const VeilCohort *cohort = veil_workspace_get_cohort(self->workspace);
    g_autofree char *longer = g_strconcat(path, self->suffix, NULL);
    /* The chooser confirmed replacing `path`, but not `path` with a suffix added. */
    const gboolean stays = veil_file_has_suffix(path, ".graphml") ||
                           veil_file_has_suffix(path, ".csv") ||
                           g_file_test(longer, G_FILE_TEST_EXISTS);
    g_autoptr(GError) error = NULL;
    if (!veil_destination_check(stays ? path : longer, NULL, &error)) {
        veil_workspace_show_error(self->workspace, _("Could Not Export"), error);
        return;
    }
    VeilCohortTask *task = veil_cohort_task_new(cohort, &cohort->settings);
    task->path = g_strdup(stays ? path : longer);
    VeilJob *job = veil_job_new(1);
    veil_job_watch(job, on_saving, self);
    veil_job_start(job, veil_cohort_task_export, task, veil_cohort_task_free);
    g_ptr_array_add(self->jobs, job);
}

static void act(GtkWidget *widget, const char *name, GVariant *argument)
{
    VeilGraphExport *self = VEIL_GRAPH_EXPORT(widget);
    const char *text = g_variant_get_string(argument, NULL);
    if (g_str_equal(name, "links.save")) {
        save(widget, text);
        return;
    }
    self->suffix = g_str_equal(text, "csv") ? ".csv" : ".graphml";
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(widget, GTK_TYPE_POPOVER)));
    veil_choose_destination(widget, _("links"), self->suffix, save);
}

static void add_button(VeilGraphExport *self, const char *label, const char *action,
                       const char *tooltip)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", label, "tooltip-text", tooltip, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    gtk_box_append(GTK_BOX(self), button);
}

GtkWidget *veil_graph_export_new(VeilWorkspace *workspace)
{
    VeilGraphExport *self = g_object_new(VEIL_TYPE_GRAPH_EXPORT, "name", "export_links", "spacing",
                                         6, "homogeneous", TRUE, NULL);
    self->workspace = g_object_ref(workspace);
    add_button(self, _("Graph as GraphML"), "links.choose::graphml",
               _("Patients, columns and links, for networkx, igraph, Gephi or Cytoscape"));
    add_button(self, _("Links as CSV"), "links.choose::csv", _("A row for each link"));
    return GTK_WIDGET(self);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(VEIL_GRAPH_EXPORT(object)->jobs);
    g_object_unref(VEIL_GRAPH_EXPORT(object)->workspace);
    G_OBJECT_CLASS(veil_graph_export_parent_class)->finalize(object);
}

static void veil_graph_export_class_init(VeilGraphExportClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "links.choose", "s", act);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "links.save", "s", act);
}

static void veil_graph_export_init(VeilGraphExport *self)
{
    self->suffix = ".graphml";
    self->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)veil_job_free);
}
