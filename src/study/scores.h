/* The scores of a study. A new one is a row here. */
#pragma once

#include "cohort/cohort.h"
#include "learn/scores.h"

/* Its constant; its name in options and projects; its key in JSON and CSV; its title; whether it is
 * shown as a percentage; and the function of learn/scores.h that measures it. Each lies between 0
 * and 1, and more is better. */
#define VEIL_SCORES(ROW)                                                                           \
    ROW(ACCURACY, "accuracy", "accuracy", N_("Accuracy"), TRUE, veil_accuracy)                     \
    ROW(BALANCED_ACCURACY, "balanced-accuracy", "balanced_accuracy", N_("Balanced accuracy"),      \
        TRUE, veil_balanced_accuracy)                                                              \
    ROW(AUC, "auc", "auc", N_("AUC"), FALSE, veil_class_auc)

#define VEIL_SCORE_CONSTANT(constant, ...) VEIL_SCORE_##constant,
typedef enum {
    VEIL_SCORES(VEIL_SCORE_CONSTANT) VEIL_SCORE_COUNT
} VeilScore;

typedef struct {
    const char *name;
    const char *key;
    const char *title;
    gboolean is_share;
    double (*measure)(VeilMatrix logits, const guint32 *patients, const gint32 *labels);
} VeilScoreRow;

extern const VeilScoreRow veil_scores[VEIL_SCORE_COUNT];

/* Over the finished repeats. Both are NaN without any; `sd` is 0 with one. */
typedef struct {
    double mean;
    double sd;
} VeilSpread;

/* NULL past the last. */
const char *veil_score_name_at(guint index);
const char *veil_score_title(VeilScore score);

/* Such as "94.7% ± 1.1". The caller frees it. */
char *veil_score_show(VeilScore score, VeilSpread spread);

/* What each score gives a model that knows only how common each class is among these `labels`. */
void veil_scores_by_guessing(const gint32 *labels, guint32 count, guint32 class_count,
                             double guessing[VEIL_SCORE_COUNT]);

/* Accuracy, or AUC where classes are so unequal that accuracy would flatter. */
VeilScore veil_score_for_cohort(const VeilCohort *cohort);
