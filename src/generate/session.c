#include "generate/session.h"

#include "base/error.h"
#include "base/i18n.h"
#include "collection/collection-file.h"
#include "collection/neighbourhoods.h"
#include "generators/list.h"

#include <math.h>

/* One graph in so many is held out. */
#define HOLD_OUT 5

#define REF_OR_NULL(ref, object) ((object) != NULL ? ref(object) : NULL)

/* A session that is still being built. Other threads see only copies of it. */
typedef struct {
    VeilGenerationSession *session;
    VeilJob *job;
} Draft;

static VeilGenerationSession *new_empty(const VeilSessionPlan *plan)
{
    VeilGenerationSession *session = g_atomic_rc_box_new0(VeilGenerationSession);
    veil_session_plan_copy(plan, &session->plan);
    session->warnings = g_ptr_array_new_with_free_func(g_free);
    session->sample_runs = g_ptr_array_new_with_free_func((GDestroyNotify)veil_sample_run_unref);
    return session;
}

static void note_warnings(VeilGenerationSession *session, const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        g_ptr_array_add(session->warnings, g_strdup(warnings->pdata[i]));
}

static VeilGenerationSession *new_copy(const VeilGenerationSession *from)
{
    VeilGenerationSession *session = new_empty(&from->plan);
    session->source = veil_generation_source_copy(&from->source);
    note_warnings(session, from->warnings);
    session->stamp = from->stamp;
    session->training = REF_OR_NULL(veil_profiles_ref, from->training);
    session->reference = REF_OR_NULL(veil_profiles_ref, from->reference);
    veil_gallery_copy(from->layouts, session->layouts);
    session->current = REF_OR_NULL(veil_sample_run_ref, from->current);
    for (guint i = 0; i < from->sample_runs->len; i++)
        g_ptr_array_add(session->sample_runs, veil_sample_run_ref(from->sample_runs->pdata[i]));
    session->board = REF_OR_NULL(veil_scoreboard_ref, from->board);
    session->sweep = REF_OR_NULL(veil_epsilon_sweep_copy, from->sweep);
    return session;
}

static void clear_session(VeilGenerationSession *session)
{
    veil_session_plan_clear(&session->plan);
    veil_generation_source_clear(&session->source);
    g_ptr_array_unref(session->warnings);
    veil_profiles_unref(session->training);
    veil_profiles_unref(session->reference);
    veil_gallery_clear(session->layouts);
    veil_sample_run_unref(session->current);
    g_ptr_array_unref(session->sample_runs);
    veil_scoreboard_unref(session->board);
    g_free(session->sweep);
}

VEIL_DEFINE_SHARED(VeilGenerationSession, veil_session, clear_session)

static void publish(const Draft *draft)
{
    veil_job_publish(draft->job, new_copy(draft->session), (GDestroyNotify)veil_session_unref);
}

/* ---- The real graphs ---- */

static VeilCollection *new_part(const VeilCollection *whole, const guint32 *indices, guint count)
{
    VeilCollection *part = veil_collection_new(whole->name);
    part->shares_edges = whole->shares_edges;
    part->has_edge_list = whole->has_edge_list;
    for (guint i = 0; i < count; i++)
        veil_collection_add(part, veil_graph_ref(veil_collection_get(whole, indices[i])));
    return part;
}

/* Shuffles the training graphs, so that the first are a fair gallery, and returns those that are
 * held out, if any. No seed changes the split, so all runs are scored alike. */
static VeilCollection *split(VeilGenerationSession *session)
{
    const VeilScoringSettings *scoring = &session->plan.scoring;
    g_autoptr(VeilCollection) whole = (VeilCollection *)session->source.graphs;
    const guint size = veil_collection_size(whole);
    const gboolean holds_out = scoring->reference == NULL && !scoring->against_training && size > 1;
    const guint held = holds_out ? MAX(size / HOLD_OUT, 1) : 0;
    g_autoptr(VeilRandom) random = veil_random_new(0);
    g_autofree guint32 *order = veil_random_permutation(random, size);
    session->source.graphs = new_part(whole, order + held, size - held);
    return holds_out ? new_part(whole, order, held) : NULL;
}

