#include "methods/additive-terms.h"

static VeilTerms *new_terms(size_t room)
{
    VeilTerms *terms = g_malloc0(sizeof(VeilTerms) + room * sizeof(VeilTerm));
    terms->weight_count = 1;
    return terms;
}

static void add_term(VeilTerms *terms, VeilTerm term)
{
    term.first_weight = terms->weight_count - 1;
    terms->weight_count += term.level_count > 0 ? term.level_count : VEIL_CURVE_WEIGHTS;
    terms->number_count += term.level_count == 0;
    terms->each[terms->count++] = term;
}

VeilTerms *veil_terms_new_declared(const VeilScaler *scaler)
{
    const VeilRanges *dictionary = scaler->dictionary;
    VeilTerms *terms = new_terms(dictionary->rows->len);
    for (guint column = 0; column < dictionary->rows->len; column++)
        if (veil_ranges_get(dictionary, column)->type == VEIL_COLUMN_NUMBER)
            add_term(terms, (VeilTerm){column, .scale = scaler->columns[terms->count]});
    for (guint column = 0; column < dictionary->rows->len; column++) {
        const VeilRange *range = veil_ranges_get(dictionary, column);
        const gboolean is_hashed = veil_range_is_hashed(range);
        if (range->type == VEIL_COLUMN_CATEGORY)
            add_term(terms,
                     (VeilTerm){column, is_hashed ? VEIL_BUCKET_COUNT : range->category_count,
                                .is_hashed = is_hashed});
    }
    terms->categories_per_row = (double)(terms->count - terms->number_count);
    return terms;
}

VeilTerms *veil_terms_new_encoded(VeilMatrix features)
{
    /* For each feature, how many ones it has, or NaN if it has other values than 0 and 1. */
    g_autofree double *ones = g_new0(double, features.columns);
    for (size_t row = 0; row < features.rows; row++) {
        const float *cells = veil_matrix_row(features, row);
        for (size_t i = 0; i < features.columns; i++)
            ones[i] += cells[i] == 0 || cells[i] == 1 ? cells[i] : NAN;
    }
    VeilTerms *terms = new_terms(features.columns);
    for (size_t i = 0; i < features.columns; i++)
        if (isnan(ones[i]))
            add_term(terms, (VeilTerm){i, .scale.spread = 1});
    for (size_t i = 0; i < features.columns; i++) {
        if (isnan(ones[i]))
            continue;
        add_term(terms, (VeilTerm){i, .level_count = 1});
        terms->categories_per_row += ones[i] / (double)features.rows;
    }
    return terms;
}

void veil_curves_at(const VeilColumnScale *scale, double value, double curves[VEIL_CURVE_WEIGHTS])
{
    const double score = veil_scale_value(scale, value);
    const double bend = score / 1.525;
    curves[0] = isnan(score) ? 0 : atan(score / 2.44);
    curves[1] = isnan(score) ? 0 : 10.0 / 7 - 2 / (1 + bend * bend);
}

double veil_term_read_number(const VeilTerm *term, const VeilCohort *cohort, guint32 patient)
{
    return veil_cohort_has_ranges(cohort)
               ? veil_rows_get_numbers(cohort->declared.rows, patient)[term->source]
               : veil_matrix_row(cohort->features, patient)[term->source];
}

gint32 veil_term_read_code(const VeilTerm *term, const VeilCohort *cohort, guint32 patient)
{
    if (veil_cohort_has_ranges(cohort))
        return veil_rows_get_codes(cohort->declared.rows, patient)[term->source];
    return veil_matrix_row(cohort->features, patient)[term->source] > 0.5F ? 0 : -1;
}

static void add_weights(const VeilTerms *terms, const float *first, double factor,
                        guint32 class_count, float *logits)
{
    for (guint32 label = 1; label < class_count; label++)
        logits[label] += (float)(factor * first[(label - 1) * terms->weight_count]);
}

void veil_terms_predict(const VeilTerms *terms, const float *weights, const VeilCohort *cohort,
                        guint32 patient, float *logits)
{
    const guint32 classes = cohort->class_count;
    memset(logits, 0, classes * sizeof *logits);
    add_weights(terms, weights + terms->weight_count - 1, 1, classes, logits);
    for (const VeilTerm *term = terms->each; term < terms->each + terms->count; term++) {
        const float *own = weights + term->first_weight;
        if (term->level_count > 0) {
            const gint32 code = veil_term_read_code(term, cohort, patient);
            if (code >= 0)
                add_weights(terms, own + code, 1, classes, logits);
            continue;
        }
        double curves[VEIL_CURVE_WEIGHTS];
        veil_curves_at(&term->scale, veil_term_read_number(term, cohort, patient), curves);
        for (size_t i = 0; i < VEIL_CURVE_WEIGHTS; i++)
            add_weights(terms, own + i, curves[i], classes, logits);
    }
}
