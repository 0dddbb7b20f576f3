/* The options of every command that takes a COHORT. */
#pragma once

#include "cli/command.h"
#include "cli/figure-options.h"
#include "cohort/cohort.h"

typedef struct {
    VeilCohortSettings cohort;
    VeilTableSettings table;
} VeilCohortOptions;

/* Two of a command's `groups`, for a VeilCohortOptions at `offset` in the command's own struct. */
// clang-format off
#define VEIL_COHORT_OPTION_GROUPS(offset)                                                          \
    {veil_cohort_settings, (offset) + offsetof(VeilCohortOptions, cohort)},                        \
    {veil_table_settings, (offset) + offsetof(VeilCohortOptions, table)}
// clang-format on

/* Opens the cohort that the first operand names. Its warnings go to standard error, and into the
 * JSON as `warnings`. */
VeilCohort *veil_invocation_open_cohort(VeilInvocation *invocation,
                                        const VeilCohortOptions *options, VeilJob *job,
                                        GError **error);

/* The same for a study or an audit, which draws and rewires the cohort itself for each run. */
VeilCohort *veil_invocation_open_study_cohort(VeilInvocation *invocation,
                                              const VeilCohortOptions *options, VeilJob *job,
                                              GError **error);

/* Prints `warnings` on standard error and adds them to the JSON. Call it once. */
void veil_invocation_warn(VeilInvocation *invocation, GStrv warnings);
