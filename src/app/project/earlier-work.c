#include "app/project/earlier-work.h"

#include "app/project/recent.h"
#include "app/project/recovery.h"
#include "app/widgets/label.h"
#include "base/i18n.h"

#define ITEM_KEY "veil-item"

struct _VeilEarlierWork {
    GtkBox parent;
    GCancellable *looking; /* for the recent files, which may be on a slow network */
};

G_DEFINE_FINAL_TYPE(VeilEarlierWork, veil_earlier_work, GTK_TYPE_BOX)

static void refresh(VeilEarlierWork *self);

static GtkListBox *add_list(VeilEarlierWork *self, const char *heading)
{
    GtkListBox *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                                    "margin-bottom", 18, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(list), "boxed-list");
    gtk_accessible_update_property(GTK_ACCESSIBLE(list), GTK_ACCESSIBLE_PROPERTY_LABEL, heading,
                                   -1);
    gtk_box_append(GTK_BOX(self), veil_label_new_wrapped(heading, "heading"));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(list));
    return list;
}

/* One, but no limit for a short text: GTK 4.8 cannot measure one narrower than an ellipsis. */
static int count_lines(const char *text)
{
    return g_utf8_strlen(text, -1) > 10 ? 1 : 0;
}

static void set_subtitle(AdwActionRow *row, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_action_row_set_subtitle(row, markup);
    adw_action_row_set_subtitle_lines(row, count_lines(text));
}

static AdwActionRow *add_row(GtkListBox *list, const char *title, const char *subtitle)
{
    g_autofree char *markup = g_markup_escape_text(title, -1);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", markup, "title-lines", count_lines(title), NULL);
    set_subtitle(row, subtitle);
    gtk_list_box_append(list, GTK_WIDGET(row));
    return row;
}

/* `item` goes with the button, for `clicked` to find. */
static GtkWidget *add_button(VeilEarlierWork *self, AdwActionRow *row, const char *name,
                             const char *description, const char *item, GCallback clicked)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "name", name, "valign", GTK_ALIGN_CENTER,
                                     "tooltip-text", description, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   description, -1);
    g_object_set_data_full(G_OBJECT(button), ITEM_KEY, g_strdup(item), g_free);
    g_signal_connect_swapped(button, "clicked", clicked, self);
    adw_action_row_add_suffix(row, button);
    return button;
}

/* ---- Work that was left unsaved ---- */

static void on_recover(VeilEarlierWork *self, GObject *button)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.recover", "s",
                               g_object_get_data(button, ITEM_KEY));
}

static void on_discard_answered(VeilEarlierWork *self, const char *answer, GObject *dialog)
{
    if (!g_str_equal(answer, "lose"))
        return;
    VeilRecovery *recovery = veil_recovery_claim(g_object_get_data(dialog, ITEM_KEY), NULL);
    if (recovery != NULL)
        veil_recovery_take_over(recovery);
    veil_recovery_unref(recovery);
    refresh(self);
}

static void on_discard(VeilEarlierWork *self, GObject *button)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), _("Discard the Unsaved Work?"),
        _("It cannot be recovered afterwards. Saved projects and tables are not touched.")));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "lose", _("_Discard"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "lose", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "cancel");
    g_object_set_data_full(G_OBJECT(dialog), ITEM_KEY,
                           g_strdup(g_object_get_data(button, ITEM_KEY)), g_free);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_discard_answered), self,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void add_leftover(VeilEarlierWork *self, GtkListBox *list, const VeilLeftover *leftover)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(leftover->time);
    /* Translators: a date and a time, as for strftime(). */
    g_autofree char *when = time != NULL ? g_date_time_format(time, _("%-e %B %Y, %R")) : NULL;
    AdwActionRow *row = add_row(list, leftover->name, when != NULL ? when : "");

    g_autofree char *recover = g_strdup_printf(_("Recover the Work on “%s”"), leftover->name);
    GtkWidget *button =
        add_button(self, row, "recover", recover, leftover->id, G_CALLBACK(on_recover));
    gtk_button_set_label(GTK_BUTTON(button), _("Recover"));
    gtk_widget_add_css_class(button, "suggested-action");

    g_autofree char *discard = g_strdup_printf(_("Discard the Work on “%s”"), leftover->name);
    button =
        add_button(self, row, "discard_recovered", discard, leftover->id, G_CALLBACK(on_discard));
    gtk_button_set_icon_name(GTK_BUTTON(button), "user-trash-symbolic");
    gtk_widget_add_css_class(button, "flat");
}