static gboolean open_source(VeilGenerationSession *session, VeilJob *job, GError **error)
{
    const VeilCohort *cohort = session->plan.cohort;
    if (cohort == NULL)
        return veil_generation_source_open(session->plan.source, &session->source,
                                           session->warnings, job, error);
    session->source.graphs = veil_collection_new_neighbourhoods(
        cohort->graph, veil_cohort_get_plain_name(cohort), job, error);
    return session->source.graphs != NULL;
}

typedef struct {
    const VeilCollection *graphs;
    VeilStressLayout **layouts;
} Placing;

static gboolean lay_out_graph(VeilJob *job, size_t index, gpointer data, GError **error)
{
    const Placing *placing = data;
    placing->layouts[index] =
        veil_stress_layout_new(veil_collection_get(placing->graphs, index), NULL, job, error);
    return placing->layouts[index] != NULL;
}

static gboolean profile(const VeilCollection *graphs, VeilProfiles **profiles, VeilJob *job,
                        GError **error)
{
    *profiles = graphs != NULL ? veil_profiles_new(graphs, job, error) : NULL;
    return graphs == NULL || *profiles != NULL;
}

static gint64 stamp_files(const VeilSessionPlan *plan)
{
    return veil_file_stamp(plan->source) + veil_file_stamp(plan->scoring.reference);
}

static gboolean open_graphs(const Draft *draft, GError **error)
{
    VeilGenerationSession *session = draft->session;
    const VeilScoringSettings *scoring = &session->plan.scoring;
    session->stamp = stamp_files(&session->plan);
    if (!open_source(session, draft->job, error))
        return FALSE;
    g_autoptr(VeilCollection) reference = session->source.graphs != NULL ? split(session) : NULL;
    if (scoring->reference != NULL) {
        reference = veil_collection_open(scoring->reference, draft->job, error);
        if (reference == NULL)
            return FALSE;
        note_warnings(session, reference->warnings);
    }
    Placing placing = {session->source.graphs != NULL ? session->source.graphs : reference,
                       session->layouts};
    const guint size = placing.graphs != NULL ? veil_collection_size(placing.graphs) : 0;
    if (!veil_job_for_each(draft->job, MIN(size, VEIL_GALLERY_SIZE), lay_out_graph, &placing,
                           error))
        return FALSE;
    publish(draft);
    if (!profile(session->source.graphs, &session->training, draft->job, error) ||
        !profile(reference, &session->reference, draft->job, error))
        return FALSE;
    if (reference == NULL && scoring->against_training)
        session->reference = REF_OR_NULL(veil_profiles_ref, session->training);
    return TRUE;
}

/* A session without a current run may have been stopped halfway through loading its graphs. */
static gboolean can_reuse(const VeilGenerationSession *earlier, const VeilSessionPlan *plan)
{
    return earlier != NULL && earlier->current != NULL && earlier->stamp == stamp_files(plan) &&
           veil_session_plans_share_graphs(&earlier->plan, plan);
}

/* ---- Sample runs ---- */

static VeilSampleRun *sample_run_at(const VeilGenerationSession *session, guint index)
{
    return session->sample_runs->pdata[index];
}

static gboolean lists(GStrv paths, const char *path)
{
    return paths != NULL && g_strv_contains((const char *const *)paths, path);
}

static void note_samples(VeilGenerationSession *session)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < session->sample_runs->len; i++)
        if (sample_run_at(session, i)->path != NULL)
            g_strv_builder_add(paths, sample_run_at(session, i)->path);
    g_strfreev(session->plan.scoring.samples);
    session->plan.scoring.samples = g_strv_builder_end(paths);
    g_clear_pointer(&session->board, veil_scoreboard_unref);
}

