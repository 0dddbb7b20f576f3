/* DP-SGD (Abadi et al., 2016) on each patient's own row. A row is one example, so it moves each
 * step's sum by at most the clip. */
#include "methods/mlp.h"

#include "base/i18n.h"
#include "learn/stack.h"
#include "methods/fit.h"
#include "methods/scaling.h"

VeilNetwork *veil_mlp_new_network(VeilMatrix inputs, const VeilRecipe *recipe, guint32 class_count)
{
    VeilStage stages[VEIL_MAX_STAGES];
    guint count = 0;
    for (guint i = 0; i < recipe->hidden_count; i++) {
        stages[count++] = (VeilStage){VEIL_STAGE_DENSE, recipe->hidden[i]};
        stages[count++] = (VeilStage){VEIL_STAGE_TANH, 0};
    }
    stages[count++] = (VeilStage){VEIL_STAGE_DENSE, class_count};
    return veil_stack_new(inputs, 1, stages, count);
}

gboolean veil_mlp_train(const VeilFit *fit, const VeilBudget *budget, guint32 covers,
                        VeilModel *model, GError **error)
{
    const VeilFitStage stage = {model->network, NULL, budget->sampling, budget->noise, 0, 1};
    if (fit->is_exact)
        veil_stack_isolate_rows(model->network);
    else
        veil_stack_pack_inputs(model->network);
    model->parameters = veil_fit_train(fit, &stage, error);
    if (model->parameters == NULL)
        return FALSE;
    g_assert(!fit->is_exact || veil_noise_is_exact(budget->noise));
    veil_fit_conclude(model, budget->noise, covers | VEIL_ASPECT(WEIGHTS),
                      VEIL_ASPECT(OWN_PREDICTION));
    return TRUE;
}

static gboolean fit_mlp(const VeilFit *fit, VeilModel *model, GError **error)
{
    const VeilCohort *cohort = fit->cohort;
    const gboolean has_ranges = veil_cohort_has_ranges(cohort);
    g_auto(VeilBudget) budget = {0};
    double count = 0;
    if (!veil_budget_open(&budget, fit, has_ranges ? veil_scaling_count_shares(cohort) : 0,
                          error) ||
        (has_ranges && !veil_scaler_fit(fit, &budget, &model->scaler, &count, error)))
        return FALSE;
    return veil_mlp_transfer(fit, model, error) && veil_mlp_train(fit, &budget, 0, model, error);
}

gboolean veil_mlp_transfer(const VeilFit *fit, VeilModel *model, GError **error)
{
    const gboolean has_ranges = veil_cohort_has_ranges(fit->cohort);
    if (has_ranges && !veil_scaler_apply(fit, model->scaler, &model->inputs, error))
        return FALSE;
    model->network = veil_mlp_new_network(has_ranges ? model->inputs : fit->cohort->features,
                                          &fit->recipe, fit->cohort->class_count);
    return TRUE;
}

double veil_mlp_estimate_cost(const VeilCohort *cohort, const VeilRecipe *recipe)
{
    g_autoptr(VeilNetwork) network =
        veil_mlp_new_network(cohort->features, recipe, cohort->class_count);
    return (double)network->parameter_count;
}

const VeilMethod veil_method_mlp = {
    .name = "mlp",
    .title = N_("No graph"),
    .summary = N_("A network that learns from each patient’s own row, with noisy steps (DP-SGD)."),
    .unit = VEIL_UNIT_PATIENT,
    .default_width = 32,
    .uses_ranges = TRUE,
    .can_be_released = TRUE,
    .fit = fit_mlp,
    .predict = veil_predict_with_network,
    .transfer = veil_mlp_transfer,
    .estimate_cost = veil_mlp_estimate_cost,
};
