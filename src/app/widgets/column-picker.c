#include "app/widgets/column-picker.h"

#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"

#define COLUMN_KEY "veil-column"

enum {
    ROWS_AT_A_TIME = 16,
    NAME_CHARACTERS = 24,
};

struct _VeilColumnPicker {
    AdwBin parent;
    GtkMenuButton *button;
    GtkLabel *summary;
    GtkEditable *search;
    GtkScrolledWindow *scroller;
    GtkBox *list;
    GtkWidget *no_match;

    char *none_label;
    gboolean is_multiple;
    gboolean is_optional;

    VeilTable *table;
    gboolean *offered; /* NULL for all */
    gboolean *chosen;
    guint32 next_column; /* where the list goes on */
};

G_DEFINE_FINAL_TYPE(VeilColumnPicker, veil_column_picker, ADW_TYPE_BIN)

enum {
    PROP_TITLE = 1,
    PROP_NONE_LABEL,
    PROP_MULTIPLE,
    PROP_OPTIONAL
};

static guint32 count_columns(VeilColumnPicker *self)
{
    return self->table != NULL ? self->table->column_count : 0;
}

static gboolean is_offered(VeilColumnPicker *self, guint32 column)
{
    return self->offered == NULL || self->offered[column];
}

char *veil_title_column(const VeilTable *table, guint32 column)
{
    const char *name = table->columns[column].name;
    const gboolean is_named = table->has_header || table->columns[column].file_name != NULL;
    return is_named ? g_strdup(name) : g_strdup_printf(_("Column %s"), name);
}

static char *describe_column(const VeilColumn *column)
{
    const guint32 count = column->distinct_count;
    const VeilNumberText shown = veil_number_show_count(count);
    if (column->type == VEIL_COLUMN_NUMBER)
        return g_strdup_printf(ngettext("%s number", "%s different numbers", count), shown.text);
    if (column->type == VEIL_COLUMN_CATEGORY)
        return g_strdup_printf(ngettext("%s category", "%s categories", count), shown.text);
    return g_strdup(_("text"));
}

guint veil_column_picker_get_choice(VeilColumnPicker *self)
{
    for (guint32 column = 0; column < count_columns(self); column++)
        if (self->chosen[column])
            return column;
    return VEIL_UNSET;
}

GStrv veil_column_picker_get_names(VeilColumnPicker *self)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint32 column = 0; column < count_columns(self); column++)
        if (self->chosen[column])
            g_strv_builder_add(names, self->table->columns[column].name);
    return g_strv_builder_end(names);
}

static void update_summary(VeilColumnPicker *self)
{
    g_auto(GStrv) names = veil_column_picker_get_names(self);
    const guint count = g_strv_length(names);
    g_autofree char *text = NULL;
    if (count == 0)
        text = g_strdup(self->none_label);
    else if (count == 1)
        text = veil_title_column(self->table, veil_column_picker_get_choice(self));
    else
        text = g_strdup_printf(ngettext("%u column", "%u columns", count), count);
    gtk_label_set_text(self->summary, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->button),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

void veil_column_picker_choose(VeilColumnPicker *self, guint column)
{
    for (guint32 other = 0; other < count_columns(self); other++)
        self->chosen[other] = other == column;
    update_summary(self);
}

void veil_column_picker_set_names(VeilColumnPicker *self, const char *const *names)
{
    for (guint32 column = 0; column < count_columns(self); column++)
        self->chosen[column] =
            names != NULL && g_strv_contains(names, self->table->columns[column].name);
    update_summary(self);
}

static void on_toggled(VeilColumnPicker *self, GtkCheckButton *box)
{
    const guint column = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(box), COLUMN_KEY));
    if (self->is_multiple) {
        self->chosen[column] = gtk_check_button_get_active(box);
        update_summary(self);
    } else {
        veil_column_picker_choose(self, column);
        gtk_menu_button_popdown(self->button);
    }
    g_signal_emit_by_name(self, "changed");
}

static void append_row(VeilColumnPicker *self, guint column, const char *title, const char *detail)
{
    GtkWidget *content = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *label = veil_label_new_line(title, "", NAME_CHARACTERS);
    gtk_widget_set_hexpand(label, TRUE);
    gtk_box_append(GTK_BOX(content), label);
    gtk_box_append(GTK_BOX(content), veil_label_new_line(detail, "caption dim-label", -1));

    const gboolean is_none = column == VEIL_UNSET;
    const gboolean is_chosen =
        is_none ? veil_column_picker_get_choice(self) == VEIL_UNSET : self->chosen[column];
    g_autofree char *name =
        g_strconcat("column-", is_none ? "" : self->table->columns[column].name, NULL);
    GtkWidget *box = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", content, "name", name, "active",
                                  is_chosen, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(box), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    g_object_set_data(G_OBJECT(box), COLUMN_KEY, GUINT_TO_POINTER(column));
    g_signal_connect_swapped(box, "toggled", G_CALLBACK(on_toggled), self);
    if (!self->is_multiple)
        gtk_widget_add_css_class(box, "one-choice");
    gtk_box_append(self->list, box);
}

