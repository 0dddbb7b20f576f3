#include "app/import/import-pane.h"
#include "app/widgets/choice-entry.h"
#include "app/widgets/focus.h"
#include "app/widgets/label.h"
#include "base/i18n.h"
#include "table/cell.h"

#define FILTER_KEY "veil-filter"
#define RULES_KEY "veil-rules"

/* The drop-down lists every VeilRelation, and then these. */
enum {
    IS_MISSING = VEIL_RELATION_COUNT,
    IS_RECORDED,
};

typedef struct {
    VeilImportPane pane;
    GtkBox *filters;
    GtkSwitch *one_row;
    GtkWidget *one_row_row;
    GtkWidget *choices[3]; /* the rows that matter only with one row each */
    GtkDropDown *visit;
    VeilColumnPicker *order;
    GtkDropDown *source; /* holds the setting for each of its items under RULES_KEY */
} Pane;

typedef struct {
    Pane *owner;
    GtkWidget *row;
    VeilColumnPicker *column;
    GtkDropDown *relation;
    VeilChoiceEntry *value;
    char *unparsed; /* a condition on a missing column, kept until it is edited */
} Filter;

static void free_filter(gpointer data)
{
    Filter *filter = data;
    g_free(filter->unparsed);
    g_free(filter);
}

/* ---- Conditions ---- */

/* NULL while the condition is incomplete. */
static char *print_filter(const Filter *filter, const VeilTable *table)
{
    const guint column = veil_column_picker_get_choice(filter->column);
    const guint relation = gtk_drop_down_get_selected(filter->relation);
    if (column == VEIL_UNSET)
        return g_strdup(filter->unparsed);
    if (relation >= IS_MISSING)
        return veil_condition_print(
            table, &(VeilCondition){column, relation == IS_MISSING ? VEIL_IS : VEIL_IS_NOT, ""});
    const char *typed = veil_choice_entry_get_text(filter->value);
    g_autofree char *value = table->columns[column].type == VEIL_COLUMN_NUMBER
                                 ? veil_text_from_locale(typed)
                                 : g_strdup(typed);
    return *value != '\0' ? veil_condition_print(table, &(VeilCondition){column, relation, value})
                          : NULL;
}

static void store_filters(Pane *self)
{
    VeilImportDraft *draft = self->pane.draft;
    if (self->pane.is_showing)
        return;
    g_clear_pointer(&draft->table.where, g_strfreev);
    for (GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self->filters)); row != NULL;
         row = gtk_widget_get_next_sibling(row)) {
        g_autofree char *text =
            print_filter(g_object_get_data(G_OBJECT(row), FILTER_KEY), draft->preview->named);
        if (text != NULL)
            veil_texts_append(&draft->table.where, text);
    }
    veil_import_draft_edited(draft);
}

static void on_filter_changed(Filter *filter)
{
    const guint column = veil_column_picker_get_choice(filter->column);
    g_auto(GStrv) values =
        column != VEIL_UNSET
            ? veil_table_list_values(filter->owner->pane.draft->preview->named, column)
            : NULL;
    veil_choice_entry_offer(filter->value, (const char *const *)values, NULL);
    veil_focus_set_sensitive(GTK_WIDGET(filter->value),
                             gtk_drop_down_get_selected(filter->relation) < IS_MISSING);
    store_filters(filter->owner);
}

static void remove_filter(Filter *filter)
{
    Pane *self = filter->owner;
    gtk_box_remove(self->filters, filter->row);
    gtk_widget_set_visible(GTK_WIDGET(self->filters),
                           gtk_widget_get_first_child(GTK_WIDGET(self->filters)) != NULL);
    store_filters(self);
}

static Filter *add_filter(Pane *self)
{
    const char *const relations[] = {_("is"),         _("is not"),      _("is below"),
                                     _("is at most"), _("is above"),    _("is at least"),
                                     _("is missing"), _("is recorded"), NULL};
    Filter *filter = g_new(Filter, 1);
    *filter = (Filter){
        .owner = self,
        .row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6),
        .column = veil_import_picker_new("filter_column", _("Column to test"), _("Choose…"), FALSE),
        .relation = veil_import_drop_down_new("filter_relation", _("Test"), relations),
        .value = veil_choice_entry_new("filter_value", _("Value"), 10),
    };
    GtkWidget *remove =
        veil_import_button_new("remove_filter", "", G_CALLBACK(remove_filter), filter);
    g_object_set(remove, "icon-name", "window-close-symbolic", "has-frame", FALSE, "tooltip-text",
                 _("Remove Condition"), NULL);
    veil_import_name(remove, _("Remove Condition"));
    g_object_set(filter->value, "hexpand", TRUE, "tooltip-text",
                 _("Separate several values with |"), NULL);
    veil_choice_entry_set_placeholder(filter->value, _("Value"));
    veil_column_picker_set_table(filter->column, self->pane.draft->preview->named, NULL);

    gpointer const parts[] = {filter->column, filter->relation, filter->value, remove};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_box_append(GTK_BOX(filter->row), parts[i]);
    g_object_set_data_full(G_OBJECT(filter->row), FILTER_KEY, filter, free_filter);
    g_signal_connect_swapped(filter->column, "changed", G_CALLBACK(on_filter_changed), filter);
    g_signal_connect_swapped(filter->relation, "notify::selected", G_CALLBACK(on_filter_changed),
                             filter);
    g_signal_connect_swapped(filter->value, "applied", G_CALLBACK(store_filters), self);
    gtk_box_append(self->filters, filter->row);
    gtk_widget_show(GTK_WIDGET(self->filters));
    return filter;
}