static gboolean open_samples(const Draft *draft, GStrv paths, GError **error)
{
    VeilGenerationSession *session = draft->session;
    for (guint i = session->sample_runs->len; i-- > 0;) {
        const VeilSampleRun *each = sample_run_at(session, i);
        if (each->path != NULL &&
            (!lists(paths, each->path) || each->stamp != veil_file_stamp(each->path))) {
            g_ptr_array_remove_index(session->sample_runs, i);
            note_samples(session);
        }
    }
    for (GStrv path = paths; path != NULL && *path != NULL; path++) {
        if (lists(session->plan.scoring.samples, *path))
            continue;
        VeilSampleRun *sample_run =
            veil_sample_run_open(*path, session->training, draft->job, error);
        if (sample_run == NULL)
            return FALSE;
        g_ptr_array_add(session->sample_runs, sample_run);
        note_warnings(session, sample_run->profiles->collection->warnings);
        note_samples(session);
    }
    return TRUE;
}

/* Takes `sample_run`. */
static void show_sample_run(VeilSampleRun *sample_run, gpointer data)
{
    const Draft *draft = data;
    veil_sample_run_unref(draft->session->current);
    draft->session->current = sample_run;
    publish(draft);
}

/* Generators that run at one epsilon share the noisy reports, so that it is spent once. */
static gboolean share_statistics(const VeilGenerationSettings *a, const VeilGenerationSettings *b)
{
    return a->epsilon == b->epsilon && a->seeded_noise == b->seeded_noise &&
           (!a->seeded_noise || a->seed == b->seed);
}

/* What the generator is to be given. */
static gboolean prepare(const Draft *draft, VeilGenerationSource *source, GError **error)
{
    const VeilGenerationSession *session = draft->session;
    const VeilGenerationSettings *run = &session->plan.run;
    const VeilGenerator *generator = veil_generator_at(run->method);
    const gboolean flips = run->mechanism == VEIL_MECHANISM_RANDOMISED_RESPONSE;
    if (isfinite(run->epsilon) && session->source.graphs == NULL)
        return veil_fail(
            error, VEIL_ERROR_SETTING,
            _("These statistics have already been collected, so no noise can be added to "
              "them. Turn local privacy off, or open the graphs."));
    if (generator->from_graphs != NULL && !flips &&
        (isfinite(run->epsilon) || session->source.graphs == NULL))
        return veil_fail(error, VEIL_ERROR_SETTING,
                         _("%s reads whole graphs, so it works neither under local privacy nor "
                           "from a statistics file. Choose another generator."),
                         generator->name);
    if (generator->from_graphs != NULL || flips || session->source.graphs == NULL) {
        *source = veil_generation_source_copy(&session->source);
        return TRUE;
    }
    for (guint i = 0; i < session->sample_runs->len; i++) {
        const VeilSampleRun *other = sample_run_at(session, i);
        if (other->seen.statistics != NULL && share_statistics(run, &other->settings)) {
            *source = veil_generation_source_copy(&other->seen);
            return TRUE;
        }
    }
    const VeilLocalPrivacy privacy = isfinite(run->epsilon)
                                         ? veil_local_privacy_split(run->epsilon, run->seeded_noise)
                                         : (VeilLocalPrivacy){0};
    return veil_generation_source_collect(session->source.graphs, &privacy, run->seed, source,
                                          draft->job, error);
}

/* A run replaces an earlier one with the same generator and epsilon. */
static void enter(VeilGenerationSession *session, const VeilSampleRun *sample_run)
{
    guint place = 0;
    while (place < session->sample_runs->len &&
           (sample_run_at(session, place)->generator != sample_run->generator ||
            !g_str_equal(sample_run_at(session, place)->name, sample_run->name)))
        place++;
    if (place < session->sample_runs->len)
        g_ptr_array_remove_index(session->sample_runs, place);
    g_ptr_array_insert(session->sample_runs, (int)place, veil_sample_run_ref(sample_run));
    g_clear_pointer(&session->board, veil_scoreboard_unref);
}

