#include "bench.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double veil_bench_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double veil_bench_processor_now(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double veil_bench_child_peak_mebibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)usage.ru_maxrss / 1024;
}

double veil_bench_peak_mebibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double veil_bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

static void print_figure(const char *work, double measured, const char *unit)
{
    g_print("%-62s %8.*f %s", work,
            measured >= 100  ? 0
            : measured >= 10 ? 1
            : measured >= 1  ? 2
                             : 3,
            measured, unit);
}

void veil_bench_at_most(const char *work, double measured, double target, const char *unit)
{
    print_figure(work, measured, unit);
    g_print("  (at most %g: %s)\n", target, measured <= target ? "met" : "MISSED");
}

void veil_bench_at_least(const char *work, double measured, double target, const char *unit)
{
    print_figure(work, measured, unit);
    g_print("  (at least %g: %s)\n", target, measured >= target ? "met" : "MISSED");
}

void veil_bench_note(const char *work, double measured, const char *unit)
{
    print_figure(work, measured, unit);
    g_print("\n");
}
