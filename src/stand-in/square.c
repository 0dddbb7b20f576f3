#include "stand-in/square.h"

#include <cblas.h>
#include <math.h>

/* LAPACK routines that OpenBLAS carries without a header. Its upper triangle is our lower one. */
void dsyevd_(const char *job, const char *triangle, const int *size, double *matrix,
             const int *stride, double *values, double *work, const int *work_size, int *counts,
             const int *count_size, int *failure, size_t job_length, size_t triangle_length);
void dpotrf_(const char *triangle, const int *size, double *matrix, const int *stride,
             int *failure);

void veil_square_decompose(double *matrix, size_t size, double *values)
{
    const int count = (int)size;
    const int work_size = 1 + 6 * count + 2 * count * count;
    const int count_size = 3 + 5 * count;
    g_autofree double *work = g_new(double, work_size);
    g_autofree int *counts = g_new(int, count_size);
    int failure = 0;
    dsyevd_("V", "U", &count, matrix, &count, values, work, &work_size, counts, &count_size,
            &failure, 1, 1);
    g_assert(failure == 0);
}

double *veil_square_compose(const double *vectors, size_t size, const double *values)
{
    g_autofree double *scaled = g_new(double, size *size);
    for (size_t i = 0; i < size * size; i++)
        scaled[i] = vectors[i] * values[i / size];
    double *matrix = g_new0(double, size *size);
    const int count = (int)size;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, count, count, count, 1, vectors, count,
                scaled, count, 0, matrix, count);
    return matrix;
}

void veil_square_repair(double *matrix, size_t size, double least)
{
    g_autofree double *values = g_new(double, size);
    veil_square_decompose(matrix, size, values);
    for (size_t i = 0; i < size; i++)
        values[i] = fmax(values[i], least);
    g_autofree double *lifted = veil_square_compose(matrix, size, values);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            matrix[i * size + j] =
                lifted[i * size + j] / sqrt(lifted[i * size + i] * lifted[j * size + j]);
}

void veil_square_factor(double *matrix, size_t size)
{
    const int count = (int)size;
    int failure = 0;
    dpotrf_("U", &count, matrix, &count, &failure);
    g_assert(failure == 0);
    for (size_t i = 0; i < size; i++)
        memset(matrix + i * size + i + 1, 0, (size - i - 1) * sizeof *matrix);
}

void veil_square_solve(double *matrix, size_t size, double *vector)
{
    const int count = (int)size;
    veil_square_factor(matrix, size);
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, count, matrix, count, vector,
                1);
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, count, matrix, count, vector,
                1);
}
