#include "app/share/ranges-editor.h"

#include "app/share/class-ticks.h"
#include "app/share/range-draft.h"
#include "app/widgets/focus.h"
#include "app/widgets/label.h"
#include "app/widgets/name-search.h"
#include "app/widgets/template.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

#define DRAFT_KEY "veil-draft"
#define LEAST_ROW_WIDTH 260

/* In the order of the template's list. */
static const guint types[] = {VEIL_UNSET, VEIL_COLUMN_NUMBER, VEIL_COLUMN_CATEGORY};

struct _VeilRangesEditor {
    AdwBin parent;
    GtkEditable *search;
    GtkCustomFilter *filter;
    GtkCheckButton *all_shown;
    GtkGridView *list;
    GtkStringList *names;
    GtkSelectionModel *selection;
    GtkLabel *tally;
    GtkWidget *form;
    GtkLabel *subject;
    GtkWidget *use_box;
    GtkCheckButton *used;
    GtkDropDown *type;
    VeilClassTicks *ticks;
    GtkWidget *numbers;
    GtkEditable *lowest;
    GtkEditable *highest;
    GtkLabel *values_title;
    GtkEditable *values;
    GtkWidget *unit_box;
    GtkEditable *unit;
    GtkEditable *missing;
    GtkLabel *mistake;

    GPtrArray *drafts; /* in the order of `names` */
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(VeilRangesEditor, veil_ranges_editor, ADW_TYPE_BIN)

/* ---- The form ---- */

/* The outcome cannot share a range with other columns, so it is listed only if selected alone. */
static GPtrArray *list_selected(VeilRangesEditor *self)
{
    GPtrArray *drafts = g_ptr_array_new();
    g_autoptr(GtkBitset) positions = gtk_selection_model_get_selection(self->selection);
    const guint count = (guint)gtk_bitset_get_size(positions);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GObject) item =
            g_list_model_get_item(G_LIST_MODEL(self->selection), gtk_bitset_get_nth(positions, i));
        VeilRangeDraft *draft = g_object_get_data(item, DRAFT_KEY);
        if (draft != NULL && (draft->place > 0 || count == 1))
            g_ptr_array_add(drafts, draft);
    }
    return drafts;
}

/* Those that the search leaves, without the outcome. */
static GPtrArray *list_shown(VeilRangesEditor *self)
{
    GPtrArray *drafts = g_ptr_array_new();
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->selection)); i++) {
        g_autoptr(GObject) item = g_list_model_get_item(G_LIST_MODEL(self->selection), i);
        VeilRangeDraft *draft = g_object_get_data(item, DRAFT_KEY);
        if (draft != NULL && draft->place > 0)
            g_ptr_array_add(drafts, draft);
    }
    return drafts;
}

static void show_inclusion(VeilRangesEditor *self, GtkCheckButton *check, const GPtrArray *drafts)
{
    guint used = 0;
    for (guint i = 0; i < drafts->len; i++)
        used += ((const VeilRangeDraft *)drafts->pdata[i])->is_used;
    self->is_showing = TRUE;
    gtk_check_button_set_active(check, used > 0 && used == drafts->len);
    gtk_check_button_set_inconsistent(check, used > 0 && used < drafts->len);
    self->is_showing = FALSE;
}

static void show_all_shown(VeilRangesEditor *self)
{
    g_autoptr(GPtrArray) drafts = list_shown(self);
    show_inclusion(self, self->all_shown, drafts);
}

static void show_tally(VeilRangesEditor *self)
{
    guint count = 0;
    for (guint i = 1; i < self->drafts->len; i++)
        count += ((VeilRangeDraft *)self->drafts->pdata[i])->is_used;
    g_autofree char *text = g_strdup_printf(
        ngettext("%u of %u column is included, besides the outcome.",
                 "%u of %u columns are included, besides the outcome.", self->drafts->len - 1),
        count, self->drafts->len - 1);
    gtk_label_set_text(self->tally, text);
    show_all_shown(self);
}

static const char *get_common_text(const GPtrArray *drafts, int field)
{
    const char *common = drafts->len > 0 ? ((VeilRangeDraft *)drafts->pdata[0])->fields[field] : "";
    for (guint i = 1; i < drafts->len; i++)
        if (!g_str_equal(common, ((VeilRangeDraft *)drafts->pdata[i])->fields[field]))
            return "";
    return common;
}

