#include "methods/additive-rows.h"

#include "base/capacity.h"
#include "base/i18n.h"
#include "base/vector.h"
#include "learn/residual.h"

/* Features and residuals each lie on a grid of this many units to 1. If both are at most that long,
 * their outer product is at most VEIL_EXACT_REACH units long. */
enum {
    GRID = 1 << 15
};
G_STATIC_ASSERT((gint64)GRID *GRID == VEIL_EXACT_REACH);

static const double curve_sizes[VEIL_CURVE_WEIGHTS] = {4, 1.5};
static const double squares_of_curves = 1.3375; /* on average, for a bell-shaped column */

struct VeilAdditiveRows {
    const VeilTerms *terms;
    const VeilCohort *cohort;
    const VeilGroup *group;
    double size;    /* multiplies every feature but the intercept, so that rows are about 1 long */
    size_t *places; /* for each term, its first feature */
    size_t dense_count;
    size_t hashed_count;

    /* For each patient: the dense features, then the value in each hashed column's bucket. */
    gint16 *units;
    guint16 *buckets;
    float *lengths; /* what one unit stands for */
};

void veil_additive_rows_free(VeilAdditiveRows *rows)
{
    g_free(rows->places);
    g_free(rows->units);
    g_free(rows->buckets);
    g_free(rows->lengths);
    g_free(rows);
}

static void place_features(VeilAdditiveRows *rows)
{
    const VeilTerms *terms = rows->terms;
    rows->dense_count = 1;
    for (size_t i = 0; i < terms->count; i++) {
        const VeilTerm *term = &terms->each[i];
        rows->places[i] = term->is_hashed ? rows->hashed_count++ : rows->dense_count;
        if (!term->is_hashed)
            rows->dense_count += term->level_count > 0 ? term->level_count : VEIL_CURVE_WEIGHTS;
    }
}

/* A listed category's features add to 0, so they spend no length on what the intercept does. */
static double find_even_share(const VeilTerm *term)
{
    return term->is_hashed || term->level_count < 2 ? 0 : 1.0 / term->level_count;
}

static void find_features(const VeilAdditiveRows *rows, guint32 patient, float *features,
                          guint16 *buckets)
{
    features[0] = (float)VEIL_INTERCEPT_FEATURE;
    for (size_t i = 0; i < rows->terms->count; i++) {
        const VeilTerm *term = &rows->terms->each[i];
        float *own = features + rows->places[i];
        if (term->level_count == 0) {
            double curves[VEIL_CURVE_WEIGHTS];
            veil_curves_at(&term->scale, veil_term_read_number(term, rows->cohort, patient),
                           curves);
            for (size_t j = 0; j < VEIL_CURVE_WEIGHTS; j++)
                own[j] = (float)(rows->size * curve_sizes[j] * curves[j]);
            continue;
        }
        const gint32 code = veil_term_read_code(term, rows->cohort, patient);
        const double size = code >= 0 ? rows->size * G_SQRT2 : 0;
        if (term->is_hashed) {
            own[rows->dense_count] = (float)size;
            buckets[rows->places[i]] = (guint16)MAX(code, 0);
            continue;
        }
        for (guint32 level = 0; level < term->level_count; level++)
            own[level] = (float)(size * (((gint32)level == code) - find_even_share(term)));
    }
}

/* Shortens `values` to a length of at most 1, and rounds them toward zero on the grid. They count
 * as zeros unless whole-number arithmetic confirms that length. Returns what a unit stands for. */
static inline float put_on_grid(const float *values, size_t count, gint16 *units)
{
    const double unit = fmax(sqrt(veil_sum_squares(values, count)), 1) / (GRID - 1);
    gint64 room = (gint64)GRID * GRID;
    for (size_t i = 0; i < count; i++) {
        const double scaled = values[i] / unit;
        units[i] = (gint16)(fabs(scaled) < GRID ? scaled : 0);
        room -= (gint64)units[i] * units[i];
    }
    if (room < 0)
        memset(units, 0, count * sizeof *units);
    return (float)unit;
}

VeilAdditiveRows *veil_additive_rows_new(const VeilTerms *terms, const VeilCohort *cohort,
                                         const VeilGroup *group, VeilJob *job, GError **error)
{
    const double squares =
        squares_of_curves * (double)terms->number_count + terms->categories_per_row;
    g_autoptr(VeilAdditiveRows) rows = g_new(VeilAdditiveRows, 1);
    *rows = (VeilAdditiveRows){terms, cohort, group, .size = 1 / (0.8 * sqrt(fmax(squares, 1))),
                               .places = g_new(size_t, terms->count)};
    place_features(rows);
    const size_t width = rows->dense_count + rows->hashed_count;
    if (!veil_check_memory((double)(width + rows->hashed_count) * group->count * sizeof(gint16),
                           _("This study"), error))
        return NULL;
    rows->units = g_new(gint16, width * group->count + 1);
    rows->buckets = g_new0(guint16, rows->hashed_count * group->count + 1);
    rows->lengths = g_new(float, group->count + 1);
    g_auto(VeilMatrix) features = veil_matrix_new(1, width);
    for (guint32 i = 0; i < group->count; i++) {
        if (i % 64 == 0 && !veil_job_check(job, error))
            return NULL;
        find_features(rows, group->patients[i], features.cells,
                      rows->buckets + i * rows->hashed_count);
        rows->lengths[i] = put_on_grid(features.cells, width, rows->units + i * width);
    }
    return g_steal_pointer(&rows);
}

