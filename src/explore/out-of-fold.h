/* A prediction for every patient, from a model that never trained on them. Like a study it is
 * seeded, so nothing that comes out of it is private. */
#pragma once

#include "study/study.h"

enum {
    VEIL_FOLD_COUNT = 5
};

/* Holds nothing that needs freeing. */
typedef struct {
    guint method; /* an index for veil_method_at() */
    double epsilon;
} VeilFoldSettings;

extern const VeilSetting veil_fold_settings[];

typedef struct {
    VeilCohort *cohort;
    VeilStudyPoint point;     /* the settings of each fold's model */
    VeilMatrix probabilities; /* a row for each patient, a column for each class */
} VeilOutOfFold;

/* Each fold's model trains on three of the others and validates on the last, as a study's does. */
VeilOutOfFold *veil_out_of_fold_new(const VeilCohort *cohort, const VeilFoldSettings *settings,
                                    VeilJob *job, GError **error);
void veil_out_of_fold_free(VeilOutOfFold *predictions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilOutOfFold, veil_out_of_fold_free)

/* A rough, instant guess at the run time on one core. */
double veil_out_of_fold_estimate_seconds(const VeilCohort *cohort,
                                         const VeilFoldSettings *settings);

/* Which models these are, in a sentence. The caller frees it. */
char *veil_out_of_fold_describe(const VeilOutOfFold *predictions);
