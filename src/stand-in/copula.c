#include "stand-in/copula.h"

#include "stand-in/square.h"

#include <cblas.h>

enum {
    CORRECTIONS = 8
};

static const double correction_rate = 0.8;

/* The caller clears it. */
static VeilMatrix to_floats(const double *square, size_t size)
{
    const VeilMatrix matrix = veil_matrix_new(size, size);
    for (size_t i = 0; i < size * size; i++)
        matrix.cells[i] = (float)square[i];
    return matrix;
}

/* The real table's chance patterns are in the statistics already, so the draw should add none. */
static void remove_chance(const VeilBlanks *blanks)
{
    const VeilMatrix normals = blanks->normals;
    const guint8 *labels = blanks->classes.labels;
    const size_t size = normals.columns;
    g_auto(VeilMatrix) sums = veil_matrix_new(blanks->classes.class_count, size);
    g_autofree float *members = g_new0(float, sums.rows);
    for (size_t row = 0; row < normals.rows; row++) {
        veil_add_scaled(veil_matrix_row(sums, labels[row]), veil_matrix_row(normals, row), 1, size);
        members[labels[row]]++;
    }
    for (size_t row = 0; row < normals.rows; row++)
        veil_add_scaled(veil_matrix_row(normals, row), veil_matrix_row(sums, labels[row]),
                        -1 / members[labels[row]], size);
    if (normals.rows <= 2 * (size + sums.rows))
        return;
    g_auto(VeilMatrix) products = veil_matrix_new(size, size);
    veil_matrix_multiply(VEIL_PRODUCT_ATB, normals, normals, 0, products);
    g_autofree double *covariances = g_new(double, size *size);
    for (size_t i = 0; i < size * size; i++)
        covariances[i] = products.cells[i] / (double)normals.rows;
    veil_square_factor(covariances, size);
    g_auto(VeilMatrix) factor = to_floats(covariances, size);
    cblas_strsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)normals.rows,
                (int)size, 1, factor.cells, (int)size, normals.cells, (int)size);
}

VeilBlanks veil_blanks_new(const VeilClasses *real, guint32 count, size_t latent_count,
                           const VeilRandom *random)
{
    guint8 *labels = g_new0(guint8, count);
    const VeilBlanks blanks = {{count, labels, real->class_count, real->shares},
                               veil_matrix_new(count, latent_count),
                               veil_random_new_child(random, "made-up patients", count)};
    g_autofree guint32 *order = veil_random_permutation(blanks.random, count);
    guint8 label = 0;
    double below = 0;
    for (guint32 i = 0; i < count; i++) {
        while (label + 1U < real->class_count && below + real->shares[label] < (i + 0.5) / count)
            below += real->shares[label++];
        labels[order[i]] = label;
    }
    veil_random_add_normals(blanks.random, 1, blanks.normals.cells, count * latent_count);
    remove_chance(&blanks);
    return blanks;
}

void veil_blanks_clear(VeilBlanks *blanks)
{
    g_free((gpointer)blanks->classes.labels);
    veil_matrix_clear(&blanks->normals);
    g_clear_pointer(&blanks->random, veil_random_free);
}

void veil_copula_clear(VeilCopula *copula)
{
    g_free(copula->means);
    g_free(copula->correlations);
}

gboolean veil_copula_draw(const VeilCopula *copula, const VeilLatents *latents,
                          const VeilBlanks *blanks, VeilMatrix places, VeilJob *job, GError **error)
{
    const size_t size = blanks->normals.columns;
    g_autofree double *lower = g_memdup2(copula->correlations, size * size * sizeof(double));
    veil_square_factor(lower, size);
    g_auto(VeilMatrix) factor = to_floats(lower, size);
    g_auto(VeilMatrix) hidden = veil_matrix_new(blanks->normals.rows, size);
    for (size_t row = 0; row < hidden.rows; row++)
        for (size_t i = 0; i < size; i++)
            veil_matrix_row(hidden, row)[i] =
                (float)copula->means[blanks->classes.labels[row] * size + i];
    veil_matrix_multiply(VEIL_PRODUCT_ABT, blanks->normals, factor, 1, hidden);
    return veil_latents_place(latents, hidden, blanks->random, places, job, error);
}

