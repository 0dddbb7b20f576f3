/* What can be found out about each patient, as variables. */
#pragma once

#include "audit/membership.h"
#include "explore/out-of-fold.h"
#include "learn/decision.h"
#include "picture/variable.h"

typedef enum {
    VEIL_FACET_OUTCOME,
    VEIL_FACET_PREDICTION,
    VEIL_FACET_ERROR,
    VEIL_FACET_HOMOPHILY,
    VEIL_FACET_EXPOSURE,
    VEIL_FACET_COMMUNITY,
    VEIL_FACET_COUNT
} VeilFacet;

const char *veil_facet_title(VeilFacet facet);

VeilVariable *veil_facet_new_prediction(const VeilOutOfFold *predictions, VeilDecision decision);

/* One less the probability given to the patient's true outcome. */
VeilVariable *veil_facet_new_error(const VeilOutOfFold *predictions);

/* From the audit's headline result. NULL if `audit` is, has no curves, or is of other patients. */
VeilVariable *veil_facet_new_exposure(const VeilCohort *cohort, const VeilMembership *audit);

/* Each of these two is a stage of `job`. */
VeilVariable *veil_facet_new_homophily(const VeilCohort *cohort, VeilJob *job, GError **error);
VeilVariable *veil_facet_new_community(const VeilCohort *cohort, VeilJob *job, GError **error);
