/* The scores of a study. A new one is a row here, and a line in veil_scores_measure(). */
#pragma once

#include "cohort/cohort.h"
#include "learn/scores.h"

/* Its constant; its name in options and projects; its key in JSON and CSV; its title; whether it is
 * shown as a percentage; and what it should be. The last three are of the rarest class. */
#define VEIL_SCORES(ROW)                                                                           \
    ROW(ACCURACY, "accuracy", "accuracy", N_("Accuracy"), TRUE, VEIL_AIM_HIGH)                     \
    ROW(BALANCED_ACCURACY, "balanced-accuracy", "balanced_accuracy", N_("Balanced accuracy"),      \
        TRUE, VEIL_AIM_HIGH)                                                                       \
    ROW(AUC, "auc", "auc", N_("AUC"), FALSE, VEIL_AIM_HIGH)                                        \
    ROW(BRIER, "brier", "brier", N_("Brier score"), FALSE, VEIL_AIM_LOW)                           \
    ROW(CALIBRATION_SLOPE, "calibration-slope", "calibration_slope", N_("Calibration slope"),      \
        FALSE, VEIL_AIM_ONE)                                                                       \
    ROW(MEAN_RISK, "mean-risk", "mean_risk", N_("Mean risk"), TRUE, VEIL_AIM_OBSERVED)             \
    ROW(OBSERVED, "observed", "observed", N_("Observed"), TRUE, VEIL_AIM_NONE)

typedef enum {
    VEIL_AIM_HIGH,
    VEIL_AIM_LOW,
    VEIL_AIM_ONE, /* such a score has no bounds; the others lie from 0 to 1 */
    VEIL_AIM_OBSERVED,
    VEIL_AIM_NONE, /* it describes the patients and cannot be plotted, so it comes last */
} VeilAim;

#define VEIL_SCORE_CONSTANT(constant, ...) VEIL_SCORE_##constant,
typedef enum {
    VEIL_SCORES(VEIL_SCORE_CONSTANT) VEIL_SCORE_COUNT
} VeilScore;

typedef struct {
    const char *name;
    const char *key;
    const char *title;
    gboolean is_share;
    VeilAim aim;
} VeilScoreRow;

extern const VeilScoreRow veil_scores[VEIL_SCORE_COUNT];

/* Over the finished repeats. Both are NaN without any; so is `sd` with one. */
typedef struct {
    double mean;
    double sd;
} VeilSpread;

/* NULL past the last that can be plotted. */
const char *veil_score_name_at(guint index);
const char *veil_score_title(VeilScore score);

/* Such as "94.7% ± 1.1", or the mean alone where there is no spread. The caller frees it. */
char *veil_score_show(VeilScore score, VeilSpread spread);

/* Row i of `logits` is for patients[i]. Calibration is of the class `positive`. */
void veil_scores_measure(VeilMatrix logits, const guint32 *patients, const gint32 *labels,
                         guint32 positive, double scores[VEIL_SCORE_COUNT]);

/* What each score gives a model that knows only how common each class is among these `labels`. */
void veil_scores_by_guessing(const gint32 *labels, guint32 count, guint32 class_count,
                             guint32 positive, double guessing[VEIL_SCORE_COUNT]);

/* Accuracy, or AUC where classes are so unequal that accuracy would flatter. */
VeilScore veil_score_for_cohort(const VeilCohort *cohort);
