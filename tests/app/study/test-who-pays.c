/* Journeys through the Who Pays view of the real window. */
#include "app/driver.h"
#include "app/frame/export-button.h"
#include "app/study/study-page.h"
#include "app/study/who-pays-view.h"
#include "app/widgets/job-bar.h"

typedef struct {
    GtkWidget *window;
    GtkWidget *page;
    GtkWidget *view;
    VeilWorkspace *workspace;
} Visit;

static const VeilWhoPays *get_answer(const Visit *visit)
{
    return veil_who_pays_view_get_answer(VEIL_WHO_PAYS_VIEW(visit->view));
}

static gboolean is_busy(const Visit *visit)
{
    return veil_job_bar_is_busy(VEIL_JOB_BAR(veil_drive_find_type(visit->page, VEIL_TYPE_JOB_BAR)));
}

static void choose(const Visit *visit, const char *name, const char *item)
{
    GtkDropDown *drop_down = GTK_DROP_DOWN(veil_drive_find(visit->view, name));
    GtkStringList *items = GTK_STRING_LIST(gtk_drop_down_get_model(drop_down));
    guint index = 0;
    for (; g_strcmp0(gtk_string_list_get_string(items, index), item) != 0; index++)
        g_assert_nonnull(gtk_string_list_get_string(items, index));
    gtk_drop_down_set_selected(drop_down, index);
}

/* Opens the view while one quick method is being trained, and waits for the last answer. */
static Visit visit_view(const char *sample)
{
    Visit visit = {.window = veil_drive_open_window()};
    visit.workspace = veil_window_get_workspace(VEIL_WINDOW(visit.window));
    veil_drive_open_sample(visit.window, sample);
    visit.page = veil_drive_show_page(visit.window, "trade-off");
    visit.view = veil_drive_find_type(visit.page, VEIL_TYPE_WHO_PAYS_VIEW);
    veil_drive_click(visit.page, "method-gcn");
    veil_drive_click(visit.page, "method-additive");
    veil_drive_click(visit.page, "method-gap");
    veil_drive_type(visit.page, "epsilon", "0.03, 0.3, 3, inf");
    veil_drive_type(visit.page, "repeats", "2");
    if (is_busy(&visit))
        veil_drive_click(visit.page, "stop");
    veil_drive_wait_until(!is_busy(&visit));
    veil_drive_click(visit.page, "run");
    veil_drive_wait_until(veil_study_page_get_study(VEIL_STUDY_PAGE(visit.page)) != NULL);
    veil_drive_click(visit.page, "show_who_pays");
    veil_drive_screenshot(visit.window, "who-pays-running");
    veil_drive_wait_until(!is_busy(&visit) && get_answer(&visit) != NULL &&
                          get_answer(&visit)->study->is_complete &&
                          get_answer(&visit)->study->point_count == 4);
    return visit;
}

static double get_sensitivity(const Visit *visit)
{
    return get_answer(visit)->everyone[3].of[VEIL_RATE_SENSITIVITY].value;
}

static void check_threshold(const Visit *visit)
{
    const VeilStudy *study = get_answer(visit)->study;
    const double at_first = get_sensitivity(visit);
    GtkRange *slider = GTK_RANGE(veil_drive_find(visit->view, "threshold"));
    for (int percent = 49; percent >= 15; percent--)
        gtk_range_set_value(slider, percent);
    g_assert_cmpfloat(veil_workspace_get_findings(visit->workspace)->decision.threshold, ==, 0.15);
    veil_drive_wait_until(get_answer(visit)->question.decision.threshold == 0.15);
    g_assert_cmpfloat(get_sensitivity(visit), >, at_first);
    g_assert_true(get_answer(visit)->study == study);

    veil_workspace_set_decision(visit->workspace, (VeilDecision){0, 0.8});
    veil_drive_wait_until(get_answer(visit)->question.decision.positive == 0);
    g_assert_cmpfloat(gtk_range_get_value(slider), ==, 80);
    g_assert_cmpuint(
        gtk_drop_down_get_selected(GTK_DROP_DOWN(veil_drive_find(visit->view, "positive"))), ==, 0);

    choose(visit, "positive", study->cohort->class_names[1]);
    veil_drive_click(visit->view, "likeliest");
    veil_drive_wait_until(isnan(get_answer(visit)->question.decision.threshold));
    g_assert_cmpuint(veil_workspace_get_findings(visit->workspace)->decision.positive, ==, 1);
}

