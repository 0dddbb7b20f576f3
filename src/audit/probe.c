#include "audit/probe.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "cohort/rewire.h"
#include "methods/list.h"
#include "study/plan.h"

#include <math.h>

#define METHOD_SETTING(methods_by_default)                                                         \
    {                                                                                              \
        .name = "method", .type = VEIL_SETTING_CHOICE_LIST,                                        \
        .offset = offsetof(VeilProbeSettings, study.methods), .fallback = methods_by_default,      \
        .flags = VEIL_SETTING_DISTINCT, .choice = veil_method_name_at,                             \
        .choice_title = veil_method_title_at, .placeholder = "LIST", .title = N_("Methods"),       \
        .help = N_("The ways of learning to attack")                                               \
    }
#define EPSILON_SETTING(epsilons_by_default)                                                       \
    {                                                                                              \
        .name = "epsilon", .type = VEIL_SETTING_NUMBER_LIST,                                       \
        .offset = offsetof(VeilProbeSettings, study.epsilons), .fallback = epsilons_by_default,    \
        .min = 0.001, .max = 1000, .flags = VEIL_SETTING_INFINITE | VEIL_SETTING_DISTINCT,         \
        .placeholder = "LIST", .title = N_("Privacy loss (ε)"),                                    \
        .help = N_("Privacy losses to try: smaller is more private, and inf is no privacy")        \
    }

const VeilSetting veil_link_settings[] = {
    METHOD_SETTING("gcn,gap-edge"),
    EPSILON_SETTING("1,inf"),
    {.name = "nudge",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(VeilProbeSettings, attacker.nudge),
     .fallback = "0.01",
     .min = 0.001,
     .max = 1000,
     .placeholder = "H",
     .title = N_("Nudge"),
     .help = N_("Each query scales one patient’s features by 1 + H")},
    {.name = "density",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(VeilProbeSettings, attacker.density),
     .fallback = "1",
     .min = 0.01,
     .max = 10,
     .placeholder = "F",
     .title = N_("Believed density"),
     .help = N_("The attacker guesses this many times the true number of links")},
    {0},
};

const VeilSetting veil_canary_settings[] = {
    METHOD_SETTING("mlp"),
    EPSILON_SETTING("0.5,1,2,5"),
    {0},
};

const VeilSetting *veil_probe_get_settings_table(VeilProbeKind kind)
{
    return kind == VEIL_PROBE_LINKS ? veil_link_settings : veil_canary_settings;
}

VeilProbeSettings veil_probe_default_settings(VeilProbeKind kind)
{
    VeilProbeSettings settings = {0};
    veil_settings_init(veil_study_settings, &settings.study);
    veil_settings_init(veil_probe_get_settings_table(kind), &settings);
    return settings;
}

const char *veil_link_preset_name_at(guint index)
{
    return index == 0 ? "table-3" : NULL;
}

void veil_link_preset_apply(const char *const *kept, VeilProbeSettings *settings)
{
    static const char *const options[][2] = {
        {"method", "gap,gap-edge"}, {"hops", "1,2"}, {"epsilon", "1,5,20,inf"}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (kept == NULL || !g_strv_contains(kept, options[i][0]))
            veil_setting_parse(veil_settings_find(veil_study_settings, options[i][0]),
                               &settings->study, options[i][1], NULL);
}

static void clear_result(gpointer data)
{
    VeilProbeResult *result = data;
    veil_link_outcome_clear(&result->links);
    veil_cohort_unref(result->cohort);
}

static void clear_probe(gpointer data)
{
    VeilProbe *probe = data;
    for (guint i = 0; i < probe->result_count; i++)
        if (probe->results[i] != NULL)
            g_atomic_rc_box_release_full(probe->results[i], clear_result);
    g_free(probe->results);
    veil_cohort_unref(probe->cohort);
}

VeilProbe *veil_probe_ref(const VeilProbe *probe)
{
    return g_atomic_rc_box_acquire((gpointer)probe);
}

void veil_probe_unref(VeilProbe *probe)
{
    if (probe != NULL)
        g_atomic_rc_box_release_full(probe, clear_probe);
}

static VeilProbe *take_snapshot(const VeilProbe *draft)
{
    VeilProbe *probe = g_atomic_rc_box_new(VeilProbe);
    *probe = *draft;
    probe->cohort = veil_cohort_ref(draft->cohort);
    probe->results = g_new0(VeilProbeResult *, draft->result_count);
    for (guint i = 0; i < draft->result_count && draft->results != NULL; i++)
        if (draft->results[i] != NULL)
            probe->results[i] = g_atomic_rc_box_acquire(draft->results[i]);
    return probe;
}

typedef struct {
    GArray *points;
    GMutex lock; /* guards the draft's results */
    VeilProbe *draft;
} Sweep;

static gboolean run_one(VeilJob *job, size_t index, gpointer data, GError **error)
{
    Sweep *sweep = data;
    const VeilProbe *draft = sweep->draft;
    const VeilStudySettings *settings = &draft->settings.study;
    const VeilStudyPoint *point = &g_array_index(sweep->points, VeilStudyPoint, index);
    g_autoptr(VeilCohort) cohort = veil_cohort_new_with_homophily(
        draft->cohort, point->target_homophily, settings->seed, 0, job, error);
    if (cohort == NULL)
        return FALSE;
    g_auto(VeilSplit) split = veil_study_make_split(cohort, settings->seed, 0);
    g_autoptr(VeilRandom) random = veil_study_new_random(settings->seed, point, 0);
    const gboolean is_links = draft->kind == VEIL_PROBE_LINKS;
    const VeilFit fit = {cohort, &split,     veil_study_make_recipe(cohort, settings, point),
                         random, .job = job, .work = is_links ? 0.5 : 1};

    VeilProbeResult *result = g_atomic_rc_box_new0(VeilProbeResult);
    if (is_links ? !veil_audit_links(point->method, &fit, draft->settings.attacker, &result->links,
                                     error)
                 : !veil_audit_canaries(point->method, &fit, &result->canary, error)) {
        g_atomic_rc_box_release_full(result, clear_result);
        return FALSE;
    }
    result->cohort = veil_cohort_ref(cohort);
    result->point = *point;
    result->point.repeats_done = 1;
    result->point.homophily = cohort->homophily;
    result->point.guarantee = is_links ? result->links.guarantee : result->canary.guarantee;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sweep->lock);
    draft->results[index] = result;
    veil_job_publish(job, take_snapshot(draft), (GDestroyNotify)veil_probe_unref);
    return TRUE;
}

