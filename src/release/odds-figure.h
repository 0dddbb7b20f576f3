/* What a release costs and what it risks, as two arrays of 100 people: the patients whom the model
 * misses, and those whom the best attack could pick out. */
#pragma once

#include "draw/figure.h"

/* Shares run from 0 to 1. */
typedef struct {
    const char *outcome;           /* the column's name */
    const char *positive;          /* the class that must not be missed */
    double missed;                 /* of the patients of that class; NaN if none was tested */
    double missed_without_privacy; /* at as many false alarms; NaN if and only if `flagged` is */
    double flagged;                /* of the other patients, who are taken for that class; or NaN */

    double epsilon; /* the attack's odds follow from these three */
    double delta;
    double false_alarms; /* such as VEIL_USUAL_FALSE_ALARMS (attacks/odds.h) */

    gboolean is_for_card; /* `missed` is from noisy counts, NaN if too few; epsilon is a total */
} VeilOdds;

/* Copies `odds`. Its description says the same in sentences. The shares missed are a
 * study's, so it is not private. It is about 0.45 times as high as it is wide. */
VeilFigure *veil_odds_figure_new(const VeilOdds *odds);

/* The second array alone, which follows from no patient. */
VeilFigure *veil_odds_attack_figure_new(double epsilon, double delta, double false_alarms);

/* The two halves of that description. The caller frees them. */
char *veil_odds_describe_misses(const VeilOdds *odds);
char *veil_odds_describe_attack(double epsilon, double delta, double false_alarms);
