#include "base/capacity.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/system.h"

#include <math.h>
#include <stdatomic.h>

#define THREAD_BYTES (137.0 * (1 << 20)) /* OpenBLAS's buffer and a stack */
#define THREADS_SHARE 0.25               /* of the address space */

static atomic_uint most_threads;

guint veil_grant_threads(guint wanted)
{
    const double room = floor(THREADS_SHARE * veil_system_get_address_cap() / THREAD_BYTES);
    const guint granted = (guint)fmin(wanted, fmax(room, 1));
    if (granted > most_threads)
        most_threads = granted;
    return granted;
}

double veil_free_memory(void)
{
    const double unmapped = veil_system_get_address_cap() - veil_system_get_mapped_size();
    return fmax(fmin(veil_system_get_free_memory(), unmapped - most_threads * THREAD_BYTES), 0);
}

static char *format_size(double bytes)
{
    return g_format_size_full((guint64)fmin(bytes, 1e19), G_FORMAT_SIZE_IEC_UNITS);
}

gboolean veil_check_memory(double bytes, const char *work, GError **error)
{
    /* Small requests pass without the cost of asking the system. */
    const double trifle = 1 << 20;
    const double available = bytes <= trifle ? trifle : veil_free_memory();
    if (bytes <= available)
        return TRUE;
    g_autofree char *needed_text = format_size(bytes);
    g_autofree char *available_text = format_size(available);
    return veil_fail(error, VEIL_ERROR_LIMIT,
                     _("%s would need about %s of memory, but only %s is free. Use less data or "
                       "smaller settings, or close other programs."),
                     work, needed_text, available_text);
}

gboolean veil_check_growth(size_t count, size_t item_bytes, const char *work, GError **error)
{
    /* Checks at each power of two, allowing for the array to double and be rounded up. */
    return (count & (count - 1)) != 0 ||
           veil_check_memory(3.0 * (double)count * (double)item_bytes, work, error);
}
