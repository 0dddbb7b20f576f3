#include "app/share/match-list.h"

#include "app/widgets/name-drop-down.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"

#include <adwaita.h>

enum {
    OPEN_AT_ONCE = 12, /* a drop-down is slow to make, so further columns wait their turn */
    MOST_VALUES = 24,
    NAME_CHARACTERS = 20
};

#define SKIPPED_KEY "veil-skipped"
#define VALUE_KEY "veil-value"

struct _VeilMatchList {
    GtkBox parent;
    GtkListBox *column_rows;
    AdwActionRow *by_name_row;
    GtkDropDown *change;
    GtkListBox *outcome_rows;
    AdwActionRow *outcome_row;
    GtkDropDown *outcome;
    GtkDropDown *positive;

    VeilMatching *matching;   /* by name alone; NULL while it is being replaced */
    GtkDropDown **columns;    /* for each of the dictionary's; NULL until it has a row */
    guint column_row_count;   /* those that have */
    GPtrArray *value_choices; /* GtkDropDown */
};

G_DEFINE_FINAL_TYPE(VeilMatchList, veil_match_list, GTK_TYPE_BOX)

static guint columns_changed;
static guint outcome_changed;

/* ---- Drop-downs ---- */

/* The place among the names that were offered, or VEIL_UNSET. */
static guint get_choice(GtkDropDown *drop_down)
{
    const guint selected = gtk_drop_down_get_selected(drop_down);
    const guint skipped = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(drop_down), SKIPPED_KEY));
    return selected >= skipped && selected != GTK_INVALID_LIST_POSITION ? selected - skipped
                                                                        : VEIL_UNSET;
}

/* `none` comes first unless there is a `choice`: a match by name can be changed, but not undone. */
static void offer(GtkDropDown *drop_down, const char *none, const char *const *names, guint choice)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (choice == VEIL_UNSET)
        g_strv_builder_add(builder, none);
    g_strv_builder_addv(builder, (const char **)names);
    g_auto(GStrv) items = g_strv_builder_end(builder);
    g_object_set_data(G_OBJECT(drop_down), SKIPPED_KEY, GUINT_TO_POINTER(choice == VEIL_UNSET));
    veil_drop_down_offer_names(drop_down, (const char *const *)items, choice);
}

static void offer_columns(GtkDropDown *drop_down, const VeilMatching *matching, guint place)
{
    const VeilTable *table = matching->table;
    g_autofree const char **names = g_new0(const char *, table->column_count + 1);
    for (guint32 column = 0; column < table->column_count; column++)
        names[column] = table->columns[column].name;
    offer(drop_down, _("Not matched"), names, matching->columns[place]);
}

static void set_title(AdwActionRow *row, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), markup);
}

static GtkDropDown *add_row(GtkListBox *list, int position, const char *title, const char *name)
{
    AdwActionRow *row = ADW_ACTION_ROW(
        g_object_new(ADW_TYPE_ACTION_ROW, "focusable", FALSE, "title-lines", 2, NULL));
    GtkDropDown *drop_down =
        g_object_new(GTK_TYPE_DROP_DOWN, "name", name, "valign", GTK_ALIGN_CENTER, NULL);
    set_title(row, title);
    veil_drop_down_prepare_for_names_within(drop_down, NAME_CHARACTERS, NAME_CHARACTERS);
    gtk_accessible_update_property(GTK_ACCESSIBLE(drop_down), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    adw_action_row_add_suffix(row, GTK_WIDGET(drop_down));
    gtk_list_box_insert(list, GTK_WIDGET(row), position);
    return drop_down;
}

static void remove_row(GtkListBox *list, GtkDropDown *drop_down)
{
    gtk_list_box_remove(list, gtk_widget_get_ancestor(GTK_WIDGET(drop_down), ADW_TYPE_ACTION_ROW));
}

/* ---- Columns ---- */

static guint count_columns(const VeilMatchList *self)
{
    return self->matching != NULL ? veil_matching_outcome_place(self->matching) : 0;
}

static guint get_column(const VeilMatchList *self, guint place)
{
    return self->columns[place] != NULL ? get_choice(self->columns[place])
                                        : self->matching->columns[place];
}

static void on_column_chosen(VeilMatchList *self);

static void show_column(VeilMatchList *self, guint place)
{
    if (self->columns[place] != NULL)
        return;
    const char *column = veil_matching_name(self->matching, place);
    g_autofree char *name = g_strconcat("column:", column, NULL);
    GtkDropDown *drop_down = self->columns[place] =
        add_row(self->column_rows, (int)self->column_row_count++, column, name);
    offer_columns(drop_down, self->matching, place);
    g_signal_connect_object(drop_down, "notify::selected", G_CALLBACK(on_column_chosen), self,
                            G_CONNECT_SWAPPED);
}

static void show_open_columns(VeilMatchList *self)
{
    guint open = 0;
    guint by_name = 0;
    for (guint place = 0; place < count_columns(self); place++) {
        const guint column = get_column(self, place);
        if (column == VEIL_UNSET && open++ < OPEN_AT_ONCE)
            show_column(self, place);
        by_name += column != VEIL_UNSET && self->columns[place] == NULL;
    }
    g_autofree char *title = g_strdup_printf(
        ngettext("%s column is matched by name", "%s columns are matched by name", by_name),
        veil_number_show_count(by_name).text);
    set_title(self->by_name_row, title);
    gtk_widget_set_visible(GTK_WIDGET(self->by_name_row), by_name > 0);
}

static void on_column_chosen(VeilMatchList *self)
{
    show_open_columns(self);
    g_signal_emit(self, columns_changed, 0);
}

static void on_change_chosen(VeilMatchList *self)
{
    const guint place = get_choice(self->change);
    if (place >= count_columns(self))
        return;
    show_column(self, place);
    gtk_drop_down_set_selected(self->change, 0);
    show_open_columns(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->columns[place]));
}

