/* "Validate a Model" in the real window, on a table with other names and other classes. */
#include "app/driver.h"
#include "app/frame/dialog-frame.h"
#include "base/number.h"
#include "support/hospital.h"

static void wait_for_work(GtkWidget *dialog)
{
    veil_drive_wait_until(!veil_dialog_frame_is_busy(veil_dialog_frame_of(dialog)));
    veil_drive_settle(dialog);
}

static void look(GtkWidget *dialog, const char *name)
{
    wait_for_work(dialog);
    veil_drive_assert_named(dialog);
    veil_drive_assert_fits(dialog);
    g_assert_cmpint(gtk_widget_get_width(dialog), <=, 1024);
    g_assert_cmpint(gtk_widget_get_height(dialog), <=, 600);
    veil_drive_screenshot(dialog, name);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer text)
{
    *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

/* The window shows what its own command gives. */
static void check_against_command(GtkWidget *result)
{
    g_autofree char *command = NULL;
    veil_drive_activate(veil_drive_find(result, "export_button"), "export.copy-command", NULL);
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(result), NULL, on_pasted,
                                  (gpointer)&command);
    veil_drive_wait_until(command != NULL);
    *strstr(command, " --plot") = '\0';
    g_autoptr(JsonObject) json = veil_test_run_cli_json("%s", command + strlen("graphveil-cli"));
    g_assert_true(veil_drive_shows_text(
        result, veil_number_show_fixed(json_object_get_double_member(json, "auc"), 3).text));
    static const char *const keys[] = {"threshold", "sensitivity", "specificity", "ppv", "npv"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_assert_true(veil_drive_shows_text(
            result,
            veil_number_show_percent(json_object_get_double_member(json, keys[i]), 1).text));
}

static void explore(GtkWidget *result)
{
    g_assert_true(veil_drive_shows_text(result, "better than chance"));
    g_assert_true(veil_drive_shows_text(result, "exact, not private"));
    look(result, "validation-roc");
    veil_drive_click(result, "show_calibration");
    look(result, "validation-calibration");
    veil_drive_click(result, "show_decision");
    look(result, "validation-decision");
    check_against_command(result);
    gtk_range_set_value(GTK_RANGE(veil_drive_find(result, "slider")), 7.3);
    g_assert_true(veil_drive_shows_text(result, "7.3%"));
    check_against_command(result);
}

static void test_matches_by_hand(void)
{
    g_autofree char *model = veil_test_release_hospital();
    g_autofree char *table = veil_test_write_hospital("other.csv", "Years,<b>EF,Status",
                                                      (const char *[]){"alive", "dead"}, 600, "");
    GtkWidget *window = veil_drive_open_window();
    veil_drive_activate(window, "share.validate", NULL);
    veil_drive_wait_until(veil_drive_get_dialog(window) != NULL);
    GtkWidget *dialog = veil_drive_get_dialog(window);
    veil_drive_activate(dialog, "apply.model", model);
    wait_for_work(dialog);
    g_autofree char *scorer = veil_test_scratch_path("scorer.py");
    veil_drive_activate(veil_drive_find(dialog, "export_model"), "model.export", scorer);
    look(dialog, "apply-export");
    g_assert_true(g_file_test(scorer, G_FILE_TEST_EXISTS));
    veil_drive_activate(dialog, "apply.table", table);
    look(dialog, "validate-columns");
    g_assert_true(veil_drive_shows_text(dialog, "lacks 2 columns"));
    g_assert_false(veil_drive_shows_text(dialog, "--match"));

    veil_drive_select(dialog, "column:age", "Years");
    g_assert_false(gtk_widget_is_sensitive(veil_drive_find(dialog, "validate")));
    veil_drive_select(dialog, "column:ef", "<b>EF");
    wait_for_work(dialog);
    veil_drive_click(dialog, "validate");
    wait_for_work(dialog);
    g_assert_true(veil_drive_shows_text(dialog, "lacks the outcome “outcome”"));
    veil_drive_select(dialog, "outcome", "Status");
    veil_drive_click(dialog, "validate");
    look(dialog, "validate-classes");
    g_assert_true(veil_drive_shows_text(dialog, "which the model does not know"));
    veil_drive_select(dialog, "value:alive", "well");
    veil_drive_select(dialog, "value:dead", "ill");
    veil_drive_click(dialog, "validate");
    veil_drive_wait_until(veil_drive_get_dialog(dialog) != NULL);
    GtkWidget *result = veil_drive_get_dialog(dialog);
    explore(result);

    GtkWidget *export = veil_drive_find(result, "export_button");
    g_autofree char *plot = veil_test_scratch_path("decision.png");
    veil_drive_activate(export, "export.save", plot);
    veil_drive_wait_until(g_file_test(plot, G_FILE_TEST_EXISTS));
    veil_drive_activate(export, "export.save", table);
    g_assert_true(gtk_widget_get_visible(veil_drive_find(result, "problem")));
    gtk_window_close(GTK_WINDOW(result));

    /* A column that was matched by name can be changed too. */
    g_autofree char *own = veil_test_write_hospital("own.csv", "age,ef,outcome",
                                                    (const char *[]){"well", "ill"}, 100, "");
    veil_drive_activate(dialog, "apply.table", own);
    look(dialog, "validate-by-name");
    veil_drive_select(dialog, "change", "ef");
    veil_drive_select(dialog, "column:ef", "age");
    wait_for_work(dialog);
    g_assert_true(veil_drive_shows_text(dialog, "both as “age” and as “ef”"));
    veil_drive_close_window(window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    g_test_add_func("/validating/by-hand", test_matches_by_hand);
    return g_test_run();
}
