#include "app/widgets/focus.h"

void veil_focus_set_sensitive(GtkWidget *widget, gboolean is_sensitive)
{
    GtkRoot *root = gtk_widget_get_root(widget);
    GtkWidget *focus = root != NULL ? gtk_root_get_focus(root) : NULL;
    if (!is_sensitive && focus != NULL && gtk_widget_is_ancestor(focus, widget))
        gtk_root_set_focus(root, NULL);
    gtk_widget_set_sensitive(widget, is_sensitive);
}

static void leave_closed_menu(GtkWindow *window)
{
    GtkWidget *focus = gtk_window_get_focus(window);
    GtkWidget *menu = focus != NULL ? gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER_MENU) : NULL;
    if (menu != NULL && !gtk_widget_get_visible(menu))
        gtk_widget_grab_focus(gtk_widget_get_parent(menu));
}

void veil_focus_keep_in_sight(GtkWindow *window)
{
    g_signal_connect(window, "notify::focus-widget", G_CALLBACK(leave_closed_menu), NULL);
}

static gboolean (*grab_for_label)(GtkWidget *);

static gboolean grab_from_somewhere(GtkWidget *label)
{
    GtkRoot *root = gtk_widget_get_root(label);
    if (gtk_root_get_focus(root) == NULL && gtk_widget_get_focusable(label))
        gtk_root_set_focus(root, label);
    GtkWidget *before = gtk_root_get_focus(root);
    G_GNUC_UNUSED g_autoptr(GtkWidget) held = before != NULL ? g_object_ref(before) : NULL;
    return grab_for_label(label);
}

void veil_focus_mend_links(void)
{
    GtkWidgetClass *class = g_type_class_ref(GTK_TYPE_LABEL);
    if (class->grab_focus == grab_from_somewhere)
        return;
    grab_for_label = class->grab_focus;
    class->grab_focus = grab_from_somewhere;
}

static gboolean hide_if_popover(G_GNUC_UNUSED GSignalInvocationHint *hint,
                                G_GNUC_UNUSED guint count, const GValue *arguments,
                                G_GNUC_UNUSED gpointer unused)
{
    GtkWidget *unmapped = g_value_get_object(&arguments[0]);
    if (GTK_IS_POPOVER(unmapped))
        gtk_widget_hide(unmapped);
    return TRUE;
}

void veil_focus_release_from_popovers(void)
{
    static gulong hook;
    g_type_class_ref(GTK_TYPE_WIDGET);
    if (hook == 0)
        hook = g_signal_add_emission_hook(g_signal_lookup("unmap", GTK_TYPE_WIDGET), 0,
                                          hide_if_popover, NULL, NULL);
}