gboolean veil_match_list_has_every_column(VeilMatchList *self)
{
    for (guint place = 0; place < count_columns(self); place++)
        if (get_column(self, place) == VEIL_UNSET)
            return FALSE;
    return TRUE;
}

static void add_match(GStrvBuilder *matches, const char *name, const char *other)
{
    g_autofree char *match = g_strconcat(name, "=", other, NULL);
    g_strv_builder_add(matches, match);
}

GStrv veil_match_list_get_matches(VeilMatchList *self)
{
    g_autoptr(GStrvBuilder) matches = g_strv_builder_new();
    for (guint place = 0; place < count_columns(self); place++) {
        const guint column = get_column(self, place);
        if (column != VEIL_UNSET && column != self->matching->columns[place])
            add_match(matches, veil_matching_name(self->matching, place),
                      self->matching->table->columns[column].name);
    }
    return g_strv_builder_end(matches);
}

/* ---- The outcome ---- */

static void forget_values(VeilMatchList *self)
{
    for (guint i = 0; i < self->value_choices->len; i++)
        remove_row(self->outcome_rows, self->value_choices->pdata[i]);
    g_ptr_array_set_size(self->value_choices, 0);
}

static void on_class_chosen(VeilMatchList *self)
{
    if (self->matching != NULL)
        g_signal_emit(self, outcome_changed, 0);
}

static void on_outcome_chosen(VeilMatchList *self)
{
    forget_values(self);
    on_class_chosen(self);
}

void veil_match_list_ask_for_outcome(VeilMatchList *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->outcome_rows), TRUE);
}

void veil_match_list_offer_classes(VeilMatchList *self, const VeilOutcomes *outcomes)
{
    if (self->value_choices->len > 0 || outcomes->values->len > MOST_VALUES)
        return;
    for (guint i = 0; i < outcomes->values->len; i++) {
        const VeilOutcomeValue *value = &g_array_index(outcomes->values, VeilOutcomeValue, i);
        g_autofree char *title = g_strdup_printf(
            /* Translators: a value of the outcome. A drop-down of the model's classes follows. */
            ngettext("“%s”, in %s row, means", "“%s”, in %s rows, means", value->rows), value->text,
            veil_number_show_count(value->rows).text);
        g_autofree char *name = g_strconcat("value:", value->text, NULL);
        GtkDropDown *drop_down = add_row(self->outcome_rows, (int)i + 1, title, name);
        const char *const *classes = (const char *const *)self->matching->model->class_names;
        offer(drop_down, _("Not matched"), classes, value->label);
        g_object_set_data_full(G_OBJECT(drop_down), VALUE_KEY, g_strdup(value->text), g_free);
        g_signal_connect_object(drop_down, "notify::selected", G_CALLBACK(on_class_chosen), self,
                                G_CONNECT_SWAPPED);
        g_ptr_array_add(self->value_choices, drop_down);
    }
}

