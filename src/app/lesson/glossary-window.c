#include "app/lesson/glossary-window.h"

#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "lesson/glossary.h"

struct _VeilGlossaryWindow {
    AdwWindow parent;
    GtkSearchEntry *search;
    GtkStack *stack;
    GtkScrolledWindow *scroller;
    GtkListBox *terms;
};

G_DEFINE_FINAL_TYPE(VeilGlossaryWindow, veil_glossary_window, ADW_TYPE_WINDOW)

static GtkWidget *new_row(const VeilTerm *term)
{
    GtkBox *words = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
    gtk_box_append(words, veil_label_new_wrapped(_(term->title), "heading"));
    gtk_box_append(words, veil_label_new_wrapped(_(term->sentence), "body"));
    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", words, "activatable", FALSE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(term->title), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   _(term->sentence), -1);
    return row;
}

static void show_terms(VeilGlossaryWindow *self)
{
    g_autoptr(GPtrArray) found =
        veil_glossary_search(gtk_editable_get_text(GTK_EDITABLE(self->search)));
    for (GtkListBoxRow *old; (old = gtk_list_box_get_row_at_index(self->terms, 0)) != NULL;)
        gtk_list_box_remove(self->terms, GTK_WIDGET(old));
    for (guint i = 0; i < found->len; i++)
        gtk_list_box_append(self->terms, new_row(found->pdata[i]));
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    gtk_stack_set_visible_child_name(self->stack, found->len > 0 ? "terms" : "none");
}

void veil_glossary_window_present(GtkWindow *parent)
{
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (VEIL_IS_GLOSSARY_WINDOW(window) && gtk_window_get_transient_for(window) == parent) {
            gtk_window_present(window);
            return;
        }
    }
    gtk_window_present(g_object_new(VEIL_TYPE_GLOSSARY_WINDOW, "transient-for", parent, NULL));
}

static void veil_glossary_window_class_init(VeilGlossaryWindowClass *class)
{
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Escape, 0, "window.close",
                                        NULL);
    veil_class_set_template(class, "glossary-window");
    veil_class_bind(class, VeilGlossaryWindow, search);
    veil_class_bind(class, VeilGlossaryWindow, stack);
    veil_class_bind(class, VeilGlossaryWindow, scroller);
    veil_class_bind(class, VeilGlossaryWindow, terms);
    veil_class_bind_callback(class, show_terms);
    veil_class_bind_callback(class, gtk_window_close);
}

static void veil_glossary_window_init(VeilGlossaryWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_search_entry_set_key_capture_widget(self->search, GTK_WIDGET(self));
    gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(self->search));
    show_terms(self);
}
