/* Full batches with Nesterov's momentum, from the noisy log odds. The model is the mean of all the
 * iterates. */
#include "methods/additive-training.h"

#include "base/vector.h"
#include "learn/residual.h"
#include "learn/scores.h"
#include "methods/additive-rows.h"
#include "methods/fit.h"

enum {
    LEAST_STEPS = 40,
    MOST_STEPS = 300,
    ROWS_AT_ONCE = 1024,
    ROWS_PER_LANE = 8 * ROWS_AT_ONCE, /* at least */
    MOST_LANES = 4,
    LOOKS = 20, /* at the model so far, for the curves and to stop early */
};

static const float momentum = 0.8F;

typedef struct {
    const VeilFit *fit;
    VeilModel *model;
    VeilGroup patients; /* the training group without its canaries, which come last */
    VeilAdditiveRows *rows;
    guint steps;
    double count;
    double noise; /* in the mean gradient, over all steps together */
    double ridge;
    VeilMatrix weights;
    VeilMatrix velocity;
    VeilMatrix ahead;
    VeilMatrix mean;
    VeilMatrix gradient; /* one row, with a spare cell for each canary */
    VeilMatrix best;     /* without privacy: the mean that did best on the validation patients */
    double best_loss;
} Training;

static void clear_training(Training *self)
{
    g_clear_pointer(&self->rows, veil_additive_rows_free);
    veil_matrix_clear(&self->weights);
    veil_matrix_clear(&self->velocity);
    veil_matrix_clear(&self->ahead);
    veil_matrix_clear(&self->mean);
    veil_matrix_clear(&self->gradient);
    veil_matrix_clear(&self->best);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Training, clear_training)

static void start(Training *self)
{
    const VeilMatrix prevalence = self->model->prevalence;
    const size_t width = veil_additive_get_terms(self->model)->weight_count;
    const size_t contrasts = prevalence.columns - 1;
    self->weights = veil_matrix_new(contrasts, width);
    self->velocity = veil_matrix_new(contrasts, width);
    self->ahead = veil_matrix_new(contrasts, width);
    self->mean = veil_matrix_new(contrasts, width);
    self->gradient = veil_matrix_new(1, contrasts * width + self->fit->canaries.count);
    self->model->parameter_count = contrasts * width;
    self->model->parameters = g_new0(float, contrasts *width);

    g_auto(VeilMatrix) prior = veil_matrix_new(2, prevalence.columns);
    for (size_t label = 0; label < prevalence.columns; label++)
        prior.cells[label] =
            logf(prevalence.cells[label]) * (float)(G_SQRT2 / VEIL_INTERCEPT_FEATURE);
    veil_contrasts_from_classes(prior.cells, prior.columns, veil_matrix_row(prior, 1));
    for (size_t contrast = 0; contrast < contrasts; contrast++)
        veil_matrix_row(self->weights, contrast)[0] = veil_matrix_row(prior, 1)[contrast];
}

/* Whole numbers add up the same in any order, so threads may share the patients. */
typedef struct {
    const Training *training;
    guint count;
    VeilExactSum sums[MOST_LANES];
} Lanes;

static gboolean add_lane(VeilJob *job, size_t lane, gpointer data, GError **error)
{
    Lanes *lanes = data;
    const Training *self = lanes->training;
    const guint32 count = self->patients.count;
    for (size_t first = lane * ROWS_AT_ONCE; first < count;
         first += (size_t)lanes->count * ROWS_AT_ONCE) {
        if (!veil_job_check(job, error))
            return FALSE;
        veil_additive_rows_add_gradients(self->rows, self->ahead, first,
                                         MIN(count - first, ROWS_AT_ONCE), &lanes->sums[lane]);
    }
    return TRUE;
}

static gboolean add_gradients(const Training *self, VeilExactSum *sum, GError **error)
{
    const VeilFit *fit = self->fit;
    const guint32 count = self->patients.count;
    Lanes lanes = {self, .count = CLAMP(count / ROWS_PER_LANE, 1, MOST_LANES)};
    /* The spare cells keep two threads from writing to one cache line. */
    for (guint lane = 0; lane < lanes.count; lane++)
        lanes.sums[lane] = veil_exact_sum_new(sum->length + VEIL_CACHE_LINE, sum->sensitivity);
    const gboolean is_whole = veil_job_for_each(fit->job, lanes.count, add_lane, &lanes, error);
    for (guint lane = 0; lane < lanes.count; lane++) {
        for (size_t i = 0; i < sum->length; i++)
            sum->units[i] += lanes.sums[lane].units[i];
        veil_exact_sum_clear(&lanes.sums[lane]);
    }
    for (guint32 i = count; i < fit->split->train.count; i++)
        veil_exact_sum_add(
            sum, self->model->parameter_count + fit->split->train.patients[i] - fit->canaries.first,
            1, &fit->canaries.size, 1);
    return is_whole && veil_job_check(fit->job, error);
}

