/* Cuts each column into cells. What the ranges leave open is found from noisy sums: a column's
 * type, a number's bounds, whether it is whole, and a category's values. */
#pragma once

#include "stand-in/margin.h"

typedef struct {
    const VeilRows *rows;
    const VeilGroup *group; /* the real patients who take part */
    double count;           /* of them, with noise */
    double delta;           /* for all unlisted categories together */
    VeilPurse *purse;
    VeilJob *job;
} VeilSurvey;

/* Fills in a zeroed margin for each column of the dictionary, up to its real cells. */
gboolean veil_survey_columns(const VeilSurvey *survey, VeilMargin *margins, GError **error);
