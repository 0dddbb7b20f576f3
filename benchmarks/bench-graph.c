/* Panning and zooming in the real graph view, 1200 by 800, with Cairo as the renderer. A frame's
 * drawing time is all that the main thread spends on it: the camera, the snapshot, rendering and
 * handing the image to the display. The baseline is the links alone as plain Cairo strokes. */
#include "app/driver.h"
#include "app/widgets/graph-view.h"
#include "bench.h"
#include "cohort/open.h"
#include "patients.h"

enum {
    WIDTH = 1200,
    HEIGHT = 800,
    FRAMES = 48,
    ZOOM_STEPS = 6,
};

typedef struct {
    char *path;
    VeilCohort *cohort;
    VeilPositions *positions;
} Subject;

static gboolean prepare(VeilJob *job, gpointer data, GError **error)
{
    Subject *subject = data;
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)VEIL_BENCH_OUTCOME;
    subject->cohort = veil_cohort_open(subject->path, NULL, &settings, job, error);
    if (subject->cohort == NULL)
        return FALSE;
    const VeilLayoutRequest request = {.graph = subject->cohort->graph,
                                       .features = subject->cohort->features};
    subject->positions = veil_lay_out(&request, job, error);
    return subject->positions != NULL;
}

static double time_strokes(const VeilGraphPicture *picture)
{
    const VeilGraph *graph = picture->cohort->graph;
    const VeilPoint *points = picture->positions->points;
    const VeilPlacement at = veil_graph_picture_place(picture);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.25);
    cairo_set_line_width(cr, 1);
    const double start = veil_bench_processor_now();
    for (guint32 reader = 0; reader < graph->node_count; reader++)
        for (guint32 i = graph->starts[reader]; i < graph->starts[reader + 1]; i++) {
            const VeilPoint to = points[graph->neighbours[i]];
            cairo_move_to(cr, at.x + at.scale * points[reader].x,
                          at.y + at.scale * points[reader].y);
            cairo_line_to(cr, at.x + at.scale * to.x, at.y + at.scale * to.y);
            cairo_stroke(cr);
        }
    const double seconds = veil_bench_processor_now() - start;
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return seconds;
}

/* ---- What changes from one frame to the next ---- */

static void pan(GtkWidget *view, int frame)
{
    gtk_widget_activate_action(view, "graph.pan", "(ii)", frame < FRAMES / 2 ? 9 : -9,
                               frame % 8 < 4 ? 5 : -5);
}

static void zoom(GtkWidget *view, int frame)
{
    veil_drive_activate(view, frame / ZOOM_STEPS % 2 ? "graph.zoom-out" : "graph.zoom-in", NULL);
}

static void hover(GtkWidget *view, int frame)
{
    const VeilGraphPicture *picture = veil_graph_view_get_picture(VEIL_GRAPH_VIEW(view));
    const VeilPlacement at = veil_graph_picture_place(picture);
    const VeilPoint point = picture->positions->points[frame];
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(view);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_MOTION(controller) && frame + 1 == FRAMES)
            g_signal_emit_by_name(controller, "leave");
        else if (GTK_IS_EVENT_CONTROLLER_MOTION(controller))
            g_signal_emit_by_name(controller, "motion", at.x + at.scale * point.x,
                                  at.y + at.scale * point.y + HEIGHT - picture->size.height);
    }
}

/* ---- Timing ---- */

static void count_frame(G_GNUC_UNUSED GdkFrameClock *clock, int *painted)
{
    ++*painted;
}

static void await_sharp(GtkWidget *view)
{
    veil_drive_settle(view);
    veil_drive_wait_until(veil_graph_view_is_sharp(VEIL_GRAPH_VIEW(view)));
    veil_drive_settle(view);
}

static void measure_frames(const char *work, GtkWidget *view, void (*change)(GtkWidget *, int),
                           double target)
{
    await_sharp(view);
    int painted = 0;
    const gulong handler = g_signal_connect(gtk_widget_get_frame_clock(view), "after-paint",
                                            G_CALLBACK(count_frame), &painted);
    double total = 0;
    double slowest = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const double start = veil_bench_processor_now();
        painted = 0;
        change(view, frame);
        gtk_widget_queue_draw(view);
        veil_drive_wait_until(painted > 0);
        const double seconds = veil_bench_processor_now() - start;
        total += seconds;
        slowest = MAX(slowest, seconds);
    }
    g_signal_handler_disconnect(gtk_widget_get_frame_clock(view), handler);
    g_autofree char *line = g_strdup_printf("  %s (slowest %.1f ms)", work, 1e3 * slowest);
    veil_bench_at_least(line, FRAMES / total, target, "frames/s");
}

static void measure_sharpening(GtkWidget *view)
{
    veil_drive_activate(view, "graph.zoom-in", NULL);
    await_sharp(view);
    const double start = veil_bench_now();
    veil_drive_activate(view, "graph.fit", NULL);
    veil_drive_wait_until(veil_graph_view_is_sharp(VEIL_GRAPH_VIEW(view)));
    veil_bench_note("  until the whole is sharp again, off the main thread",
                    1e3 * (veil_bench_now() - start), "ms");
}

static void measure_dressed(GtkWidget *widget, const VeilCohort *cohort, double target)
{
    VeilGraphView *view = VEIL_GRAPH_VIEW(widget);
    g_autoptr(VeilVariable) variable = veil_variable_new_column(cohort, 1);
    g_autoptr(VeilColouring) colouring = veil_colouring_new(variable);
    g_autoptr(VeilSelection) one = veil_selection_copy(NULL, cohort->patient_count);
    g_autoptr(VeilSelection) group = veil_selection_copy(NULL, cohort->patient_count);
    veil_selection_set(one, 0, TRUE);
    for (guint32 patient = 0; patient < cohort->patient_count; patient += 3)
        veil_selection_set(group, patient, TRUE);

    veil_graph_view_set_colouring(view, colouring);
    veil_graph_view_set_selection(view, group);
    measure_frames("zooming, coloured, a group selected", widget, zoom, target);
    measure_frames("hovering, coloured, a group selected", widget, hover, target);
    veil_graph_view_set_selection(view, one);
    measure_frames("panning, coloured, a patient selected", widget, pan, target);
    measure_frames("zooming, coloured, a patient selected", widget, zoom, target);
}

static void measure(guint count, double target)
{
    Subject subject = {.path = veil_bench_write_patients(count)};
    g_autoptr(VeilJob) job = veil_job_new(0);
    veil_job_start(job, prepare, &subject, NULL);
    veil_job_wait_for_all();
    g_assert_nonnull(subject.positions);

    GtkWidget *view =
        g_object_new(VEIL_TYPE_GRAPH_VIEW, "width-request", WIDTH, "height-request", HEIGHT, NULL);
    GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", view, "decorated", FALSE, NULL);
    veil_graph_view_show(VEIL_GRAPH_VIEW(view), subject.cohort, subject.positions);
    gtk_window_present(window);
    await_sharp(view);

    g_print("%u patients\n", count);
    veil_bench_note("  baseline: the links as plain strokes",
                    1 / time_strokes(veil_graph_view_get_picture(VEIL_GRAPH_VIEW(view))),
                    "frames/s");
    measure_frames("panning", view, pan, target);
    measure_frames("zooming", view, zoom, target);
    measure_sharpening(view);
    measure_dressed(view, subject.cohort, target);

    gtk_window_destroy(window);
    veil_job_wait_for_all();
    veil_positions_unref(subject.positions);
    veil_cohort_unref(subject.cohort);
    g_free(subject.path);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    measure(5000, 60);
    measure(100000, 30);
    return 0;
}
