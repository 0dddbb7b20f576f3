#include "app/cohort/patient-rows.h"

struct _VeilPatientRows {
    GObject parent;
    VeilExplorer *explorer;
    guint count;
    guint32 *order; /* NULL for the file's order */
    gboolean is_reversed;
    gboolean is_selecting;
    VeilJob *sorting;
};

static void init_list(GListModelInterface *list);
static void init_selection(GtkSelectionModelInterface *selection);

G_DEFINE_FINAL_TYPE_WITH_CODE(VeilPatientRows, veil_patient_rows, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL, init_selection))

guint32 veil_patient_rows_get_patient(VeilPatientRows *self, guint position)
{
    if (self->order != NULL)
        return self->order[position];
    return self->is_reversed ? self->count - 1 - position : position;
}

gboolean veil_patient_rows_is_selecting(VeilPatientRows *self)
{
    return self->is_selecting;
}

/* ---- The list ---- */

static GType get_item_type(G_GNUC_UNUSED GListModel *list)
{
    return G_TYPE_OBJECT;
}

static guint count_items(GListModel *list)
{
    return VEIL_PATIENT_ROWS(list)->count;
}

static gpointer get_item(GListModel *list, guint position)
{
    return position < count_items(list) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void init_list(GListModelInterface *list)
{
    list->get_item_type = get_item_type;
    list->get_n_items = count_items;
    list->get_item = get_item;
}

/* ---- The selection ---- */

static gboolean is_selected(GtkSelectionModel *model, guint position)
{
    VeilPatientRows *self = (VeilPatientRows *)model;
    const VeilSelection *selection = veil_explorer_get_selection(self->explorer);
    return selection != NULL && position < self->count && selection->patient_count == self->count &&
           selection->has[veil_patient_rows_get_patient(self, position)];
}

guint veil_patient_rows_find_selected(VeilPatientRows *self)
{
    for (guint position = 0; position < self->count; position++)
        if (is_selected((GtkSelectionModel *)self, position))
            return position;
    return VEIL_UNSET;
}

static void set_positions(VeilPatientRows *self, VeilSelection *selection, GtkBitset *positions,
                          gboolean selects)
{
    GtkBitsetIter iter;
    guint position = 0;
    for (gboolean goes_on = gtk_bitset_iter_init_first(&iter, positions, &position);
         goes_on && position < self->count; goes_on = gtk_bitset_iter_next(&iter, &position))
        veil_selection_set(selection, veil_patient_rows_get_patient(self, position), selects);
}

static gboolean set_selection(GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
    VeilPatientRows *self = VEIL_PATIENT_ROWS(model);
    const gboolean replaces_all = gtk_bitset_get_size(mask) >= self->count;
    g_autoptr(VeilSelection) selection = veil_selection_copy(
        replaces_all ? NULL : veil_explorer_get_selection(self->explorer), self->count);
    GtkBitset *gained = gtk_bitset_copy(selected);
    gtk_bitset_intersect(gained, mask);
    if (!replaces_all)
        set_positions(self, selection, mask, FALSE);
    set_positions(self, selection, gained, TRUE);
    gtk_bitset_unref(gained);
    self->is_selecting = TRUE;
    veil_explorer_select(self->explorer, selection);
    self->is_selecting = FALSE;
    return TRUE;
}

static void init_selection(GtkSelectionModelInterface *selection)
{
    selection->is_selected = is_selected;
    selection->set_selection = set_selection;
}

static void announce_selection(VeilPatientRows *self)
{
    if (self->count > 0)
        gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(self), 0, self->count);
}

/* ---- Sorting ---- */

typedef struct {
    VeilVariable *variable;
    gboolean descending;
} Task;

static void free_task(gpointer data)
{
    veil_variable_unref(((Task *)data)->variable);
    g_free(data);
}

static gboolean sort(VeilJob *job, gpointer data, GError **error)
{
    const Task *task = data;
    guint32 *order = veil_variable_sort(task->variable, task->descending, job, error);
    if (order != NULL)
        veil_job_publish(job, order, g_free);
    return order != NULL;
}

static void adopt_order(VeilPatientRows *self, guint32 *order)
{
    g_free(self->order);
    self->order = order;
    announce_selection(self);
    g_signal_emit_by_name(self, "sorted");
}

static void on_sorting(VeilJob *job, const VeilJobStatus *status, gpointer self)
{
    if (status->state == VEIL_JOB_FINISHED)
        adopt_order(self, veil_job_take_snapshot(job));
}

void veil_patient_rows_sort(VeilPatientRows *self, const VeilVariable *variable,
                            gboolean descending)
{
    g_clear_pointer(&self->sorting, veil_job_free);
    if (variable == NULL) {
        self->is_reversed = descending;
        adopt_order(self, NULL);
        return;
    }
    Task *task = g_new(Task, 1);
    *task = (Task){veil_variable_ref(variable), descending};
    self->sorting = veil_job_new(1);
    veil_job_watch(self->sorting, on_sorting, self);
    veil_job_start(self->sorting, sort, task, free_task);
}

/* ---- The object ---- */

static void on_cohort_changed(VeilPatientRows *self)
{
    const guint before = self->count;
    self->count = veil_explorer_get_cohort(self->explorer)->patient_count;
    g_clear_pointer(&self->sorting, veil_job_free);
    if (self->count == before)
        return;
    g_clear_pointer(&self->order, g_free);
    g_list_model_items_changed(G_LIST_MODEL(self), 0, before, self->count);
}

VeilPatientRows *veil_patient_rows_new(VeilExplorer *explorer)
{
    VeilPatientRows *self = g_object_new(VEIL_TYPE_PATIENT_ROWS, NULL);
    self->explorer = g_object_ref(explorer);
    g_signal_connect_object(explorer, "cohort-changed", G_CALLBACK(on_cohort_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(explorer, "selection-changed", G_CALLBACK(announce_selection), self,
                            G_CONNECT_SWAPPED);
    return self;
}

static void finalize(GObject *object)
{
    VeilPatientRows *self = VEIL_PATIENT_ROWS(object);
    veil_job_free(self->sorting);
    g_free(self->order);
    g_object_unref(self->explorer);
    G_OBJECT_CLASS(veil_patient_rows_parent_class)->finalize(object);
}

static void veil_patient_rows_class_init(VeilPatientRowsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("sorted", VEIL_TYPE_PATIENT_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void veil_patient_rows_init(G_GNUC_UNUSED VeilPatientRows *self)
{
}
