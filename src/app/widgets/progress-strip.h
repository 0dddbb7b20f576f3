/* A strip with the progress of a one-off job and a button to cancel it. It shows itself only once
 * the job has proved slow. Its button is named "cancel_job". */
#pragma once

#include "base/job.h"

#include <adwaita.h>

#define VEIL_TYPE_PROGRESS_STRIP (veil_progress_strip_get_type())
G_DECLARE_FINAL_TYPE(VeilProgressStrip, veil_progress_strip, VEIL, PROGRESS_STRIP, AdwBin)

/* Drops any job under way and starts `work`, as veil_job_start() does. `ended` is called once, at
 * the end, unless the job is dropped or the strip disposed of first. It must not free the job. */
void veil_progress_strip_start(VeilProgressStrip *self, VeilJobFunc work, gpointer data,
                               GDestroyNotify free_data, VeilJobWatchFunc ended,
                               gpointer ended_data);

void veil_progress_strip_drop(VeilProgressStrip *self);
