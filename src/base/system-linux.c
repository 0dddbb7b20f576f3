#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    KIBIBYTE = 1024,
    EXTRA_NICENESS = 10,
};

static cpu_set_t processors;
static gboolean is_confined;

/* As it loads, OpenBLAS starts a thread for each processor that it sees. We use none of them, and
 * sixteen would fill 2 GiB. This runs before any library starts, too early to set a variable, and
 * so shows it one processor. */
static void confine(void)
{
    if (isinf(veil_system_get_address_cap()) ||
        sched_getaffinity(0, sizeof processors, &processors) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    for (int i = 0; i < CPU_SETSIZE && CPU_COUNT(&one) == 0; i++)
        if (CPU_ISSET(i, &processors))
            CPU_SET(i, &one);
    is_confined = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((used, section(".preinit_array"))) static void (*const confine_first)(void) = confine;

void veil_system_start(void)
{
    if (is_confined)
        sched_setaffinity(0, sizeof processors, &processors);
    /* Each further arena would map 64 MiB. */
    if (isfinite(veil_system_get_address_cap()))
        mallopt(M_ARENA_MAX, 2);
}

char *veil_system_dup_program_path(void)
{
    return g_file_read_link("/proc/self/exe", NULL);
}

/* The number after `key` in one of the kernel's text files, or `otherwise`. */
static double read_figure(const char *path, const char *key, double otherwise)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return otherwise;
    const char *found = strstr(text, key);
    if (found == NULL)
        return otherwise;
    const char *start = found + strlen(key);
    char *end = NULL;
    const double figure = g_ascii_strtod(start, &end);
    return end == start ? otherwise : figure;
}

double veil_system_get_free_memory(void)
{
    const double resident = KIBIBYTE * read_figure("/proc/self/status", "VmRSS:", 0);
    return fmin(KIBIBYTE * read_figure("/proc/meminfo", "MemAvailable:", INFINITY),
                read_figure("/sys/fs/cgroup/memory.max", "", INFINITY) - resident);
}

double veil_system_get_address_cap(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? (double)limit.rlim_cur
               : INFINITY;
}

double veil_system_get_mapped_size(void)
{
    return KIBIBYTE * read_figure("/proc/self/status", "VmSize:", 0);
}

/* Each thread has its own niceness, and the process's number stands for the main one. */
void veil_system_lower_thread_priority(void)
{
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + EXTRA_NICENESS);
}

gboolean veil_system_try_lock(int descriptor)
{
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

gboolean veil_system_rename_if_absent(const char *path, const char *target)
{
    return renameat2(AT_FDCWD, path, AT_FDCWD, target, RENAME_NOREPLACE) == 0;
}

gboolean veil_system_has_text(const void *bytes, size_t length, const char *text)
{
    return memmem(bytes, length, text, strlen(text)) != NULL;
}

int veil_system_compare_names(const char *left, const char *right)
{
    return strverscmp(left, right);
}

double veil_system_log_gamma(double x)
{
    return lgamma_r(x, &(int){0});
}
