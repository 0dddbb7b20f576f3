/* How a released model does on patients whose outcomes are known, for one class against the rest.
 * Every figure is exact, and so not private. */
#pragma once

#include "attacks/roc.h"
#include "learn/risk-scores.h"
#include "validate/outcomes.h"

enum {
    VEIL_CALIBRATION_GROUPS = 10, /* at most */
    VEIL_DECISION_POINTS = 99
};

/* A share with its exact 95% interval. All three are NaN where it is a share of nobody. */
typedef struct {
    double value, low, high;
} VeilProportion;

/* Patients of similar risk. */
typedef struct {
    guint32 patients;
    double mean_risk;
    VeilProportion observed;
} VeilCalibrationGroup;

/* Net benefit (Vickers and Elkin, 2006): the cases found per patient, less the false alarms
 * weighted by the threshold's odds. Treating nobody gives 0. */
typedef struct {
    double threshold;
    double of_model;
    double of_treating_all;
} VeilNetBenefit;

/* Immutable and counted by reference. It names no patient. */
typedef struct {
    VeilReleased *model;
    guint32 positive;
    double threshold; /* the model's, or else the class's share of its patients, or else a half */
    GStrv warnings;   /* the predictions', and on rows that were left out */
    guint32 left_out;
    gboolean is_rehearsal;

    VeilRiskScores scores;
    VeilProportion observed;
    VeilRoc roc; /* thinned */
    guint group_count;
    VeilCalibrationGroup groups[VEIL_CALIBRATION_GROUPS]; /* lowest risk first */
    double threshold_end;                                 /* a round number, which few risks pass */
    VeilNetBenefit benefits[VEIL_DECISION_POINTS];        /* evenly between 0 and that */

    VeilRanked *ranked;   /* each patient, highest risk first */
    guint32 *cases_among; /* the first i of them */
} VeilValidation;

/* `positive` may be NULL. Refuses outcomes that are all on one side. A value that is no class of
 * the model's is a VEIL_ERROR_MISMATCH, unless `allows_unknown` leaves its rows out. */
VeilValidation *veil_validation_new(const VeilPredictions *predictions,
                                    const VeilOutcomes *outcomes, const char *positive,
                                    gboolean allows_unknown, VeilJob *job, GError **error);
/* The same for the risks that a rehearsal of `model` gave its test patients, of whom some have the
 * model's own class and some do not. */
VeilValidation *veil_validation_new_of_rehearsal(const VeilReleased *model, const double *risks,
                                                 const guint8 *is_case, guint32 patients,
                                                 VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilValidation, veil_validation)

typedef enum {
    VEIL_SENSITIVITY,
    VEIL_SPECIFICITY,
    VEIL_POSITIVE_PREDICTIVE_VALUE,
    VEIL_NEGATIVE_PREDICTIVE_VALUE,
    VEIL_THRESHOLD_RATE_COUNT
} VeilThresholdRate;

/* What comes of flagging the patients whose risk reaches a threshold. */
typedef struct {
    VeilOutcomeCounts counts;
    VeilProportion rates[VEIL_THRESHOLD_RATE_COUNT];
    VeilNetBenefit benefit;
} VeilFlagging;

/* Quick enough to follow a slider. */
VeilFlagging veil_validation_flag(const VeilValidation *validation, double threshold);
