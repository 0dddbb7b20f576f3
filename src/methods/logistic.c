#include "methods/logistic.h"

#include "learn/scores.h"
#include "learn/stack.h"

#include <math.h>

enum {
    MEMORY = 8, /* of L-BFGS, in steps */
    MAX_STEPS = 200,
    MAX_HALVINGS = 12,
};

/* The summed loss gains half of one of these times the squared weights. */
static const double ridges[] = {1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1};
static const double unvalidated_ridge = 1;
/* In log loss for each patient. */
static const double least_progress = 1e-6;

typedef struct {
    VeilNetwork *network;
    const gint32 *labels;
    const VeilGroup *train;
    double ridge;
    VeilJob *job;
} Problem;

static gboolean measure_loss(const Problem *problem, const float *parameters,
                             const VeilGroup *group, double *loss, GError **error)
{
    g_auto(VeilMatrix) logits = veil_matrix_new(group->count, problem->network->output_count);
    if (!veil_network_apply(problem->network, parameters, group->patients, logits, problem->job,
                            error))
        return FALSE;
    *loss = group->count > 0 ? veil_log_loss(logits, group->patients, problem->labels) : 0;
    return TRUE;
}

static size_t count_weights(const Problem *problem)
{
    return problem->network->parameter_count - problem->network->output_count;
}

static gboolean find_cost(const Problem *problem, const float *parameters, double *cost,
                          GError **error)
{
    if (!measure_loss(problem, parameters, problem->train, cost, error))
        return FALSE;
    *cost = *cost * problem->train->count +
            problem->ridge / 2 * veil_dot(parameters, parameters, count_weights(problem));
    return TRUE;
}

static gboolean find_gradient(const Problem *problem, const float *parameters, float *gradient,
                              GError **error)
{
    memset(gradient, 0, problem->network->parameter_count * sizeof(float));
    veil_add_scaled(gradient, parameters, (float)problem->ridge, count_weights(problem));
    return veil_network_add_gradients(problem->network, parameters, problem->train->patients,
                                      problem->train->count, problem->labels, INFINITY, gradient,
                                      problem->job, error);
}

/* The latest steps, and how the gradient changed over each, in rings. */
typedef struct {
    VeilMatrix moves;
    VeilMatrix changes;
    guint count;
    float scale; /* the inverse of the curvature along the last */
} History;

static void clear_history(History *history)
{
    veil_matrix_clear(&history->moves);
    veil_matrix_clear(&history->changes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, clear_history)

/* Multiplies `vector` by the estimate of the inverse Hessian (Nocedal's two loops). */
static void divide_by_curvature(const History *history, float *vector)
{
    const size_t length = history->moves.columns;
    const guint kept = MIN(history->count, MEMORY);
    float shares[MEMORY] = {0};
    for (guint age = 0; age < kept; age++) {
        const guint place = (history->count - 1 - age) % MEMORY;
        const float *move = veil_matrix_row(history->moves, place);
        const float *change = veil_matrix_row(history->changes, place);
        shares[age] = veil_dot(move, vector, length) / veil_dot(move, change, length);
        veil_add_scaled(vector, change, -shares[age], length);
    }
    for (size_t i = 0; i < length; i++)
        vector[i] *= history->scale;
    for (guint age = kept; age-- > 0;) {
        const guint place = (history->count - 1 - age) % MEMORY;
        const float *move = veil_matrix_row(history->moves, place);
        const float *change = veil_matrix_row(history->changes, place);
        const float back = veil_dot(change, vector, length) / veil_dot(move, change, length);
        veil_add_scaled(vector, move, shares[age] - back, length);
    }
}

/* Moves against `uphill`, ever less far, until `*cost` falls. `*size` is 0 if it never does. */
static gboolean descend(const Problem *problem, const float *uphill, float *parameters,
                        double *cost, float *size, GError **error)
{
    const size_t length = problem->network->parameter_count;
    g_autofree float *tried = g_new(float, length);
    for (int halving = 0; halving < MAX_HALVINGS; halving++) {
        *size = ldexpf(1, -halving);
        veil_add_scaled(memcpy(tried, parameters, length * sizeof(float)), uphill, -*size, length);
        double lower = 0;
        if (!find_cost(problem, tried, &lower, error))
            return FALSE;
        if (lower < *cost) {
            *cost = lower;
            memcpy(parameters, tried, length * sizeof(float));
            return TRUE;
        }
    }
    *size = 0;
    return TRUE;
}

static gboolean minimise(const Problem *problem, float *parameters, GError **error)
{
    const size_t length = problem->network->parameter_count;
    g_auto(History) history = {veil_matrix_new(MEMORY, length), veil_matrix_new(MEMORY, length), 0,
                               (float)(1 / (problem->train->count + problem->ridge))};
    g_autofree float *gradient = g_new(float, length);
    g_autofree float *uphill = g_new(float, length);
    double cost = 0;
    if (!find_cost(problem, parameters, &cost, error) ||
        !find_gradient(problem, parameters, gradient, error))
        return FALSE;
    while (history.count < MAX_STEPS) {
        divide_by_curvature(&history, memcpy(uphill, gradient, length * sizeof(float)));
        if (!(veil_dot(uphill, gradient, length) > least_progress * problem->train->count))
            break;
        float size = 0;
        float *move = veil_matrix_row(history.moves, history.count % MEMORY);
        float *change = veil_matrix_row(history.changes, history.count++ % MEMORY);
        memcpy(change, gradient, length * sizeof(float));
        if (!descend(problem, uphill, parameters, &cost, &size, error) ||
            !find_gradient(problem, parameters, gradient, error))
            return FALSE;
        for (size_t i = 0; i < length; i++) {
            move[i] = -size * uphill[i];
            change[i] = gradient[i] - change[i];
        }
        /* The cost is convex, so only rounding, at the very bottom, leaves no curvature. */
        history.scale = veil_dot(move, change, length) / veil_dot(change, change, length);
        if (!(history.scale > 0))
            break;
    }
    return TRUE;
}

/* Weakens the ridge for as long as that helps the validation patients. Each fit starts from the
 * last, and the best is left in `best`. */
static gboolean follow_ridges(Problem *problem, const VeilGroup *validation, float *best,
                              GError **error)
{
    const size_t length = problem->network->parameter_count;
    g_autofree float *parameters = g_new0(float, length);
    double least_loss = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(ridges); i++) {
        problem->ridge = ridges[i];
        double loss = 0;
        if (!minimise(problem, parameters, error) ||
            !measure_loss(problem, parameters, validation, &loss, error))
            return FALSE;
        if (!(loss < least_loss))
            break;
        least_loss = loss;
        memcpy(best, parameters, length * sizeof(float));
    }
    return TRUE;
}

gboolean veil_logistic_predict_test(const VeilCohort *cohort, const VeilSplit *split,
                                    VeilMatrix logits, VeilJob *job, GError **error)
{
    const VeilStage stage = {VEIL_STAGE_DENSE, cohort->class_count};
    g_autoptr(VeilNetwork) network = veil_stack_new(cohort->features, 1, &stage, 1);
    veil_stack_pack_inputs(network);
    Problem problem = {network, cohort->labels, &split->train, unvalidated_ridge, job};
    g_autofree float *parameters = g_new0(float, network->parameter_count);
    return (split->validation.count > 0
                ? follow_ridges(&problem, &split->validation, parameters, error)
                : minimise(&problem, parameters, error)) &&
           veil_network_apply(network, parameters, split->test.patients, logits, job, error);
}
