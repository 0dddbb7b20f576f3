#include "privacy/exact-sum.h"

#include "base/matrix.h"

#include <math.h>

VeilExactSum veil_exact_sum_new(size_t length, double sensitivity)
{
    g_assert(isfinite(sensitivity) && sensitivity > 0);
    return (VeilExactSum){length, sensitivity, g_new0(gint64, length)};
}

void veil_exact_sum_clear(VeilExactSum *sum)
{
    g_clear_pointer(&sum->units, g_free);
}

static gboolean fits(const float *term, size_t count, double factor)
{
    gint64 room = VEIL_EXACT_REACH * VEIL_EXACT_REACH;
    for (size_t i = 0; i < count && room >= 0; i++) {
        const double scaled = term[i] * factor;
        if (!(fabs(scaled) < 2 * VEIL_EXACT_REACH)) /* NaN too */
            return FALSE;
        room -= (gint64)scaled * (gint64)scaled;
    }
    return room >= 0;
}

static void add(VeilExactSum *sum, size_t first, size_t stride, const float *term, size_t count,
                guint32 copies)
{
    g_assert(count > 0 && stride > 0 && first + (count - 1) * stride < sum->length);
    const double length = sqrt(veil_sum_squares(term, count));
    const double factor = VEIL_EXACT_REACH / fmax(length, sum->sensitivity);
    if (!fits(term, count, factor))
        return;
    for (size_t i = 0; i < count; i++)
        sum->units[first + i * stride] += copies * (gint64)(term[i] * factor);
}

void veil_exact_sum_add(VeilExactSum *sum, size_t first, size_t stride, const float *term,
                        size_t count)
{
    add(sum, first, stride, term, count, 1);
}

void veil_exact_sum_add_copies(VeilExactSum *sum, const float *term, size_t count, guint32 copies)
{
    add(sum, 0, 1, term, count, copies);
}

void veil_exact_sum_count(VeilExactSum *sum, size_t cell)
{
    veil_exact_sum_add(sum, cell, 1, &(float){1}, 1);
}

void veil_exact_sum_read(const VeilExactSum *sum, float *values)
{
    const double unit = sum->sensitivity / VEIL_EXACT_REACH;
    for (size_t i = 0; i < sum->length; i++)
        values[i] = (float)((double)sum->units[i] * unit);
}
