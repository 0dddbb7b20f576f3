/* Whether memory stays flat while the real window does the same work a hundred times. */
#include "app/driver.h"
#include "app/inputs.h"
#include "app/widgets/job-bar.h"
#include "bench.h"
#include "cohort/open.h"

#include <malloc.h>
#include <unistd.h>

enum {
    WARM_RUNS = 10, /* by which the caches of glyphs, styles and threads have filled */
    RUNS = 100,
    MOST_GROWTH_KIB = 256,
};

typedef struct {
    double heap; /* in use, in KiB */
    double resident;
} Memory;

static Memory measure(GtkWidget *window)
{
    /* The end of one job may start another, such as drawing its result. */
    for (guint i = 0; i < 3; i++) {
        veil_job_wait_for_all();
        veil_drive_settle(window);
    }
    malloc_trim(0);
    const struct mallinfo2 heap = mallinfo2();
    g_autofree char *pages = NULL;
    g_assert_true(g_file_get_contents("/proc/self/statm", &pages, NULL, NULL));
    return (Memory){(double)(heap.uordblks + heap.hblkhd) / 1024,
                    g_ascii_strtod(strchr(pages, ' '), NULL) * getpagesize() / 1024};
}

static void repeat(GtkWidget *window, const char *work, void (*run)(GtkWidget *window))
{
    Memory after[2] = {0};
    for (guint done = 1; done <= RUNS; done++) {
        run(window);
        if (done == WARM_RUNS || done == RUNS)
            after[done == RUNS] = measure(window);
    }
    for (guint i = 0; i < G_N_ELEMENTS(after); i++) {
        const int done = i == 0 ? WARM_RUNS : RUNS;
        g_autofree char *heap = g_strdup_printf("%s: heap in use after run %d", work, done);
        g_autofree char *resident = g_strdup_printf("%s: resident after run %d", work, done);
        veil_bench_note(heap, after[i].heap / 1024, "MiB");
        veil_bench_note(resident, after[i].resident / 1024, "MiB");
    }
    g_autofree char *growth = g_strdup_printf("%s: growth of the heap", work);
    veil_bench_at_most(growth, after[1].heap - after[0].heap, MOST_GROWTH_KIB, "KiB");
}

static VeilJobBar *find_bar(GtkWidget *window)
{
    return VEIL_JOB_BAR(veil_drive_find_type(window, VEIL_TYPE_JOB_BAR));
}

static void run_page(GtkWidget *window)
{
    VeilJobBar *bar = find_bar(window);
    veil_drive_activate(window, "win.run", NULL);
    g_assert_true(veil_job_bar_is_busy(bar));
    veil_drive_wait_until(!veil_job_bar_is_busy(bar));
    g_assert_null(veil_drive_get_dialog(window));
}

/* `settings` holds pairs of a name and a text. */
static void repeat_page(GtkWidget *window, const char *name, const char *work,
                        const char *const *settings)
{
    GtkWidget *page = veil_drive_show_page(window, name);
    for (const char *const *setting = settings; *setting != NULL; setting += 2)
        veil_drive_type(page, setting[0], setting[1]);
    veil_drive_settle(window);
    veil_drive_wait_until(!veil_job_bar_is_busy(find_bar(window)));
    repeat(window, work, run_page);
}

static void open_clinic(GtkWidget *window)
{
    g_autofree char *path = veil_input_write_clinic("clinic.csv", 90);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)"outcome";
    g_autoptr(VeilCohort) cohort = veil_cohort_open(path, NULL, &settings, NULL, NULL);
    veil_project_controller_begin(veil_window_get_project_controller(VEIL_WINDOW(window)), cohort);
}

static void reopen(GtkWidget *window)
{
    veil_drive_open_sample(window, "sample:breast-cancer");
    veil_drive_settle(window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    GtkWidget *window = veil_drive_open_window();
    open_clinic(window);
    repeat_page(window, "trade-off", "A study",
                (const char *[]){"epsilon", "2", "repeats", "1", "steps", "3", NULL});
    repeat_page(window, "audit", "A membership audit",
                (const char *[]){"epsilon", "2", "shadows", "16", "steps", "3", NULL});

    g_autofree char *rings = veil_input_write_rings("rings.s6", 15);
    veil_window_open(VEIL_WINDOW(window), rings);
    repeat_page(window, "generate", "Generating graphs",
                (const char *[]){"count", "6", "effort", "0.05", NULL});

    repeat(window, "Opening a cohort", reopen);
    veil_drive_close_window(window);
    return 0;
}
