#include "stand-in/moments.h"

#include "stand-in/denoise.h"
#include "stand-in/square.h"

static const double means_share = 0.49; /* of what is left; the products take the rest */
static const double usual_reach = 0.8;  /* of a root-mean-square length */

typedef struct {
    const VeilLatents *latents;
    size_t size;
    const VeilClasses *real;
    double count;
    VeilPurse *purse;
    VeilMoments *moments;
    VeilJob *job;
} Measuring;

void veil_moments_clear(VeilMoments *moments)
{
    g_free(moments->variances);
    g_free(moments->differences);
    g_free(moments->centres);
    g_free(moments->correlations);
}

static double find_shortening(const float *row, size_t size, double reach)
{
    return reach / fmax(sqrt(veil_sum_squares(row, size)), reach);
}

static void find_residual(const VeilMoments *moments, guint32 label, size_t size, float *scores)
{
    for (size_t i = 0; i < size; i++)
        scores[i] -= (float)moments->centres[label * size + i];
    const float factor = (float)find_shortening(scores, size, moments->residual_reach);
    for (size_t i = 0; i < size; i++)
        scores[i] *= factor;
}

/* Turns each class's mean into its difference from everybody's. */
static void take_off_mean(double *means, const VeilClasses *classes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        double mean = 0;
        for (guint32 label = 0; label < classes->class_count; label++)
            mean += classes->shares[label] * means[label * size + i];
        for (guint32 label = 0; label < classes->class_count; label++)
            means[label * size + i] -= mean;
    }
}

/* ---- Made-up patients ---- */

double *veil_moments_find_differences(const VeilMoments *moments, const VeilClasses *made,
                                      VeilMatrix scores)
{
    const size_t size = scores.columns;
    double *means = g_new0(double, made->class_count *size);
    g_autofree guint32 *members = g_new0(guint32, made->class_count);
    for (size_t row = 0; row < scores.rows; row++)
        members[made->labels[row]]++;
    for (size_t row = 0; row < scores.rows; row++) {
        const float *own = veil_matrix_row(scores, row);
        const double factor =
            find_shortening(own, size, moments->score_reach) / members[made->labels[row]];
        for (size_t i = 0; i < size; i++)
            means[made->labels[row] * size + i] += factor * own[i];
    }
    take_off_mean(means, made, size);
    return means;
}

double *veil_moments_find_products(const VeilMoments *moments, const VeilClasses *made,
                                   VeilMatrix scores)
{
    const size_t size = scores.columns;
    g_auto(VeilMatrix) residuals = veil_matrix_copy(scores);
    for (size_t row = 0; row < scores.rows; row++)
        find_residual(moments, made->labels[row], size, veil_matrix_row(residuals, row));
    g_auto(VeilMatrix) sums = veil_matrix_new(size, size);
    veil_matrix_multiply(VEIL_PRODUCT_ATB, residuals, residuals, 0, sums);
    double *products = g_new0(double, size *size);
    for (size_t i = 0; i < size * size; i++)
        products[i] = sums.cells[i] / (double)scores.rows;
    return products;
}

/* ---- Real patients ---- */

static void find_real_scores(const Measuring *self, guint32 patient, float *scores)
{
    for (size_t i = 0; i < self->size; i++) {
        const VeilLatent *latent = veil_latents_get(self->latents, i);
        scores[i] = latent->scores[self->latents->margins[latent->column].real_cells[patient]];
    }
}

