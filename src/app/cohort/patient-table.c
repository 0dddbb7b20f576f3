#include "app/cohort/patient-table.h"

#include "app/cohort/patient-rows.h"
#include "app/cohort/variable-menu.h"
#include "app/widgets/template.h"
#include "base/i18n.h"

#include <math.h>

enum {
    SLOT_WIDTH = 128,
    SLOTS_FIXED = 1, /* the patient's name stays in sight */
};

struct _VeilPatientTable {
    AdwBin parent;
    GtkColumnView *patients;
    GtkScrolledWindow *scroller;
    GtkDropDown *sort_by;
    GtkToggleButton *descending;
    GtkAdjustment *offset; /* in variables */
    GtkLabel *extent;

    VeilExplorer *explorer;
    VeilPatientRows *rows;
    GArray *shown;     /* the guint numbers of the variables on offer, after VEIL_UNSET for names */
    GHashTable *cells; /* each bound GtkListItem, to its slot */
    guint sorted;      /* a variable's number */
    VeilVariable *sorted_variable;
    guint compared_slot;
    guint tick;
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(VeilPatientTable, veil_patient_table, ADW_TYPE_BIN)

static guint count_slots(VeilPatientTable *self)
{
    return g_list_model_get_n_items(gtk_column_view_get_columns(self->patients));
}

static GtkColumnViewColumn *ref_slot(VeilPatientTable *self, guint slot)
{
    return g_list_model_get_item(gtk_column_view_get_columns(self->patients), slot);
}

/* Where a slot's variable is in `shown`. It lies past the end while the slots catch up. */
static guint get_place(VeilPatientTable *self, guint slot)
{
    return slot < SLOTS_FIXED ? slot : slot + (guint)lround(gtk_adjustment_get_value(self->offset));
}

/* ---- Cells ---- */

static char *make_text(VeilPatientTable *self, guint position, guint place)
{
    const VeilCohort *cohort = veil_explorer_get_cohort(self->explorer);
    if (place >= self->shown->len || position >= cohort->patient_count)
        return NULL;
    const guint32 patient = veil_patient_rows_get_patient(self->rows, position);
    const guint number = g_array_index(self->shown, guint, place);
    if (number == VEIL_UNSET) {
        g_autofree char *name = veil_cohort_name_patient(cohort, patient);
        return g_utf8_make_valid(name, (gssize)strnlen(name, SLOT_WIDTH));
    }
    const VeilVariable *variable = veil_explorer_get_variable(self->explorer, number);
    return variable != NULL ? veil_variable_show(variable, patient) : NULL;
}

static void fill_cell(gpointer item, gpointer slot, gpointer self)
{
    g_autofree char *text =
        make_text(self, gtk_list_item_get_position(item), get_place(self, GPOINTER_TO_UINT(slot)));
    gtk_inscription_set_text(GTK_INSCRIPTION(gtk_list_item_get_child(item)), text);
}

static void set_up_cell(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow",
                                               GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL));
}

static void bind_cell(GObject *factory, GtkListItem *item, VeilPatientTable *self)
{
    g_hash_table_insert(self->cells, item, g_object_get_data(factory, "slot"));
    fill_cell(item, g_object_get_data(factory, "slot"), self);
}

static void unbind_cell(VeilPatientTable *self, GtkListItem *item)
{
    g_hash_table_remove(self->cells, item);
}

