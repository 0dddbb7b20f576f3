/* Run, pause and stop, with the stage, progress and time left of the one job that the bar owns.
 *
 * Actions: "job.run", "job.pause" (which also resumes) and "job.stop".
 * Signal: "run", when the user asks for a run; answer it with veil_job_bar_start().
 * Its widgets are named "run", "pause", "stop", "job-status" and "out-of-date". */
#pragma once

#include "base/job.h"

#include <adwaita.h>

#define VEIL_TYPE_JOB_BAR (veil_job_bar_get_type())
G_DECLARE_FINAL_TYPE(VeilJobBar, veil_job_bar, VEIL, JOB_BAR, AdwBin)

/* Starts `work` on all cores, as veil_job_start() does, and clears the out-of-date mark. `watch`
 * hears of it as from veil_job_watch(), but must not free the job; it may start the next one.
 * A job under way is dropped first, as it is when the bar is disposed of. */
void veil_job_bar_start(VeilJobBar *self, VeilJobFunc work, gpointer data, GDestroyNotify free_data,
                        VeilJobWatchFunc watch, gpointer watch_data);

/* Stops and forgets the job. Its watcher is not called again. */
void veil_job_bar_reset(VeilJobBar *self);

/* Whether a job is running or paused. */
gboolean veil_job_bar_is_busy(VeilJobBar *self);

/* Marks the figure as older than the settings. */
void veil_job_bar_set_out_of_date(VeilJobBar *self, gboolean out_of_date);

/* Whether Run can be pressed; it can at first. */
void veil_job_bar_set_can_run(VeilJobBar *self, gboolean can_run);

/* Whether work of so many seconds should start by itself. More is allowed where the page would
 * otherwise be empty, since no results can then be lost. */
static inline gboolean veil_job_is_cheap(double seconds, gboolean is_empty)
{
    return seconds <= (is_empty ? 120 : 15);
}
