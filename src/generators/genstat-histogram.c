#include "generators/genstat-histogram.h"

#include "base/vector.h"
#include "generators/genstat-bins.h"

#include <math.h>

#define POINTS (VEIL_HISTOGRAM_GRID_CELLS + 1)
#define CELLS_IN_OCTAVE 64U

static double locate_point(guint32 point)
{
    const double within = (double)(point % CELLS_IN_OCTAVE) / CELLS_IN_OCTAVE;
    return ldexp(2 + 2 * within, (int)(point / CELLS_IN_OCTAVE)) - 2;
}

void veil_histogram_grid_add(VeilHistogramGrid *grid, const float *values, size_t length,
                             guint32 repeats)
{
    guint32 used = grid->used;
    for (size_t i = 0; i < length; i++) {
        const guint32 place = veil_histogram_grid_locate(values[i]);
        const guint32 cell = place >> VEIL_HISTOGRAM_GRID_FINE_BITS;
        const guint32 fine = place & ((1U << VEIL_HISTOGRAM_GRID_FINE_BITS) - 1);
        grid->cells[cell] += repeats * ((guint64)1 << VEIL_HISTOGRAM_GRID_COUNT_SHIFT | fine);
        used = MAX(used, cell + 1);
    }
    grid->used = used;
}

VeilMatrix veil_histogram_new(const GArray *bins, double largest)
{
    const double negligible = 8; /* widths from the centre */
    const VeilMatrix curves = veil_matrix_new(bins->len + 1, POINTS);
    for (guint32 point = 0; point < POINTS; point++) {
        const double value = locate_point(point);
        for (guint row = 0; row < bins->len; row++) {
            const VeilBin bin = g_array_index(bins, VeilBin, row);
            const double distance = fabs(value - bin.centre) / bin.width;
            if (distance < negligible)
                veil_matrix_row(curves, row)[point] = (float)exp(-distance * distance);
        }
        veil_matrix_row(curves, bins->len)[point] = (float)fmax(value - largest, 0);
    }
    return curves;
}

VeilMatrix veil_histogram_new_total(void)
{
    g_autoptr(GArray) no_bins = g_array_new(FALSE, FALSE, sizeof(VeilBin));
    return veil_histogram_new(no_bins, 0);
}

VEIL_VECTORISED guint32 veil_histogram_read(VeilMatrix curves, VeilHistogramGrid *grid,
                                            float *entries)
{
    const guint32 used = grid->used;
    float weights[POINTS];
    float carried = 0;
    for (guint32 cell = 0; cell < used; cell++) {
        const guint64 count = grid->cells[cell] >> VEIL_HISTOGRAM_GRID_COUNT_SHIFT;
        const gint64 fine =
            (gint64)(grid->cells[cell] - (count << VEIL_HISTOGRAM_GRID_COUNT_SHIFT));
        const float upper_share = (float)fine / (1U << VEIL_HISTOGRAM_GRID_FINE_BITS);
        weights[cell] = (float)(guint32)count - upper_share + carried;
        carried = upper_share;
        grid->cells[cell] = 0;
    }
    weights[used] = carried;
    grid->used = 0;
    for (size_t row = 0; row < curves.rows; row++)
        entries[row] = veil_dot(veil_matrix_row(curves, row), weights, used + 1);
    return used;
}

VEIL_VECTORISED void veil_histogram_backward(VeilMatrix curves, const float *gradient, guint32 used,
                                             float *slopes)
{
    memset(slopes, 0, (used + 1) * sizeof *slopes);
    for (size_t row = 0; row < curves.rows; row++)
        veil_add_scaled(slopes, veil_matrix_row(curves, row), gradient[row], used + 1);
    float steepness = CELLS_IN_OCTAVE / 2.0F;
    for (size_t first = 0; first < used; first += CELLS_IN_OCTAVE) {
        const size_t end = MIN(first + CELLS_IN_OCTAVE, used);
        for (size_t cell = first; cell < end; cell++)
            slopes[cell] = (slopes[cell + 1] - slopes[cell]) * steepness;
        steepness /= 2;
    }
}
