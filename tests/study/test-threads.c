/* The library's own work on four threads, paused, stopped and dropped while its snapshots are read.
 * `build-aux/sanitize thread` runs it under the thread sanitizer. */
#include "audit/membership.h"
#include "cohort/open.h"
#include "generate/session.h"
#include "graph/layout.h"
#include "graph/nearest.h"
#include "study/run.h"
#include "support/heckler.h"
#include "support/support.h"
#include "support/toy.h"

/* Each kind of work returns its result in words, or NULL with an error. */
typedef struct {
    const char *path;
    char *(*work)(VeilJob *job, GError **error);
    GDestroyNotify read;
} Work;

static VeilMembershipSettings make_settings(const char *options)
{
    VeilMembershipSettings settings;
    veil_analysis_init_settings(&veil_membership_analysis, &settings);
    veil_analysis_set_options(&veil_membership_analysis, options, NULL, &settings);
    return settings;
}

static char *run_study(VeilJob *job, GError **error)
{
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(120, VEIL_GRAPH_NEAREST);
    const VeilMembershipSettings settings =
        make_settings("method mlp,gcn,gap epsilon 2,inf steps 4 repeats 2 hidden 8");
    g_autoptr(VeilStudy) study = veil_study_run(cohort, &settings.study, job, error);
    return study != NULL ? veil_study_to_csv(study) : NULL;
}

static void read_study(gpointer snapshot)
{
    g_autoptr(VeilStudy) study = snapshot;
    g_free(veil_study_to_csv(study));
    g_bytes_unref(veil_study_pack_predictions(study));
}

static char *run_audit(VeilJob *job, GError **error)
{
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(100, VEIL_GRAPH_NEAREST);
    const VeilMembershipSettings settings =
        make_settings("method gcn epsilon 2 steps 4 shadows 16 hidden 8");
    g_autoptr(VeilMembership) audit = veil_membership_run(cohort, &settings, job, error);
    return audit != NULL ? veil_membership_to_csv(audit) : NULL;
}

static void read_audit(gpointer snapshot)
{
    g_autoptr(VeilMembership) audit = snapshot;
    g_free(veil_membership_to_csv(audit));
}

static char *find_and_place_neighbours(VeilJob *job, GError **error)
{
    /* Enough patients for both steps to be split between threads. */
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(2100, VEIL_GRAPH_NEAREST);
    g_autoptr(VeilGraph) graph = veil_graph_new_nearest(cohort->features, 3, job, error);
    const VeilLayoutRequest request = {.graph = graph, .features = cohort->features};
    g_autoptr(VeilPositions) positions = graph != NULL ? veil_lay_out(&request, job, error) : NULL;
    return positions != NULL
               ? g_base64_encode((guchar *)positions->points, positions->count * sizeof(VeilPoint))
               : NULL;
}

static void read_positions(gpointer snapshot)
{
    g_autoptr(VeilPositions) positions = snapshot;
    for (guint32 i = 0; i < positions->count; i++)
        g_assert_cmpfloat(positions->points[i].x, <=, positions->reach.x);
}

static char *open_table(VeilJob *job, GError **error)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_open("sample:breast-cancer", NULL, NULL, job, error);
    return cohort != NULL ? g_base64_encode((guchar *)cohort->features.cells,
                                            cohort->features.rows * cohort->features.columns *
                                                sizeof *cohort->features.cells)
                          : NULL;
}

static char *generate(VeilJob *job, GError **error)
{
    g_auto(VeilSessionPlan) plan = {.cohort = veil_toy_cohort(40, VEIL_GRAPH_NEAREST)};
    veil_settings_init(veil_generation_settings, &plan.run);
    g_assert_true(veil_setting_parse(veil_settings_find(veil_generation_settings, "method"),
                                     &plan.run, "anneal", NULL));
    plan.run.count = 8;
    plan.run.effort = 0.05;
    g_autoptr(VeilGenerationSession) session = veil_session_new(&plan, NULL, FALSE, job, error);
    return session != NULL ? veil_session_summarise(session) : NULL;
}

static void read_session(gpointer snapshot)
{
    g_autoptr(VeilGenerationSession) session = snapshot;
    g_free(veil_session_summarise(session));
}

typedef struct {
    const Work *work;
    char *result;
} Attempt;

static gboolean make_attempt(VeilJob *job, gpointer data, GError **error)
{
    Attempt *attempt = data;
    attempt->result = attempt->work->work(job, error);
    return attempt->result != NULL;
}

static void test_heckling_changes_no_result(gconstpointer data)
{
    const Work *work = data;
    g_autoptr(GError) error = NULL;
    g_autofree char *alone = work->work(NULL, &error);
    g_assert_no_error(error);
    for (VeilHeckle heckle = 0; heckle < VEIL_HECKLE_COUNT; heckle++) {
        Attempt attempt = {work, NULL};
        const VeilJobState state = veil_test_heckle(make_attempt, &attempt, work->read, heckle);
        g_assert_cmpint(state, !=, VEIL_JOB_FAILED);
        if (heckle == VEIL_HECKLE_TO_THE_END || attempt.result != NULL)
            g_assert_cmpstr(attempt.result, ==, alone);
        g_free(attempt.result);
    }
}

int main(int argc, char **argv)
{
    static const Work works[] = {
        {"/threads/study", run_study, read_study},
        {"/threads/membership", run_audit, read_audit},
        {"/threads/neighbours", find_and_place_neighbours, read_positions},
        {"/threads/table", open_table, NULL},
        {"/threads/generate", generate, read_session},
    };
    veil_test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(works); i++)
        g_test_add_data_func(works[i].path, &works[i], test_heckling_changes_no_result);
    return g_test_run();
}