static guint find_type_item(const VeilRangeDraft *draft)
{
    const guint type = *draft->fields[VEIL_DRAFT_CATEGORIES] != '\0' ? VEIL_COLUMN_CATEGORY
                       : !veil_range_draft_is_blank(draft)           ? VEIL_COLUMN_NUMBER
                                                                     : draft->type;
    guint item = G_N_ELEMENTS(types) - 1;
    while (item > 0 && types[item] != type)
        item--;
    return item;
}

/* The controls that follow from what is typed. */
static void show_choices(VeilRangesEditor *self, const GPtrArray *drafts)
{
    guint blank = 0;
    guint item = drafts->len > 0 ? find_type_item(drafts->pdata[0]) : 0;
    for (guint i = 0; i < drafts->len; i++) {
        const VeilRangeDraft *draft = drafts->pdata[i];
        blank += veil_range_draft_is_blank(draft);
        item = find_type_item(draft) == item ? item : 0;
    }
    show_inclusion(self, self->used, drafts);
    self->is_showing = TRUE;
    gtk_drop_down_set_selected(self->type, item);
    veil_focus_set_sensitive(GTK_WIDGET(self->type), blank > 0);
    self->is_showing = FALSE;
}

static void show_form(VeilRangesEditor *self)
{
    g_autoptr(GPtrArray) drafts = list_selected(self);
    const VeilRangeDraft *only = drafts->len == 1 ? drafts->pdata[0] : NULL;
    const gboolean is_outcome = drafts->len == 1 && only->place == 0;
    g_autofree char *many = g_strdup_printf(
        ngettext("%u selected column", "%u selected columns", drafts->len), drafts->len);
    gtk_label_set_text(self->subject, drafts->len == 1  ? only->column
                                      : drafts->len > 0 ? many
                                                        : _("Select one column or several"));
    gtk_label_set_text_with_mnemonic(self->values_title,
                                     is_outcome ? _("Possible _values of the outcome")
                                                : _("Or, for categories, the possible _values"));
    gtk_widget_set_visible(GTK_WIDGET(self->ticks),
                           is_outcome && !veil_class_ticks_is_empty(self->ticks));
    gtk_widget_set_visible(self->use_box, !is_outcome);
    gtk_widget_set_visible(self->numbers, !is_outcome);
    gtk_widget_set_visible(self->unit_box, !is_outcome);
    veil_focus_set_sensitive(self->form, drafts->len > 0);
    gtk_label_set_text(self->mistake, "");
    self->is_showing = TRUE;
    gtk_editable_set_text(self->lowest, get_common_text(drafts, VEIL_DRAFT_MIN));
    gtk_editable_set_text(self->highest, get_common_text(drafts, VEIL_DRAFT_MAX));
    gtk_editable_set_text(self->values, get_common_text(drafts, VEIL_DRAFT_CATEGORIES));
    gtk_editable_set_text(self->unit, get_common_text(drafts, VEIL_DRAFT_UNIT));
    gtk_editable_set_text(self->missing, get_common_text(drafts, VEIL_DRAFT_MISSING));
    self->is_showing = FALSE;
    show_choices(self, drafts);
}

/* Gives the draft what the form's `control` holds. Columns that share a range keep their own units
 * and codes, until one is typed for them all. */
static void take(VeilRangesEditor *self, VeilRangeDraft *draft, gpointer control)
{
    if (control == self->used) {
        draft->is_used = draft->place == 0 || gtk_check_button_get_active(self->used);
    } else if (control == self->type) {
        draft->type = types[gtk_drop_down_get_selected(self->type)];
    } else if (control == self->unit || control == self->missing) {
        veil_range_draft_store(draft, control == self->unit ? VEIL_DRAFT_UNIT : VEIL_DRAFT_MISSING,
                               gtk_editable_get_text(control));
    } else {
        veil_range_draft_store(draft, VEIL_DRAFT_MIN, gtk_editable_get_text(self->lowest));
        veil_range_draft_store(draft, VEIL_DRAFT_MAX, gtk_editable_get_text(self->highest));
        veil_range_draft_store(draft, VEIL_DRAFT_CATEGORIES, gtk_editable_get_text(self->values));
        draft->is_used |= !veil_range_draft_is_blank(draft);
    }
    veil_range_draft_show(draft);
}

static void note_change(VeilRangesEditor *self)
{
    g_autoptr(GPtrArray) drafts = list_selected(self);
    gtk_label_set_text(self->mistake, "");
    show_choices(self, drafts);
    show_tally(self);
    g_signal_emit_by_name(self, "changed");
}