/* For each latent, how closely its score follows it. */
static double *find_fidelities(VeilMatrix normals, VeilMatrix scores)
{
    double *fidelities = g_new0(double, scores.columns);
    for (size_t i = 0; i < scores.columns; i++) {
        double product = 0;
        double normal_squares = 1e-9;
        double score_squares = 1e-9;
        for (size_t row = 0; row < scores.rows; row++) {
            const double normal = veil_matrix_row(normals, row)[i];
            const double score = veil_matrix_row(scores, row)[i];
            product += normal * score;
            normal_squares += normal * normal;
            score_squares += score * score;
        }
        fidelities[i] = fmax(product / sqrt(normal_squares * score_squares), 0.35);
    }
    return fidelities;
}

typedef struct {
    const VeilLatents *latents;
    const VeilMoments *moments;
    const VeilClasses *classes;
    const double *fidelities;
    VeilCopula *copula;
} Fitting;

/* `drawn` are the differences that the means now give, or NULL before the first draw. */
static void correct_means(const Fitting *self, const double *drawn)
{
    const size_t size = self->latents->list->len;
    double *means = self->copula->means;
    for (size_t i = 0; i < size; i++) {
        const double gain = self->fidelities[i] * self->moments->attenuation *
                            sqrt(veil_latents_get(self->latents, i)->variance);
        double variance = 1;
        for (guint32 label = 0; label < self->classes->class_count; label++)
            variance += self->classes->shares[label] * pow(means[label * size + i], 2);
        for (size_t cell = i; cell < self->classes->class_count * size; cell += size) {
            const double wanted = self->moments->differences[cell];
            const double gap = drawn != NULL ? correction_rate * (wanted - drawn[cell]) : wanted;
            means[cell] = CLAMP(means[cell] + gap / gain * sqrt(variance), -3, 3);
        }
    }
}

/* A column's own latents never show together, so their correlations cannot be measured. */
static void correct_correlations(const Fitting *self, const double *products)
{
    const size_t size = self->latents->list->len;
    double *correlations = self->copula->correlations;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            if (veil_latents_get(self->latents, i)->column ==
                veil_latents_get(self->latents, j)->column)
                continue;
            const size_t cell = i * size + j;
            const double drawn =
                products[cell] / sqrt(products[i * size + i] * products[j * size + j] + 1e-12);
            const double step = correction_rate * (self->moments->correlations[cell] - drawn) /
                                (self->fidelities[i] * self->fidelities[j]);
            correlations[cell] = CLAMP(correlations[cell] + step, -1, 1);
        }
    }
    veil_square_repair(correlations, size, self->moments->least_spread);
}

gboolean veil_copula_fit(const VeilLatents *latents, const VeilMoments *moments,
                         const VeilBlanks *blanks, VeilMatrix unrelated, VeilCopula *copula,
                         VeilJob *job, GError **error)
{
    const size_t size = latents->list->len;
    g_autofree double *fidelities = find_fidelities(blanks->normals, unrelated);
    const Fitting self = {latents, moments, &blanks->classes, fidelities, copula};
    copula->means = g_new0(double, blanks->classes.class_count *size);
    copula->correlations = g_memdup2(moments->correlations, size * size * sizeof(double));
    veil_square_repair(copula->correlations, size, moments->least_spread);
    correct_means(&self, NULL);
    g_auto(VeilMatrix) places = veil_matrix_new(unrelated.rows, latents->column_count);
    for (int turn = 0; turn < CORRECTIONS; turn++) {
        if (!veil_copula_draw(copula, latents, blanks, places, job, error))
            return FALSE;
        g_auto(VeilMatrix) scores = veil_latents_score(latents, places);
        g_autofree double *differences =
            veil_moments_find_differences(moments, self.classes, scores);
        g_autofree double *products = veil_moments_find_products(moments, self.classes, scores);
        correct_means(&self, differences);
        correct_correlations(&self, products);
    }
    return TRUE;
}
