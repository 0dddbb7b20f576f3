#include "generate/workbench.h"

#include "base/error.h"
#include "base/i18n.h"
#include "collection/collection-file.h"
#include "collection/neighbourhoods.h"
#include "generate/contender.h"

#include <math.h>

/* One graph in so many is held out. */
#define HOLD_OUT 5

#define REF_OR_NULL(ref, object) ((object) != NULL ? ref(object) : NULL)

/* A workbench that is still changing. Others see only copies of it. */
typedef struct {
    VeilWorkbench *bench;
    VeilJob *job;
} Draft;

static VeilWorkbench *new_empty(const VeilWorkbenchPlan *plan)
{
    VeilWorkbench *bench = g_atomic_rc_box_new0(VeilWorkbench);
    veil_workbench_plan_copy(plan, &bench->plan);
    bench->warnings = g_ptr_array_new_with_free_func(g_free);
    bench->contenders = g_ptr_array_new_with_free_func((GDestroyNotify)veil_contender_unref);
    return bench;
}

static void note_warnings(VeilWorkbench *bench, const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        g_ptr_array_add(bench->warnings, g_strdup(warnings->pdata[i]));
}

static VeilWorkbench *new_copy(const VeilWorkbench *from)
{
    VeilWorkbench *bench = new_empty(&from->plan);
    bench->source = veil_generation_source_copy(&from->source);
    note_warnings(bench, from->warnings);
    bench->stamp = from->stamp;
    bench->training = REF_OR_NULL(veil_profiles_ref, from->training);
    bench->reference = REF_OR_NULL(veil_profiles_ref, from->reference);
    veil_gallery_copy(from->sketches, bench->sketches);
    bench->current = REF_OR_NULL(veil_contender_ref, from->current);
    for (guint i = 0; i < from->contenders->len; i++)
        g_ptr_array_add(bench->contenders, veil_contender_ref(from->contenders->pdata[i]));
    bench->board = REF_OR_NULL(veil_scoreboard_ref, from->board);
    bench->sweep = REF_OR_NULL(veil_epsilon_sweep_copy, from->sweep);
    return bench;
}

VeilWorkbench *veil_workbench_ref(const VeilWorkbench *bench)
{
    return g_atomic_rc_box_acquire((gpointer)bench);
}

static void clear_workbench(gpointer data)
{
    VeilWorkbench *bench = data;
    veil_workbench_plan_clear(&bench->plan);
    veil_generation_source_clear(&bench->source);
    g_ptr_array_unref(bench->warnings);
    veil_profiles_unref(bench->training);
    veil_profiles_unref(bench->reference);
    veil_gallery_clear(bench->sketches);
    veil_contender_unref(bench->current);
    g_ptr_array_unref(bench->contenders);
    veil_scoreboard_unref(bench->board);
    g_free(bench->sweep);
}

void veil_workbench_unref(VeilWorkbench *bench)
{
    if (bench != NULL)
        g_atomic_rc_box_release_full(bench, clear_workbench);
}

