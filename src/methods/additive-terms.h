/* The form of an additive model. Each class but the first has a row of weights, which gives its log
 * odds against the first: two for each number's curve, one for each category's values or buckets,
 * and last the intercept. */
#pragma once

#include "cohort/cohort.h"
#include "methods/scaler.h"

enum {
    VEIL_CURVE_WEIGHTS = 2
};

typedef struct {
    size_t source;       /* its column in the declared rows, or else in the features */
    guint32 level_count; /* 0 for a number, and 1 for a feature that is 0 or 1 */
    gboolean is_hashed;
    size_t first_weight;
    VeilColumnScale scale; /* of a number */
} VeilTerm;

typedef struct {
    size_t count;
    size_t number_count;       /* these come first */
    size_t weight_count;       /* in a row */
    double categories_per_row; /* how many have a value, at most or on average */
    VeilTerm each[];
} VeilTerms;

VeilTerms *veil_terms_new_declared(const VeilScaler *scaler);
/* For a cohort without ranges, whose features are scaled already. */
VeilTerms *veil_terms_new_encoded(VeilMatrix features);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilTerms, g_free)

/* A rising and a bowl-shaped curve, both bounded, and both 0 for a missing value. */
void veil_curves_at(const VeilColumnScale *scale, double value, double curves[VEIL_CURVE_WEIGHTS]);

/* NaN, or -1, for a missing cell. */
double veil_term_read_number(const VeilTerm *term, const VeilCohort *cohort, guint32 patient);
gint32 veil_term_read_code(const VeilTerm *term, const VeilCohort *cohort, guint32 patient);

/* Writes a logit for each class; the first is 0. */
void veil_terms_predict(const VeilTerms *terms, const float *weights, const VeilCohort *cohort,
                        guint32 patient, float *logits);
