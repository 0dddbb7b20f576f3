/* Sums without rounding error. Each patient's term is clipped and rounded toward zero on a grid,
 * and is kept only if whole-number arithmetic shows it to be short enough. docs/proofs.md has the
 * proof. */
#pragma once

#include <glib.h>

/* The sensitivity of every such sum, in units of its grid. A cell holds 2^32 patients' terms. */
#define VEIL_EXACT_REACH (G_GINT64_CONSTANT(1) << 30)

typedef struct {
    size_t length;
    double sensitivity; /* what VEIL_EXACT_REACH units stand for */
    gint64 *units;
} VeilExactSum;

/* Starts at zero. */
VeilExactSum veil_exact_sum_new(size_t length, double sensitivity);
void veil_exact_sum_clear(VeilExactSum *sum);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilExactSum, veil_exact_sum_clear)

/* Adds all that one patient gives: term[i] goes to cell first + i * stride. A term that is longer
 * than the sensitivity is clipped, and one that is not finite counts as zero. */
void veil_exact_sum_add(VeilExactSum *sum, size_t first, size_t stride, const float *term,
                        size_t count);

/* The same for `copies` patients who each give this term, from the first cell on. */
void veil_exact_sum_add_copies(VeilExactSum *sum, const float *term, size_t count, guint32 copies);

/* The same for a patient who gives 1 to one cell. */
void veil_exact_sum_count(VeilExactSum *sum, size_t cell);

/* Writes what each cell stands for. */
void veil_exact_sum_read(const VeilExactSum *sum, float *values);
