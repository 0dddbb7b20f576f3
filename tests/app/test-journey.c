/* A clinician's whole job in the real window: her workbook in, a project kept, a report out. */
#include "driver.h"
#include "inputs.h"

#include "app/study/study-page.h"
#include "app/widgets/job-bar.h"
#include "support/pdf.h"

#include <glib/gstdio.h>

static const VeilFindings *get_findings(GtkWidget *window)
{
    return veil_workspace_get_findings(veil_window_get_workspace(VEIL_WINDOW(window)));
}

static gboolean is_busy(GtkWidget *page)
{
    return veil_job_bar_is_busy(VEIL_JOB_BAR(veil_drive_find_type(page, VEIL_TYPE_JOB_BAR)));
}

static GtkWidget *await_dialog(GtkWidget *window, const char *text)
{
    veil_drive_wait_until(veil_drive_get_dialog(window) != NULL &&
                          veil_drive_shows_text(veil_drive_get_dialog(window), text));
    return veil_drive_get_dialog(window);
}

static void import(GtkWidget *window, const char *workbook)
{
    veil_drive_activate(window, "win.open-source", workbook);
    GtkWidget *dialog = await_dialog(window, "137 patients: 91 home, 46 readmitted");
    veil_drive_activate(dialog, "dialog.show-pane", "columns");
    veil_drive_settle(dialog);
    GtkWidget *search = veil_drive_find(dialog, "find_columns");
    gtk_editable_set_text(GTK_EDITABLE(search), "Bed");
    veil_drive_click(dialog, "tick_all");
    veil_drive_wait_until(veil_drive_shows_text(dialog, "3 columns are used"));
    veil_drive_screenshot(dialog, "journey-import");
    veil_drive_click(dialog, "accept");
    veil_drive_wait_until(get_findings(window)->positions != NULL);
}

/* Returns the sentence under the figure. */
static char *run_study(GtkWidget *window)
{
    GtkWidget *page = veil_drive_show_page(window, "trade-off");
    veil_drive_click(page, "method-additive");
    veil_drive_click(page, "method-gcn");
    veil_drive_click(page, "method-gap");
    veil_drive_type(page, "epsilon", "2, inf");
    veil_drive_type(page, "repeats", "3");
    veil_drive_wait_until(!is_busy(page));
    const VeilStudy *study = veil_findings_get(get_findings(window), &veil_trade_off_analysis);
    g_assert_true(study->is_complete);
    g_assert_cmpuint(study->point_count, ==, 2);
    g_assert_cmpuint(study->settings.repeats, ==, 3);
    char *sentence = veil_study_summarise(study, veil_score_for_cohort(study->cohort));
    veil_drive_wait_until(veil_drive_shows_text(page, sentence));
    return sentence;
}

static void save_and_quit(GtkWidget *window, const char *project)
{
    VeilProjectController *project_controller =
        veil_window_get_project_controller(VEIL_WINDOW(window));
    veil_project_controller_set_asking(project_controller, TRUE);
    veil_drive_activate(window, "app.quit", NULL);
    adw_message_dialog_response(ADW_MESSAGE_DIALOG(await_dialog(window, "Save Your Work?")),
                                "cancel");
    veil_drive_wait_until(veil_drive_get_dialog(window) == NULL);

    veil_project_controller_save_to(project_controller, project);
    veil_drive_wait_until(veil_drive_shows_text(window, "Saved “"));
    g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
    veil_drive_activate(window, "app.quit", NULL);
    veil_drive_wait_until(window == NULL);
    veil_job_wait_for_all();
}

