/* GAP (Sajadmanesh et al., 2023): encode each row as a unit vector, sum those over neighbours with
 * noise, once for each hop, and classify from the cached sums.
 *
 * An edge moves one sum by at most 1, or two if it is undirected. A node with at most D readers
 * moves the other nodes' sums by at most sqrt(D), and is one example in both stages of training.
 * Its own row of the cache has no such bound, and is never covered. */
#include "base/i18n.h"
#include "learn/activation.h"
#include "learn/stack.h"
#include "methods/bounding.h"
#include "methods/fit.h"
#include "methods/gap-cache.h"

#include <math.h>

enum {
    MAX_HOPS = 3,
    ENCODER_STAGES = 4 /* the rest is a head that only serves to train it */
};

static VeilNetwork *new_encoder(const VeilFit *fit, gboolean with_head)
{
    const VeilStage stages[] = {
        {VEIL_STAGE_DENSE, fit->recipe.hidden[0]},
        {VEIL_STAGE_SELU, 0},
        {VEIL_STAGE_DENSE, fit->recipe.hidden[0]},
        {VEIL_STAGE_UNIT, 0},
        {VEIL_STAGE_SELU, 0},
        {VEIL_STAGE_DENSE, fit->cohort->class_count},
    };
    return veil_stack_new(fit->cohort->features, 1, stages,
                          with_head ? G_N_ELEMENTS(stages) : ENCODER_STAGES);
}

/* `noise` is NULL where training is outside the guarantee. */
static gboolean train_encoder(const VeilFit *fit, VeilNoise *noise, VeilGapCache *cache,
                              GError **error)
{
    g_autoptr(VeilNetwork) whole = new_encoder(fit, TRUE);
    veil_stack_pack_inputs(whole);
    const VeilFitStage stage = {whole, NULL, veil_fit_poisson_sampling(fit), noise, 0, 2};
    cache->encoder_parameters = veil_fit_train(fit, &stage, error);
    return cache->encoder_parameters != NULL;
}

/* A plain sum: weights that depend on degrees would need another sensitivity. */
static void sum_neighbours(const VeilGraph *graph, VeilMatrix codes, VeilMatrix sums)
{
    veil_matrix_zero(sums);
    for (guint32 node = 0; node < graph->node_count; node++)
        for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++)
            veil_add_scaled(veil_matrix_row(sums, node),
                            veil_matrix_row(codes, graph->neighbours[i]), 1, codes.columns);
}

static VeilGraph *new_summed_graph(const VeilFit *fit, VeilUnit unit, double *sensitivity)
{
    const VeilCohort *cohort = fit->cohort;
    if (unit == VEIL_UNIT_EDGE)
        *sensitivity = cohort->graph_kind == VEIL_GRAPH_UNDIRECTED ? G_SQRT2 : 1;
    else
        *sensitivity = sqrt(fit->recipe.max_degree);
    if (unit == VEIL_UNIT_EDGE || !veil_fit_is_private(fit))
        return veil_graph_ref(cohort->graph);
    g_autoptr(VeilRandom) random = veil_random_new_child(fit->random, "bounding", 0);
    return veil_graph_new_bounded(cohort->graph, fit->recipe.max_degree, NULL, random);
}

static guint count_hops(const VeilRecipe *recipe)
{
    return recipe->variant == VEIL_VARIANT_ENCODER_ONLY ? 0 : recipe->hops;
}

/* The classifier has one for each hop, and one for the patient's own code. */
static guint count_branches(const VeilRecipe *recipe)
{
    return count_hops(recipe) + (recipe->variant != VEIL_VARIANT_NEIGHBOURS_ONLY);
}

/* Fills the model's cache: the codes, and beside them each hop's noisy sums. Spoils `codes`. */
static gboolean aggregate(const VeilFit *fit, VeilNoise *noise, VeilMatrix codes, VeilModel *model,
                          GError **error)
{
    VeilGapCache *cache = model->state;
    cache->graph = new_summed_graph(fit, model->method->unit, &cache->sensitivity);
    g_auto(VeilMatrix) sums = veil_matrix_new(codes.rows, codes.columns);
    const guint branches = count_branches(&fit->recipe);
    const guint first_hop = branches - count_hops(&fit->recipe);
    model->inputs = veil_matrix_new(codes.rows, branches * codes.columns);
    if (first_hop > 0)
        veil_matrix_put_columns(codes, model->inputs, 0);
    for (guint branch = first_hop; branch < branches; branch++) {
        if (!veil_job_check(fit->job, error))
            return FALSE;
        sum_neighbours(cache->graph, codes, sums);
        veil_noise_release_sum(noise, 1, cache->sensitivity, sums.cells, sums.rows * sums.columns);
        veil_unit_rows(sums, codes);
        veil_matrix_put_columns(codes, model->inputs, branch * codes.columns);
    }
    return TRUE;
}