static void show_headers(VeilPatientTable *self)
{
    const gboolean descending = gtk_toggle_button_get_active(self->descending);
    self->is_updating = TRUE;
    gtk_column_view_sort_by_column(self->patients, NULL, GTK_SORT_ASCENDING);
    guint last = 0;
    for (guint slot = 0; slot < count_slots(self) && get_place(self, slot) < self->shown->len;
         slot++) {
        g_autoptr(GtkColumnViewColumn) column = ref_slot(self, slot);
        last = get_place(self, slot);
        const guint number = g_array_index(self->shown, guint, last);
        gtk_column_view_column_set_title(column, veil_variable_menu_title(self->explorer, number));
        if (number == self->sorted)
            gtk_column_view_sort_by_column(self->patients, column,
                                           descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
    }
    self->is_updating = FALSE;
    const guint first = get_place(self, SLOTS_FIXED);
    g_autofree char *extent = g_strdup_printf(_("Columns %u to %u of %u"), first, MAX(last, first),
                                              self->shown->len - SLOTS_FIXED);
    gtk_label_set_text(self->extent, extent);
}

static void show_slots(VeilPatientTable *self)
{
    if (self->shown->len == 0)
        return;
    show_headers(self);
    g_hash_table_foreach(self->cells, fill_cell, self);
}

/* ---- Sorting ---- */

/* NULL where the patients are named by their rows. */
static const VeilVariable *get_sorted_variable(VeilPatientTable *self)
{
    const guint id = veil_explorer_get_cohort(self->explorer)->id_column;
    const gboolean is_by_id = self->sorted == VEIL_UNSET && id != VEIL_UNSET;
    return veil_explorer_get_variable(self->explorer,
                                      is_by_id ? VEIL_VARIABLE_COUNT + id : self->sorted);
}

static void start_sorting(VeilPatientTable *self)
{
    const VeilVariable *variable = get_sorted_variable(self);
    veil_variable_unref(self->sorted_variable);
    self->sorted_variable = variable != NULL ? veil_variable_ref(variable) : NULL;
    veil_patient_rows_sort(self->rows, variable, gtk_toggle_button_get_active(self->descending));
}

static gboolean is_sorted_in_sight(VeilPatientTable *self)
{
    const guint place = gtk_drop_down_get_selected(self->sort_by);
    const guint first = get_place(self, SLOTS_FIXED);
    return place >= first && place < first + gtk_adjustment_get_page_size(self->offset);
}

static void reveal_sorted(VeilPatientTable *self)
{
    const guint place = gtk_drop_down_get_selected(self->sort_by);
    if (place >= SLOTS_FIXED)
        gtk_adjustment_clamp_page(self->offset, place - SLOTS_FIXED, place - SLOTS_FIXED + 1);
}

static void on_order_chosen(VeilPatientTable *self)
{
    const guint place = gtk_drop_down_get_selected(self->sort_by);
    if (self->is_updating || place >= self->shown->len)
        return;
    self->sorted = g_array_index(self->shown, guint, place);
    reveal_sorted(self);
    show_headers(self);
    start_sorting(self);
}

/* A sorter that records its slot: GTK 4.8 has no other way to tell which header was clicked. */
static int note_slot(G_GNUC_UNUSED gconstpointer a, G_GNUC_UNUSED gconstpointer b, gpointer factory)
{
    VeilPatientTable *self = g_object_get_data(factory, "table");
    self->compared_slot = GPOINTER_TO_UINT(g_object_get_data(factory, "slot"));
    return GTK_ORDERING_SMALLER;
}

static void on_header_clicked(VeilPatientTable *self, G_GNUC_UNUSED int change, GtkSorter *sorter)
{
    if (self->is_updating)
        return;
    const GtkOrdering order = gtk_sorter_compare(sorter, self, sorter);
    if (order == GTK_ORDERING_EQUAL)
        return;
    self->is_updating = TRUE;
    gtk_drop_down_set_selected(self->sort_by, get_place(self, self->compared_slot));
    gtk_toggle_button_set_active(self->descending, order == GTK_ORDERING_LARGER);
    self->is_updating = FALSE;
    on_order_chosen(self);
}

/* ---- Slots ---- */

static void add_slot(VeilPatientTable *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data(G_OBJECT(factory), "slot", GUINT_TO_POINTER(count_slots(self)));
    g_object_set_data(G_OBJECT(factory), "table", self);
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), NULL);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_cell), self, 0);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_cell), self, G_CONNECT_SWAPPED);
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new("", factory);
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(note_slot, factory, NULL));
    gtk_column_view_column_set_sorter(column, sorter);
    gtk_column_view_column_set_fixed_width(column, SLOT_WIDTH / 2);
    gtk_column_view_column_set_expand(column, TRUE);
    gtk_column_view_append_column(self->patients, column);

    /* A header cannot be told to shorten its title, but its label can. */
    GtkWidget *title =
        gtk_widget_get_last_child(gtk_widget_get_first_child(GTK_WIDGET(self->patients)));
    for (; title != NULL && !GTK_IS_LABEL(title); title = gtk_widget_get_first_child(title))
        ;
    if (title != NULL) {
        gtk_label_set_ellipsize(GTK_LABEL(title), PANGO_ELLIPSIZE_MIDDLE);
        g_object_bind_property(title, "label", title, "tooltip-text", G_BINDING_DEFAULT);
    }
}

