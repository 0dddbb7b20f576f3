#include "stalls.h"

#include "bench.h"

#define TARGET_MS 50

typedef struct {
    double processor;
    double wall;
} Seconds;

static Seconds woke;
static Seconds longest;
static Seconds aside;

static Seconds longer(Seconds a, Seconds b)
{
    return (Seconds){MAX(a.processor, b.processor), MAX(a.wall, b.wall)};
}

static Seconds read_clocks(void)
{
    return (Seconds){veil_bench_processor_now(), veil_bench_now()};
}

static int poll_and_time(GPollFD *descriptors, guint count, int timeout)
{
    const Seconds now = read_clocks();
    longest = longer(longest, (Seconds){now.processor - woke.processor, now.wall - woke.wall});
    const int ready = g_poll(descriptors, count, timeout);
    woke = read_clocks();
    return ready;
}

void veil_stalls_watch(void)
{
    g_main_context_set_poll_func(NULL, poll_and_time);
    longest = (Seconds){0};
    woke = read_clocks();
}

void veil_stalls_report(const char *work)
{
    g_autofree char *line =
        g_strdup_printf("  %s: stall (%.0f ms of processor)", work, 1e3 * longest.processor);
    veil_bench_at_most(line, 1e3 * longest.wall, TARGET_MS, "ms");
    veil_stalls_watch();
}

void veil_stalls_set_aside(void)
{
    aside = longer(aside, longest);
    veil_stalls_watch();
}

void veil_stalls_report_aside(const char *work)
{
    longest = longer(aside, longest);
    aside = (Seconds){0};
    veil_stalls_report(work);
}
