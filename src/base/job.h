/* Background work that can be watched, paused and stopped.
 *
 * Every job has a thread pool of its own, so a busy or paused job never starves another. A long
 * function of the library takes the job that it runs in. NULL is a valid job there: one thread,
 * never stopped, watched by nobody. */
#pragma once

#include <glib.h>

typedef struct VeilJob VeilJob;

typedef enum {
    VEIL_JOB_RUNNING,
    VEIL_JOB_PAUSED,
    VEIL_JOB_FINISHED,
    VEIL_JOB_STOPPED,
    VEIL_JOB_FAILED,
} VeilJobState;

typedef struct {
    VeilJobState state;
    const char *stage;   /* what is being done, or NULL */
    double fraction;     /* of that stage */
    double seconds_left; /* of that stage; NaN until it can be estimated */
    const GError *error; /* when it failed; the job owns it */
} VeilJobStatus;

typedef gboolean (*VeilJobFunc)(VeilJob *job, gpointer data, GError **error);
typedef gboolean (*VeilJobItemFunc)(VeilJob *job, size_t index, gpointer data, GError **error);
typedef void (*VeilJobWatchFunc)(VeilJob *job, const VeilJobStatus *status, gpointer data);

/* ---- For the client, on the thread of the default main context ---- */

/* `threads` of 0 means one for each core. */
VeilJob *veil_job_new(guint threads);

/* Stops the job and its watcher without waiting; the work winds down and frees itself. */
void veil_job_free(VeilJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilJob, veil_job_free)

/* `watch` is called from the main loop after changes, at most about 60 times a second, and last
 * with a state that has ended. It may free the job. */
void veil_job_watch(VeilJob *job, VeilJobWatchFunc watch, gpointer data);

/* Runs `work` in the background, once. `data` is freed on the worker when `work` returns. */
void veil_job_start(VeilJob *job, VeilJobFunc work, gpointer data, GDestroyNotify free_data);

void veil_job_set_paused(VeilJob *job, gboolean paused);
void veil_job_stop(VeilJob *job);
VeilJobStatus veil_job_get_status(VeilJob *job);

static inline gboolean veil_job_state_has_ended(VeilJobState state)
{
    return state >= VEIL_JOB_FINISHED;
}

/* The newest snapshot, now the caller's; NULL if none was published since the last call. */
gpointer veil_job_take_snapshot(VeilJob *job);

/* Blocks until every started job has wound down. For a program's last moment. */
void veil_job_wait_for_all(void);

/* ---- For the work, on any thread ---- */

/* Call every few milliseconds. Waits while paused; fails with VEIL_ERROR_STOPPED once stopped. */
gboolean veil_job_check(VeilJob *job, GError **error);

/* Calls `each` for 0 .. count - 1 on the job's threads, starting them in order, until one fails.
 * The caller works too and waits only for items under way, so loops may nest. */
gboolean veil_job_for_each(VeilJob *job, size_t count, VeilJobItemFunc each, gpointer data,
                           GError **error);

guint veil_job_get_threads(const VeilJob *job);

/* Starts a stage of `total` units of work. `stage` is translated and static. Only the function
 * that owns the whole piece of work does this, never an item of a loop. */
void veil_job_begin_stage(VeilJob *job, const char *stage, double total);
void veil_job_advance(VeilJob *job, double units);

/* Hands an immutable snapshot to the client, in place of one that it has not yet taken. */
void veil_job_publish(VeilJob *job, gpointer snapshot, GDestroyNotify free_snapshot);

/* Whether the client has taken the last snapshot: a costly one need not be made until it has. */
gboolean veil_job_wants_snapshot(VeilJob *job);

/* From now on, jobs run at a lower priority, so that the main thread finds a core when it wakes. */
void veil_job_give_way(void);
