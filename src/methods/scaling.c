#include "methods/scaling.h"

#include "base/capacity.h"
#include "base/i18n.h"

#include <math.h>

enum {
    COUNT_SHARE = 10,
    OBSERVED_SHARE = 20,
    CENTRE_SHARE = 45,
    SPREAD_SHARE = 45,
};

/* The noisy statistics, each a row of the scaler. */
typedef enum {
    OBSERVED,
    CENTRE,
    SPREAD,
    STATISTIC_COUNT
} Statistic;

static const guint shares[STATISTIC_COUNT] = {OBSERVED_SHARE, CENTRE_SHARE, SPREAD_SHARE};

guint veil_scaling_count_shares(const VeilCohort *cohort)
{
    return COUNT_SHARE +
           (cohort->declared.number_count > 0 ? OBSERVED_SHARE + CENTRE_SHARE + SPREAD_SHARE : 0);
}

/* At most 1 in size, so a row of d numbers moves a statistic by at most √d. */
static double find_term(Statistic statistic, double value, double centre)
{
    if (isnan(value))
        return 0;
    if (statistic == OBSERVED)
        return 1;
    return statistic == CENTRE ? value : fmin(fabs(value - centre), 1);
}

static gboolean release(const VeilFit *fit, const VeilBudget *budget, Statistic statistic,
                        VeilMatrix scaler, GError **error)
{
    const VeilGroup *train = &fit->split->train;
    const float *centres = veil_matrix_row(scaler, CENTRE);
    g_auto(VeilExactSum) sum = veil_exact_sum_new(scaler.columns, sqrt((double)scaler.columns));
    g_autofree float *term = g_new(float, scaler.columns);
    for (guint32 i = 0; i < train->count; i++) {
        if (i % 64 == 0 && !veil_job_check(fit->job, error))
            return FALSE;
        const float *row = veil_matrix_row(fit->cohort->declared.features, train->patients[i]);
        for (size_t j = 0; j < scaler.columns; j++)
            term[j] = (float)find_term(statistic, row[j], centres[j]);
        veil_exact_sum_add(&sum, 0, 1, term, scaler.columns);
    }
    veil_budget_release(budget, shares[statistic], &sum, veil_matrix_view(scaler, statistic, 1));
    return TRUE;
}

static gboolean fit_scaler(const VeilFit *fit, const VeilBudget *budget, double count,
                           VeilMatrix scaler, GError **error)
{
    const double reach = sqrt((double)scaler.columns);
    float *observed = veil_matrix_row(scaler, OBSERVED);
    float *centres = veil_matrix_row(scaler, CENTRE);
    float *spreads = veil_matrix_row(scaler, SPREAD);
    if (!release(fit, budget, OBSERVED, scaler, error) ||
        !release(fit, budget, CENTRE, scaler, error))
        return FALSE;
    /* The count of patients has far less noise, so it stands in unless cells are clearly missing.
     */
    const double doubt = 2 * veil_budget_get_deviation(budget, OBSERVED_SHARE, reach);
    for (size_t j = 0; j < scaler.columns; j++) {
        observed[j] =
            (float)(observed[j] < count - doubt ? fmax(observed[j], fmax(doubt, 1)) : count);
        centres[j] = CLAMP(centres[j] / observed[j], -1, 1);
    }
    if (!release(fit, budget, SPREAD, scaler, error))
        return FALSE;
    /* A normal's standard deviation is 1.25 times its mean absolute deviation. The floors keep
     * noise from magnifying a column; without noise, a wide range need not flatten one. */
    const double noise = veil_budget_get_deviation(budget, SPREAD_SHARE, reach);
    for (size_t j = 0; j < scaler.columns; j++)
        spreads[j] = (float)(1.25 * fmax(fmax(spreads[j], 2 * noise) / observed[j], 1e-6));
    return TRUE;
}

gboolean veil_scaler_fit(const VeilFit *fit, const VeilBudget *budget, VeilMatrix *scaler,
                         double *count, GError **error)
{
    *count = veil_budget_release_count(budget, COUNT_SHARE, fit);
    *scaler = veil_matrix_new(STATISTIC_COUNT, fit->cohort->declared.number_count);
    return scaler->columns == 0 || fit_scaler(fit, budget, *count, *scaler, error);
}

gboolean veil_scaler_apply(const VeilFit *fit, VeilMatrix scaler, VeilMatrix *scaled,
                           GError **error)
{
    const VeilDeclared *declared = &fit->cohort->declared;
    const size_t cells = declared->features.rows * declared->features.columns;
    if (!veil_check_memory((double)cells * sizeof(float), _("This study"), error))
        return FALSE;
    *scaled = veil_matrix_copy(declared->features);
    for (size_t patient = 0; patient < scaled->rows; patient++) {
        if (patient % 64 == 0 && !veil_job_check(fit->job, error))
            return FALSE;
        float *row = veil_matrix_row(*scaled, patient);
        for (size_t j = 0; j < scaler.columns; j++) {
            const float score =
                (row[j] - veil_matrix_row(scaler, CENTRE)[j]) / veil_matrix_row(scaler, SPREAD)[j];
            row[j] = isnan(score) ? 0 : CLAMP(score, -VEIL_SCALED_REACH, VEIL_SCALED_REACH);
        }
    }
    return TRUE;
}

gboolean veil_scaler_is_usable(VeilMatrix scaler, size_t number_count)
{
    if (scaler.rows != STATISTIC_COUNT || scaler.columns != number_count)
        return FALSE;
    for (size_t j = 0; j < scaler.columns; j++)
        if (veil_matrix_row(scaler, SPREAD)[j] <= 0)
            return FALSE;
    return TRUE;
}

VeilColumnScale veil_scaler_describe(VeilMatrix scaler, size_t column, double strength)
{
    const double sum_noise =
        sqrt((double)scaler.columns * VEIL_WHOLE_BUDGET / CENTRE_SHARE) / strength;
    return (VeilColumnScale){
        .centre = veil_matrix_row(scaler, CENTRE)[column],
        .spread = veil_matrix_row(scaler, SPREAD)[column],
        .centre_noise = sum_noise / fmax(veil_matrix_row(scaler, OBSERVED)[column], 1),
    };
}