static void check_export_and_command(const Visit *visit)
{
    GtkWidget *button = veil_drive_find_type(visit->page, VEIL_TYPE_EXPORT_BUTTON);
    g_autofree char *path = veil_test_scratch_path("window.csv");
    veil_drive_activate(button, "export.save", path);
    g_autofree char *exported = NULL;
    veil_drive_wait_until(g_file_get_contents(path, &exported, NULL, NULL));
    veil_assert_contains(exported, ",subgroup,age,");

    g_autofree char *command = veil_who_pays_to_command(get_answer(visit));
    g_autofree char *again = veil_test_scratch_path("command.csv");
    g_auto(VeilCliResult) result = veil_test_run_cli("%s --csv '%s'", strchr(command, ' '), again);
    g_assert_cmpint(result.status, ==, 0);
    g_autofree char *reproduced = NULL;
    g_assert_true(g_file_get_contents(again, &reproduced, NULL, NULL));
    g_assert_cmpstr(reproduced, ==, exported);
}

/* The row of tools is at its fullest with the out-of-date mark. */
static void check_width(const Visit *visit)
{
    VeilJobBar *bar = VEIL_JOB_BAR(veil_drive_find_type(visit->page, VEIL_TYPE_JOB_BAR));
    veil_job_bar_set_out_of_date(bar, TRUE);
    veil_drive_screenshot(visit->window, "who-pays-out-of-date");
    int width = 0;
    gtk_widget_measure(visit->page, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
    g_assert_cmpint(width, <=, 1014);
    veil_job_bar_set_out_of_date(bar, FALSE);
}

static void test_journey(void)
{
    const Visit visit = visit_view("sample:flchain");
    g_assert_true(veil_drive_shows_text(visit.page, " finds "));
    veil_drive_assert_named(visit.window);
    veil_drive_screenshot(visit.window, "who-pays-classes");
    check_width(&visit);
    check_threshold(&visit);

    choose(&visit, "subgroup", "age");
    choose(&visit, "measure", "Specificity");
    gtk_range_set_value(GTK_RANGE(veil_drive_find(visit.view, "threshold")), 30);
    veil_drive_wait_until(get_answer(&visit)->question.decision.threshold == 0.3);
    g_assert_cmpuint(get_answer(&visit)->group_count, ==, 4);
    g_assert_true(veil_drive_shows_text(visit.page, "Specificity is lower for age"));
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       ADW_COLOR_SCHEME_FORCE_DARK);
    veil_drive_screenshot(visit.window, "who-pays-subgroups");
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_DEFAULT);
    check_export_and_command(&visit);

    veil_drive_click(visit.page, "show_table");
    g_assert_false(gtk_widget_get_mapped(visit.view));
    g_assert_true(veil_drive_shows_text(visit.page, "the best without privacy"));

    /* The next cohort has no such column. */
    veil_drive_click(visit.page, "show_who_pays");
    veil_drive_open_sample(visit.window, "sample:breast-cancer");
    veil_drive_show_page(visit.window, "trade-off");
    veil_drive_wait_until(get_answer(&visit) != NULL);
    g_assert_cmpuint(get_answer(&visit)->study->cohort->patient_count, ==, 569);
    g_assert_null(veil_who_pays_get_column(get_answer(&visit)));
    g_assert_true(isnan(get_answer(&visit)->question.decision.threshold));
    veil_drive_close_window(visit.window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    g_test_add_func("/who-pays/journey", test_journey);
    return g_test_run();
}
