/* The ROC curve of an attack: how many it catches for each number that it wrongly accuses. */
#pragma once

#include "attacks/interval.h"
#include "base/job.h"
#include "learn/scores.h"

typedef struct {
    guint32 false_positives;
    guint32 true_positives;
} VeilRocPoint;

/* A plain value that owns its points. They run from (0, 0) to (negatives, positives); equal scores
 * move together, along a slope, so the area under the straight lines between them is `auc`. Without
 * both positives and negatives it has no points, and `auc` is NaN. */
typedef struct {
    VeilRocPoint *points;
    guint32 count;
    guint32 positives;
    guint32 negatives;
    double auc;
} VeilRoc;

/* Sorts `items`, highest score first. Once `job` is stopped, it returns early, without points. */
VeilRoc veil_roc_new(VeilRanked *items, size_t count, VeilJob *job);
void veil_roc_clear(VeilRoc *roc);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilRoc, veil_roc_clear)

/* Keeps about a thousand points at most: enough for linear and for log axes. Read rates first. */
void veil_roc_thin(VeilRoc *roc);

static inline double veil_roc_fpr(const VeilRoc *roc, guint32 index)
{
    return (double)roc->points[index].false_positives / roc->negatives;
}

static inline double veil_roc_tpr(const VeilRoc *roc, guint32 index)
{
    return (double)roc->points[index].true_positives / roc->positives;
}

/* The best point whose false-positive rate is at most a target, with no interpolation. */
typedef struct {
    double tpr; /* NaN for a curve without points */
    VeilRocPoint counts;
    VeilInterval interval; /* of `tpr`, at 95% */
    gboolean is_too_few;   /* one false positive among the negatives is already past the target */
} VeilRocRate;

/* Where the same patients were scored many times over, the interval and `is_too_few` count them
 * once: give their number as `distinct`, or 0 if every item is a trial of its own. */
VeilRocRate veil_roc_rate_at(const VeilRoc *roc, double fpr, guint32 distinct);
