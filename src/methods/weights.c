#include "methods/weights.h"

#include "base/capacity.h"
#include "methods/additive-terms.h"
#include "methods/anchor.h"
#include "methods/mlp.h"

VeilWeights veil_weights_of_model(const VeilModel *model)
{
    g_assert(model->method->can_be_released);
    const size_t rows = model->network != NULL ? 1 : model->cohort->class_count - 1;
    VeilWeights weights = {
        .method = model->method,
        .hidden_count = model->recipe.hidden_count,
        .parameters =
            veil_matrix_copy((VeilMatrix){rows, model->parameter_count / rows, model->parameters}),
        .scaler = veil_scaler_copy(&model->scaler),
        .calibration = veil_matrix_copy(model->calibration),
        .prototypes = veil_matrix_copy(model->prototypes),
        .votes = veil_matrix_copy(model->votes),
    };
    memcpy(weights.hidden, model->recipe.hidden, sizeof weights.hidden);
    return weights;
}

void veil_weights_clear(VeilWeights *weights)
{
    veil_matrix_clear(&weights->parameters);
    veil_scaler_clear(&weights->scaler);
    veil_matrix_clear(&weights->calibration);
    veil_matrix_clear(&weights->prototypes);
    veil_matrix_clear(&weights->votes);
}

static VeilRecipe make_recipe(const VeilWeights *weights)
{
    VeilRecipe recipe = {.hidden_count = weights->hidden_count};
    memcpy(recipe.hidden, weights->hidden, sizeof recipe.hidden);
    return recipe;
}

gboolean veil_weights_fit(const VeilWeights *weights, guint32 class_count)
{
    size_t number_count = 0;
    const size_t feature_count =
        veil_ranges_count_features(weights->scaler.dictionary, &number_count);
    if (feature_count > VEIL_MAX_ENCODED_COLUMNS)
        return FALSE;
    size_t input_count = feature_count;
    if (weights->method == &veil_method_anchor) {
        if (!veil_anchors_fit(weights->prototypes, weights->votes, feature_count, class_count))
            return FALSE;
        input_count = veil_anchors_count_inputs(feature_count, class_count);
    } else if (weights->prototypes.rows > 0 || weights->votes.rows > 0) {
        return FALSE;
    }
    if (weights->method->default_width == 0) {
        g_autoptr(VeilTerms) terms = veil_terms_new_declared(&weights->scaler);
        return weights->hidden_count == 0 && weights->calibration.rows > 0 &&
               weights->parameters.rows == class_count - 1 &&
               weights->parameters.columns == terms->weight_count;
    }
    const VeilRecipe recipe = make_recipe(weights);
    g_autoptr(VeilNetwork) network =
        veil_mlp_new_network((VeilMatrix){.columns = input_count}, &recipe, class_count);
    return weights->parameters.rows == 1 && weights->parameters.columns == network->parameter_count;
}

VeilModel *veil_weights_make_model(const VeilWeights *weights, const VeilCohort *cohort,
                                   VeilJob *job, GError **error)
{
    g_autoptr(VeilModel) model = g_new(VeilModel, 1);
    *model = (VeilModel){
        .method = weights->method,
        .cohort = veil_cohort_ref(cohort),
        .recipe = make_recipe(weights),
        .parameters = veil_matrix_copy(weights->parameters).cells,
        .scaler = veil_scaler_copy(&weights->scaler),
        .calibration = veil_matrix_copy(weights->calibration),
        .prototypes = veil_matrix_copy(weights->prototypes),
        .votes = veil_matrix_copy(weights->votes),
    };
    return veil_model_transfer(model, cohort, NULL, job, error) ? g_steal_pointer(&model) : NULL;
}
