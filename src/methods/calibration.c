/* Noisy gradient steps on the logarithm of the slope and on the shifts, averaged. The logits are
 * shifted first and then turned about the prevalence, so the two hardly interfere, and a model that
 * knows nothing ends up predicting the prevalence. */
#include "methods/calibration.h"

#include "learn/residual.h"
#include "methods/fit.h"

enum {
    STEPS = 64, /* a power of two, so that the parts of the share add up without rounding */
    WARM_UP_STEPS = 16,
};

static const double usual_logit = 1.5;      /* here a patient tells as much of slope as of shift */
static const double usual_curvature = 0.15; /* of the loss, per patient */
static const double most_log_slope = 3;

typedef struct {
    const VeilFit *fit;
    const VeilGroup *group;
    size_t classes;
    float exaggeration;
    VeilMatrix prior;  /* the logarithms of the prevalence */
    VeilMatrix scores; /* for each of the group, the logits less their expected mean, adding to 0 */
    VeilMatrix moved;  /* one patient's scores, shifted and turned */
    VeilMatrix state;  /* the slope's logarithm, then each shift times √2 */
} Calibrating;

static void clear_calibrating(Calibrating *self)
{
    veil_matrix_clear(&self->prior);
    veil_matrix_clear(&self->scores);
    veil_matrix_clear(&self->moved);
    veil_matrix_clear(&self->state);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calibrating, clear_calibrating)

static void take_off_mean(float *values, size_t count)
{
    float mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (float)count;
    for (size_t i = 0; i < count; i++)
        values[i] -= mean;
}

static gboolean find_scores(Calibrating *self, VeilPredict predict, VeilModel *model,
                            GError **error)
{
    if (!predict(model, self->group->patients, self->scores, self->fit->job, error))
        return FALSE;
    for (size_t label = 0; label < self->classes; label++)
        self->prior.cells[label] = logf(model->prevalence.cells[label]);
    for (size_t row = 0; row < self->scores.rows; row++) {
        float *scores = veil_matrix_row(self->scores, row);
        veil_add_scaled(scores, self->prior.cells, -self->exaggeration, self->classes);
        take_off_mean(scores, self->classes);
    }
    return TRUE;
}

/* The residual, shared between slope and shifts by a sine and a cosine that do not read the
 * outcome. With two classes, √2 times the scores' length is their log odds. */
static void find_term(const Calibrating *self, guint32 row, float slope, float *term)
{
    const float *scores = veil_matrix_row(self->scores, row);
    float *residual = term + 1;
    float *moved = self->moved.cells;
    for (size_t label = 0; label < self->classes; label++) {
        moved[label] = slope * (scores[label] + self->state.cells[label + 1] / (float)G_SQRT2);
        residual[label] = moved[label] + self->prior.cells[label];
    }
    const guint32 patient = self->group->patients[row];
    veil_bounded_residual(residual, self->classes, (guint32)self->fit->cohort->labels[patient]);
    const double hypotenuse =
        sqrt(usual_logit * usual_logit + 2 * veil_sum_squares(moved, self->classes));
    term[0] = (float)(G_SQRT2 * veil_dot(residual, moved, self->classes) / hypotenuse);
    for (size_t label = 0; label < self->classes; label++)
        residual[label] *= (float)(usual_logit / hypotenuse);
}

static gboolean release_gradient(const Calibrating *self, const VeilBudget *budget,
                                 VeilMatrix gradient, GError **error)
{
    g_auto(VeilExactSum) sum = veil_exact_sum_new(gradient.columns, 1);
    const float slope = expf(self->state.cells[0]);
    for (guint32 row = 0; row < self->scores.rows; row++) {
        if (row % 1024 == 0 && !veil_job_check(self->fit->job, error))
            return FALSE;
        find_term(self, row, slope, gradient.cells);
        veil_exact_sum_add(&sum, 0, 1, gradient.cells, gradient.columns);
    }
    veil_budget_release(budget, (double)VEIL_CALIBRATION_SHARE / STEPS, &sum, gradient);
    return TRUE;
}

gboolean veil_calibration_fit(const VeilFit *fit, const VeilBudget *budget, double count,
                              VeilRawRisks raw, VeilPredict predict, VeilModel *model,
                              GError **error)
{
    const size_t classes = fit->cohort->class_count;
    /* Patients who trained make a model look surer than it is, so others serve where they may. */
    const gboolean has_others = veil_fit_is_rival(fit) && fit->split->validation.count > 0;
    const VeilGroup *group = has_others ? &fit->split->validation : &fit->split->train;
    count = has_others ? group->count : count;
    g_auto(Calibrating) self = {.fit = fit,
                                .group = group,
                                .classes = classes,
                                .exaggeration = raw.exaggeration,
                                .prior = veil_matrix_new(1, classes),
                                .scores = veil_matrix_new(group->count, classes),
                                .moved = veil_matrix_new(1, classes),
                                .state = veil_matrix_new(1, classes + 1)};
    if (!find_scores(&self, predict, model, error))
        return FALSE;
    /* The model as it stands counts for more, the fewer the patients and the greater the noise. */
    const double noise = veil_budget_get_deviation(budget, VEIL_CALIBRATION_SHARE, 1) / count;
    const double ridge = (noise * noise / usual_curvature + 1 / count) / (raw.doubt * raw.doubt);
    g_auto(VeilMatrix) gradient = veil_matrix_new(1, classes + 1);
    g_auto(VeilMatrix) mean = veil_matrix_new(1, classes + 1);
    float *state = self.state.cells;
    for (guint step = 0; step < STEPS; step++) {
        if (!release_gradient(&self, budget, gradient, error))
            return FALSE;
        /* Long steps get there, and shorter ones then let less noise in. */
        const double rate = 1 / (0.25 + ridge + noise * (4 + 0.6 * step));
        take_off_mean(gradient.cells + 1, classes);
        const double steepness = exp(fmax(state[0], -0.7));
        for (size_t i = 0; i <= classes; i++)
            state[i] += (float)(rate * (gradient.cells[i] / count / (i > 0 ? steepness : 1) -
                                        ridge * state[i]));
        state[0] = (float)CLAMP(state[0], -most_log_slope, most_log_slope);
        if (step >= WARM_UP_STEPS)
            veil_add_scaled(mean.cells, state, 1.0F / (STEPS - WARM_UP_STEPS), classes + 1);
    }
    const float slope = mean.cells[0] = expf(mean.cells[0]);
    for (size_t label = 0; label < classes; label++)
        mean.cells[label + 1] = slope * mean.cells[label + 1] / (float)G_SQRT2 +
                                (1 - slope * raw.exaggeration) * self.prior.cells[label];
    model->calibration = veil_matrix_copy(mean);
    return veil_fit_observe_model(fit, predict, model, model->recipe.steps, error);
}

void veil_calibration_apply(VeilMatrix calibration, VeilMatrix logits)
{
    for (size_t row = 0; row < logits.rows && calibration.rows > 0; row++) {
        float *own = veil_matrix_row(logits, row);
        for (size_t label = 0; label < logits.columns; label++)
            own[label] = calibration.cells[0] * own[label] + calibration.cells[label + 1];
    }
}