/* A patient adds their clipped scores to their own class. */
static gboolean release_means(const Measuring *self, GError **error)
{
    const VeilClasses *real = self->real;
    VeilMoments *moments = self->moments;
    g_auto(VeilExactSum) sum =
        veil_exact_sum_new(real->class_count * self->size, moments->score_reach);
    g_autofree float *values = g_new(float, sum.length);
    for (guint32 patient = 0; patient < real->patient_count; patient++) {
        if (patient % 256 == 0 && !veil_job_check(self->job, error))
            return FALSE;
        find_real_scores(self, patient, values);
        veil_exact_sum_add(&sum, real->labels[patient] * self->size, 1, values, self->size);
    }
    const double noise =
        veil_purse_release(self->purse, means_share * self->purse->left, &sum, values) /
        self->count;
    moments->differences = g_new0(double, sum.length);
    moments->variances = g_new0(double, real->class_count);
    for (size_t i = 0; i < sum.length; i++)
        moments->differences[i] = values[i] / (real->shares[i / self->size] * self->count);
    take_off_mean(moments->differences, real, self->size);
    for (guint32 label = 0; label < real->class_count; label++)
        moments->variances[label] =
            noise * noise * (pow(1 / real->shares[label] - 1, 2) + real->class_count - 1);
    return TRUE;
}

/* Sets the centres, and returns for each latent the variance that they should leave. */
static double *find_centres(const Measuring *self)
{
    VeilMoments *moments = self->moments;
    const size_t size = self->size;
    moments->centres = g_new0(double, self->real->class_count *size);
    double *left = g_new0(double, size);
    for (guint32 label = 0; label < self->real->class_count; label++) {
        const double *difference = moments->differences + label * size;
        double square = 1e-12;
        for (size_t i = 0; i < size; i++)
            square += difference[i] * difference[i] / (double)size;
        const double factor =
            fmax(1 - moments->variances[label] / square, 0) / moments->attenuation;
        for (size_t i = 0; i < size; i++) {
            moments->centres[label * size + i] = factor * difference[i];
            left[i] -= self->real->shares[label] * pow(factor * difference[i], 2);
        }
    }
    double total = 0;
    for (size_t i = 0; i < size; i++) {
        const double variance = veil_latents_get(self->latents, i)->variance;
        total += left[i] = fmax(variance + left[i], 0.3 * variance);
    }
    moments->residual_reach = usual_reach * sqrt(total);
    return left;
}

/* A patient adds the upper triangle of their residual's outer product. With the diagonal divided by
 * √2, its length is the residual's squared length over √2. */
static double *release_products(const Measuring *self, double *deviation, GError **error)
{
    const size_t size = self->size;
    g_auto(VeilExactSum) sum =
        veil_exact_sum_new(size * (size + 1) / 2, pow(self->moments->residual_reach, 2) / G_SQRT2);
    g_autofree float *residual = g_new(float, size);
    g_autofree float *term = g_new(float, sum.length);
    for (guint32 patient = 0; patient < self->real->patient_count; patient++) {
        if (patient % 16 == 0 && !veil_job_check(self->job, error))
            return NULL;
        find_real_scores(self, patient, residual);
        find_residual(self->moments, self->real->labels[patient], size, residual);
        for (size_t i = 0, first = 0; i < size; first += size - i++) {
            for (size_t j = i; j < size; j++)
                term[first + j - i] = residual[i] * residual[j];
            term[first] /= (float)G_SQRT2;
        }
        veil_exact_sum_add(&sum, 0, 1, term, sum.length);
    }
    *deviation = veil_purse_release(self->purse, self->purse->left, &sum, term) / self->count;
    double *products = g_new0(double, size *size);
    for (size_t i = 0, next = 0; i < size; i++)
        for (size_t j = i; j < size; j++)
            products[i * size + j] = products[j * size + i] =
                term[next++] * (i == j ? G_SQRT2 : 1) / self->count;
    return products;
}

/* The mean products of made-up patients who have these centres and variances. */
static double *expect_products(const Measuring *self, const double *variances,
                               const VeilClasses *made, VeilMatrix unrelated)
{
    g_auto(VeilMatrix) scores = veil_matrix_copy(unrelated);
    for (size_t i = 0; i < self->size; i++) {
        const double factor = sqrt(variances[i] / veil_latents_get(self->latents, i)->variance);
        for (size_t row = 0; row < scores.rows; row++)
            veil_matrix_row(scores, row)[i] =
                (float)(factor * veil_matrix_row(scores, row)[i] +
                        self->moments->centres[made->labels[row] * self->size + i]);
    }
    return veil_moments_find_products(self->moments, made, scores);
}

