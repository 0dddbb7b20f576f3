/* Running a study. */
#pragma once

#include "study/study.h"

/* Publishes VeilStudy snapshots on `job` as runs advance: first one with no repeats done, and last,
 * also when stopped, one with everything that was finished. Returns NULL if stopped or refused. */
VeilStudy *veil_study_run(const VeilCohort *cohort, const VeilStudySettings *settings, VeilJob *job,
                          GError **error);
