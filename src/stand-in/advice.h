/* Whether a cohort is large enough for a stand-in of its columns at an epsilon, and what would
 * help. Advice from the exact number of patients is for the data holder alone. */
#pragma once

#include "ranges/ranges.h"

/* Quality follows the power: the patients, times the strength that is left once any missing ranges
 * are found, over the root of the number of columns. */
typedef enum {
    VEIL_QUALITY_USELESS, /* better not released */
    VEIL_QUALITY_ROUGH,   /* deserves a warning */
    VEIL_QUALITY_FAIR,
} VeilStandInQuality;

/* A plain value. */
typedef struct {
    guint32 patients;
    guint columns; /* besides the outcome */
    double epsilon;
    double power;
    VeilStandInQuality quality;

    /* Each of these alone makes it fair. */
    double enough_epsilon; /* infinite if it is past the default budget, and so no advice */
    guint few_columns;     /* 0 if even one is too many */
    double enough_patients;
} VeilStandInAdvice;

VeilStandInAdvice veil_stand_in_advise(guint32 patients, const VeilRanges *dictionary,
                                       double epsilon, double delta);
/* The same where the power is known, as on a card. */
VeilStandInAdvice veil_stand_in_advise_at(double power, guint32 patients, guint columns,
                                          double epsilon, double delta);

/* One sentence on the quality to expect. The caller frees it. */
char *veil_stand_in_describe_quality(const VeilStandInAdvice *advice);

/* One sentence on what would help, with figures; NULL if it is fair. The caller frees it. */
char *veil_stand_in_describe_help(const VeilStandInAdvice *advice);

/* That a stand-in serves for exploring, and not for significance tests. */
const char *veil_stand_in_get_caution(void);

/* Those three in order, without any NULL. The caller frees them. */
GStrv veil_stand_in_list_advice(const VeilStandInAdvice *advice);
