#include "app/frame/page-actions.h"

#include "app/frame/export-button.h"
#include "app/widgets/job-bar.h"
#include "app/widgets/on-screen.h"

/* An entry applies its text when the focus leaves, as it would for a click on Run. */
static void apply_typing(GtkWindow *window)
{
    GtkWidget *focus = gtk_window_get_focus(window);
    if (!GTK_IS_TEXT(focus))
        return;
    g_autoptr(GtkWidget) text = g_object_ref(focus);
    gtk_window_set_focus(window, NULL);
    if (gtk_widget_get_mapped(text))
        gtk_text_grab_focus_without_selecting(GTK_TEXT(text));
}

static void pass_to_job_bar(GtkWidget *window, const char *name, G_GNUC_UNUSED GVariant *argument)
{
    if (g_str_equal(name, "win.run"))
        apply_typing(GTK_WINDOW(window));
    g_autofree char *action = g_strconcat("job", strchr(name, '.'), NULL);
    GtkWidget *bar = veil_find_on_screen(window, VEIL_TYPE_JOB_BAR);
    if (bar != NULL)
        gtk_widget_activate_action(bar, action, NULL);
}

static void export_figure(GtkWidget *window, G_GNUC_UNUSED const char *name,
                          G_GNUC_UNUSED GVariant *argument)
{
    GtkWidget *button = veil_find_on_screen(window, VEIL_TYPE_EXPORT_BUTTON);
    if (button != NULL && gtk_widget_is_sensitive(button))
        gtk_menu_button_popup(GTK_MENU_BUTTON(adw_bin_get_child(ADW_BIN(button))));
}

void veil_page_actions_install(GtkWidgetClass *window_class)
{
    gtk_widget_class_install_action(window_class, "win.run", NULL, pass_to_job_bar);
    gtk_widget_class_install_action(window_class, "win.pause", NULL, pass_to_job_bar);
    gtk_widget_class_install_action(window_class, "win.stop", NULL, pass_to_job_bar);
    gtk_widget_class_install_action(window_class, "win.export-figure", NULL, export_figure);
}
