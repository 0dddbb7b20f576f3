#include "graph/pca.h"

#include <math.h>

#define ROUNDS 30
#define SAMPLE_CELLS 1000000

/* Rows spread evenly over the table, less their mean, which goes to `mean`. */
static VeilMatrix new_centred_sample(VeilMatrix features, float *mean)
{
    size_t count = MIN(features.rows, MAX(SAMPLE_CELLS / features.columns, 100));
    VeilMatrix sample = veil_matrix_new(count, features.columns);
    for (size_t i = 0; i < count; i++) {
        const float *row = veil_matrix_row(features, i * features.rows / count);
        memcpy(veil_matrix_row(sample, i), row, features.columns * sizeof(float));
        veil_add_scaled(mean, row, 1 / (float)count, features.columns);
    }
    for (size_t i = 0; i < count; i++)
        veil_add_scaled(veil_matrix_row(sample, i), mean, -1, features.columns);
    return sample;
}

static void normalise(float *axis, size_t length)
{
    float norm = sqrtf(veil_dot(axis, axis, length));
    for (size_t j = 0; j < length; j++)
        axis[j] = isnormal(norm) ? axis[j] / norm : 0;
}

/* Multiplies both axes by the covariance, and makes them orthonormal again. Without BLAS, whose
 * last bits differ between processors: a layout would magnify them. */
static void improve_axes(VeilMatrix sample, VeilMatrix axes)
{
    size_t length = axes.columns;
    g_auto(VeilMatrix) before = veil_matrix_copy(axes);
    veil_matrix_zero(axes);
    for (size_t i = 0; i < sample.rows; i++)
        for (size_t axis = 0; axis < 2; axis++) {
            const float *row = veil_matrix_row(sample, i);
            float score = veil_dot(row, veil_matrix_row(before, axis), length);
            veil_add_scaled(veil_matrix_row(axes, axis), row, score, length);
        }
    float *first = veil_matrix_row(axes, 0);
    float *second = veil_matrix_row(axes, 1);
    normalise(first, length);
    veil_add_scaled(second, first, -veil_dot(first, second, length), length);
    normalise(second, length);
}

gboolean veil_principal_components(VeilMatrix features, VeilMatrix scores, VeilRandom *random,
                                   VeilJob *job, GError **error)
{
    size_t length = features.columns;
    veil_matrix_zero(scores);
    if (length == 0 || features.rows == 0)
        return TRUE;

    g_autofree float *mean = g_new0(float, length);
    g_auto(VeilMatrix) sample = new_centred_sample(features, mean);
    g_auto(VeilMatrix) axes = veil_matrix_new(2, length);
    for (size_t j = 0; j < 2 * length; j++)
        axes.cells[j] = (float)veil_random_normal(random);
    for (int round = 0; round < ROUNDS; round++) {
        if (!veil_job_check(job, error))
            return FALSE;
        improve_axes(sample, axes);
    }

    for (size_t axis = 0; axis < MIN(length, 2); axis++) {
        const float *direction = veil_matrix_row(axes, axis);
        float origin = veil_dot(mean, direction, length);
        for (size_t i = 0; i < features.rows; i++) {
            if (!veil_job_check(job, error))
                return FALSE;
            float score = veil_dot(veil_matrix_row(features, i), direction, length) - origin;
            veil_matrix_row(scores, i)[axis] = isfinite(score) ? score : 0;
        }
    }
    return TRUE;
}