/* The margins predict the diagonal, so the noisy one only corrects that. Returns its mean. */
static double blend_diagonal(double *products, const double *expected, size_t size,
                             double deviation)
{
    const double noise = 2 * deviation * deviation;
    double noisy_total = 0;
    double total = 0;
    for (size_t i = 0; i < size * size; i += size + 1) {
        noisy_total += products[i];
        total += expected[i] + 1e-3;
    }
    const double trust = 0.01 / (0.01 + noise * (double)size / (total * total));
    const double factor = CLAMP(1 + (noisy_total / total - 1) * trust, 0.5, 1.3);
    double misfit = -noise;
    for (size_t i = 0; i < size * size; i += size + 1)
        misfit += pow(products[i] - factor * (expected[i] + 1e-3), 2) / (double)size;
    misfit = fmax(misfit, 0) + 0.05 * 0.05;
    double mean = 0;
    for (size_t i = 0; i < size * size; i += size + 1) {
        const double prior = factor * (expected[i] + 1e-3);
        products[i] = fmax(prior + (products[i] - prior) * misfit / (misfit + noise), 0.3 * prior);
        mean += products[i] / (double)size;
    }
    return mean;
}

static void denoise_differences(const Measuring *self)
{
    const VeilMoments *moments = self->moments;
    const size_t size = self->size;
    g_autofree double *directions = g_memdup2(moments->correlations, size * size * sizeof(double));
    g_autofree double *spreads = g_new(double, size);
    veil_square_repair(directions, size, moments->least_spread);
    veil_square_decompose(directions, size, spreads);
    for (guint32 label = 0; label < self->real->class_count; label++)
        veil_denoise_difference(moments->differences + label * size, size,
                                moments->variances[label], directions, spreads);
    take_off_mean(moments->differences, self->real, size);
}

static void find_score_reach(const Measuring *self, VeilMatrix unrelated)
{
    double variance = 0;
    for (size_t i = 0; i < self->size; i++)
        variance += veil_latents_get(self->latents, i)->variance;
    const double reach = self->moments->score_reach = usual_reach * sqrt(variance);
    double whole = 1e-9;
    double clipped = 1e-9;
    for (size_t row = 0; row < unrelated.rows; row++) {
        const double square = veil_sum_squares(veil_matrix_row(unrelated, row), self->size);
        whole += square;
        clipped += fmin(square, reach * reach);
    }
    self->moments->attenuation = sqrt(clipped / whole);
}

gboolean veil_moments_release(const VeilLatents *latents, const VeilClasses *real, double count,
                              const VeilClasses *made, VeilMatrix unrelated, VeilPurse *purse,
                              VeilRandom *random, VeilMoments *moments, VeilJob *job,
                              GError **error)
{
    const size_t size = latents->list->len;
    const Measuring self = {latents, size, real, count, purse, moments, job};
    find_score_reach(&self, unrelated);
    if (!release_means(&self, error))
        return FALSE;
    g_autofree double *variances = find_centres(&self);
    double deviation = 0;
    g_autofree double *products = release_products(&self, &deviation, error);
    if (products == NULL)
        return FALSE;
    g_autofree double *expected = expect_products(&self, variances, made, unrelated);
    const double variance = blend_diagonal(products, expected, size, deviation);
    veil_denoise_products(products, size, deviation, random);
    moments->correlations = g_new0(double, size *size);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            const double correlation =
                products[i * size + j] / sqrt(products[i * size + i] * products[j * size + j]);
            moments->correlations[i * size + j] = i == j ? 1 : CLAMP(correlation, -0.995, 0.995);
        }
    }
    moments->least_spread = CLAMP(0.3 * deviation / variance * sqrt((double)size), 0.002, 0.35);
    denoise_differences(&self);
    return veil_job_check(job, error);
}
