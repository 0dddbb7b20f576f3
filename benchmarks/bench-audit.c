/* How long the audits of membership and of links take on 1,277 patients. */
#include "audit/links.h"
#include "audit/membership.h"
#include "base/startup.h"
#include "cohort/synthetic.h"

#include <time.h>

typedef struct {
    GTimer *timer;
    double first_curve;
    gboolean has_ended;
} Watcher;

static VeilCohort *make_cohort(void)
{
    VeilCohortSettings shape;
    veil_settings_init(veil_cohort_settings, &shape);
    shape.patients = 1277;
    shape.features = 30;
    shape.classes = 3;
    return veil_cohort_new_synthetic(&shape, 0, NULL, NULL);
}

static void time_links(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort();
    g_autoptr(VeilJob) job = veil_job_new(2);
    const VeilAnalysis *links = &veil_links_analysis;
    VeilLinkSettings settings;
    veil_analysis_init_settings(links, &settings);
    veil_setting_parse(&veil_link_settings[0], &settings, "gcn,propagate,gap,gap-edge", NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(VeilResult) probe = links->run(links, cohort, &settings, job, NULL);
    g_assert_nonnull(probe);
    g_print("LinkTeller on four methods, with privacy and without: %.2f s on two threads (target: "
            "at most 5 s)\n",
            g_timer_elapsed(timer, NULL));
}

static gboolean audit_membership(VeilJob *job, G_GNUC_UNUSED gpointer data, GError **error)
{
    g_autoptr(VeilCohort) cohort = make_cohort();
    VeilMembershipSettings settings;
    veil_analysis_init_settings(&veil_membership_analysis, &settings);
    g_autoptr(VeilMembership) audit = veil_membership_run(cohort, &settings, job, error);
    return audit != NULL;
}

static void watch(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    Watcher *watcher = data;
    g_autoptr(VeilMembership) audit = veil_job_take_snapshot(job);
    if (audit != NULL && audit->results[0]->shadows_done > 0 && watcher->first_curve == 0)
        watcher->first_curve = g_timer_elapsed(watcher->timer, NULL);
    watcher->has_ended = veil_job_state_has_ended(status->state);
}

int main(void)
{
    veil_startup();
    g_autoptr(GTimer) timer = g_timer_new();
    Watcher watcher = {.timer = timer};
    g_autoptr(VeilJob) job = veil_job_new(2);
    veil_job_watch(job, watch, &watcher);
    veil_job_start(job, audit_membership, NULL, NULL);
    while (!watcher.has_ended)
        g_main_context_iteration(NULL, TRUE);
    g_assert_true(veil_job_get_status(job).state == VEIL_JOB_FINISHED);
    g_print("64 shadow models of mlp, and 64 of its twin: %.2f s on two threads (target: at most "
            "10 s), %.2f s of CPU; first curve after %.2f s (target: at most 2 s)\n",
            g_timer_elapsed(timer, NULL), (double)clock() / CLOCKS_PER_SEC, watcher.first_curve);
    veil_job_wait_for_all();
    time_links();
    return 0;
}
