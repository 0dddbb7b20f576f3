#include "app/cohort/cohort-tasks.h"

#include "cohort/export.h"
#include "cohort/open.h"
#include "cohort/similarity.h"
#include "explore/homophily-figures.h"
#include "picture/anchor-map.h"

#define ANCHOR_DELTA 1e-5

VeilCohortTask *veil_cohort_task_new(const VeilCohort *cohort, const VeilCohortSettings *wanted)
{
    VeilCohortTask *task = g_new0(VeilCohortTask, 1);
    task->cohort = veil_cohort_ref(cohort);
    veil_settings_copy(veil_cohort_settings, wanted, &task->wanted);
    return task;
}

void veil_cohort_task_free(gpointer task)
{
    VeilCohortTask *own = task;
    veil_cohort_unref(own->cohort);
    veil_settings_clear(veil_cohort_settings, &own->wanted);
    veil_positions_unref(own->earlier);
    g_free(own->path);
    g_free(own);
}

static gboolean publish(VeilJob *job, gpointer result, GDestroyNotify free_result)
{
    if (result != NULL)
        veil_job_publish(job, result, free_result);
    return result != NULL;
}

gboolean veil_cohort_task_arrange(VeilJob *job, gpointer task, GError **error)
{
    const VeilCohortTask *own = task;
    VeilLayoutRequest request = {
        .graph = own->cohort->graph,
        .features = own->cohort->features,
        .earlier = own->earlier,
        .least_seconds = own->least_seconds,
    };
    g_autoptr(VeilPositions) positions = veil_lay_out(&request, job, error);
    return positions != NULL;
}

gboolean veil_cohort_task_find_anchors(VeilJob *job, gpointer task, GError **error)
{
    const VeilCohortTask *own = task;
    return publish(
        job,
        veil_study_fit_anchors(own->cohort, VEIL_SHOWN_ANCHOR_EPSILON, ANCHOR_DELTA, 0, job, error),
        (GDestroyNotify)veil_anchors_unref);
}

gboolean veil_cohort_task_measure_by_k(VeilJob *job, gpointer task, GError **error)
{
    const VeilCohort *cohort = ((const VeilCohortTask *)task)->cohort;
    g_autofree VeilHomophilyByK *curve = veil_cohort_measure_by_k(cohort, job, error);
    return curve != NULL && publish(job, veil_homophily_by_k_figure_new(cohort, curve),
                                    (GDestroyNotify)veil_figure_unref);
}

gboolean veil_cohort_task_measure_mixing(VeilJob *job, gpointer task, G_GNUC_UNUSED GError **error)
{
    return publish(job, veil_mixing_figure_new(((const VeilCohortTask *)task)->cohort),
                   (GDestroyNotify)veil_figure_unref);
}

gboolean veil_cohort_task_relink(VeilJob *job, gpointer task, GError **error)
{
    const VeilCohortTask *own = task;
    const VeilCohortSettings *wanted = &own->wanted;
    VeilCohort *cohort =
        veil_cohort_can_choose_similarity(own->cohort)
            ? veil_cohort_new_with_similarity(own->cohort, wanted->k, wanted->distance,
                                              (const char *const *)wanted->similar_by, job, error)
            : veil_cohort_new_with_k(own->cohort, wanted->k, job, error);
    return publish(job, cohort, (GDestroyNotify)veil_cohort_unref);
}

gboolean veil_cohort_task_declare(VeilJob *job, gpointer task, GError **error)
{
    const VeilCohortTask *own = task;
    return publish(job, veil_cohort_new_with_ranges(own->cohort, own->path, job, error),
                   (GDestroyNotify)veil_cohort_unref);
}

gboolean veil_cohort_task_export(VeilJob *job, gpointer task, GError **error)
{
    const VeilCohortTask *own = task;
    return veil_cohort_export(own->cohort, own->path, NULL, error) &&
           publish(job, g_filename_display_basename(own->path), g_free);
}