static void on_add_filter(Pane *self)
{
    gtk_widget_child_focus(add_filter(self)->row, GTK_DIR_TAB_FORWARD);
}

static void show_filter(Pane *self, const char *text)
{
    Filter *filter = add_filter(self);
    VeilCondition condition;
    if (!veil_condition_parse(self->pane.draft->preview->named, text, &condition, NULL)) {
        filter->unparsed = g_strdup(text);
        veil_choice_entry_set_text(filter->value, text);
        return;
    }
    const gboolean is_bare = *condition.value == '\0' && condition.relation <= VEIL_IS_NOT;
    veil_column_picker_choose(filter->column, condition.column);
    gtk_drop_down_set_selected(filter->relation, condition.relation + (is_bare ? IS_MISSING : 0));
    veil_choice_entry_set_text(filter->value, condition.value);
    on_filter_changed(filter);
}

/* ---- One row for each patient ---- */

static void on_one_row_switched(Pane *self)
{
    if (self->pane.is_showing)
        return;
    veil_import_draft_set_one_row_each(self->pane.draft, gtk_switch_get_active(self->one_row));
    veil_import_draft_edited(self->pane.draft);
}

static void store_choices(Pane *self)
{
    VeilImportDraft *draft = self->pane.draft;
    if (self->pane.is_showing || draft->table.per_patient == NULL)
        return;
    const guint order = veil_column_picker_get_choice(self->order);
    const GStrv rules = g_object_get_data(G_OBJECT(self->source), RULES_KEY);
    draft->table.visit = gtk_drop_down_get_selected(self->visit);
    veil_text_replace(&draft->table.order_by,
                      order != VEIL_UNSET ? veil_import_draft_name(draft, order) : NULL);
    veil_text_replace(&draft->table.outcome_from, rules[gtk_drop_down_get_selected(self->source)]);
    veil_import_draft_edited(draft);
}

typedef struct {
    GtkStringList *labels;
    GStrv rules;
} Sources;

/* Takes `rule`. */
static void offer_source(Sources *sources, const char *label, char *rule)
{
    gtk_string_list_append(sources->labels, label);
    veil_texts_append(&sources->rules, rule);
    g_free(rule);
}

static void offer_any_row(Sources *sources, const char *class, char *rule)
{
    g_autofree char *shown = veil_cell_abridge(class);
    g_autofree char *label = g_strdup_printf(_("“%s” in any row"), shown);
    offer_source(sources, label, rule);
}

static void show_sources(Pane *self)
{
    VeilImportDraft *draft = self->pane.draft;
    const VeilPreview *preview = draft->preview;
    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    Sources sources = {labels, NULL};
    offer_source(&sources, _("The row that is kept"), g_strdup(""));
    if (preview->outcome != VEIL_UNSET) {
        const char *name = veil_import_draft_name(draft, preview->outcome);
        offer_source(&sources, _("The first recorded"), g_strconcat("first:", name, NULL));
        offer_source(&sources, _("The last recorded"), g_strconcat("last:", name, NULL));
    }
    for (char **class = preview->row_classes; class != NULL && *class != NULL; class ++)
        offer_any_row(&sources, *class, veil_import_draft_print_any_row(draft, *class));

    const char *chosen = draft->table.outcome_from != NULL ? draft->table.outcome_from : "";
    if (!g_strv_contains((const char *const *)sources.rules, chosen)) {
        VeilCondition condition;
        if (g_str_has_prefix(chosen, "any:") &&
            veil_condition_parse(preview->named, strchr(chosen, ':') + 1, &condition, NULL))
            offer_any_row(&sources,
                          condition.relation == VEIL_IS ? condition.value : strchr(chosen, ':') + 1,
                          g_strdup(chosen));
        else
            offer_source(&sources, chosen, g_strdup(chosen));
    }
    const char *const *before = g_object_get_data(G_OBJECT(self->source), RULES_KEY);
    if (before == NULL || !g_strv_equal(before, (const char *const *)sources.rules))
        gtk_drop_down_set_model(self->source, G_LIST_MODEL(labels));
    for (guint i = 0; sources.rules[i] != NULL; i++)
        if (g_str_equal(sources.rules[i], chosen))
            gtk_drop_down_set_selected(self->source, i);
    g_object_set_data_full(G_OBJECT(self->source), RULES_KEY, sources.rules,
                           (GDestroyNotify)g_strfreev);
}

