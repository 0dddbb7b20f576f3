#include "app/share/class-ticks.h"

#include "app/widgets/label.h"
#include "base/i18n.h"

enum {
    COLUMNS = 2,
    MAX_OFFERED = 8
};

struct _VeilClassTicks {
    GtkBox parent;
    GtkGrid *grid;
    GtkEditable *list;
};

G_DEFINE_FINAL_TYPE(VeilClassTicks, veil_class_ticks, GTK_TYPE_BOX)

static const char *get_class(GtkCheckButton *check)
{
    return gtk_label_get_text(GTK_LABEL(gtk_check_button_get_child(check)));
}

static GStrv split_list(VeilClassTicks *self)
{
    GStrv values = g_strsplit(gtk_editable_get_text(self->list), "|", -1);
    for (char **value = values; *value != NULL; value++)
        g_strstrip(*value);
    return values;
}

static void on_toggled(VeilClassTicks *self, GtkCheckButton *check)
{
    g_auto(GStrv) values = split_list(self);
    const gboolean is_ticked = gtk_check_button_get_active(check);
    if (is_ticked == g_strv_contains((const char *const *)values, get_class(check)))
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **value = values; *value != NULL; value++)
        if (**value != '\0' && !g_str_equal(*value, get_class(check)))
            g_strv_builder_add(builder, *value);
    if (is_ticked)
        g_strv_builder_add(builder, get_class(check));
    g_auto(GStrv) wanted = g_strv_builder_end(builder);
    g_autofree char *text = g_strjoinv(" | ", wanted);
    gtk_editable_set_text(self->list, text);
}

static void show_ticks(VeilClassTicks *self)
{
    g_auto(GStrv) values = split_list(self);
    for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->grid)); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        GtkCheckButton *check = GTK_CHECK_BUTTON(child);
        gtk_check_button_set_active(check,
                                    g_strv_contains((const char *const *)values, get_class(check)));
    }
}

void veil_class_ticks_follow(VeilClassTicks *self, GtkEditable *list)
{
    self->list = list;
    g_signal_connect_object(list, "changed", G_CALLBACK(show_ticks), self, G_CONNECT_SWAPPED);
}

void veil_class_ticks_offer(VeilClassTicks *self, const char *const *classes)
{
    while (!veil_class_ticks_is_empty(self))
        gtk_grid_remove(self->grid, gtk_widget_get_first_child(GTK_WIDGET(self->grid)));
    if (classes == NULL || g_strv_length((GStrv)classes) > MAX_OFFERED)
        return;
    for (int i = 0; classes[i] != NULL; i++) {
        g_autofree char *name = g_strconcat("class-", classes[i], NULL);
        GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", name, "child",
                                        veil_label_new_line(classes[i], "", 14), NULL);
        gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       classes[i], -1);
        /* The list cannot hold its own separator. */
        gtk_widget_set_sensitive(check, strchr(classes[i], '|') == NULL);
        g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_toggled), self);
        gtk_grid_attach(self->grid, check, i % COLUMNS, i / COLUMNS, 1, 1);
    }
    show_ticks(self);
}

gboolean veil_class_ticks_is_empty(VeilClassTicks *self)
{
    return gtk_widget_get_first_child(GTK_WIDGET(self->grid)) == NULL;
}

static void veil_class_ticks_class_init(G_GNUC_UNUSED VeilClassTicksClass *class)
{
}

static void veil_class_ticks_init(VeilClassTicks *self)
{
    GtkWidget *advice = veil_label_new_wrapped(
        _("Your table has these values. Tick those that you knew to be possible without looking, "
          "and type any others below."),
        "caption");
    gtk_label_set_max_width_chars(GTK_LABEL(advice), 20);
    self->grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);
    gtk_box_append(GTK_BOX(self), advice);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->grid));
}