static gboolean run_generator(Draft *draft, gboolean runs_again, GError **error)
{
    VeilGenerationSession *session = draft->session;
    const VeilGenerationSettings *run = &session->plan.run;
    for (guint i = 0; i < session->sample_runs->len && !runs_again; i++) {
        const VeilSampleRun *other = sample_run_at(session, i);
        if (other->generator != NULL && veil_generation_settings_equal(run, &other->settings)) {
            show_sample_run(veil_sample_run_ref(other), draft);
            return TRUE;
        }
    }
    g_auto(VeilGenerationSource) source = {0};
    if (!prepare(draft, &source, error))
        return FALSE;
    VeilSampleRun *sample_run = veil_sample_run_run(&session->plan.run, session->training, &source,
                                                    show_sample_run, draft, draft->job, error);
    if (sample_run == NULL)
        return FALSE;
    enter(session, sample_run);
    show_sample_run(sample_run, draft);
    return TRUE;
}

/* ---- Scores ---- */

static gboolean score(const Draft *draft, GError **error)
{
    VeilGenerationSession *session = draft->session;
    if (session->reference == NULL || session->board != NULL)
        return TRUE;
    g_autofree VeilSampleSet *sets = g_new(VeilSampleSet, session->sample_runs->len);
    for (guint i = 0; i < session->sample_runs->len; i++)
        sets[i] = veil_sample_run_as_set(sample_run_at(session, i));
    const VeilScoreboardRequest request = {.reference = session->reference,
                                           .training = session->training,
                                           .sets = sets,
                                           .set_count = session->sample_runs->len,
                                           .random_gnn = TRUE};
    session->board = veil_scoreboard_new(&request, draft->job, error);
    return session->board != NULL;
}

const VeilScoreboardRow *veil_session_current_row(const VeilGenerationSession *session)
{
    for (guint i = 0; session->board != NULL && i < session->board->row_count; i++)
        if (session->board->rows[i].profiles == veil_session_samples(session))
            return &session->board->rows[i];
    return NULL;
}

static void show_sweep(const VeilEpsilonSweep *sweep, gpointer data)
{
    const Draft *draft = data;
    g_free(draft->session->sweep);
    draft->session->sweep = veil_epsilon_sweep_copy(sweep);
    publish(draft);
}

/* The sweep chooses its own count and noise. */
static gboolean share_sweep(VeilGenerationSettings a, const VeilGenerationSettings *b)
{
    a.count = b->count;
    a.epsilon = b->epsilon;
    return veil_settings_equal(veil_generation_settings, &a, b);
}

static gboolean sweep_epsilon(Draft *draft, GError **error)
{
    const VeilGenerationSession *session = draft->session;
    if (!session->plan.wants_sweep || veil_session_explain_no_sweep(session) != NULL ||
        (session->sweep != NULL && session->sweep->is_finished))
        return TRUE;
    return veil_epsilon_sweep_run(session->training, session->reference, &session->plan.run,
                                  show_sweep, draft, draft->job, error);
}

VeilGenerationSession *veil_session_new(const VeilSessionPlan *plan,
                                        const VeilGenerationSession *earlier, gboolean runs_again,
                                        VeilJob *job, GError **error)
{
    const gboolean reuses = can_reuse(earlier, plan);
    g_autoptr(VeilGenerationSession) session = reuses ? new_copy(earlier) : new_empty(plan);
    Draft draft = {session, job};
    if (runs_again || !share_sweep(plan->run, &session->plan.run))
        g_clear_pointer(&session->sweep, g_free);
    session->plan.run = plan->run;
    session->plan.wants_sweep = plan->wants_sweep;
    if (!reuses)
        g_clear_pointer(&session->plan.scoring.samples, g_strfreev);

    if ((!reuses && !open_graphs(&draft, error)) ||
        !open_samples(&draft, plan->scoring.samples, error) ||
        !run_generator(&draft, runs_again, error) || !score(&draft, error))
        return NULL;
    publish(&draft);
    return sweep_epsilon(&draft, error) ? g_steal_pointer(&session) : NULL;
}
