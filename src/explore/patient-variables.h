/* Computed variables: a value for each patient, such as a prediction, homophily or exposure. */
#pragma once

#include "audit/membership.h"
#include "explore/out-of-fold.h"
#include "learn/decision.h"
#include "picture/variable.h"

typedef enum {
    VEIL_VARIABLE_OUTCOME,
    VEIL_VARIABLE_PREDICTION,
    VEIL_VARIABLE_ERROR,
    VEIL_VARIABLE_HOMOPHILY,
    VEIL_VARIABLE_EXPOSURE,
    VEIL_VARIABLE_COMMUNITY,
    VEIL_VARIABLE_COUNT
} VeilVariableKind;

const char *veil_variable_kind_title(VeilVariableKind kind);

VeilVariable *veil_variable_new_prediction(const VeilOutOfFold *predictions, VeilDecision decision);

/* One less the probability given to the patient's true outcome. */
VeilVariable *veil_variable_new_error(const VeilOutOfFold *predictions);

/* From the audit's headline result. NULL without an audit of these patients that has curves. */
VeilVariable *veil_variable_new_exposure(const VeilCohort *cohort, const VeilMembership *audit);

/* Each of these two is a stage of `job`. */
VeilVariable *veil_variable_new_homophily(const VeilCohort *cohort, VeilJob *job, GError **error);
VeilVariable *veil_variable_new_community(const VeilCohort *cohort, VeilJob *job, GError **error);