static void reveal_selection(VeilPatientTable *self)
{
    if (gtk_column_view_get_model(self->patients) == NULL ||
        veil_patient_rows_is_selecting(self->rows))
        return;
    const guint position = veil_patient_rows_find_selected(self->rows);
    /* GTK 4.8 can scroll to a row only through the list inside a column view. */
    if (position != VEIL_UNSET)
        gtk_widget_activate_action(gtk_widget_get_last_child(GTK_WIDGET(self->patients)),
                                   "list.scroll-to-item", "u", position);
}

/* A slot is some hundreds of widgets, so one is added or removed in each frame. */
static gboolean fit_slots(GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock,
                          G_GNUC_UNUSED gpointer data)
{
    VeilPatientTable *self = VEIL_PATIENT_TABLE(widget);
    const guint fitting = (guint)MAX(gtk_widget_get_width(widget) / SLOT_WIDTH, SLOTS_FIXED + 1);
    const guint wanted = MIN(fitting, self->shown->len);
    if (count_slots(self) > 0 && gtk_column_view_get_model(self->patients) == NULL) {
        gtk_column_view_set_model(self->patients, GTK_SELECTION_MODEL(self->rows));
    } else if (count_slots(self) < wanted) {
        add_slot(self);
    } else if (count_slots(self) > wanted) {
        g_autoptr(GtkColumnViewColumn) last = ref_slot(self, count_slots(self) - 1);
        gtk_column_view_remove_column(self->patients, last);
    } else {
        self->tick = 0;
        reveal_selection(self);
        return G_SOURCE_REMOVE;
    }
    const double page = MAX(count_slots(self), SLOTS_FIXED + 1) - SLOTS_FIXED;
    const gboolean was_in_sight = is_sorted_in_sight(self);
    gtk_adjustment_configure(self->offset, gtk_adjustment_get_value(self->offset), 0,
                             self->shown->len - SLOTS_FIXED, 1, page, page);
    if (was_in_sight)
        reveal_sorted(self);
    show_headers(self);
    return G_SOURCE_CONTINUE;
}

static void queue_fitting(VeilPatientTable *self)
{
    if (self->tick == 0 && self->shown->len > 0 && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), fit_slots, NULL, NULL);
}

static gboolean on_scroll(VeilPatientTable *self, double across, double down,
                          GtkEventController *scroll)
{
    const gboolean has_shift =
        gtk_event_controller_get_current_event_state(scroll) & GDK_SHIFT_MASK;
    const double steps = has_shift ? down + across : fabs(across) > fabs(down) ? across : 0;
    const gboolean in_pixels = gtk_event_controller_scroll_get_unit(
                                   GTK_EVENT_CONTROLLER_SCROLL(scroll)) == GDK_SCROLL_UNIT_SURFACE;
    gtk_adjustment_set_value(self->offset, gtk_adjustment_get_value(self->offset) +
                                               (in_pixels ? steps / 25 : steps));
    return steps != 0;
}

static gboolean on_key(VeilPatientTable *self, guint key)
{
    const int step = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    gtk_adjustment_set_value(self->offset, gtk_adjustment_get_value(self->offset) + step);
    return step != 0;
}

/* ---- Following the explorer ---- */

