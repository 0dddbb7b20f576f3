#include "app/study/results-table.h"

#include "base/i18n.h"
#include "base/number.h"
#include "draw/axis.h"

#include <math.h>

typedef enum {
    COLUMN_METHOD,
    COLUMN_EPSILON,
    COLUMN_SPENT,
    COLUMN_SCORES,
    COLUMN_GAP = COLUMN_SCORES + VEIL_SCORE_COUNT,
    COLUMN_REPEATS,
    COLUMN_COUNT
} Column;

struct _VeilResultsTable {
    AdwBin parent;
    VeilStudy *study;
    GtkStringList *rows; /* blank: a row's position is its point's index */
    GtkSingleSelection *selection;
    GtkWidget *list;
    GHashTable *cells; /* each GtkListItem on show, to its Column */
    guint marked;
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(VeilResultsTable, veil_results_table, ADW_TYPE_BIN)

static const char *column_title(Column column)
{
    switch (column) {
    case COLUMN_METHOD:
        return _("Method");
    case COLUMN_EPSILON:
        return "ε";
    case COLUMN_GAP:
        return _("Training − test");
    case COLUMN_SPENT:
        return _("ε spent");
    case COLUMN_REPEATS:
        return _("Repeats");
    default:
        return veil_score_title((VeilScore)(column - COLUMN_SCORES));
    }
}

static char *show_spent(const VeilStudyPoint *point)
{
    const VeilGuarantee *guarantee = &point->guarantee;
    const VeilNumberText spent =
        veil_number_show_upward(point->repeats_done > 0 ? guarantee->epsilon : NAN, 3);
    if (point->repeats_done == 0 || isinf(guarantee->epsilon))
        return g_strdup(spent.text);
    /* Translators: an epsilon, and the unit that it protects, such as "patient". */
    return g_strdup_printf(guarantee->caveats != 0 ? _("%s per %s (see warning)") : _("%s per %s"),
                           spent.text, veil_unit_title(guarantee->unit));
}

static char *cell_text(const VeilStudyPoint *point, Column column)
{
    switch (column) {
    case COLUMN_METHOD:
        return g_strdup(point->label);
    case COLUMN_EPSILON:
        return g_strdup(veil_typeset_number(veil_number_show(point->epsilon, 15)).text);
    case COLUMN_GAP:
        return g_strdup(
            veil_typeset_number(veil_number_show_percent(veil_study_point_get_gap(point), 1)).text);
    case COLUMN_SPENT:
        return show_spent(point);
    case COLUMN_REPEATS:
        return g_strdup(veil_number_show_count(point->repeats_done).text);
    default:
        return veil_score_show((VeilScore)(column - COLUMN_SCORES),
                               point->scores[column - COLUMN_SCORES]);
    }
}

static void fill_cell(gpointer item, gpointer column, gpointer data)
{
    const VeilStudy *study = VEIL_RESULTS_TABLE(data)->study;
    const guint index = gtk_list_item_get_position(item);
    if (study == NULL || index >= study->point_count)
        return;
    GtkLabel *label = GTK_LABEL(gtk_list_item_get_child(item));
    g_autofree char *text = cell_text(&study->points[index], GPOINTER_TO_UINT(column));
    if (!g_str_equal(text, gtk_label_get_text(label)))
        gtk_label_set_text(label, text);
}

static void set_up_cell(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
}

static void bind_cell(GObject *factory, GtkListItem *item, VeilResultsTable *self)
{
    gpointer column = g_object_get_data(factory, "column");
    g_hash_table_insert(self->cells, item, column);
    fill_cell(item, column, self);
}

static void unbind_cell(VeilResultsTable *self, GtkListItem *item)
{
    g_hash_table_remove(self->cells, item);
}

/* Rows are costly to make, so a table that is out of sight waits until it is shown. */
static void update(VeilResultsTable *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    self->is_updating = TRUE;
    const guint wanted = self->study != NULL ? self->study->point_count : 0;
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(self->rows));
    if (count > wanted)
        gtk_string_list_splice(self->rows, wanted, count - wanted, NULL);
    for (guint i = count; i < wanted; i++)
        gtk_string_list_append(self->rows, "");
    g_hash_table_foreach(self->cells, fill_cell, self);
    gtk_single_selection_set_selected(self->selection, self->marked);
    self->is_updating = FALSE;
}

void veil_results_table_set_study(VeilResultsTable *self, const VeilStudy *study)
{
    g_autoptr(VeilStudy) old = self->study;
    self->study = study != NULL ? veil_result_ref(study) : NULL;
    update(self);
}

void veil_results_table_set_marked(VeilResultsTable *self, guint index)
{
    if (self->marked == index)
        return;
    self->marked = index;
    update(self);
    if (index < g_list_model_get_n_items(G_LIST_MODEL(self->rows)))
        gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", index);
}

static void on_selected(VeilResultsTable *self)
{
    const guint index = gtk_single_selection_get_selected(self->selection);
    if (self->is_updating || index == GTK_INVALID_LIST_POSITION)
        return;
    self->marked = index;
    g_signal_emit_by_name(self, "point-chosen", index);
}

static void finalize(GObject *object)
{
    VeilResultsTable *self = VEIL_RESULTS_TABLE(object);
    g_clear_pointer(&self->study, veil_result_unref);
    g_hash_table_unref(self->cells);
    G_OBJECT_CLASS(veil_results_table_parent_class)->finalize(object);
}

static void veil_results_table_class_init(VeilResultsTableClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("point-chosen", VEIL_TYPE_RESULTS_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void add_column(VeilResultsTable *self, GtkColumnView *view, Column column)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data(G_OBJECT(factory), "column", GUINT_TO_POINTER(column));
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), NULL);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_cell), self, 0);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_cell), self, G_CONNECT_SWAPPED);
    g_autoptr(GtkColumnViewColumn) added =
        gtk_column_view_column_new(column_title(column), factory);
    gtk_column_view_column_set_expand(added, TRUE);
    gtk_column_view_append_column(view, added);
}

static void veil_results_table_init(VeilResultsTable *self)
{
    self->marked = VEIL_UNSET;
    self->cells = g_hash_table_new(NULL, NULL);
    self->rows = gtk_string_list_new(NULL);
    self->selection = gtk_single_selection_new(G_LIST_MODEL(self->rows));
    gtk_single_selection_set_autoselect(self->selection, FALSE);
    gtk_single_selection_set_can_unselect(self->selection, TRUE);
    g_signal_connect_object(self->selection, "notify::selected", G_CALLBACK(on_selected), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);

    GtkWidget *view = gtk_column_view_new(GTK_SELECTION_MODEL(self->selection));
    gtk_widget_add_css_class(view, "results");
    gtk_widget_add_css_class(view, "numeric");
    gtk_accessible_update_property(GTK_ACCESSIBLE(view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Results"), -1);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        add_column(self, GTK_COLUMN_VIEW(view), column);
    GtkWidget *scroller =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, "overlay-scrolling", FALSE, NULL);
    gtk_widget_add_css_class(scroller, "slim-bars");
    adw_bin_set_child(ADW_BIN(self), scroller);

    /* GTK 4.8 can scroll to a row only through the list inside a column view. */
    self->list = gtk_widget_get_last_child(view);
}
