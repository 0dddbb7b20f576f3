#include "base/capacity.h"

#include "base/address-space.h"
#include "base/error.h"
#include "base/i18n.h"

#include <math.h>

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

double veil_free_memory(void)
{
    const double kibibyte = 1024;
    double bytes = kibibyte * read_figure("/proc/meminfo", "MemAvailable:", INFINITY);

    const double resident = kibibyte * read_figure("/proc/self/status", "VmRSS:", 0);
    bytes = fmin(bytes, read_figure("/sys/fs/cgroup/memory.max", "", INFINITY) - resident);

    const double mapped = kibibyte * read_figure("/proc/self/status", "VmSize:", 0);
    bytes = fmin(bytes, veil_address_space_get_cap() - mapped - veil_address_space_get_reserve());
    return fmax(bytes, 0);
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
