/* How a group of patients differs from the rest. It describes, and tests nothing. */
#pragma once

#include "picture/selection.h"

enum {
    VEIL_SIDE_GROUP,
    VEIL_SIDE_REST,
    VEIL_SIDE_COUNT
};

/* Of a number, or of the one value of a category that differs most. Missing cells are left out. */
typedef struct {
    VeilVariable *variable;
    gint32 level;                  /* VEIL_NO_LEVEL for a number */
    double means[VEIL_SIDE_COUNT]; /* of a category: the shares that hold the level */
    double difference;             /* of the means, in standard deviations of the whole cohort */
    double noise; /* its standard deviation if the group had been drawn at random */
} VeilDifference;

typedef struct {
    VeilCohort *cohort;
    guint32 sizes[VEIL_SIDE_COUNT];
    guint32 labelled[VEIL_SIDE_COUNT];
    guint32 *outcomes[VEIL_SIDE_COUNT]; /* how many have each class */
    GArray *differences;                /* of VeilDifference, the largest first */
    guint32 comparisons;                /* numbers and levels that were looked at */
} VeilContrast;

/* Fails only when `job` is stopped. */
VeilContrast *veil_contrast_new(const VeilCohort *cohort, const VeilSelection *group, VeilJob *job,
                                GError **error);
void veil_contrast_free(VeilContrast *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilContrast, veil_contrast_free)

/* NaN where nobody on that side has an outcome. */
double veil_contrast_get_share(const VeilContrast *contrast, guint side, guint32 label);

/* The caller frees these. Such as "age" or "sex: F": */
char *veil_difference_name(const VeilDifference *difference);
/* Such as "71 against 64": */
char *veil_difference_show_means(const VeilDifference *difference);
/* The outcome and the column that stand out, or that none does: */
char *veil_contrast_summarise(const VeilContrast *contrast);