/* Waits until the table is in sight. */
static void list_variables(VeilPatientTable *self)
{
    const VeilCohort *cohort = veil_explorer_get_cohort(self->explorer);
    if (cohort == NULL || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    const guint names = VEIL_UNSET;
    const gboolean was_in_sight = is_sorted_in_sight(self);
    g_array_set_size(self->shown, 0);
    g_array_append_val(self->shown, names);
    for (guint number = 0; number < veil_explorer_count_variables(self->explorer); number++) {
        const VeilVariable *variable = veil_explorer_get_variable(self->explorer, number);
        if (variable != NULL &&
            (number < VEIL_VARIABLE_COUNT ||
             (variable->column != cohort->outcome_column && variable->column != cohort->id_column)))
            g_array_append_val(self->shown, number);
    }
    const guint place = veil_variable_menu_find(self->shown, self->sorted);
    self->is_updating = TRUE;
    veil_variable_menu_fill(self->sort_by, self->explorer, self->shown);
    gtk_drop_down_set_selected(self->sort_by, place);
    self->is_updating = FALSE;
    self->sorted = g_array_index(self->shown, guint, place);
    gtk_adjustment_set_upper(self->offset, self->shown->len - SLOTS_FIXED);
    gtk_adjustment_set_value(self->offset, gtk_adjustment_get_value(self->offset));
    if (was_in_sight)
        reveal_sorted(self);
    if (self->sorted_variable != get_sorted_variable(self))
        start_sorting(self);
    show_slots(self);
    queue_fitting(self);
}

static void on_cohort_changed(VeilPatientTable *self)
{
    const VeilCohort *cohort = veil_explorer_get_cohort(self->explorer);
    g_array_set_size(self->shown, 0);
    if (self->sorted_variable != NULL &&
        veil_cohorts_have_same_patients(cohort, self->sorted_variable->cohort))
        return;
    self->sorted = VEIL_UNSET;
    gtk_toggle_button_set_active(self->descending, FALSE);
    g_clear_pointer(&self->sorted_variable, veil_variable_unref);
    veil_patient_rows_sort(self->rows, NULL, FALSE);
}

static void on_sorted(VeilPatientTable *self)
{
    g_hash_table_foreach(self->cells, fill_cell, self);
}

void veil_patient_table_set_explorer(VeilPatientTable *self, VeilExplorer *explorer)
{
    self->explorer = g_object_ref(explorer);
    g_signal_connect_object(explorer, "cohort-changed", G_CALLBACK(on_cohort_changed), self,
                            G_CONNECT_SWAPPED);
    self->rows = veil_patient_rows_new(explorer);
    g_signal_connect_object(self->rows, "sorted", G_CALLBACK(on_sorted), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(explorer, "variables-changed", G_CALLBACK(list_variables), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(explorer, "selection-changed", G_CALLBACK(reveal_selection), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(list_variables), NULL);
}

static void finalize(GObject *object)
{
    VeilPatientTable *self = VEIL_PATIENT_TABLE(object);
    g_clear_object(&self->rows);
    g_clear_object(&self->explorer);
    veil_variable_unref(self->sorted_variable);
    g_array_unref(self->shown);
    g_hash_table_unref(self->cells);
    G_OBJECT_CLASS(veil_patient_table_parent_class)->finalize(object);
}

static void dispose(GObject *object)
{
    VeilPatientTable *self = VEIL_PATIENT_TABLE(object);
    self->is_updating = TRUE; /* the controls change as they are taken apart */
    G_OBJECT_CLASS(veil_patient_table_parent_class)->dispose(object);
}

static void veil_patient_table_class_init(VeilPatientTableClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    veil_class_set_template(class, "patient-table");
    veil_class_bind(class, VeilPatientTable, patients);
    veil_class_bind(class, VeilPatientTable, scroller);
    veil_class_bind(class, VeilPatientTable, sort_by);
    veil_class_bind(class, VeilPatientTable, descending);
    veil_class_bind(class, VeilPatientTable, offset);
    veil_class_bind(class, VeilPatientTable, extent);
    veil_class_bind_callback(class, on_order_chosen);
    veil_class_bind_callback(class, on_scroll);
    veil_class_bind_callback(class, on_key);
    veil_class_bind_callback(class, show_slots);
}

static void veil_patient_table_init(VeilPatientTable *self)
{
    self->shown = g_array_new(FALSE, FALSE, sizeof(guint));
    self->cells = g_hash_table_new(NULL, NULL);
    self->sorted = VEIL_UNSET;
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_variable_menu_set_up(self->sort_by);
    g_signal_connect_object(gtk_column_view_get_sorter(self->patients), "changed",
                            G_CALLBACK(on_header_clicked), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(gtk_scrolled_window_get_hadjustment(self->scroller),
                            "notify::page-size", G_CALLBACK(queue_fitting), self,
                            G_CONNECT_SWAPPED);
}
