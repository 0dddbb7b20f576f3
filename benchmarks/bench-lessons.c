/* From a move of a lesson's slider to the frame that shows the new figure, in the real window.
 * Every stop is reached for the first time, so nothing is remembered. */
#include "app/driver.h"
#include "app/generate/gallery-view.h"
#include "app/lesson/lesson-view.h"
#include "bench.h"

#define TARGET_MS 300

static void note_painted(gboolean *is_painted)
{
    *is_painted = TRUE;
}

static void wait_for_figure(GtkWidget *window, VeilLessonView *view)
{
    veil_drive_wait_until(veil_lesson_view_get_run(view) != NULL);
    if (veil_lesson_view_get_run(view)->step->setup.page == VEIL_LESSON_GENERATE) {
        GtkWidget *gallery = veil_drive_find_type(GTK_WIDGET(view), VEIL_TYPE_GALLERY_VIEW);
        veil_drive_wait_until(veil_gallery_view_is_settled(VEIL_GALLERY_VIEW(gallery)));
    }
    gboolean is_painted = FALSE;
    GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
    const gulong handler =
        g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(note_painted), &is_painted);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    veil_drive_wait_until(is_painted);
    g_signal_handler_disconnect(clock, handler);
}

static void report(const VeilLessonStep *step, double *seconds, guint count)
{
    const double median = veil_bench_median(seconds, count); /* which sorts them */
    g_autofree char *line = g_strdup_printf("%s, %s: slowest stop (median %.0f ms)", step->title,
                                            step->slider->name, 1000 * median);
    if (g_str_equal(step->slider->name, "epsilon"))
        veil_bench_at_most(line, 1000 * seconds[count - 1], TARGET_MS, "ms");
    else
        veil_bench_note(line, 1000 * seconds[count - 1], "ms");
}

static void drag(GtkWidget *window, VeilLessonView *view, const VeilLessonStep *step)
{
    GtkRange *slider = GTK_RANGE(veil_drive_find(window, "slider"));
    double seconds[VEIL_LESSON_MAX_STOPS];
    guint count = 0;
    for (guint stop = 0; stop < step->stop_count; stop++) {
        if (stop == step->start)
            continue;
        const double start = veil_bench_now();
        gtk_range_set_value(slider, stop);
        wait_for_figure(window, view);
        seconds[count++] = veil_bench_now() - start;
    }
    report(step, seconds, count);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    GtkWidget *window = veil_drive_open_window();
    for (guint i = 0; veil_lesson_source_at(i) != NULL; i++) {
        veil_drive_activate(window, "win.open-source", veil_lesson_source_at(i));
        VeilLessonView *view =
            VEIL_LESSON_VIEW(veil_drive_find_type(window, VEIL_TYPE_LESSON_VIEW));
        const VeilLesson *lesson = veil_lesson_view_get_lesson(view);
        for (guint step = 0; step < lesson->step_count; step++) {
            for (guint turns = step == 0 ? 1 : 3; turns > 0; turns--)
                veil_drive_click(window, "forward");
            wait_for_figure(window, view);
            drag(window, view, &lesson->steps[step]);
        }
    }
    veil_drive_close_window(window);
    return 0;
}
