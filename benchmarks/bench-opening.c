/* The longest time that the main loop is held while a wide table is opened in the window. */
#include "app/driver.h"
#include "stalls.h"

static void report(GtkWidget *window, const char *step)
{
    veil_drive_settle(window);
    veil_stalls_report(step);
}

static char *write_table(guint column_count)
{
    g_autoptr(GString) text = g_string_new("outcome");
    for (guint column = 1; column < column_count; column++)
        g_string_append_printf(text, ",gene%u", column);
    for (guint row = 0; row < 100; row++) {
        g_string_append(text, row % 2 ? "\nill" : "\nwell");
        for (guint column = 1; column < column_count; column++)
            g_string_append_printf(text, ",%u.5", (row * 31 + column * 17) % 29);
    }
    return veil_test_write_file("wide.csv", text->str, -1);
}

static void open_table(GtkWidget *window, guint column_count)
{
    g_autofree char *path = write_table(column_count);
    g_print("%u columns\n", column_count);
    veil_stalls_watch();
    veil_drive_activate(window, "win.open-source", path);
    veil_drive_wait_until(veil_drive_get_dialog(window) != NULL);
    GtkWidget *dialog = veil_drive_get_dialog(window);
    veil_drive_wait_until(veil_drive_shows_text(dialog, "100 rows"));
    report(dialog, "reading");

    GtkWidget *picker = veil_drive_find(dialog, "outcome");
    veil_drive_click(picker, "button");
    report(dialog, "listing the columns");
    gtk_editable_set_text(GTK_EDITABLE(veil_drive_find(picker, "search")), "gene449");
    report(dialog, "searching them");
    gtk_menu_button_popdown(GTK_MENU_BUTTON(veil_drive_find(picker, "button")));

    veil_drive_activate(dialog, "dialog.show-pane", "columns");
    report(dialog, "showing their roles");

    veil_drive_wait_until(gtk_widget_is_sensitive(veil_drive_find(dialog, "accept")));
    veil_drive_click(dialog, "accept");
    veil_drive_wait_until(veil_drive_get_dialog(window) == NULL);
    report(window, "building the cohort");
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    GtkWidget *window = veil_drive_open_window();
    open_table(window, 450);
    open_table(window, 20000);
    veil_drive_close_window(window);
    return 0;
}
