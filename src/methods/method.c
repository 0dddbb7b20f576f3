#include "methods/method.h"

#include "base/error.h"
#include "base/i18n.h"

#include <math.h>

const char *veil_variant_name_at(guint index)
{
    static const char *const names[] = {"standard",      "clip-only",    "subgraph-only",
                                        "clip-subgraph", "encoder-only", "neighbours-only"};
    return index < G_N_ELEMENTS(names) ? names[index] : NULL;
}

VeilRecipe veil_method_default_recipe(const VeilMethod *method, const VeilCohort *cohort)
{
    return (VeilRecipe){
        .epsilon = INFINITY,
        .delta = 1e-5,
        .hidden_count = method->default_width > 0,
        .hidden = {method->default_width},
        .steps = method->default_steps > 0 ? method->default_steps : 100,
        .batch = G_MAXUINT,
        .clip = 1,
        .learning_rate = method->default_learning_rate > 0 ? method->default_learning_rate : 0.01,
        .hops = method->default_hops,
        .max_degree = method->bounds_degree ? cohort->k : 0,
    };
}

/* What weakens a guarantee whichever method gave it. */
static VeilCaveats find_caveats(const VeilFit *fit, const VeilGuarantee *guarantee)
{
    VeilCaveats caveats = 0;
    if (isinf(guarantee->epsilon))
        return caveats;
    if (guarantee->unit == VEIL_UNIT_EDGE && fit->cohort->graph_kind == VEIL_GRAPH_NEAREST)
        caveats |= VEIL_CAVEAT_REBUILDABLE_EDGES;
    if (fit->cohort->has_repeated_patients)
        caveats |= VEIL_CAVEAT_REPEATED_PATIENTS;
    /* A shared model must not reveal the exact number of patients. */
    if (!fit->is_exact && guarantee->delta * fit->split->train.count >= 1)
        caveats |= VEIL_CAVEAT_LARGE_DELTA;
    return caveats;
}

VeilModel *veil_method_fit(const VeilMethod *method, const VeilFit *fit, GError **error)
{
    g_assert(fit->recipe.hops <= method->max_hops);
    g_assert(!fit->is_exact || (method->can_be_released && veil_cohort_has_ranges(fit->cohort)));
    /* A method that hides the patient count must not fail on a count of 0: it trains on noise. */
    if (fit->split->train.count == 0 && !method->uses_ranges)
        return veil_fail_null(error, VEIL_ERROR_INPUT,
                              _("Too few patients have an outcome to train %s."), method->name);
    g_autoptr(VeilModel) model = g_new0(VeilModel, 1);
    model->method = method;
    model->reach = fit->recipe.hops;
    model->cohort = veil_cohort_ref(fit->cohort);
    model->recipe = fit->recipe;
    if (!method->fit(fit, model, error))
        return NULL;
    g_assert(model->guarantee.unit == method->unit);
    model->guarantee.caveats |= find_caveats(fit, &model->guarantee);
    return g_steal_pointer(&model);
}

gboolean veil_model_predict(VeilModel *model, const guint32 *patients, VeilMatrix logits,
                            VeilJob *job, GError **error)
{
    return model->method->predict(model, patients, logits, job, error);
}

gboolean veil_model_transfer(VeilModel *model, const VeilCohort *cohort, const VeilRandom *random,
                             VeilJob *job, GError **error)
{
    g_autoptr(VeilCohort) earlier = model->cohort;
    g_assert(cohort->features.columns == earlier->features.columns &&
             cohort->class_count == earlier->class_count);
    model->cohort = veil_cohort_ref(cohort);
    g_clear_pointer(&model->network, veil_network_free);
    veil_matrix_clear(&model->inputs);
    veil_matrix_clear(&model->offsets);
    const VeilFit fit = {.cohort = cohort, .recipe = model->recipe, .random = random, .job = job};
    return model->method->transfer(&fit, model, error);
}

void veil_model_free(VeilModel *model)
{
    if (model == NULL)
        return;
    veil_network_free(model->network);
    veil_matrix_clear(&model->inputs);
    veil_matrix_clear(&model->offsets);
    veil_matrix_clear(&model->prototypes);
    veil_matrix_clear(&model->votes);
    veil_scaler_clear(&model->scaler);
    veil_matrix_clear(&model->prevalence);
    veil_matrix_clear(&model->calibration);
    veil_cohort_unref(model->cohort);
    if (model->state != NULL)
        model->free_state(model->state);
    g_free(model->parameters);
    g_free(model);
}
