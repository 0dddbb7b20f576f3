#include "picture/anchor-map.h"

#include "base/i18n.h"
#include "methods/list.h"
#include "study/plan.h"

#include <math.h>

VeilAnchors *veil_study_fit_anchors(const VeilCohort *cohort, double epsilon, double delta,
                                    guint64 seed, VeilJob *job, GError **error)
{
    const VeilStudyPoint point = {.method = veil_method_find("anchor"), .epsilon = epsilon};
    g_auto(VeilSplit) split = veil_study_make_split(cohort, seed, 0);
    g_autoptr(VeilRandom) random = veil_study_new_random(seed, &point, 0);
    VeilFit fit = {
        .cohort = cohort,
        .split = &split,
        .recipe = veil_method_default_recipe(point.method, cohort),
        .random = random,
        .job = job,
        .work = 1,
    };
    fit.recipe.epsilon = epsilon;
    fit.recipe.delta = delta;
    veil_job_begin_stage(job, _("Finding the anchors"), fit.work);
    g_autoptr(VeilModel) model = veil_method_fit(point.method, &fit, error);
    return model != NULL ? veil_anchors_ref(veil_anchors_of_model(model)) : NULL;
}

VeilPoint *veil_anchors_place(const VeilAnchors *anchors, const VeilPositions *positions)
{
    g_assert(anchors->patient_count == positions->count);
    VeilPoint *places = g_new0(VeilPoint, anchors->count);
    g_autofree double *totals = g_new0(double, anchors->count);
    for (guint32 patient = 0; patient < anchors->patient_count; patient++) {
        const VeilAnchorLinks *links = &anchors->links[patient];
        for (int link = 0; link < VEIL_ANCHOR_LINKS; link++) {
            const guint32 anchor = links->anchors[link];
            places[anchor].x += links->weights[link] * positions->points[patient].x;
            places[anchor].y += links->weights[link] * positions->points[patient].y;
            totals[anchor] += links->weights[link];
        }
    }
    for (guint32 anchor = 0; anchor < anchors->count; anchor++) {
        const double share = totals[anchor] > 0 ? 1 / totals[anchor] : NAN;
        places[anchor] =
            (VeilPoint){(float)(share * places[anchor].x), (float)(share * places[anchor].y)};
    }
    return places;
}
