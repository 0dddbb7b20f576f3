#include "app/study/graph-preview.h"

#include "app/widgets/graph-view.h"
#include "app/widgets/label.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cohort/open.h"
#include "cohort/rewire.h"

/* Up to this size, the other homophilies are laid out before the pointer reaches them. */
#define FEW_PATIENTS 3000

/* Shared with its worker, which sets `cohort` before it publishes any positions. */
typedef struct {
    VeilCohort *source;
    double homophily;
    guint k;
    guint64 seed;
    VeilCohort *cohort;
    VeilPositions *positions; /* the main thread's */
} Drawing;

struct _VeilGraphPreview {
    GtkBox parent;
    GtkLabel *title;
    VeilGraphView *view;

    VeilStudy *study;
    double homophily;
    guint k;
    GPtrArray *drawings; /* while there is a job, the last is its own */
    VeilJob *job;
};

G_DEFINE_FINAL_TYPE(VeilGraphPreview, veil_graph_preview, GTK_TYPE_BOX)

static void clear_drawing(gpointer data)
{
    Drawing *drawing = data;
    veil_cohort_unref(drawing->source);
    veil_cohort_unref(drawing->cohort);
    veil_positions_unref(drawing->positions);
}

static void release_drawing(gpointer drawing)
{
    g_atomic_rc_box_release_full(drawing, clear_drawing);
}

static gboolean make_drawing(VeilJob *job, gpointer data, GError **error)
{
    Drawing *drawing = data;
    g_autoptr(VeilCohort) linked =
        drawing->k == drawing->source->k
            ? veil_cohort_ref(drawing->source)
            : veil_cohort_new_with_k(drawing->source, drawing->k, job, error);
    if (linked != NULL)
        drawing->cohort = veil_cohort_new_with_homophily(linked, drawing->homophily, drawing->seed,
                                                         0, job, error);
    if (drawing->cohort == NULL)
        return FALSE;
    const VeilLayoutRequest request = {.graph = drawing->cohort->graph,
                                       .features = drawing->cohort->features};
    g_autoptr(VeilPositions) positions = veil_lay_out(&request, job, error);
    return positions != NULL;
}

static Drawing *find_drawing(VeilGraphPreview *self, double homophily)
{
    for (guint i = 0; i < self->drawings->len; i++) {
        Drawing *drawing = self->drawings->pdata[i];
        if (drawing->homophily == homophily && drawing->k == self->k)
            return drawing;
    }
    return NULL;
}

static void update(VeilGraphPreview *self);

static void on_drawing(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilGraphPreview *self = data;
    Drawing *drawing = self->drawings->pdata[self->drawings->len - 1];
    VeilPositions *positions = veil_job_take_snapshot(job);
    if (positions != NULL) {
        veil_positions_unref(drawing->positions);
        drawing->positions = positions;
    }
    if (veil_job_state_has_ended(status->state))
        g_clear_pointer(&self->job, veil_job_free);
    update(self);
}

/* In place of any that is unfinished. */
static void start_drawing(VeilGraphPreview *self, double homophily)
{
    if (self->job != NULL)
        g_ptr_array_remove_index(self->drawings, self->drawings->len - 1);
    veil_job_free(self->job);
    Drawing *drawing = g_atomic_rc_box_new(Drawing);
    *drawing = (Drawing){.source = veil_cohort_ref(self->study->cohort),
                         .homophily = homophily,
                         .k = self->k,
                         .seed = self->study->settings.seed};
    g_ptr_array_add(self->drawings, drawing);
    self->job = veil_job_new(1);
    veil_job_watch(self->job, on_drawing, self);
    veil_job_start(self->job, make_drawing, g_atomic_rc_box_acquire(drawing), release_drawing);
}

static void draw_ahead(VeilGraphPreview *self)
{
    const VeilNumberList *homophilies = &self->study->settings.homophilies;
    for (guint i = 0; i < homophilies->count && self->job == NULL; i++)
        if (find_drawing(self, homophilies->values[i]) == NULL)
            start_drawing(self, homophilies->values[i]);
}

/* A graph that is not ready leaves the view empty, so that the title is never another's. */
static void update(VeilGraphPreview *self)
{
    if (find_drawing(self, self->homophily) == NULL)
        start_drawing(self, self->homophily);
    const Drawing *drawing = find_drawing(self, self->homophily);
    const VeilCohort *cohort = drawing->positions != NULL ? drawing->cohort : drawing->source;
    const VeilGraphPicture *shown = veil_graph_view_get_picture(self->view);
    if (shown->cohort != cohort || shown->positions != drawing->positions)
        veil_graph_view_show(self->view, cohort, drawing->positions);
    if (drawing->source->patient_count <= FEW_PATIENTS)
        draw_ahead(self);
}

void veil_graph_preview_show(VeilGraphPreview *self, const VeilStudy *study, double homophily,
                             guint k)
{
    g_autoptr(VeilStudy) old = self->study;
    self->study = study != NULL ? veil_result_ref(study) : NULL;
    self->homophily = homophily;
    self->k = k;
    if (study == NULL || old == NULL || study->cohort != old->cohort ||
        study->settings.seed != old->settings.seed) {
        g_clear_pointer(&self->job, veil_job_free);
        g_ptr_array_set_size(self->drawings, 0);
    }
    if (study == NULL)
        return;
    g_autofree char *title =
        g_strdup_printf(_("Homophily %s, k = %u"), veil_number_show(homophily, 3).text, k);
    if (!g_str_equal(title, gtk_label_get_text(self->title)))
        gtk_label_set_text(self->title, title);
    g_autofree char *description = g_strdup_printf(
        _("Patients coloured by outcome, and their links. About %s of the links join patients "
          "with the same outcome."),
        veil_number_show_percent(homophily, 0).text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   description, -1);
    update(self);
}

static void dispose(GObject *object)
{
    VeilGraphPreview *self = VEIL_GRAPH_PREVIEW(object);
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_pointer(&self->drawings, g_ptr_array_unref);
    g_clear_pointer(&self->study, veil_result_unref);
    G_OBJECT_CLASS(veil_graph_preview_parent_class)->dispose(object);
}

static void veil_graph_preview_class_init(VeilGraphPreviewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void veil_graph_preview_init(VeilGraphPreview *self)
{
    self->drawings = g_ptr_array_new_with_free_func(release_drawing);
    self->title = GTK_LABEL(veil_label_new_line("", "preview-title", 40));
    self->view = g_object_new(VEIL_TYPE_GRAPH_VIEW, "vexpand", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("The graph at this homophily"), -1);
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->title));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->view));
}
