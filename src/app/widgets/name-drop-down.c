#include "app/widgets/name-drop-down.h"

#include "app/widgets/label.h"

enum {
    BUTTON_CHARACTERS = 18,
    LIST_CHARACTERS = 48,
    LONGEST_UNSEARCHED = 12,
};

/* In characters. */
typedef struct {
    int least;
    int most;
} Width;

static void set_up_name(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item,
                        const Width *width)
{
    GtkWidget *label = veil_label_new_line("", "", width->most);
    gtk_label_set_width_chars(GTK_LABEL(label), width->least);
    gtk_list_item_set_child(item, label);
}

static void bind_name(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item)
{
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                       gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

static GtkListItemFactory *new_factory(Width width)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    Width *kept = g_memdup2(&width, sizeof width);
    g_object_set_data_full(G_OBJECT(factory), "veil-width", kept, g_free);
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_name), kept);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_name), NULL);
    return factory;
}

void veil_drop_down_prepare_for_names(GtkDropDown *drop_down)
{
    veil_drop_down_prepare_for_names_within(drop_down, -1, BUTTON_CHARACTERS);
}

void veil_drop_down_prepare_for_names_within(GtkDropDown *drop_down, int least, int most)
{
    GtkExpression *text = gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string");
    gtk_drop_down_set_expression(drop_down, text);
    gtk_expression_unref(text);
    g_autoptr(GtkListItemFactory) for_button = new_factory((Width){least, most});
    g_autoptr(GtkListItemFactory) for_list =
        new_factory((Width){MAX(2 * least, -1), LIST_CHARACTERS});
    gtk_drop_down_set_factory(drop_down, for_button);
    gtk_drop_down_set_list_factory(drop_down, for_list);
}

static gboolean holds_names(GListModel *model, const char *const *names, guint count)
{
    if (model == NULL || g_list_model_get_n_items(model) != count)
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (!g_str_equal(gtk_string_list_get_string(GTK_STRING_LIST(model), i), names[i]))
            return FALSE;
    return TRUE;
}

void veil_drop_down_set_names(GtkDropDown *drop_down, const char *const *names)
{
    if (holds_names(gtk_drop_down_get_model(drop_down), names, g_strv_length((GStrv)names)))
        return;
    g_autoptr(GtkStringList) list = gtk_string_list_new(names);
    gtk_drop_down_set_model(drop_down, G_LIST_MODEL(list));
}

void veil_drop_down_offer_names(GtkDropDown *drop_down, const char *const *names, guint chosen)
{
    const guint count = g_strv_length((GStrv)names);
    veil_drop_down_set_names(drop_down, names);
    gtk_drop_down_set_enable_search(drop_down, count > LONGEST_UNSEARCHED);
    gtk_drop_down_set_selected(drop_down, chosen < count ? chosen : 0);
}

const char *veil_drop_down_get_name(GtkDropDown *drop_down)
{
    GtkStringObject *item = gtk_drop_down_get_selected_item(drop_down);
    return item != NULL ? gtk_string_object_get_string(item) : NULL;
}
