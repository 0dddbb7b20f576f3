#include "app/report-action.h"

#include "app/frame/report-dialog.h"
#include "base/i18n.h"

#define WORKSPACE_KEY "veil-report-workspace"

static void open_dialog(GtkWidget *window, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED GVariant *argument)
{
    VeilWorkspace *workspace = g_object_get_data(G_OBJECT(window), WORKSPACE_KEY);
    const VeilReportRequest request = {.findings = veil_workspace_get_findings(workspace)};
    if (request.findings->cohort == NULL &&
        veil_findings_get(request.findings, &veil_homophily_analysis) == NULL)
        veil_workspace_toast(workspace, "%s", _("Open a table of patients first"));
    else
        gtk_window_present(
            GTK_WINDOW(veil_report_dialog_new(GTK_WINDOW(window), &request, workspace)));
}

void veil_report_actions_install(GtkWidgetClass *window_class)
{
    gtk_widget_class_install_action(window_class, "win.export-report", NULL, open_dialog);
}

void veil_report_actions_add(GtkWindow *window, VeilWorkspace *workspace)
{
    g_object_set_data(G_OBJECT(window), WORKSPACE_KEY, workspace);
}