static void publish(const Draft *draft)
{
    veil_job_publish(draft->job, new_copy(draft->bench), (GDestroyNotify)veil_workbench_unref);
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
static VeilCollection *split(VeilWorkbench *bench)
{
    const VeilScoringSettings *scoring = &bench->plan.scoring;
    g_autoptr(VeilCollection) whole = (VeilCollection *)bench->source.graphs;
    const guint size = veil_collection_size(whole);
    const gboolean holds_out = scoring->reference == NULL && !scoring->against_training && size > 1;
    const guint held = holds_out ? MAX(size / HOLD_OUT, 1) : 0;
    g_autoptr(VeilRandom) random = veil_random_new(0);
    g_autofree guint32 *order = veil_random_permutation(random, size);
    bench->source.graphs = new_part(whole, order + held, size - held);
    return holds_out ? new_part(whole, order, held) : NULL;
}

static gboolean open_source(VeilWorkbench *bench, VeilJob *job, GError **error)
{
    const VeilCohort *cohort = bench->plan.cohort;
    if (cohort == NULL)
        return veil_generation_source_open(bench->plan.source, &bench->source, bench->warnings, job,
                                           error);
    bench->source.graphs = veil_collection_new_neighbourhoods(
        cohort->graph, veil_cohort_get_plain_name(cohort), job, error);
    return bench->source.graphs != NULL;
}

typedef struct {
    const VeilCollection *graphs;
    VeilSketch **sketches;
} Sketching;

static gboolean sketch_graph(VeilJob *job, size_t index, gpointer data, GError **error)
{
    const Sketching *sketching = data;
    sketching->sketches[index] =
        veil_sketch_new(veil_collection_get(sketching->graphs, index), NULL, job, error);
    return sketching->sketches[index] != NULL;
}

static gboolean profile(const VeilCollection *graphs, VeilProfiles **profiles, VeilJob *job,
                        GError **error)
{
    *profiles = graphs != NULL ? veil_profiles_new(graphs, job, error) : NULL;
    return graphs == NULL || *profiles != NULL;
}

static gint64 stamp_files(const VeilWorkbenchPlan *plan)
{
    return veil_file_stamp(plan->source) + veil_file_stamp(plan->scoring.reference);
}

static gboolean open_graphs(const Draft *draft, GError **error)
{
    VeilWorkbench *bench = draft->bench;
    const VeilScoringSettings *scoring = &bench->plan.scoring;
    bench->stamp = stamp_files(&bench->plan);
    if (!open_source(bench, draft->job, error))
        return FALSE;
    g_autoptr(VeilCollection) reference = bench->source.graphs != NULL ? split(bench) : NULL;
    if (scoring->reference != NULL) {
        reference = veil_collection_open(scoring->reference, draft->job, error);
        if (reference == NULL)
            return FALSE;
        note_warnings(bench, reference->warnings);
    }
    Sketching sketching = {bench->source.graphs != NULL ? bench->source.graphs : reference,
                           bench->sketches};
    const guint size = sketching.graphs != NULL ? veil_collection_size(sketching.graphs) : 0;
    if (!veil_job_for_each(draft->job, MIN(size, VEIL_GALLERY_SIZE), sketch_graph, &sketching,
                           error))
        return FALSE;
    publish(draft);
    if (!profile(bench->source.graphs, &bench->training, draft->job, error) ||
        !profile(reference, &bench->reference, draft->job, error))
        return FALSE;
    if (reference == NULL && scoring->against_training)
        bench->reference = REF_OR_NULL(veil_profiles_ref, bench->training);
    return TRUE;
}

/* Work that was stopped while the graphs were being profiled left them half open. */
static gboolean can_reuse(const VeilWorkbench *earlier, const VeilWorkbenchPlan *plan)
{
    return earlier != NULL && earlier->current != NULL && earlier->stamp == stamp_files(plan) &&
           veil_workbench_plans_share_graphs(&earlier->plan, plan);
}

/* ---- Contenders ---- */

static VeilContender *contender_at(const VeilWorkbench *bench, guint index)
{
    return bench->contenders->pdata[index];
}

static gboolean lists(GStrv paths, const char *path)
{
    return paths != NULL && g_strv_contains((const char *const *)paths, path);
}

static void note_samples(VeilWorkbench *bench)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < bench->contenders->len; i++)
        if (contender_at(bench, i)->path != NULL)
            g_strv_builder_add(paths, contender_at(bench, i)->path);
    g_strfreev(bench->plan.scoring.samples);
    bench->plan.scoring.samples = g_strv_builder_end(paths);
    g_clear_pointer(&bench->board, veil_scoreboard_unref);
}

static gboolean open_samples(const Draft *draft, GStrv paths, GError **error)
{
    VeilWorkbench *bench = draft->bench;
    for (guint i = bench->contenders->len; i-- > 0;) {
        const VeilContender *each = contender_at(bench, i);
        if (each->path != NULL &&
            (!lists(paths, each->path) || each->stamp != veil_file_stamp(each->path))) {
            g_ptr_array_remove_index(bench->contenders, i);
            note_samples(bench);
        }
    }
    for (GStrv path = paths; path != NULL && *path != NULL; path++) {
        if (lists(bench->plan.scoring.samples, *path))
            continue;
        VeilContender *contender = veil_contender_open(*path, bench->training, draft->job, error);
        if (contender == NULL)
            return FALSE;
        g_ptr_array_add(bench->contenders, contender);
        note_warnings(bench, contender->profiles->collection->warnings);
        note_samples(bench);
    }
    return TRUE;
}

/* Takes `contender`. */
static void show_contender(VeilContender *contender, gpointer data)
{
    const Draft *draft = data;
    veil_contender_unref(draft->bench->current);
    draft->bench->current = contender;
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
    const VeilWorkbench *bench = draft->bench;
    const VeilGenerationSettings *run = &bench->plan.run;
    const VeilGenerator *generator = veil_generator_at(run->method);
    const gboolean flips = run->mechanism == VEIL_MECHANISM_RANDOMISED_RESPONSE;
    if (isfinite(run->epsilon) && bench->source.graphs == NULL)
        return veil_fail(
            error, VEIL_ERROR_SETTING,
            _("These statistics have already been collected, so no noise can be added to "
              "them. Turn local privacy off, or open the graphs."));
    if (generator->from_graphs != NULL && !flips &&
        (isfinite(run->epsilon) || bench->source.graphs == NULL))
        return veil_fail(error, VEIL_ERROR_SETTING,
                         _("%s reads whole graphs, so it works neither under local privacy nor "
                           "from a statistics file. Choose another generator."),
                         generator->name);
    if (generator->from_graphs != NULL || flips || bench->source.graphs == NULL) {
        *source = veil_generation_source_copy(&bench->source);
        return TRUE;
    }
    for (guint i = 0; i < bench->contenders->len; i++) {
        const VeilContender *other = contender_at(bench, i);
        if (other->seen.statistics != NULL && share_statistics(run, &other->settings)) {
            *source = veil_generation_source_copy(&other->seen);
            return TRUE;
        }
    }
    const VeilLocalPrivacy privacy = isfinite(run->epsilon)
                                         ? veil_local_privacy_split(run->epsilon, run->seeded_noise)
                                         : (VeilLocalPrivacy){0};
    return veil_generation_source_collect(bench->source.graphs, &privacy, run->seed, source,
                                          draft->job, error);
}

