/* The anchors of one run of `anchor`, for drawing among the patients. */
#pragma once

#include "graph/layout.h"
#include "methods/anchor.h"

/* The anchors of the first repeat of a study with these settings. They do not depend on the
 * cohort's graph or layout, so one fit serves every k. The caller drops the reference. */
VeilAnchors *veil_study_fit_anchors(const VeilCohort *cohort, double epsilon, double delta,
                                    guint64 seed, VeilJob *job, GError **error);

/* For each anchor, the weighted mean of its patients' positions; NaN for one that nobody links to.
 * The caller frees them. */
VeilPoint *veil_anchors_place(const VeilAnchors *anchors, const VeilPositions *positions);
