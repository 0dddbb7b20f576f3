#include "app/import/import-pane.h"

#define PANE_KEY "veil-import-pane"

gpointer veil_import_pane_get(GtkWidget *box)
{
    return g_object_get_data(G_OBJECT(box), PANE_KEY);
}

static void free_pane(gpointer data)
{
    VeilImportPane *pane = data;
    g_object_unref(pane->draft);
    g_free(pane);
}

static void on_shown(GtkWidget *box)
{
    VeilImportPane *pane = veil_import_pane_get(box);
    pane->is_showing = TRUE;
    pane->show(pane);
    pane->edition = pane->draft->edition;
    pane->is_showing = FALSE;
}

gpointer veil_import_pane_new(VeilImportDraft *draft, gsize size, void (*show)(gpointer pane))
{
    VeilImportPane *pane = g_malloc0(size);
    pane->draft = g_object_ref(draft);
    pane->box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 12));
    pane->show = show;
    gtk_widget_add_css_class(GTK_WIDGET(pane->box), "import-pane");
    g_object_set_data_full(G_OBJECT(pane->box), PANE_KEY, pane, free_pane);
    g_signal_connect_object(draft, "shown", G_CALLBACK(on_shown), pane->box, G_CONNECT_SWAPPED);
    return pane;
}

GtkListBox *veil_import_list_new(void)
{
    GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_widget_add_css_class(list, "boxed-list");
    return GTK_LIST_BOX(list);
}

void veil_import_row_set_subtitle(GtkWidget *row, const char *subtitle)
{
    adw_action_row_set_subtitle(ADW_ACTION_ROW(row), subtitle != NULL ? subtitle : "");
}

GtkWidget *veil_import_row_new(const char *title, const char *subtitle, gpointer control)
{
    GtkWidget *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "focusable", FALSE, NULL);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), title);
    veil_import_row_set_subtitle(row, subtitle);
    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), control);
    return row;
}

VeilColumnPicker *veil_import_picker_new(const char *name, const char *title, const char *none,
                                         gboolean is_optional)
{
    return g_object_new(VEIL_TYPE_COLUMN_PICKER, "name", name, "title", title, "none-label", none,
                        "optional", is_optional, NULL);
}

void veil_import_name(gpointer widget, const char *title)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
}

GtkDropDown *veil_import_drop_down_new(const char *name, const char *title,
                                       const char *const *choices)
{
    GtkWidget *drop_down = gtk_drop_down_new_from_strings(choices);
    gtk_widget_set_name(drop_down, name);
    veil_import_name(drop_down, title);
    return GTK_DROP_DOWN(drop_down);
}

GtkWidget *veil_import_button_new(const char *name, const char *label, GCallback clicked,
                                  gpointer data)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "name", name, "label", label, "halign",
                                     GTK_ALIGN_START, NULL);
    g_signal_connect_swapped(button, "clicked", clicked, data);
    return button;
}

void veil_import_box_empty(GtkBox *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box))) != NULL;)
        gtk_box_remove(box, child);
}