static void reopen(GtkWidget *window, const char *project, const char *sentence)
{
    veil_drive_activate(window, "win.open-source", project);
    veil_drive_wait_until(veil_findings_get(get_findings(window), &veil_trade_off_analysis) !=
                          NULL);
    g_autoptr(VeilStudy) saved =
        veil_result_ref(veil_findings_get(get_findings(window), &veil_trade_off_analysis));
    GtkWidget *page = veil_drive_show_page(window, "trade-off");
    /* A study that ran again would be under way, or be another object. */
    g_assert_false(is_busy(page));
    g_assert_true(veil_study_page_get_study(VEIL_STUDY_PAGE(page)) == saved);
    g_assert_true(veil_drive_shows_text(page, sentence));
    g_assert_false(veil_project_controller_is_unsaved(
        veil_window_get_project_controller(VEIL_WINDOW(window))));
    veil_drive_screenshot(window, "journey-reopened");
}

static void check_report(const char *path, const char *sentence)
{
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
    g_auto(GStrv) pages = veil_test_read_pdf(path);
    const guint card = g_strv_length(pages) - 1;
    g_autofree char *exact = g_strdup_printf("Pages 1 to %u, this one included, hold exact", card);
    veil_assert_contains(pages[0], exact);
    veil_assert_contains(pages[0], sentence);
    g_autofree char *all = g_strjoinv(" ", pages);
    veil_assert_contains(all, "Investigator <b>R&D</b>");
    veil_assert_contains(all, "Patients 137");
    veil_assert_contains(all, "readmitted: 46 (33.6%)");
    veil_assert_contains(all, "Bed Sheet Admissions");
    veil_assert_contains(all, "CRP <mg/L>");
    g_assert_null(strstr(all, "References"));
    for (guint page = 0; page < card; page++) {
        veil_assert_contains(pages[page], "Not private: exact patient-derived figures");
        g_assert_null(strstr(pages[page], "W7-0"));
    }
    veil_assert_contains(pages[card], "Nothing has been released");
    g_assert_null(strstr(pages[card], "137"));
}

static void export_report(GtkWidget *window, const char *sentence)
{
    g_autofree char *absent = veil_test_scratch_path("absent");
    g_autofree char *nowhere = g_build_filename(absent, "board.pdf", NULL);
    veil_drive_activate(window, "win.export-report", NULL);
    GtkWidget *dialog = await_dialog(window, "Included sections");
    veil_drive_assert_named(dialog);
    gtk_editable_set_text(GTK_EDITABLE(veil_drive_find(dialog, "investigator")), "<b>R&D</b>");
    veil_drive_click(dialog, "methods");
    veil_drive_screenshot(dialog, "journey-report");
    veil_drive_activate(dialog, "report.save", nowhere);
    veil_drive_wait_until(veil_drive_shows_text(dialog, "Cannot write"));

    g_autofree char *typed = veil_test_scratch_path("board");
    g_autofree char *path = g_strconcat(typed, ".pdf", NULL);
    veil_drive_activate(dialog, "report.save", typed);
    veil_drive_wait_until(veil_drive_shows_text(window, "Saved “board.pdf”"));
    check_report(path, sentence);

    veil_drive_activate(window, "win.export-report", NULL);
    dialog = await_dialog(window, "Included sections");
    g_assert_cmpstr(gtk_editable_get_text(GTK_EDITABLE(veil_drive_find(dialog, "investigator"))),
                    ==, "<b>R&D</b>");
    veil_drive_activate(dialog, "report.save", typed);
    g_assert_true(veil_drive_shows_text(dialog, "exists already"));
    gtk_window_close(GTK_WINDOW(dialog));
}

static void test_workbook_to_report(void)
{
    g_autofree char *workbook = veil_input_write_workbook();
    g_autofree char *project = veil_test_scratch_path("ward.graphveil");
    GtkWidget *window = veil_drive_open_window();
    import(window, workbook);
    g_autofree char *sentence = run_study(window);
    save_and_quit(window, project);

    /* The project must be enough. */
    g_assert_cmpint(g_remove(workbook), ==, 0);
    window = veil_drive_open_window();
    reopen(window, project, sentence);
    export_report(window, sentence);
    veil_drive_close_window(window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    g_test_add_func("/journey/workbook-to-report", test_workbook_to_report);
    return g_test_run();
}