static inline size_t find_bucket_feature(const VeilAdditiveRows *rows, guint32 row, size_t column)
{
    return rows->dense_count + column * VEIL_BUCKET_COUNT +
           rows->buckets[row * rows->hashed_count + column];
}

VEIL_VECTORISED
void veil_additive_rows_add_gradients(const VeilAdditiveRows *rows, VeilMatrix weights,
                                      guint32 first, guint32 count, VeilExactSum *sum)
{
    const size_t dense = rows->dense_count;
    const size_t classes = weights.rows + 1;
    g_assert(sum->sensitivity == 1 && sum->length >= weights.rows * weights.columns);
    g_autofree float *features = g_new(float, dense);
    g_autofree float *contrasts = g_new(float, classes);
    g_autofree float *logits = g_new(float, classes);
    g_autofree gint16 *residual = g_new(gint16, classes);
    for (guint32 row = first; row < first + count; row++) {
        const gint16 *units = rows->units + row * (dense + rows->hashed_count);
        for (size_t i = 0; i < dense; i++)
            features[i] = units[i];
        for (size_t contrast = 0; contrast < weights.rows; contrast++) {
            const float *own = veil_matrix_row(weights, contrast);
            float score = veil_dot(features, own, dense);
            for (size_t i = 0; i < rows->hashed_count; i++)
                score += (float)units[dense + i] * own[find_bucket_feature(rows, row, i)];
            contrasts[contrast] = score * rows->lengths[row] / (float)G_SQRT2;
        }
        veil_contrasts_to_classes(contrasts, classes, logits);
        veil_bounded_residual(logits, classes,
                              (guint32)rows->cohort->labels[rows->group->patients[row]]);
        veil_contrasts_from_classes(logits, classes, contrasts);
        put_on_grid(contrasts, weights.rows, residual);
        for (size_t contrast = 0; contrast < weights.rows; contrast++) {
            gint64 *cells = sum->units + contrast * weights.columns;
            const gint32 factor = residual[contrast];
            for (size_t i = 0; i < dense; i++)
                cells[i] += (gint64)(factor * units[i]);
            for (size_t i = 0; i < rows->hashed_count; i++)
                cells[find_bucket_feature(rows, row, i)] += (gint64)(factor * units[dense + i]);
        }
    }
}

static void fold_term(const VeilAdditiveRows *rows, size_t index, const float *weights,
                      float *folded)
{
    const VeilTerm *term = &rows->terms->each[index];
    const size_t place = rows->places[index];
    const float *own =
        weights + (term->is_hashed ? rows->dense_count + place * VEIL_BUCKET_COUNT : place);
    for (size_t i = 0; term->level_count == 0 && i < VEIL_CURVE_WEIGHTS; i++)
        folded[term->first_weight + i] = (float)(rows->size * curve_sizes[i] * own[i]);
    double even = 0;
    for (guint32 level = 0; level < term->level_count; level++)
        even += find_even_share(term) * own[level];
    for (guint32 level = 0; level < term->level_count; level++)
        folded[term->first_weight + level] = (float)(rows->size * G_SQRT2 * (own[level] - even));
}

void veil_additive_rows_fold(const VeilAdditiveRows *rows, VeilMatrix weights, VeilMatrix folded)
{
    for (size_t contrast = 0; contrast < weights.rows; contrast++) {
        const float *own = veil_matrix_row(weights, contrast);
        float *into = veil_matrix_row(folded, contrast);
        for (size_t i = 0; i < rows->terms->count; i++)
            fold_term(rows, i, own, into);
        into[folded.columns - 1] = (float)(VEIL_INTERCEPT_FEATURE * own[0]);
    }
    g_autofree float *contrasts = g_new(float, folded.rows);
    g_autofree float *logits = g_new(float, folded.rows + 1);
    for (size_t i = 0; i < folded.columns; i++) {
        for (size_t contrast = 0; contrast < folded.rows; contrast++)
            contrasts[contrast] = veil_matrix_row(folded, contrast)[i] / (float)G_SQRT2;
        veil_contrasts_to_classes(contrasts, folded.rows + 1, logits);
        for (size_t label = 1; label <= folded.rows; label++)
            veil_matrix_row(folded, label - 1)[i] = logits[label] - logits[0];
    }
}
