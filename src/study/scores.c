#include "study/scores.h"

#include "base/i18n.h"
#include "base/number.h"

#define ROW(constant, ...) {__VA_ARGS__},
const VeilScoreRow veil_scores[VEIL_SCORE_COUNT] = {VEIL_SCORES(ROW)};

const char *veil_score_name_at(guint index)
{
    return index < VEIL_SCORE_COUNT ? veil_scores[index].name : NULL;
}

const char *veil_score_title(VeilScore score)
{
    return _(veil_scores[score].title);
}

char *veil_score_show(VeilScore score, VeilSpread spread)
{
    const gboolean is_area = !veil_scores[score].is_share;
    const VeilNumberText mean =
        is_area ? veil_number_show_fixed(spread.mean, 3) : veil_number_show_percent(spread.mean, 1);
    if (!(spread.sd > 0))
        return g_strdup(mean.text);
    return g_strdup_printf("%s ± %s", mean.text,
                           is_area ? veil_number_show_fixed(spread.sd, 3).text
                                   : veil_number_show_fixed(100 * spread.sd, 1).text);
}

void veil_scores_by_guessing(const gint32 *labels, guint32 count, guint32 class_count,
                             double guessing[VEIL_SCORE_COUNT])
{
    g_autofree guint32 *sizes = g_new0(guint32, class_count);
    g_autofree guint32 *patients = g_new(guint32, count + 1);
    for (guint32 i = 0; i < count; i++) {
        sizes[labels[i]]++;
        patients[i] = i;
    }
    g_auto(VeilMatrix) logits = veil_matrix_new(count, class_count);
    for (size_t i = 0; i < (size_t)count * class_count; i++)
        logits.cells[i] = logf((float)sizes[i % class_count] + 0.5F);
    for (int score = 0; score < VEIL_SCORE_COUNT; score++) {
        guessing[score] = veil_scores[score].measure(logits, patients, labels);
        /* Too few patients to tell: a coin scores a half. */
        guessing[score] = isnan(guessing[score]) ? 0.5 : guessing[score];
    }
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
