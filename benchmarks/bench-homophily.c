/* How soon the Homophily page's default sweep has its first point, and how soon it ends. */
#include "base/startup.h"
#include "cohort/synthetic.h"
#include "study/run.h"

#include <time.h>

typedef struct {
    GTimer *timer;
    double first_point; /* 0 until there is one */
    VeilJobState state;
} Watch;

static gboolean sweep(VeilJob *job, G_GNUC_UNUSED gpointer data, GError **error)
{
    VeilStudySettings settings;
    veil_analysis_init_settings(&veil_homophily_analysis, &settings);
    g_autoptr(VeilCohort) cohort = veil_cohort_new_synthetic(NULL, 0, job, error);
    g_autoptr(VeilStudy) study =
        cohort != NULL ? veil_study_run(cohort, &settings, job, error) : NULL;
    return study != NULL;
}

static void on_changed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    Watch *watch = data;
    g_autoptr(VeilStudy) study = veil_job_take_snapshot(job);
    for (guint i = 0; study != NULL && i < study->point_count && watch->first_point == 0; i++)
        if (study->points[i].repeats_done > 0)
            watch->first_point = g_timer_elapsed(watch->timer, NULL);
    watch->state = status->state;
}

int main(void)
{
    veil_startup();
    g_autoptr(GTimer) timer = g_timer_new();
    Watch watch = {timer, 0, VEIL_JOB_RUNNING};
    g_autoptr(VeilJob) job = veil_job_new(2);
    veil_job_watch(job, on_changed, &watch);
    veil_job_start(job, sweep, NULL, NULL);
    while (!veil_job_state_has_ended(watch.state))
        g_main_context_iteration(NULL, TRUE);
    g_assert_cmpint(watch.state, ==, VEIL_JOB_FINISHED);
    g_print("Default homophily sweep on two threads: first point after %.2f s (target: at most "
            "1 s), end after %.1f s (target: at most 30 s), %.1f s of processor time\n",
            watch.first_point, g_timer_elapsed(timer, NULL), (double)clock() / CLOCKS_PER_SEC);
    return 0;
}
