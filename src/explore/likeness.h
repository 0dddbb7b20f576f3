/* Finds the columns in which a patient resembles their neighbours. */
#pragma once

#include "picture/variable.h"

typedef struct {
    guint32 column; /* as veil_variable_new_column() counts them */
    /* Half the mean gap to patients at large, less that to the neighbours: in the cohort's standard
     * deviations, or for a category in the share that has another value. */
    double closeness;
    double low; /* of a number: the neighbours' least and greatest */
    double high;
    guint32 same;  /* of a category: how many neighbours have the patient's value */
    guint32 known; /* neighbours with a value */
} VeilLikeness;

/* Of VeilLikeness, the closest first, for the columns that define similarity and in which the
 * neighbours are twice as near as others. It reads a sample, so its time does not grow with the
 * cohort.
 */
GArray *veil_find_likenesses(const VeilCohort *cohort, guint32 patient);

/* The patient's value beside the neighbours'. The caller frees it. */
char *veil_likeness_describe(const VeilLikeness *likeness, const VeilVariable *variable,
                             guint32 patient);
