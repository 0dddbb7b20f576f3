#include "base/matrix.h"

#include "base/vector.h"

#include <cblas.h>

enum {
    LOOK_AHEAD = 12 /* rows, which lie anywhere in memory */
};

VeilMatrix veil_matrix_new(size_t rows, size_t columns)
{
    return (VeilMatrix){rows, columns, g_new0(float, MAX(rows * columns, 1))};
}

VeilMatrix veil_matrix_copy(VeilMatrix matrix)
{
    const VeilMatrix copy = veil_matrix_new(matrix.rows, matrix.columns);
    if (matrix.cells != NULL)
        memcpy(copy.cells, matrix.cells, matrix.rows * matrix.columns * sizeof(float));
    return copy;
}

void veil_matrix_clear(VeilMatrix *matrix)
{
    g_free(matrix->cells);
    *matrix = (VeilMatrix){0};
}

void veil_matrix_zero(VeilMatrix matrix)
{
    memset(matrix.cells, 0, matrix.rows * matrix.columns * sizeof(float));
}

/* Rows are mostly so short that calling memcpy() would take longer than copying. */
static inline void copy_row(float *restrict into, const float *restrict from, size_t length)
{
    if (length < VEIL_LANES || length > (size_t)8 * VEIL_LANES) {
        memcpy(into, from, length * sizeof(float));
        return;
    }
    for (size_t i = 0; i < length; i += VEIL_LANES) {
        const size_t start = MIN(i, length - VEIL_LANES);
        *(VeilLanes *)(into + start) = *(const VeilLanes *)(from + start);
    }
}

void veil_matrix_gather(VeilMatrix from, const guint32 *rows, VeilMatrix into)
{
    g_assert(from.columns == into.columns);
    veil_matrix_gather_columns(from, rows, 0, into);
}

VEIL_VECTORISED void veil_matrix_gather_columns(VeilMatrix wide, const guint32 *rows, size_t first,
                                                VeilMatrix narrow)
{
    g_assert(first + narrow.columns <= wide.columns);
    for (size_t i = 0; i < narrow.rows; i++) {
        if (i + LOOK_AHEAD < narrow.rows)
            __builtin_prefetch(veil_matrix_row(wide, rows[i + LOOK_AHEAD]) + first);
        copy_row(veil_matrix_row(narrow, i), veil_matrix_row(wide, rows[i]) + first,
                 narrow.columns);
    }
}

VEIL_VECTORISED void veil_matrix_put_columns(VeilMatrix narrow, VeilMatrix wide, size_t first)
{
    g_assert(narrow.rows == wide.rows && first + narrow.columns <= wide.columns);
    for (size_t i = 0; i < narrow.rows; i++)
        copy_row(veil_matrix_row(wide, i) + first, veil_matrix_row(narrow, i), narrow.columns);
}

VEIL_VECTORISED void veil_matrix_take_columns(VeilMatrix wide, size_t first, VeilMatrix narrow)
{
    g_assert(narrow.rows == wide.rows && first + narrow.columns <= wide.columns);
    for (size_t i = 0; i < narrow.rows; i++)
        copy_row(veil_matrix_row(narrow, i), veil_matrix_row(wide, i) + first, narrow.columns);
}

void veil_matrix_multiply(VeilProduct product, VeilMatrix a, VeilMatrix b, float keep,
                          VeilMatrix result)
{
    const gboolean flip_a = product == VEIL_PRODUCT_ATB;
    const gboolean flip_b = product == VEIL_PRODUCT_ABT;
    const size_t inner = flip_a ? a.rows : a.columns;
    g_assert(inner == (flip_b ? b.columns : b.rows));
    g_assert(result.rows == (flip_a ? a.columns : a.rows));
    g_assert(result.columns == (flip_b ? b.rows : b.columns));
    if (result.rows == 0 || result.columns == 0)
        return;
    cblas_sgemm(CblasRowMajor, flip_a ? CblasTrans : CblasNoTrans,
                flip_b ? CblasTrans : CblasNoTrans, (int)result.rows, (int)result.columns,
                (int)inner, 1.0F, a.cells, (int)MAX(a.columns, 1), b.cells, (int)MAX(b.columns, 1),
                keep, result.cells, (int)result.columns);
}

/* Several rows at a time, so that no addition waits for the one before it. */
VEIL_VECTORISED void veil_matrix_dot_rows(VeilMatrix a, VeilMatrix b, float *dots)
{
    enum {
        ROWS = 4
    };
    typedef float Four __attribute__((vector_size(ROWS * sizeof(float))));
    const size_t length = a.columns;
    const size_t in_lanes = length - length % VEIL_LANES;
    size_t row = 0;
    for (; row + ROWS <= a.rows; row += ROWS) {
        const float *x = veil_matrix_row(a, row);
        const float *y = veil_matrix_row(b, row);
        VeilLanes sums[ROWS] = {{0}};
        for (size_t i = 0; i < in_lanes; i += VEIL_LANES)
            for (size_t r = 0; r < ROWS; r++)
                sums[r] += *(const VeilLanes *)(x + r * length + i) *
                           *(const VeilLanes *)(y + r * length + i);
        Four folded[ROWS];
        for (size_t r = 0; r < ROWS; r++)
            folded[r] = __builtin_shufflevector(sums[r], sums[r], 0, 1, 2, 3) +
                        __builtin_shufflevector(sums[r], sums[r], 4, 5, 6, 7);
        const Four early = __builtin_shufflevector(folded[0], folded[1], 0, 1, 4, 5) +
                           __builtin_shufflevector(folded[0], folded[1], 2, 3, 6, 7);
        const Four late = __builtin_shufflevector(folded[2], folded[3], 0, 1, 4, 5) +
                          __builtin_shufflevector(folded[2], folded[3], 2, 3, 6, 7);
        Four totals = __builtin_shufflevector(early, late, 0, 2, 4, 6) +
                      __builtin_shufflevector(early, late, 1, 3, 5, 7);
        for (size_t i = in_lanes; i < length; i++)
            totals += (Four){x[i], x[length + i], x[2 * length + i], x[3 * length + i]} *
                      (Four){y[i], y[length + i], y[2 * length + i], y[3 * length + i]};
        memcpy(dots + row, &totals, sizeof totals);
    }
    for (; row < a.rows; row++)
        dots[row] = veil_dot(veil_matrix_row(a, row), veil_matrix_row(b, row), length);
}