static void on_edited(VeilRangesEditor *self, gpointer control)
{
    if (self->is_showing)
        return;
    g_autoptr(GPtrArray) drafts = list_selected(self);
    for (guint i = 0; i < drafts->len; i++)
        take(self, drafts->pdata[i], control);
    note_change(self);
}

static void on_type_chosen(VeilRangesEditor *self)
{
    on_edited(self, self->type);
}

static void go_to(VeilRangesEditor *self, guint position)
{
    gtk_selection_model_select_item(self->selection, position, TRUE);
    gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u", position);
}

static void focus_form(VeilRangesEditor *self)
{
    const gboolean wants_values =
        !gtk_widget_get_visible(self->numbers) || *gtk_editable_get_text(self->values) != '\0';
    gtk_widget_grab_focus(GTK_WIDGET(wants_values ? self->values : self->lowest));
}

static void go_to_next(VeilRangesEditor *self)
{
    g_autoptr(GPtrArray) drafts = list_selected(self);
    g_autoptr(VeilRanges) ranges = veil_ranges_new(NULL);
    g_autoptr(GError) error = NULL;
    if (drafts->len > 0 && !veil_range_draft_is_blank(drafts->pdata[0]) &&
        !veil_range_draft_add(ranges, drafts->pdata[0], &error)) {
        gtk_label_set_text(self->mistake, error->message);
        return;
    }
    g_autoptr(GtkBitset) positions = gtk_selection_model_get_selection(self->selection);
    const guint next = gtk_bitset_get_maximum(positions) + 1;
    if (next < g_list_model_get_n_items(G_LIST_MODEL(self->selection))) {
        go_to(self, next);
        focus_form(self);
    }
}

/* ---- The list ---- */

static gboolean is_sought(gpointer item, gpointer data)
{
    const VeilRangesEditor *self = data;
    return veil_search_finds_name(gtk_editable_get_text(self->search),
                                  gtk_string_object_get_string(item));
}

static void on_search_changed(VeilRangesEditor *self)
{
    gtk_filter_changed(GTK_FILTER(self->filter), GTK_FILTER_CHANGE_DIFFERENT);
    show_form(self);
    show_all_shown(self);
}

static void on_all_shown_toggled(VeilRangesEditor *self)
{
    if (self->is_showing)
        return;
    g_autoptr(GPtrArray) drafts = list_shown(self);
    for (guint i = 0; i < drafts->len; i++) {
        VeilRangeDraft *draft = drafts->pdata[i];
        draft->is_used = gtk_check_button_get_active(self->all_shown);
        veil_range_draft_show(draft);
    }
    note_change(self);
}

static void select_all(VeilRangesEditor *self)
{
    gtk_selection_model_select_all(self->selection);
    g_autoptr(GObject) first = g_list_model_get_item(G_LIST_MODEL(self->selection), 0);
    if (first != NULL && g_object_get_data(first, DRAFT_KEY) == self->drafts->pdata[0])
        gtk_selection_model_unselect_item(self->selection, 0);
    focus_form(self);
}

static void on_ticked(GtkCheckButton *check, GtkListItem *item)
{
    GtkWidget *editor = gtk_widget_get_ancestor(GTK_WIDGET(check), VEIL_TYPE_RANGES_EDITOR);
    VeilRangeDraft *draft = g_object_get_data(gtk_list_item_get_item(item), DRAFT_KEY);
    if (editor == NULL || draft->is_used == gtk_check_button_get_active(check))
        return;
    draft->is_used = !draft->is_used;
    veil_range_draft_show(draft);
    note_change(VEIL_RANGES_EDITOR(editor));
}

/* The box is for the pointer: the keyboard has the one in the form. */
static void set_up_row(G_GNUC_UNUSED VeilRangesEditor *self, GtkListItem *item)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "focusable", FALSE, NULL);
    GtkWidget *name = veil_label_new_line("", "", 40);
    g_signal_connect_object(check, "toggled", G_CALLBACK(on_ticked), item, G_CONNECT_DEFAULT);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_RELATION_LABELLED_BY, name,
                                   NULL, -1);
    gtk_widget_set_hexpand(name, TRUE);
    gtk_widget_set_size_request(row, LEAST_ROW_WIDTH, -1);
    gtk_box_append(GTK_BOX(row), check);
    gtk_box_append(GTK_BOX(row), name);
    gtk_box_append(GTK_BOX(row), veil_label_new_line("", "", 26));
    gtk_list_item_set_child(item, row);
}