/* Encodes and aggregates the cohort, and sets the classifier to read the result. */
static gboolean read_cohort(const VeilFit *fit, VeilNoise *noise, VeilModel *model, GError **error)
{
    VeilGapCache *cache = model->state;
    cache->encoder = new_encoder(fit, FALSE);
    g_auto(VeilMatrix) codes = veil_matrix_new(fit->cohort->patient_count, fit->recipe.hidden[0]);
    if (!veil_network_apply(cache->encoder, cache->encoder_parameters, NULL, codes, fit->job,
                            error) ||
        !aggregate(fit, noise, codes, model, error))
        return FALSE;
    const VeilStage stages[] = {
        {VEIL_STAGE_DENSE, fit->recipe.hidden[0]},
        {VEIL_STAGE_UNIT, 0},
        {VEIL_STAGE_SELU, 0},
        {VEIL_STAGE_DENSE, fit->cohort->class_count},
    };
    model->network =
        veil_stack_new(model->inputs, count_branches(&fit->recipe), stages, G_N_ELEMENTS(stages));
    cache->queried = veil_matrix_copy(model->inputs);
    cache->classifier =
        veil_stack_new(cache->queried, count_branches(&fit->recipe), stages, G_N_ELEMENTS(stages));
    return TRUE;
}

static gboolean classify(const VeilFit *fit, VeilNoise *noise, VeilModel *model, GError **error)
{
    const VeilFitStage stage = {model->network, NULL, veil_fit_poisson_sampling(fit), noise, 1, 2};
    model->parameters = veil_fit_train(fit, &stage, error);
    return model->parameters != NULL;
}

static gboolean fit_gap(const VeilFit *fit, VeilModel *model, GError **error)
{
    const gboolean protects_nodes = model->method->unit == VEIL_UNIT_NODE;
    const VeilSampling sampling = veil_fit_poisson_sampling(fit);
    VeilMechanism plan = {.gaussians = count_hops(&fit->recipe)};
    if (protects_nodes)
        veil_mechanism_add_steps(&plan, &sampling, 2 * fit->recipe.steps);
    g_autoptr(VeilNoise) noise = veil_fit_new_noise(fit, &plan, error);
    if (noise == NULL)
        return FALSE;

    model->state = g_new0(VeilGapCache, 1);
    model->free_state = veil_gap_cache_free;
    model->reach = count_hops(&fit->recipe);
    VeilNoise *training_noise = protects_nodes ? noise : NULL;
    if (!train_encoder(fit, training_noise, model->state, error) ||
        !read_cohort(fit, noise, model, error) || !classify(fit, training_noise, model, error))
        return FALSE;

    if (protects_nodes)
        veil_fit_conclude(model, noise, VEIL_ASPECT(WEIGHTS) | VEIL_ASPECT(OTHERS_PREDICTIONS),
                          VEIL_ASPECT(OWN_PREDICTION) | VEIL_ASPECT(GRAPH_BUILDING) |
                              VEIL_ASPECT(DEGREE_BOUNDING));
    else
        veil_fit_conclude(model, noise,
                          VEIL_ASPECT(WEIGHTS) | VEIL_ASPECT(AGGREGATES) | VEIL_ASPECT(PREDICTIONS),
                          VEIL_ASPECT(RECORDS) | VEIL_ASPECT(GRAPH_BUILDING));
    return TRUE;
}

static gboolean transfer(const VeilFit *fit, VeilModel *model, GError **error)
{
    VeilGapCache *earlier = model->state;
    VeilGapCache *cache = g_new0(VeilGapCache, 1);
    cache->encoder_parameters = g_steal_pointer(&earlier->encoder_parameters);
    veil_gap_cache_free(earlier);
    model->state = cache;
    g_autoptr(VeilNoise) noise = veil_noise_new_continuing(&model->spent, model->noise,
                                                           fit->recipe.delta, fit->random, NULL);
    return read_cohort(fit, noise, model, error);
}

static double estimate_cost(const VeilCohort *cohort, const VeilRecipe *recipe)
{
    /* Its many narrow stages cost about as much again as their products. */
    const double width = recipe->hidden[0];
    return 2 * width * ((double)cohort->features.columns + (recipe->hops + 2) * width);
}

const VeilMethod veil_method_gap = {
    .name = "gap",
    .title = N_("Noisy neighbour sums"),
    .summary = N_("Sums each patient’s neighbours once, with noise, and learns from the sums with "
                  "noisy steps (node-level GAP)."),
    .unit = VEIL_UNIT_NODE,
    .default_width = 16,
    .default_hops = 2,
    .max_hops = MAX_HOPS,
    .bounds_degree = TRUE,
    .variants = VEIL_VARIANT(ENCODER_ONLY) | VEIL_VARIANT(NEIGHBOURS_ONLY),
    .fit = fit_gap,
    .predict = veil_predict_with_network,
    .query = veil_gap_query,
    .transfer = transfer,
    .estimate_cost = estimate_cost,
};

const VeilMethod veil_method_gap_edge = {
    .name = "gap-edge",
    .title = N_("Noisy sums, links only"),
    .summary = N_("Hides who is linked to whom, but treats every patient’s record as public "
                  "(edge-level GAP)."),
    .unit = VEIL_UNIT_EDGE,
    .default_width = 16,
    .default_hops = 2,
    .max_hops = MAX_HOPS,
    .fit = fit_gap,
    .predict = veil_predict_with_network,
    .query = veil_gap_query,
    .transfer = transfer,
    .estimate_cost = estimate_cost,
};
