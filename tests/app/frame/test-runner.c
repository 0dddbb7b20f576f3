/* The runner's transitions, with a job bar that has no widgets, so that no display is needed. */
#include "app/frame/runner.h"
#include "cohort/open.h"
#include "support/support.h"

#define CHEAP "method mlp epsilon inf steps 2 repeats 1"
#define COSTLY "method mlp,gcn,gap epsilon 1,2,3,4,5 steps 100000 repeats 100"

struct _VeilJobBar {
    VeilJob *job;
    guint starts;
    gboolean is_out_of_date;
};

void veil_job_bar_reset(VeilJobBar *self)
{
    g_clear_pointer(&self->job, veil_job_free);
    self->is_out_of_date = FALSE;
}

void veil_job_bar_start(VeilJobBar *self, VeilJobFunc work, gpointer data, GDestroyNotify free_data,
                        VeilJobWatchFunc watch, gpointer watch_data)
{
    veil_job_bar_reset(self);
    self->starts++;
    self->job = veil_job_new(1);
    veil_job_watch(self->job, watch, watch_data);
    veil_job_start(self->job, work, data, free_data);
}

void veil_job_bar_set_out_of_date(VeilJobBar *self, gboolean out_of_date)
{
    self->is_out_of_date = out_of_date;
}

typedef struct {
    VeilWorkspace *workspace;
    VeilJobBar bar;
    VeilRunner *runner;
    gboolean is_hidden;
} Page;

static gboolean is_shown(GtkWidget *page)
{
    return !((Page *)page)->is_hidden;
}

static void show(G_GNUC_UNUSED GtkWidget *page)
{
}

static char *invite(guint minutes)
{
    return g_strdup_printf("%u minutes", minutes);
}

static void edit(Page *page, const char *options)
{
    veil_analysis_set_options(page->runner->analysis, options, NULL, page->runner->settings);
    veil_runner_note_edit(page->runner);
}

/* Takes `cohort`. */
static void open_cohort(Page *page, VeilCohort *cohort)
{
    veil_workspace_set_cohort(page->workspace, cohort);
    veil_runner_set_cohort(page->runner, cohort);
    veil_runner_catch_up(page->runner);
    veil_cohort_unref(cohort);
}

static void change_k(Page *page)
{
    open_cohort(page, veil_cohort_new_with_k(page->runner->cohort, 3, NULL, NULL));
}

static VeilRunState finish(Page *page)
{
    while (page->runner->state == VEIL_RUN_RUNNING)
        g_main_context_iteration(NULL, TRUE);
    return page->runner->state;
}

static const VeilResult *get_shared(Page *page)
{
    return veil_findings_get(veil_workspace_get_findings(page->workspace), page->runner->analysis);
}

static void set_up(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    static const VeilRunnerPage hooks = {is_shown, show, invite, "refused", "unfinished"};
    page->workspace = veil_workspace_new();
    page->runner =
        veil_runner_new(&veil_trade_off_analysis, page->workspace, &hooks, (GtkWidget *)page);
    veil_runner_set_bar(page->runner, &page->bar);
    edit(page, CHEAP);
    g_assert_cmpint(page->runner->state, ==, VEIL_RUN_EMPTY);
    open_cohort(page, veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL));
    g_assert_cmpint(finish(page), ==, VEIL_RUN_CURRENT);
    g_assert_true(get_shared(page) == page->runner->result);
}

static void tear_down(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    veil_job_bar_reset(&page->bar);
    veil_job_wait_for_all();
    veil_runner_free(page->runner);
    g_object_unref(page->workspace);
}

static void test_cheap_work_waits_to_be_shown(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    page->is_hidden = TRUE;
    change_k(page);
    g_assert_cmpuint(page->bar.starts, ==, 1);
    page->is_hidden = FALSE;
    veil_runner_catch_up(page->runner);
    g_assert_cmpint(finish(page), ==, VEIL_RUN_CURRENT);
    g_assert_cmpuint(page->runner->result->cohort->k, ==, 3);
    veil_runner_catch_up(page->runner);
    g_assert_cmpuint(page->bar.starts, ==, 2);
}

static void test_costly_work_waits_for_run(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    g_autoptr(VeilResult) first = veil_result_ref(page->runner->result);
    edit(page, COSTLY);
    g_assert_true(page->bar.is_out_of_date);
    edit(page, CHEAP);
    g_assert_cmpint(page->runner->state, ==, VEIL_RUN_CURRENT);
    g_assert_false(page->bar.is_out_of_date);

    edit(page, COSTLY);
    change_k(page);
    g_assert_cmpint(page->runner->state, ==, VEIL_RUN_OUT_OF_DATE);
    g_assert_true(page->runner->result == first);

    open_cohort(page, veil_cohort_open("synthetic", NULL, NULL, NULL, NULL));
    g_assert_cmpint(page->runner->state, ==, VEIL_RUN_READY);
    g_assert_null(page->runner->result);
    g_assert_false(page->bar.is_out_of_date);
    g_assert_cmpuint(page->bar.starts, ==, 1);
}

static void test_stopping_leaves_no_older_result(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    edit(page, COSTLY);
    veil_runner_start(page->runner);
    veil_job_stop(page->bar.job);
    g_assert_cmpint(finish(page), ==, VEIL_RUN_STOPPED);
    g_assert_null(page->runner->result);
    g_assert_null(get_shared(page));
}

static void test_failure_is_not_retried(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    edit(page, "method gcn neighbours 600");
    g_assert_cmpint(finish(page), ==, VEIL_RUN_FAILED);
    g_assert_nonnull(page->runner->message);
    g_assert_null(page->runner->result);
    veil_runner_catch_up(page->runner);
    g_assert_cmpuint(page->bar.starts, ==, 2);
}

static void test_restored_result_waits_for_a_change(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    page->is_hidden = TRUE;
    change_k(page);
    page->is_hidden = FALSE;
    veil_runner_restore(page->runner, "form", veil_workspace_get_cohort(page->workspace));
    veil_runner_catch_up(page->runner);
    g_assert_cmpint(page->runner->state, ==, VEIL_RUN_OUT_OF_DATE);
    g_assert_true(page->bar.is_out_of_date);
    edit(page, "seed 1");
    g_assert_cmpint(page->runner->state, ==, VEIL_RUN_RUNNING);
}

static void test_dropped_run_is_due_again(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    edit(page, "seed 1");
    veil_runner_set_bar(page->runner, NULL);
    g_assert_null(page->bar.job);
    veil_runner_set_bar(page->runner, &page->bar);
    veil_runner_catch_up(page->runner);
    g_assert_cmpint(finish(page), ==, VEIL_RUN_CURRENT);
    g_assert_cmpuint(page->bar.starts, ==, 3);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add("/runner/cheap", Page, NULL, set_up, test_cheap_work_waits_to_be_shown, tear_down);
    g_test_add("/runner/costly", Page, NULL, set_up, test_costly_work_waits_for_run, tear_down);
    g_test_add("/runner/stopped", Page, NULL, set_up, test_stopping_leaves_no_older_result,
               tear_down);
    g_test_add("/runner/failed", Page, NULL, set_up, test_failure_is_not_retried, tear_down);
    g_test_add("/runner/restored", Page, NULL, set_up, test_restored_result_waits_for_a_change,
               tear_down);
    g_test_add("/runner/dropped", Page, NULL, set_up, test_dropped_run_is_due_again, tear_down);
    return g_test_run();
}