VeilValidationSettings veil_match_list_get_settings(VeilMatchList *self)
{
    const VeilReleased *model = self->matching->model;
    const guint column = get_choice(self->outcome);
    const guint positive = gtk_drop_down_get_selected(self->positive);
    g_autoptr(GStrvBuilder) matches = g_strv_builder_new();
    for (guint i = 0; i < self->value_choices->len; i++) {
        GtkDropDown *drop_down = self->value_choices->pdata[i];
        const char *value = g_object_get_data(G_OBJECT(drop_down), VALUE_KEY);
        if (get_choice(drop_down) != VEIL_UNSET)
            add_match(matches, veil_drop_down_get_name(drop_down), value);
    }
    const gboolean is_by_hand =
        column != VEIL_UNSET && column != self->matching->columns[count_columns(self)];
    return (VeilValidationSettings){
        .label = is_by_hand ? g_strdup(self->matching->table->columns[column].name) : NULL,
        .class_matches = g_strv_builder_end(matches),
        .positive = positive != veil_released_get_risk_class(model)
                        ? g_strdup(model->class_names[positive])
                        : NULL,
    };
}

/* ---- The object ---- */

gboolean veil_match_list_has_matching(VeilMatchList *self)
{
    return self->matching != NULL;
}

void veil_match_list_set_matching(VeilMatchList *self, const VeilMatching *matching)
{
    for (guint place = 0; place < count_columns(self); place++)
        if (self->columns[place] != NULL)
            remove_row(self->column_rows, self->columns[place]);
    forget_values(self);
    self->column_row_count = 0;
    g_clear_pointer(&self->columns, g_free);
    g_clear_pointer(&self->matching, veil_matching_unref);
    gtk_widget_set_visible(GTK_WIDGET(self), matching != NULL);
    if (matching == NULL)
        return;

    const VeilReleased *model = matching->model;
    const guint outcome = veil_matching_outcome_place(matching);
    g_autofree const char **names = veil_ranges_list_columns(model->dictionary);
    g_autofree char *title = g_strdup_printf(_("The outcome “%s”"), model->outcome);
    set_title(self->outcome_row, title);
    offer(self->change, _("Change one…"), names, VEIL_UNSET);
    offer_columns(self->outcome, matching, outcome);
    veil_drop_down_offer_names(self->positive, (const char *const *)model->class_names,
                               veil_released_get_risk_class(model));
    self->matching = veil_matching_ref(matching);
    self->columns = g_new0(GtkDropDown *, outcome);
    show_open_columns(self);
}

static void finalize(GObject *object)
{
    VeilMatchList *self = VEIL_MATCH_LIST(object);
    veil_matching_unref(self->matching);
    g_free((gpointer)self->columns);
    g_ptr_array_unref(self->value_choices);
    G_OBJECT_CLASS(veil_match_list_parent_class)->finalize(object);
}

static void veil_match_list_class_init(VeilMatchListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    columns_changed = g_signal_new("columns-changed", VEIL_TYPE_MATCH_LIST, G_SIGNAL_RUN_LAST, 0,
                                   NULL, NULL, NULL, G_TYPE_NONE, 0);
    outcome_changed = g_signal_new("outcome-changed", VEIL_TYPE_MATCH_LIST, G_SIGNAL_RUN_LAST, 0,
                                   NULL, NULL, NULL, G_TYPE_NONE, 0);
    veil_class_set_template(class, "match-list");
    veil_class_bind(class, VeilMatchList, column_rows);
    veil_class_bind(class, VeilMatchList, by_name_row);
    veil_class_bind(class, VeilMatchList, change);
    veil_class_bind(class, VeilMatchList, outcome_rows);
    veil_class_bind(class, VeilMatchList, outcome_row);
    veil_class_bind(class, VeilMatchList, outcome);
    veil_class_bind(class, VeilMatchList, positive);
    veil_class_bind_callback(class, on_change_chosen);
    veil_class_bind_callback(class, on_outcome_chosen);
    veil_class_bind_callback(class, on_class_chosen);
}

static void veil_match_list_init(VeilMatchList *self)
{
    self->value_choices = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkDropDown *const drop_downs[] = {self->change, self->outcome, self->positive};
    for (size_t i = 0; i < G_N_ELEMENTS(drop_downs); i++)
        veil_drop_down_prepare_for_names_within(drop_downs[i], NAME_CHARACTERS, NAME_CHARACTERS);
}