static void bind_row(G_GNUC_UNUSED VeilRangesEditor *self, GtkListItem *item)
{
    VeilRangeDraft *draft = g_object_get_data(gtk_list_item_get_item(item), DRAFT_KEY);
    GtkWidget *check = gtk_widget_get_first_child(gtk_list_item_get_child(item));
    GtkWidget *name = gtk_widget_get_next_sibling(check);
    gtk_label_set_text(GTK_LABEL(name), draft->column);
    gtk_widget_set_tooltip_text(name, draft->column);
    gtk_widget_set_sensitive(check, draft->place > 0);
    draft->check = GTK_CHECK_BUTTON(check);
    draft->summary = GTK_LABEL(gtk_widget_get_next_sibling(name));
    veil_range_draft_show(draft);
}

static void unbind_row(G_GNUC_UNUSED VeilRangesEditor *self, GtkListItem *item)
{
    VeilRangeDraft *draft = g_object_get_data(gtk_list_item_get_item(item), DRAFT_KEY);
    if (GTK_WIDGET(draft->summary) == gtk_widget_get_last_child(gtk_list_item_get_child(item)))
        draft->summary = NULL;
}

/* ---- In and out ---- */

static void reveal(VeilRangesEditor *self, guint place)
{
    gtk_editable_set_text(self->search, "");
    go_to(self, place);
    show_form(self);
}

void veil_ranges_editor_refresh(VeilRangesEditor *self)
{
    reveal(self, 0);
    show_tally(self);
    g_signal_emit_by_name(self, "changed");
}

static GHashTable *list_left_out(VeilRangesEditor *self)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint place = 0; place < self->drafts->len; place++) {
        const VeilRangeDraft *draft = self->drafts->pdata[place];
        if (!draft->is_used)
            g_hash_table_add(names, g_strdup(draft->column));
    }
    return names;
}

void veil_ranges_editor_list(VeilRangesEditor *self, const VeilRanges *template,
                             const char *const *classes)
{
    g_autoptr(GHashTable) left_out = list_left_out(self);
    veil_class_ticks_offer(self->ticks, classes);
    g_autofree const char **columns = veil_ranges_list_columns(template);
    /* No row may be bound while an item lacks its draft. */
    gtk_grid_view_set_factory(self->list, NULL);
    gtk_selection_model_unselect_all(self->selection);
    g_ptr_array_set_size(self->drafts, 0);
    gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)),
                           columns);
    for (guint place = 0; columns[place] != NULL; place++) {
        g_autoptr(GtkStringObject) item = g_list_model_get_item(G_LIST_MODEL(self->names), place);
        VeilRangeDraft *draft = g_new(VeilRangeDraft, 1);
        *draft = (VeilRangeDraft){
            .column = gtk_string_object_get_string(item), .place = place, .type = VEIL_UNSET};
        for (int field = 0; field < VEIL_DRAFT_FIELD_COUNT; field++)
            veil_range_draft_store(draft, field, "");
        g_object_set_data_full(G_OBJECT(item), DRAFT_KEY, draft, veil_range_draft_free);
        g_ptr_array_add(self->drafts, draft);
        veil_ranges_editor_set(self, place, veil_ranges_get(template, place));
        if (g_hash_table_contains(left_out, draft->column))
            veil_ranges_editor_leave_out(self, place);
    }
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_row), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_row), self);
    g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_row), self);
    gtk_grid_view_set_factory(self->list, factory);
}

void veil_ranges_editor_set(VeilRangesEditor *self, guint place, const VeilRange *range)
{
    VeilRangeDraft *draft = self->drafts->pdata[place];
    const gboolean is_complete = veil_range_is_complete(range);
    g_autofree char *codes = g_strjoinv(" | ", range->missing);
    if (is_complete || range->type != VEIL_UNSET)
        draft->type = is_complete ? VEIL_UNSET : range->type;
    if (is_complete || range->unit != NULL)
        veil_range_draft_store(draft, VEIL_DRAFT_UNIT, range->unit != NULL ? range->unit : "");
    if (is_complete || *codes != '\0')
        veil_range_draft_store(draft, VEIL_DRAFT_MISSING, codes);
    if (is_complete) {
        g_autofree char *list =
            range->categories != NULL ? g_strjoinv(" | ", range->categories) : g_strdup("");
        const gboolean has_bounds = range->categories == NULL && place > 0;
        veil_range_draft_store(draft, VEIL_DRAFT_MIN,
                               has_bounds ? veil_number_show(range->min, 15).text : "");
        veil_range_draft_store(draft, VEIL_DRAFT_MAX,
                               has_bounds ? veil_number_show(range->max, 15).text : "");
        veil_range_draft_store(draft, VEIL_DRAFT_CATEGORIES, list);
    }
    draft->is_used = TRUE;
    veil_range_draft_show(draft);
}

