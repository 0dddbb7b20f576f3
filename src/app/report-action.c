#include "app/report-action.h"

#include "app/frame/file-chooser.h"
#include "app/widgets/progress-strip.h"
#include "base/i18n.h"
#include "report/report.h"

#define WORKSPACE_KEY "veil-report-workspace"

typedef struct {
    VeilFindings findings;
    char *path;
} Export;

static void free_export(gpointer data)
{
    Export *export = data;
    veil_findings_clear(&export->findings);
    g_free(export->path);
    g_free(export);
}

static gboolean write_report(VeilJob *job, gpointer data, GError **error)
{
    const Export *export = data;
    if (!veil_report_write(&(VeilReportRequest){.findings = &export->findings}, export->path, NULL,
                           job, error))
        return FALSE;
    veil_job_publish(job, g_filename_display_basename(export->path), g_free);
    return TRUE;
}

static VeilWorkspace *get_workspace(GtkWidget *window)
{
    return g_object_get_data(G_OBJECT(window), WORKSPACE_KEY);
}

static void refuse(GtkWidget *window, const GError *error)
{
    veil_workspace_show_error(get_workspace(window), _("Could Not Export the Report"), error);
}

static void on_ended(VeilJob *job, const VeilJobStatus *status, gpointer window)
{
    if (status->state == VEIL_JOB_FINISHED) {
        g_autofree char *name = veil_job_take_snapshot(job);
        veil_workspace_toast(get_workspace(window), _("Saved “%s”"), name);
    } else if (status->error != NULL) {
        refuse(window, status->error);
    }
}

static void start(GtkWidget *window, const char *chosen)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = veil_complete_destination(chosen, ".pdf", &error);
    if (path == NULL) {
        refuse(window, error);
        return;
    }
    Export *export = g_new(Export, 1);
    *export = (Export){veil_findings_copy(veil_workspace_get_findings(get_workspace(window))),
                       g_steal_pointer(&path)};
    GObject *strip =
        gtk_widget_get_template_child(window, G_OBJECT_TYPE(window), "report_progress");
    veil_progress_strip_start(VEIL_PROGRESS_STRIP(strip), write_report, export, free_export,
                              on_ended, window);
}

static void choose(GtkWidget *window, G_GNUC_UNUSED const char *name,
                   G_GNUC_UNUSED GVariant *argument)
{
    const VeilFindings *findings = veil_workspace_get_findings(get_workspace(window));
    if (findings->cohort == NULL && veil_findings_get(findings, &veil_homophily_analysis) == NULL)
        veil_workspace_toast(get_workspace(window), "%s", _("Open a table of patients first"));
    else
        veil_choose_destination(window, _("privacy-report"), ".pdf", start);
}

static void write_to(GtkWidget *window, G_GNUC_UNUSED const char *name, GVariant *argument)
{
    start(window, g_variant_get_string(argument, NULL));
}

void veil_report_actions_install(GtkWidgetClass *window_class)
{
    /* A strip of its own, so that saving or opening something does not drop the report. */
    gtk_widget_class_bind_template_child_full(window_class, "report_progress", FALSE, 0);
    gtk_widget_class_install_action(window_class, "win.export-report", NULL, choose);
    gtk_widget_class_install_action(window_class, "win.write-report", "s", write_to);
}

void veil_report_actions_add(GtkWindow *window, VeilWorkspace *workspace)
{
    g_object_set_data(G_OBJECT(window), WORKSPACE_KEY, workspace);
}