static gboolean check_points(const VeilProbe *probe, const GArray *points, guint threads,
                             GError **error)
{
    double bytes = 0;
    for (guint i = 0; i < points->len; i++) {
        const VeilStudyPoint *point = &g_array_index(points, VeilStudyPoint, i);
        if (point->variant != VEIL_VARIANT_STANDARD || point->k != probe->cohort->k)
            return veil_fail(
                error, VEIL_ERROR_SETTING,
                _("This audit takes whole methods on one graph. Leave out the variants "
                  "and the list of values of k."));
        if (probe->kind == VEIL_PROBE_LINKS && point->method->query == NULL)
            return veil_fail(error, VEIL_ERROR_SETTING,
                             _("%s reads no links between patients, so it has none to give away. "
                               "Choose gcn, propagate, gap or gap-edge."),
                             point->method->name);
        const VeilRecipe recipe =
            veil_study_make_recipe(probe->cohort, &probe->settings.study, point);
        bytes = fmax(bytes, veil_run_estimate_bytes(probe->cohort, &recipe));
    }
    const double planted_rows = probe->cohort->patient_count + 2.0 * VEIL_CANARY_COUNT;
    if (probe->kind == VEIL_PROBE_CANARY)
        bytes += 2 * sizeof(float) * planted_rows * (double)probe->cohort->features.columns;
    return veil_check_memory(MIN(threads, points->len) * bytes, _("This audit"), error);
}

VeilProbe *veil_probe_run(VeilProbeKind kind, const VeilCohort *cohort,
                          const VeilProbeSettings *settings, VeilJob *job, GError **error)
{
    g_autoptr(GArray) points = veil_study_plan(cohort, &settings->study, error);
    if (points == NULL)
        return NULL;
    g_autoptr(VeilProbe) draft = take_snapshot(
        &(VeilProbe){kind, (VeilCohort *)cohort, *settings, .result_count = points->len});
    if (!check_points(draft, points, veil_job_get_threads(job), error))
        return NULL;

    veil_job_begin_stage(
        job, kind == VEIL_PROBE_LINKS ? _("Stealing links") : _("Training with canaries"),
        points->len);
    veil_job_publish(job, take_snapshot(draft), (GDestroyNotify)veil_probe_unref);
    Sweep sweep = {.points = points, .draft = draft};
    g_mutex_init(&sweep.lock);
    draft->is_complete = veil_job_for_each(job, points->len, run_one, &sweep, error);
    g_mutex_clear(&sweep.lock);
    veil_job_publish(job, take_snapshot(draft), (GDestroyNotify)veil_probe_unref);
    return draft->is_complete ? g_steal_pointer(&draft) : NULL;
}

double veil_probe_estimate_seconds(VeilProbeKind kind, const VeilCohort *cohort,
                                   const VeilProbeSettings *settings)
{
    g_autoptr(GArray) points = veil_study_plan(cohort, &settings->study, NULL);
    const double candidates = MIN(cohort->patient_count, VEIL_MAX_LINK_CANDIDATES);
    const double cells = (double)cohort->patient_count * (double)cohort->features.columns;
    const double attack =
        kind == VEIL_PROBE_LINKS ? candidates * (candidates * 6e-7 + cells * 5e-10) : 0.1;
    return veil_study_estimate_seconds(cohort, &settings->study) / settings->study.repeats +
           (points != NULL ? points->len * attack : 0);
}
