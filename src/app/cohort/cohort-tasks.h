/* The Cohort page's background work. Each function is a VeilJobFunc on a VeilCohortTask, and
 * publishes its result. */
#pragma once

#include "cohort/cohort.h"
#include "graph/layout.h"

/* The run whose anchors are drawn. */
#define VEIL_SHOWN_ANCHOR_EPSILON 5

/* A task owns everything that it points to. */
typedef struct {
    VeilCohort *cohort;
    VeilCohortSettings wanted; /* k, distance and similar_by; or ranges */
    VeilPositions *earlier;
    double least_seconds;
    char *path;
} VeilCohortTask;

VeilCohortTask *veil_cohort_task_new(const VeilCohort *cohort, const VeilCohortSettings *wanted);
void veil_cohort_task_free(gpointer task);

/* Publishes VeilPositions as the layout settles. */
gboolean veil_cohort_task_arrange(VeilJob *job, gpointer task, GError **error);
/* Publishes VeilAnchors. */
gboolean veil_cohort_task_find_anchors(VeilJob *job, gpointer task, GError **error);
/* Each publishes a VeilFigure. */
gboolean veil_cohort_task_measure_by_k(VeilJob *job, gpointer task, GError **error);
gboolean veil_cohort_task_measure_mixing(VeilJob *job, gpointer task, GError **error);
/* Each publishes a VeilCohort. */
gboolean veil_cohort_task_relink(VeilJob *job, gpointer task, GError **error);
gboolean veil_cohort_task_declare(VeilJob *job, gpointer task, GError **error);
/* Publishes the name of the written file. The job finishes even if the window closes. */
gboolean veil_cohort_task_export(VeilJob *job, gpointer task, GError **error);
