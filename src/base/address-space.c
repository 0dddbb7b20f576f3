#include "base/address-space.h"

#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>

#define THREAD_BYTES (137.0 * (1 << 20)) /* OpenBLAS's buffer and a stack */
#define THREADS_SHARE 0.25               /* of the cap */

static cpu_set_t processors;
static gboolean is_confined;
static atomic_uint most_threads;

double veil_address_space_get_cap(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? (double)limit.rlim_cur
               : INFINITY;
}

/* As it loads, OpenBLAS starts a thread for each processor that it sees. We use none of them, and
 * sixteen would fill 2 GiB. This runs before any library starts, too early to set a variable, and
 * so shows it one processor. */
static void confine(void)
{
    if (isinf(veil_address_space_get_cap()) ||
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

void veil_address_space_start(void)
{
    if (is_confined)
        sched_setaffinity(0, sizeof processors, &processors);
    /* Each further arena would map 64 MiB. */
    if (isfinite(veil_address_space_get_cap()))
        mallopt(M_ARENA_MAX, 2);
}

guint veil_address_space_grant_threads(guint wanted)
{
    const double room = floor(THREADS_SHARE * veil_address_space_get_cap() / THREAD_BYTES);
    const guint granted = (guint)fmin(wanted, fmax(room, 1));
    if (granted > most_threads)
        most_threads = granted;
    return granted;
}

double veil_address_space_get_reserve(void)
{
    return most_threads * THREAD_BYTES;
}