static void grow_list(VeilColumnPicker *self)
{
    g_autofree char *wanted = g_utf8_casefold(gtk_editable_get_text(self->search), -1);
    for (guint added = 0; added < ROWS_AT_A_TIME && self->next_column < count_columns(self);) {
        const guint32 column = self->next_column++;
        if (!is_offered(self, column))
            continue;
        g_autofree char *title = veil_title_column(self->table, column);
        g_autofree char *folded = g_utf8_casefold(title, -1);
        if (strstr(folded, wanted) == NULL)
            continue;
        g_autofree char *detail = describe_column(&self->table->columns[column]);
        append_row(self, column, title, detail);
        added++;
    }
}

static void restart_list(VeilColumnPicker *self)
{
    GtkWidget *list = GTK_WIDGET(self->list);
    for (GtkWidget *row; (row = gtk_widget_get_first_child(list)) != NULL;)
        gtk_box_remove(self->list, row);
    self->next_column = 0;
    if (self->is_optional && gtk_editable_get_text(self->search)[0] == '\0')
        append_row(self, VEIL_UNSET, self->none_label, "");
    grow_list(self);
    gtk_widget_set_visible(self->no_match, gtk_widget_get_first_child(list) == NULL);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
}

static void on_shown(VeilColumnPicker *self)
{
    gtk_editable_set_text(self->search, "");
    restart_list(self);
}

static void on_scrolled(VeilColumnPicker *self, GtkAdjustment *position)
{
    const double page = gtk_adjustment_get_page_size(position);
    const double value = gtk_adjustment_get_value(position);
    if (value > 0 && value + 1.5 * page >= gtk_adjustment_get_upper(position))
        grow_list(self);
}

static void on_search_activated(VeilColumnPicker *self)
{
    GtkWidget *first = gtk_widget_get_first_child(GTK_WIDGET(self->list));
    if (first != NULL && gtk_editable_get_text(self->search)[0] != '\0')
        gtk_widget_activate(first);
}

static void forget_table(VeilColumnPicker *self)
{
    g_clear_pointer(&self->table, veil_table_unref);
    g_clear_pointer(&self->offered, g_free);
    g_clear_pointer(&self->chosen, g_free);
}

void veil_column_picker_set_table(VeilColumnPicker *self, const VeilTable *table,
                                  const gboolean *offered)
{
    g_auto(GStrv) names = veil_column_picker_get_names(self);
    gtk_menu_button_popdown(self->button);
    forget_table(self);
    self->table = veil_table_ref(table);
    self->offered = g_memdup2(offered, table->column_count * sizeof(gboolean));
    self->chosen = g_new(gboolean, table->column_count);
    for (guint32 column = 0; column < table->column_count; column++)
        self->chosen[column] =
            is_offered(self, column) &&
            g_strv_contains((const char *const *)names, table->columns[column].name);
    update_summary(self);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    VeilColumnPicker *self = VEIL_COLUMN_PICKER(object);
    switch (id) {
    case PROP_TITLE:
        gtk_accessible_update_property(GTK_ACCESSIBLE(self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       g_value_get_string(value), -1);
        break;
    case PROP_NONE_LABEL:
        g_free(self->none_label);
        self->none_label = g_value_dup_string(value);
        break;
    case PROP_MULTIPLE:
        self->is_multiple = g_value_get_boolean(value);
        break;
    case PROP_OPTIONAL:
        self->is_optional = g_value_get_boolean(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void finalize(GObject *object)
{
    VeilColumnPicker *self = VEIL_COLUMN_PICKER(object);
    forget_table(self);
    g_free(self->none_label);
    G_OBJECT_CLASS(veil_column_picker_parent_class)->finalize(object);
}

static void veil_column_picker_class_init(VeilColumnPickerClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->finalize = finalize;
    GParamSpec *properties[] = {
        [PROP_TITLE] = g_param_spec_string("title", NULL, NULL, NULL, G_PARAM_WRITABLE),
        [PROP_NONE_LABEL] = g_param_spec_string("none-label", NULL, NULL, NULL, G_PARAM_WRITABLE),
        [PROP_MULTIPLE] = g_param_spec_boolean("multiple", NULL, NULL, FALSE, G_PARAM_WRITABLE),
        [PROP_OPTIONAL] = g_param_spec_boolean("optional", NULL, NULL, FALSE, G_PARAM_WRITABLE),
    };
    for (guint id = PROP_TITLE; id < G_N_ELEMENTS(properties); id++)
        g_object_class_install_property(object_class, id, properties[id]);
    g_signal_new("changed", VEIL_TYPE_COLUMN_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);

    veil_class_set_template(class, "column-picker");
    veil_class_bind(class, VeilColumnPicker, button);
    veil_class_bind(class, VeilColumnPicker, summary);
    veil_class_bind(class, VeilColumnPicker, search);
    veil_class_bind(class, VeilColumnPicker, scroller);
    veil_class_bind(class, VeilColumnPicker, list);
    veil_class_bind(class, VeilColumnPicker, no_match);
    veil_class_bind_callback(class, on_shown);
    veil_class_bind_callback(class, on_search_activated);
    veil_class_bind_callback(class, restart_list);
}

static void veil_column_picker_init(VeilColumnPicker *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "value-changed",
                            G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->search, "stop-search", G_CALLBACK(gtk_menu_button_popdown),
                             self->button);
}
