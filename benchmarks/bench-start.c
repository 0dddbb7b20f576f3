/* From starting the real program until its welcome page is on the screen, as the X server sees it.
 * The baseline is a libadwaita window with one label: this program, started with --bare. */
#include "bench.h"
#include "support/support.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <adwaita.h>
#include <time.h>

enum {
    RUNS = 5,
    PATIENCE_SECONDS = 60,
    LEAST_SIDE = 300,
};

static int show_bare_window(void)
{
    adw_init();
    gtk_window_present(g_object_new(ADW_TYPE_WINDOW, "content", gtk_label_new("Welcome"),
                                    "default-width", 1024, "default-height", 600, NULL));
    g_main_loop_run(g_main_loop_new(NULL, FALSE));
    return 0;
}

/* Whether the column of pixels down the middle holds more than one colour. */
static gboolean is_painted(Display *display, Window window)
{
    XWindowAttributes shape;
    XGetWindowAttributes(display, window, &shape);
    XImage *image = XGetImage(display, window, shape.width / 2, 0, 1,
                              (guint)MIN(shape.height, 2 * LEAST_SIDE), AllPlanes, ZPixmap);
    gboolean varies = FALSE;
    for (int y = 1; y < image->height; y++)
        varies |= XGetPixel(image, 0, y) != XGetPixel(image, 0, 0);
    XDestroyImage(image);
    return varies;
}

static void await_first_frame(Display *display, double start)
{
    Window window = None;
    while (window == None || !is_painted(display, window)) {
        XEvent event;
        XWindowAttributes shape;
        if (XCheckTypedEvent(display, MapNotify, &event) &&
            XGetWindowAttributes(display, event.xmap.window, &shape) && shape.height >= LEAST_SIDE)
            window = event.xmap.window;
        if (veil_bench_now() - start > PATIENCE_SECONDS)
            g_error("No window appeared");
        g_usleep(2000);
    }
}

/* Returns the median on the clock, and sets that of the program's processor time. */
static double time_start(Display *display, const char *program, const char *option,
                         double *processor)
{
    double walls[RUNS];
    double used[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        XSync(display, True);
        const double start = veil_bench_now();
        g_autoptr(GSubprocess) child =
            g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, program, option, NULL);
        await_first_frame(display, start);
        walls[run] = veil_bench_now() - start;

        clockid_t clock = 0;
        struct timespec time = {0};
        clock_getcpuclockid((pid_t)g_ascii_strtoll(g_subprocess_get_identifier(child), NULL, 10),
                            &clock);
        clock_gettime(clock, &time);
        used[run] = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
        g_subprocess_force_exit(child);
        g_subprocess_wait(child, NULL, NULL);
    }
    *processor = veil_bench_median(used, RUNS);
    return veil_bench_median(walls, RUNS);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return show_bare_window();
    Display *display = XOpenDisplay(NULL);
    if (display == NULL)
        g_error("This needs an X display; run it through build-aux/test or build-aux/own-display");
    XSelectInput(display, DefaultRootWindow(display), SubstructureNotifyMask);
    veil_test_init(&argc, &argv);

    double processor = 0;
    const double bare = time_start(display, argv[0], "--bare", &processor);
    const double real = time_start(display, g_getenv("VEIL_WINDOW"), NULL, &processor);
    veil_bench_at_most("Start to welcome page", real, 1, "s");
    veil_bench_note("  of processor", processor, "s");
    veil_bench_note("  baseline: a window with one label", bare, "s");
    XCloseDisplay(display);
    return 0;
}
