/* A stand-in in the window: written again from the ledger, and then opened. */
#include "app/driver.h"
#include "privacy/ledger.h"

static gint64 release_stand_in(void)
{
    g_autofree char *path = veil_test_scratch_path("lost.csv");
    g_autoptr(JsonObject) card = veil_test_run_cli_json(
        "synthesise sample:breast-cancer --cohort Biopsies --epsilon 5 --one-row-each --ranges "
        "'%s' -o '%s'",
        g_test_get_filename(G_TEST_DIST, "..", "data", "samples", "breast-cancer-ranges.csv", NULL),
        path);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("Biopsies", NULL);
    return g_array_index(account->entries, VeilLedgerEntry, 0).number;
}

static void test_copy_opens_as_made_up(void)
{
    const gint64 number = release_stand_in();
    g_autofree char *path = veil_test_scratch_path("copy.csv");
    GtkWidget *window = veil_drive_open_window();
    veil_drive_activate(window, "share.ledger", NULL);
    GtkWidget *dialog = veil_drive_get_dialog(window);
    veil_drive_wait_until(veil_drive_shows_text(dialog, "Save Stand-in…"));
    veil_drive_screenshot(dialog, "stand-in-ledger");
    gtk_widget_activate_action(dialog, "ledger.save", "(xs)", number, path);
    veil_drive_wait_until(veil_drive_shows_text(dialog, "copy.csv"));
    gtk_window_close(GTK_WINDOW(dialog));

    veil_window_open(VEIL_WINDOW(window), path);
    veil_drive_wait_until(veil_drive_get_dialog(window) != NULL);
    dialog = veil_drive_get_dialog(window);
    veil_drive_wait_until(gtk_widget_is_sensitive(veil_drive_find(dialog, "accept")));
    veil_drive_screenshot(dialog, "stand-in-import");
    veil_drive_click(dialog, "accept");
    veil_drive_wait_until(veil_drive_shows_text(window, "safe to share"));
    veil_drive_screenshot(window, "stand-in-cohort");
    g_assert_true(veil_drive_shows_text(window, "copy.csv (made up)"));
    veil_drive_close_window(window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    g_test_add_func("/stand-in/copy-opens-as-made-up", test_copy_opens_as_made_up);
    return g_test_run();
}
