/* The Generate page's rehearsal of a stand-in, in the real window. */
#include "app/driver.h"
#include "app/inputs.h"
#include "app/share/share-flow.h"
#include "app/widgets/live-figure.h"
#include "app/widgets/on-screen.h"
#include "app/widgets/stand-in-view.h"
#include "cohort/open.h"
#include "fidelity/cohort-rows.h"

static VeilCohort *open_table(GtkWidget *window, const char *path)
{
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)"outcome";
    VeilCohort *cohort = veil_cohort_open(path, NULL, &settings, NULL, NULL);
    veil_project_controller_begin(veil_window_get_project_controller(VEIL_WINDOW(window)), cohort);
    return cohort;
}

static void test_newest_epsilon_wins(void)
{
    GtkWidget *window = veil_drive_open_window();
    g_autofree char *path = veil_input_write_clinic("clinic.csv", 90);
    g_autoptr(VeilCohort) cohort = open_table(window, path);
    GtkWidget *page = veil_drive_show_page(window, "generate");
    VeilStandInView *view = VEIL_STAND_IN_VIEW(veil_drive_find_type(page, VEIL_TYPE_STAND_IN_VIEW));
    veil_drive_wait_until(veil_stand_in_view_get_rehearsal(view) != NULL);
    g_assert_true(veil_drive_shows_text(page, "costs nothing, and may not be shared"));
    g_assert_true(veil_drive_shows_text(page, "shows real patients"));
    g_assert_true(veil_drive_shows_text(page, "significance"));
    veil_drive_wait_until(veil_live_figure_is_drawn(
        VEIL_LIVE_FIGURE(veil_find_on_screen(page, VEIL_TYPE_LIVE_FIGURE))));

    for (int step = 1; step <= 7; step++)
        gtk_range_set_value(GTK_RANGE(veil_drive_find(page, "epsilon_scale")), step / 10.0);
    g_assert_null(veil_stand_in_view_get_rehearsal(view));
    veil_drive_wait_until(veil_stand_in_view_get_rehearsal(view) != NULL);
    g_autoptr(VeilRows) rows = veil_cohort_declare_rows(cohort, NULL, NULL);
    g_autoptr(VeilStandInRehearsal) expected = veil_stand_in_rehearse(
        rows, &(VeilStandInRehearsalSettings){5, 1e-5, .k = cohort->k}, NULL, NULL);
    static const char *const tabs[VEIL_FINDING_COUNT] = {"compare_columns", "compare_correlations",
                                                         "compare_homophily", "compare_model"};
    for (VeilStandInFinding finding = 0; finding < VEIL_FINDING_COUNT; finding++) {
        g_autofree char *sentence = veil_stand_in_rehearsal_tell(expected, finding);
        veil_drive_click(page, tabs[finding]);
        veil_drive_settle(window);
        g_assert_true(veil_drive_shows_text(page, sentence));
        veil_drive_assert_named(window);
    }
    veil_drive_assert_fits(window);
    veil_drive_click(page, "share_stand_in");
    veil_drive_wait_until(veil_find_on_screen(window, VEIL_TYPE_SHARE_FLOW) != NULL);
    veil_drive_close_window(window);
}

static void test_too_many_columns(void)
{
    g_autoptr(GString) table = g_string_new(NULL);
    for (guint row = 0; row <= 12; row++) {
        for (guint column = 0; column <= VEIL_MAX_STAND_IN_COLUMNS; column++)
            g_string_append_printf(table, row == 0 ? "c%u," : "%u.5,", column * (row + 1) + row);
        g_string_append(table, row == 0 ? "outcome\n" : row % 2 ? "ill\n" : "well\n");
    }
    GtkWidget *window = veil_drive_open_window();
    g_autofree char *path = veil_test_write_file("wide.csv", table->str, -1);
    veil_cohort_unref(open_table(window, path));
    GtkWidget *page = veil_drive_show_page(window, "generate");
    veil_drive_wait_until(veil_drive_shows_text(page, "at most 250 columns"));

    /* A cohort without a table has no stand-in. */
    g_autoptr(VeilCohort) synthetic = veil_cohort_open("synthetic", NULL, NULL, NULL, NULL);
    veil_workspace_set_cohort(veil_window_get_workspace(VEIL_WINDOW(window)), synthetic);
    g_assert_null(veil_find_on_screen(page, VEIL_TYPE_STAND_IN_VIEW));
    g_assert_false(gtk_widget_get_visible(veil_drive_find(page, "graph_kinds")));
    veil_drive_close_window(window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    g_test_add_func("/stand-in-panel/newest-epsilon-wins", test_newest_epsilon_wins);
    g_test_add_func("/stand-in-panel/too-many-columns", test_too_many_columns);
    return g_test_run();
}