static void show(gpointer data)
{
    Pane *self = data;
    const VeilImportDraft *draft = self->pane.draft;
    const VeilTable *table = draft->preview->named;
    if (veil_import_pane_is_stale(&self->pane)) {
        veil_import_box_empty(self->filters);
        gtk_widget_hide(GTK_WIDGET(self->filters));
        for (char **text = draft->table.where; text != NULL && *text != NULL; text++)
            show_filter(self, *text);
        veil_column_picker_set_table(self->order, table, NULL);
    }
    const gboolean is_on = draft->table.per_patient != NULL;
    const gboolean is_possible = is_on || draft->preview->identifier != VEIL_UNSET;
    gtk_switch_set_active(self->one_row, is_on);
    gtk_widget_set_sensitive(GTK_WIDGET(self->one_row), is_possible);
    veil_import_row_set_subtitle(self->one_row_row,
                                 is_possible ? _("For a file with a row for each visit")
                                             : _("Choose an identifier first, under Outcome"));
    for (size_t i = 0; i < G_N_ELEMENTS(self->choices); i++)
        gtk_widget_set_visible(self->choices[i], is_on);
    gtk_drop_down_set_selected(self->visit, draft->table.visit);
    guint32 order = 0;
    const gboolean is_ordered = draft->table.order_by != NULL &&
                                veil_table_find_column(table, draft->table.order_by, &order, NULL);
    veil_column_picker_choose(self->order, is_ordered ? order : VEIL_UNSET);
    show_sources(self);
}

static GtkWidget *new_visits(Pane *self)
{
    const char *const visits[] = {_("The first"), _("The last"), NULL};
    const char *const none[] = {NULL};
    self->one_row = g_object_new(GTK_TYPE_SWITCH, "name", "one_row", NULL);
    veil_import_name(self->one_row, _("One row per patient"));
    self->visit = veil_import_drop_down_new("visit", _("Row to keep"), visits);
    self->order = veil_import_picker_new("order", _("Order rows by"), _("As in the file"), TRUE);
    self->source = veil_import_drop_down_new("outcome_from", _("Outcome from"), none);
    self->one_row_row = veil_import_row_new(_("One row per patient"), NULL, self->one_row);
    self->choices[0] = veil_import_row_new(
        _("Outcome from"), _("Rows that fail the conditions count too"), self->source);
    self->choices[1] = veil_import_row_new(_("Row to keep"),
                                           _("Among those that meet the conditions"), self->visit);
    self->choices[2] =
        veil_import_row_new(_("Order rows by"), _("A date or a number"), self->order);
    g_signal_connect_swapped(self->one_row, "notify::active", G_CALLBACK(on_one_row_switched),
                             self);
    g_signal_connect_swapped(self->visit, "notify::selected", G_CALLBACK(store_choices), self);
    g_signal_connect_swapped(self->source, "notify::selected", G_CALLBACK(store_choices), self);
    g_signal_connect_swapped(self->order, "changed", G_CALLBACK(store_choices), self);

    GtkListBox *list = veil_import_list_new();
    gtk_list_box_append(list, self->one_row_row);
    for (size_t i = 0; i < G_N_ELEMENTS(self->choices); i++)
        gtk_list_box_append(list, self->choices[i]);
    return GTK_WIDGET(list);
}

GtkWidget *veil_import_rows_new(VeilImportDraft *draft)
{
    Pane *self = veil_import_pane_new(draft, sizeof(Pane), show);
    self->filters = g_object_new(GTK_TYPE_BOX, "name", "filters", "orientation",
                                 GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
    GtkWidget *top = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *heading =
        veil_label_new_wrapped(_("Keep rows that meet every condition"), "heading");
    gtk_widget_set_hexpand(heading, TRUE);
    gtk_box_append(GTK_BOX(top), heading);
    gtk_box_append(GTK_BOX(top), veil_import_button_new("add_filter", _("Add Condition"),
                                                        G_CALLBACK(on_add_filter), self));
    gtk_box_append(self->pane.box, top);
    gtk_box_append(self->pane.box, GTK_WIDGET(self->filters));
    gtk_box_append(self->pane.box, new_visits(self));
    return GTK_WIDGET(self->pane.box);
}
