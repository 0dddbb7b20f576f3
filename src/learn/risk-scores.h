/* How well the risks of one outcome rank the patients, and how near they are to what happened. */
#pragma once

#include <glib.h>

/* A figure that the patients cannot define is NaN. Intervals are at 95%. */
typedef struct {
    size_t patients;
    size_t cases; /* the patients who have the outcome */

    /* The chance that a case outranks another patient, a tie counting half. The interval is
     * DeLong's, on the logit scale. That is too narrow with few patients on either side, or a
     * perfect AUC, so there it is widened to hold Newcombe's score interval. */
    double auc, auc_low, auc_high;
    double auc_variance; /* DeLong's */

    double brier; /* the mean squared error of the risks */
    double mean_risk;
    double observed; /* the share of cases */

    /* Of a logistic regression of the outcome on the risk's logit: 1 is right, and less means that
     * the risks are too extreme. Undefined where they are all equal, or part the cases from the
     * rest. The interval is Wald's. */
    double calibration_slope, slope_low, slope_high;
} VeilRiskScores;

/* `risks` are from 0 to 1. `outcomes` is not 0 for a case. */
VeilRiskScores veil_risk_scores(const double *risks, const guint8 *outcomes, size_t count);
