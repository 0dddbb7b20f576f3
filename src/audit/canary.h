/* The audit with canaries: does training leak more than its epsilon claims? */
#pragma once

#include "attacks/canary.h"
#include "audit/probe.h"

/* method and epsilon, for a VeilStudySettings. */
extern const VeilSetting veil_canary_settings[];

/* Its results are VeilProbes, whose outcomes are VeilCanaryOutcomes. Its figure shows every lower
 * bound against the claimed epsilon; each chart point's `id` is its result's index. */
extern const VeilAnalysis veil_canary_analysis;