void veil_ranges_editor_leave_out(VeilRangesEditor *self, guint place)
{
    VeilRangeDraft *draft = self->drafts->pdata[place];
    draft->is_used = place == 0;
    veil_range_draft_show(draft);
}

VeilRanges *veil_ranges_editor_collect(VeilRangesEditor *self, gboolean is_draft, GError **error)
{
    g_autoptr(VeilRanges) ranges = veil_ranges_new(_("Public ranges"));
    for (guint place = 0; place < self->drafts->len; place++) {
        const VeilRangeDraft *draft = self->drafts->pdata[place];
        if (!draft->is_used ||
            (is_draft ? veil_range_draft_add_to_keep : veil_range_draft_add)(ranges, draft, error))
            continue;
        g_prefix_error(error, _("“%s” is not finished. "), draft->column);
        reveal(self, place);
        focus_form(self);
        return NULL;
    }
    if (is_draft || ranges->rows->len > 1)
        return g_steal_pointer(&ranges);
    return veil_fail_null(error, VEIL_ERROR_INPUT,
                          _("Tick at least one column besides the outcome."));
}

char *veil_ranges_editor_dup_finished(VeilRangesEditor *self)
{
    g_autoptr(VeilRanges) ranges = veil_ranges_new(NULL);
    for (guint place = 0; place < self->drafts->len; place++) {
        const VeilRangeDraft *draft = self->drafts->pdata[place];
        if (draft->is_used && !veil_range_draft_add_to_keep(ranges, draft, NULL))
            veil_ranges_add(ranges, &(VeilTypedRange){.column = draft->column}, NULL);
    }
    return veil_ranges_to_csv(ranges);
}

/* ---- The object ---- */

static void finalize(GObject *object)
{
    g_ptr_array_unref(VEIL_RANGES_EDITOR(object)->drafts);
    G_OBJECT_CLASS(veil_ranges_editor_parent_class)->finalize(object);
}

static void veil_ranges_editor_class_init(VeilRangesEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", VEIL_TYPE_RANGES_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_type_ensure(VEIL_TYPE_CLASS_TICKS);
    veil_class_set_template(class, "ranges-editor");
    veil_class_bind(class, VeilRangesEditor, search);
    veil_class_bind(class, VeilRangesEditor, filter);
    veil_class_bind(class, VeilRangesEditor, all_shown);
    veil_class_bind(class, VeilRangesEditor, list);
    veil_class_bind(class, VeilRangesEditor, names);
    veil_class_bind(class, VeilRangesEditor, selection);
    veil_class_bind(class, VeilRangesEditor, tally);
    veil_class_bind(class, VeilRangesEditor, form);
    veil_class_bind(class, VeilRangesEditor, subject);
    veil_class_bind(class, VeilRangesEditor, numbers);
    veil_class_bind(class, VeilRangesEditor, lowest);
    veil_class_bind(class, VeilRangesEditor, highest);
    veil_class_bind(class, VeilRangesEditor, values_title);
    veil_class_bind(class, VeilRangesEditor, values);
    veil_class_bind(class, VeilRangesEditor, unit_box);
    veil_class_bind(class, VeilRangesEditor, unit);
    veil_class_bind(class, VeilRangesEditor, missing);
    veil_class_bind(class, VeilRangesEditor, use_box);
    veil_class_bind(class, VeilRangesEditor, used);
    veil_class_bind(class, VeilRangesEditor, type);
    veil_class_bind(class, VeilRangesEditor, ticks);
    veil_class_bind(class, VeilRangesEditor, mistake);
    veil_class_bind_callback(class, on_search_changed);
    veil_class_bind_callback(class, on_all_shown_toggled);
    veil_class_bind_callback(class, select_all);
    veil_class_bind_callback(class, show_form);
    veil_class_bind_callback(class, focus_form);
    veil_class_bind_callback(class, on_edited);
    veil_class_bind_callback(class, on_type_chosen);
    veil_class_bind_callback(class, go_to_next);
}

static void veil_ranges_editor_init(VeilRangesEditor *self)
{
    self->drafts = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_custom_filter_set_filter_func(self->filter, is_sought, self, NULL);
    veil_class_ticks_follow(self->ticks, self->values);
}
