#pragma once

#include "base/job.h"

/* A job's state in a few words: its stage and the time left, or how it ended. The caller frees it.
 */
char *veil_job_status_describe(const VeilJobStatus *status);