static gboolean take_step(const Training *self, const VeilBudget *budget, guint share, guint step,
                          GError **error)
{
    const size_t length = self->model->parameter_count;
    for (size_t i = 0; i < length; i++)
        self->ahead.cells[i] = self->weights.cells[i] + momentum * self->velocity.cells[i];
    g_auto(VeilExactSum) sum = veil_exact_sum_new(self->gradient.columns, 1);
    if (!add_gradients(self, &sum, error))
        return FALSE;
    veil_budget_release_step(budget, share, step, self->steps, &sum, self->gradient);
    for (size_t i = 0; i < length; i++) {
        const double ridge = i % self->weights.columns == 0 ? 0 : self->ridge;
        const double rate = 2 / ((1 + 2 * ridge) * (1 + 200 * self->noise));
        const double pull = self->gradient.cells[i] / self->count - ridge * self->ahead.cells[i];
        self->velocity.cells[i] = (float)(momentum * self->velocity.cells[i] + rate * pull);
        self->weights.cells[i] += self->velocity.cells[i];
        self->mean.cells[i] += (self->weights.cells[i] - self->mean.cells[i]) / (float)(step + 1);
    }
    return TRUE;
}

static void adopt(const Training *self, VeilMatrix weights)
{
    veil_additive_rows_fold(self->rows, weights,
                            (VeilMatrix){weights.rows, weights.columns, self->model->parameters});
}

static gboolean keep_if_best(Training *self, GError **error)
{
    const VeilCohort *cohort = self->fit->cohort;
    const VeilGroup *group = &self->fit->split->validation;
    g_auto(VeilMatrix) logits = veil_matrix_new(group->count, cohort->class_count);
    if (!veil_model_predict(self->model, group->patients, logits, self->fit->job, error))
        return FALSE;
    const double loss = veil_log_loss(logits, group->patients, cohort->labels);
    if (loss < self->best_loss) {
        self->best_loss = loss;
        veil_matrix_clear(&self->best);
        self->best = veil_matrix_copy(self->mean);
    }
    return TRUE;
}

static gboolean look(Training *self, guint steps_done, GError **error)
{
    VeilModel *model = self->model;
    adopt(self, self->mean);
    return (!veil_fit_is_rival(self->fit) || keep_if_best(self, error)) &&
           veil_fit_observe_model(self->fit, model->method->predict, model, steps_done, error);
}

gboolean veil_additive_train(const VeilFit *fit, const VeilBudget *budget, guint share,
                             double count, VeilModel *model, GError **error)
{
    const VeilTerms *terms = veil_additive_get_terms(model);
    const double strength = 1 / veil_budget_get_deviation(budget, VEIL_WHOLE_BUDGET, 1);
    const double noise = veil_budget_get_deviation(budget, share, 1) / count;
    const double columns = (double)terms->number_count + terms->categories_per_row;
    g_auto(Training) self = {
        .fit = fit,
        .model = model,
        .patients = fit->split->train,
        .steps = (guint)CLAMP(count * strength / 4, LEAST_STEPS, MOST_STEPS),
        .count = count,
        .noise = noise,
        .ridge = 2.5 * columns * noise * noise + 0.5 / count,
        .best_loss = INFINITY,
    };
    while (fit->canaries.count > 0 && self.patients.count > 0 &&
           self.patients.patients[self.patients.count - 1] >= fit->canaries.first)
        self.patients.count--;
    self.rows = veil_additive_rows_new(terms, fit->cohort, &self.patients, fit->job, error);
    if (self.rows == NULL)
        return FALSE;
    start(&self);
    model->recipe.steps = self.steps;
    for (guint step = 0; step < self.steps; step++) {
        const gboolean is_due =
            step == 0 || (step + 1) * LOOKS / self.steps != step * LOOKS / self.steps;
        if (!take_step(&self, budget, share, step, error) ||
            (is_due && !look(&self, step + 1, error)))
            return FALSE;
        veil_job_advance(fit->job, fit->work / self.steps);
    }
    adopt(&self, self.best.rows > 0 ? self.best : self.mean);
    return TRUE;
}