/* ---- Recent projects ---- */

static void on_forget(VeilEarlierWork *self, GObject *button)
{
    veil_recent_remove(g_object_get_data(button, ITEM_KEY));
    refresh(self);
}

static void on_recent_activated(GtkWidget *row)
{
    gtk_widget_activate_action(row, "win.open-path", "^ay",
                               g_object_get_data(G_OBJECT(row), ITEM_KEY));
}

static char *describe_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const char *home = g_get_home_dir();
    if (g_str_equal(folder, home))
        return g_strdup(_("Home"));
    const char *rest = g_str_has_prefix(folder, home) ? folder + strlen(home) : NULL;
    g_autofree char *shortened =
        rest != NULL && *rest == '/' ? g_strconcat("~", rest, NULL) : g_strdup(folder);
    return g_filename_display_name(shortened);
}

/* A missing project stays listed, since its drive may only be unplugged. */
static void on_looked(GObject *file, GAsyncResult *result, gpointer data)
{
    g_autoptr(GObject) row = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GFileInfo) info = g_file_query_info_finish(G_FILE(file), result, &error);
    if (info != NULL || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    g_autofree char *folder = describe_folder(g_object_get_data(row, ITEM_KEY));
    g_autofree char *text = g_strdup_printf(_("Not found in %s"), folder);
    set_subtitle(ADW_ACTION_ROW(row), text);
    adw_action_row_set_icon_name(ADW_ACTION_ROW(row), "dialog-warning-symbolic");
}

static void add_recent(VeilEarlierWork *self, GtkListBox *list, const char *path)
{
    g_autofree char *name = veil_recent_name(path);
    g_autofree char *folder = describe_folder(path);
    g_autofree char *shown = g_filename_display_name(path);
    AdwActionRow *row = add_row(list, name, folder);
    g_object_set(row, "name", "recent", "activatable", TRUE, "tooltip-text", shown, NULL);
    g_object_set_data_full(G_OBJECT(row), ITEM_KEY, g_strdup(path), g_free);
    g_signal_connect(row, "activated", G_CALLBACK(on_recent_activated), NULL);

    g_autofree char *forget = g_strdup_printf(_("Take “%s” Off This List"), name);
    GtkWidget *button = add_button(self, row, "forget_recent", forget, path, G_CALLBACK(on_forget));
    gtk_button_set_icon_name(GTK_BUTTON(button), "window-close-symbolic");
    gtk_widget_add_css_class(button, "flat");

    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_file_query_info_async(file, G_FILE_ATTRIBUTE_STANDARD_TYPE, G_FILE_QUERY_INFO_NONE,
                            G_PRIORITY_DEFAULT, self->looking, on_looked, g_object_ref(row));
}

/* ---- The widget ---- */

static void stop_looking(VeilEarlierWork *self)
{
    g_cancellable_cancel(self->looking);
    g_clear_object(&self->looking);
}

static void refresh(VeilEarlierWork *self)
{
    stop_looking(self);
    self->looking = g_cancellable_new();
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self))) != NULL;)
        gtk_box_remove(GTK_BOX(self), child);

    g_autoptr(GArray) leftovers = veil_recovery_list();
    GtkListBox *list =
        leftovers->len > 0 ? add_list(self, _("Graphveil Stopped Before This Was Saved")) : NULL;
    for (guint i = 0; i < leftovers->len; i++)
        add_leftover(self, list, &g_array_index(leftovers, VeilLeftover, i));

    g_auto(GStrv) paths = veil_recent_list();
    list = paths[0] != NULL ? add_list(self, _("Recent Projects")) : NULL;
    for (char **path = paths; *path != NULL; path++)
        add_recent(self, list, *path);
}

static void dispose(GObject *object)
{
    stop_looking(VEIL_EARLIER_WORK(object));
    G_OBJECT_CLASS(veil_earlier_work_parent_class)->dispose(object);
}

static void veil_earlier_work_class_init(VeilEarlierWorkClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void veil_earlier_work_init(VeilEarlierWork *self)
{
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
    g_signal_connect(self, "map", G_CALLBACK(refresh), NULL);
}
