#include "study/scores.h"

#include "base/i18n.h"
#include "base/number.h"
#include "learn/risk-scores.h"

#define ROW(constant, ...) {__VA_ARGS__},
const VeilScoreRow veil_scores[VEIL_SCORE_COUNT] = {VEIL_SCORES(ROW)};

const char *veil_score_name_at(guint index)
{
    return index < VEIL_SCORE_COUNT && veil_scores[index].aim != VEIL_AIM_NONE
               ? veil_scores[index].name
               : NULL;
}

const char *veil_score_title(VeilScore score)
{
    return _(veil_scores[score].title);
}

char *veil_score_show(VeilScore score, VeilSpread spread)
{
    const gboolean is_share = veil_scores[score].is_share;
    const int decimals = is_share ? 1 : veil_scores[score].aim == VEIL_AIM_ONE ? 2 : 3;
    const VeilNumberText mean = is_share ? veil_number_show_percent(spread.mean, decimals)
                                         : veil_number_show_fixed(spread.mean, decimals);
    const double sd = is_share ? 100 * spread.sd : spread.sd;
    if (!(sd >= 0.5 * pow(10, -decimals)))
        return g_strdup(mean.text);
    return g_strdup_printf("%s ± %s", mean.text, veil_number_show_fixed(sd, decimals).text);
}

void veil_scores_measure(VeilMatrix logits, const guint32 *patients, const gint32 *labels,
                         guint32 positive, double scores[VEIL_SCORE_COUNT])
{
    g_autofree double *risks = g_new(double, logits.rows + 1);
    g_autofree guint8 *outcomes = g_new(guint8, logits.rows + 1);
    double squares = 0;
    for (size_t row = 0; row < logits.rows; row++) {
        const size_t own = (size_t)labels[patients[row]];
        outcomes[row] = own == positive;
        for (size_t label = 0; label < logits.columns; label++) {
            const double odds = veil_log_odds(veil_matrix_row(logits, row), logits.columns, label);
            const double risk = 1 / (1 + exp(-odds));
            squares += pow(risk - (label == own), 2);
            if (label == positive)
                risks[row] = risk;
        }
    }
    const VeilRiskScores calibration = veil_risk_scores(risks, outcomes, logits.rows);
    scores[VEIL_SCORE_ACCURACY] = veil_accuracy(logits, patients, labels);
    scores[VEIL_SCORE_BALANCED_ACCURACY] = veil_balanced_accuracy(logits, patients, labels);
    scores[VEIL_SCORE_AUC] = veil_class_auc(logits, patients, labels);
    /* Halved, it is the usual score for two classes, and at most 1 for any number. */
    scores[VEIL_SCORE_BRIER] = logits.rows > 0 ? fmin(squares / 2 / (double)logits.rows, 1) : NAN;
    scores[VEIL_SCORE_CALIBRATION_SLOPE] = calibration.calibration_slope;
    scores[VEIL_SCORE_MEAN_RISK] = calibration.mean_risk;
    scores[VEIL_SCORE_OBSERVED] = calibration.observed;
}

void veil_scores_by_guessing(const gint32 *labels, guint32 count, guint32 class_count,
                             guint32 positive, double guessing[VEIL_SCORE_COUNT])
{
    g_autofree guint32 *sizes = g_new0(guint32, class_count);
    g_autofree guint32 *patients = g_new(guint32, count + 1);
    for (guint32 i = 0; i < count; i++) {
        sizes[labels[i]]++;
        patients[i] = i;
    }
    g_auto(VeilMatrix) logits = veil_matrix_new(count, class_count);
    for (size_t i = 0; i < (size_t)count * class_count; i++)
        logits.cells[i] = logf((float)sizes[i % class_count] + 1e-6F);
    veil_scores_measure(logits, patients, labels, positive, guessing);
    /* Too few patients to tell: a coin scores a half. */
    for (int score = 0; score < VEIL_SCORE_COUNT; score++)
        if (isnan(guessing[score]) && veil_scores[score].aim == VEIL_AIM_HIGH)
            guessing[score] = 0.5;
}

VeilScore veil_score_for_cohort(const VeilCohort *cohort)
{
    g_autofree guint32 *sizes = g_new0(guint32, cohort->class_count);
    guint32 largest = 0;
    guint32 labelled = 0;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        if (cohort->labels[patient] != VEIL_NO_LABEL) {
            const guint32 size = ++sizes[cohort->labels[patient]];
            largest = MAX(largest, size);
            labelled++;
        }
    }
    return 3.0 * largest > 2.0 * labelled ? VEIL_SCORE_AUC : VEIL_SCORE_ACCURACY;
}
