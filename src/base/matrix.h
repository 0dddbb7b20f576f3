/* Dense single-precision matrices, row by row, and their products on OpenBLAS. */
#pragma once

#include <glib.h>

/* A plain value. One from veil_matrix_new() owns its cells until veil_matrix_clear(); a view
 * borrows them and is never cleared. */
typedef struct {
    size_t rows;
    size_t columns;
    float *cells;
} VeilMatrix;

typedef enum {
    VEIL_PRODUCT_AB,  /* a b */
    VEIL_PRODUCT_ATB, /* transpose(a) b */
    VEIL_PRODUCT_ABT, /* a transpose(b) */
} VeilProduct;

/* Filled with zeros. */
VeilMatrix veil_matrix_new(size_t rows, size_t columns);
VeilMatrix veil_matrix_copy(VeilMatrix matrix);
void veil_matrix_clear(VeilMatrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilMatrix, veil_matrix_clear)

static inline float *veil_matrix_row(VeilMatrix matrix, size_t row)
{
    return matrix.cells + row * matrix.columns;
}

/* A view of `count` rows from `first` on. */
static inline VeilMatrix veil_matrix_view(VeilMatrix matrix, size_t first, size_t count)
{
    return (VeilMatrix){count, matrix.columns, veil_matrix_row(matrix, first)};
}

void veil_matrix_zero(VeilMatrix matrix);

/* Row i of `into` becomes row rows[i] of `from`. */
void veil_matrix_gather(VeilMatrix from, const guint32 *rows, VeilMatrix into);
/* The same with the columns from `first` on. */
void veil_matrix_gather_columns(VeilMatrix wide, const guint32 *rows, size_t first,
                                VeilMatrix narrow);

/* Copy between a narrow matrix and the columns of a wide one from `first` on. */
void veil_matrix_put_columns(VeilMatrix narrow, VeilMatrix wide, size_t first);
void veil_matrix_take_columns(VeilMatrix wide, size_t first, VeilMatrix narrow);

/* result = product + keep * result */
void veil_matrix_multiply(VeilProduct product, VeilMatrix a, VeilMatrix b, float keep,
                          VeilMatrix result);

/* The inner product, summed in a fixed order that vectorises. Inline, because rows are short. */
static inline float veil_dot(const float *a, const float *b, size_t length)
{
    typedef float Lanes __attribute__((vector_size(4 * sizeof(float))));
    Lanes sums[2] = {{0}, {0}};
    const size_t in_lanes = length - length % 8;
    for (size_t i = 0; i < in_lanes; i += 8) {
        Lanes x[2];
        Lanes y[2];
        memcpy(x, a + i, sizeof x);
        memcpy(y, b + i, sizeof y);
        sums[0] += x[0] * y[0];
        sums[1] += x[1] * y[1];
    }
    const Lanes lanes = sums[0] + sums[1];
    float sum = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    for (size_t i = in_lanes; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

/* dots[i] = veil_dot() of row i of `a` and row i of `b`, to the bit, but quicker. */
void veil_matrix_dot_rows(VeilMatrix a, VeilMatrix b, float *dots);

/* A row's squared length, in double precision, where no row of floats overflows. */
static inline double veil_sum_squares(const float *row, size_t length)
{
    typedef float Floats __attribute__((vector_size(4 * sizeof(float)), aligned(4), may_alias));
    typedef double Doubles __attribute__((vector_size(4 * sizeof(double))));
    Doubles sums = {0};
    size_t i = 0;
    for (; i + 4 <= length; i += 4) {
        const Doubles values = __builtin_convertvector(*(const Floats *)(row + i), Doubles);
        sums += values * values;
    }
    double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; i < length; i++)
        sum += (double)row[i] * row[i];
    return sum;
}

/* into += factor * from */
static inline void veil_add_scaled(float *restrict into, const float *restrict from, float factor,
                                   size_t length)
{
    for (size_t i = 0; i < length; i++)
        into[i] += factor * from[i];
}