/* A run takes the row of an earlier one with the same generator and epsilon. */
static void enter(VeilWorkbench *bench, const VeilContender *contender)
{
    guint place = 0;
    while (place < bench->contenders->len &&
           (contender_at(bench, place)->generator != contender->generator ||
            !g_str_equal(contender_at(bench, place)->name, contender->name)))
        place++;
    if (place < bench->contenders->len)
        g_ptr_array_remove_index(bench->contenders, place);
    g_ptr_array_insert(bench->contenders, (int)place, veil_contender_ref(contender));
    g_clear_pointer(&bench->board, veil_scoreboard_unref);
}

static gboolean run_generator(Draft *draft, gboolean runs_again, GError **error)
{
    VeilWorkbench *bench = draft->bench;
    const VeilGenerationSettings *run = &bench->plan.run;
    for (guint i = 0; i < bench->contenders->len && !runs_again; i++) {
        const VeilContender *other = contender_at(bench, i);
        if (other->generator != NULL && veil_generation_settings_equal(run, &other->settings)) {
            show_contender(veil_contender_ref(other), draft);
            return TRUE;
        }
    }
    g_auto(VeilGenerationSource) source = {0};
    if (!prepare(draft, &source, error))
        return FALSE;
    VeilContender *contender =
        veil_contender_run(bench, &source, show_contender, draft, draft->job, error);
    if (contender == NULL)
        return FALSE;
    enter(bench, contender);
    show_contender(contender, draft);
    return TRUE;
}

/* ---- Scores ---- */

static gboolean score(const Draft *draft, GError **error)
{
    VeilWorkbench *bench = draft->bench;
    if (bench->reference == NULL || bench->board != NULL)
        return TRUE;
    g_autofree VeilSampleSet *sets = g_new(VeilSampleSet, bench->contenders->len);
    for (guint i = 0; i < bench->contenders->len; i++)
        sets[i] = veil_contender_as_set(contender_at(bench, i));
    const VeilScoreboardRequest request = {.reference = bench->reference,
                                           .training = bench->training,
                                           .sets = sets,
                                           .set_count = bench->contenders->len,
                                           .random_gnn = TRUE};
    bench->board = veil_scoreboard_new(&request, draft->job, error);
    return bench->board != NULL;
}

const VeilScoreboardRow *veil_workbench_current_row(const VeilWorkbench *bench)
{
    for (guint i = 0; bench->board != NULL && i < bench->board->row_count; i++)
        if (bench->board->rows[i].profiles == veil_workbench_samples(bench))
            return &bench->board->rows[i];
    return NULL;
}

static void show_sweep(const VeilEpsilonSweep *sweep, gpointer data)
{
    const Draft *draft = data;
    g_free(draft->bench->sweep);
    draft->bench->sweep = veil_epsilon_sweep_copy(sweep);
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
    const VeilWorkbench *bench = draft->bench;
    if (!bench->plan.wants_sweep || veil_workbench_explain_no_sweep(bench) != NULL ||
        (bench->sweep != NULL && bench->sweep->is_finished))
        return TRUE;
    return veil_epsilon_sweep_run(bench->training, bench->reference, &bench->plan.run, show_sweep,
                                  draft, draft->job, error);
}

VeilWorkbench *veil_workbench_new(const VeilWorkbenchPlan *plan, const VeilWorkbench *earlier,
                                  gboolean runs_again, VeilJob *job, GError **error)
{
    const gboolean reuses = can_reuse(earlier, plan);
    g_autoptr(VeilWorkbench) bench = reuses ? new_copy(earlier) : new_empty(plan);
    Draft draft = {bench, job};
    if (runs_again || !share_sweep(plan->run, &bench->plan.run))
        g_clear_pointer(&bench->sweep, g_free);
    bench->plan.run = plan->run;
    bench->plan.wants_sweep = plan->wants_sweep;
    if (!reuses)
        g_clear_pointer(&bench->plan.scoring.samples, g_strfreev);

    if ((!reuses && !open_graphs(&draft, error)) ||
        !open_samples(&draft, plan->scoring.samples, error) ||
        !run_generator(&draft, runs_again, error) || !score(&draft, error))
        return NULL;
    publish(&draft);
    return sweep_epsilon(&draft, error) ? g_steal_pointer(&bench) : NULL;
}
