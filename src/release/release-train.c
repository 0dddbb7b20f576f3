#include "release/release-train.h"

#include "base/capacity.h"
#include "base/i18n.h"
#include "learn/activation.h"
#include "methods/budget.h"
#include "methods/list.h"
#include "privacy/gaussian.h"
#include "study/plan.h"

#define TEST_SHARE 0.2 /* of the patients, as veil_split_new() tosses them */

enum {
    COUNTS_SHARE = 50 /* of the budget, where the counted patients have trained */
};

guint32 veil_release_find_positive(const VeilRows *rows, const VeilReleaseSettings *settings)
{
    for (guint32 label = 0; label < rows->class_count; label++)
        if (g_strcmp0(rows->class_names[label], settings->positive) == 0)
            return label;
    return VEIL_UNSET;
}

VeilStudySettings veil_release_plan_rehearsal(const VeilReleaseSettings *settings)
{
    VeilStudySettings study;
    veil_settings_init(veil_study_settings, &study);
    study.methods = (VeilNumberList){1, {settings->method}};
    study.epsilons = (VeilNumberList){2, {settings->epsilon, INFINITY}};
    study.delta = settings->delta;
    study.hidden = settings->hidden;
    study.steps = settings->steps;
    study.clip = settings->clip;
    study.learning_rate = settings->learning_rate;
    return study;
}

static void move_patients(VeilGroup *from, VeilGroup *into)
{
    while (from->count > 0)
        into->patients[into->count++] = from->patients[--from->count];
}

/* Nothing is chosen on validation patients, so they train too. */
static VeilSplit make_split(const VeilCohort *cohort, const VeilMethod *method,
                            const VeilRandom *secret)
{
    g_autoptr(VeilRandom) random = veil_random_new_child(secret, "split", 0);
    VeilSplit split = veil_split_new(cohort, random);
    move_patients(&split.validation, &split.train);
    if (method->trains_everybody)
        move_patients(&split.test, &split.train);
    return split;
}

static gboolean count_patients(const VeilFit *fit, VeilModel *model, VeilDecision decision,
                               VeilExactSum *counts, GError **error)
{
    const VeilGroup *test =
        model->method->trains_everybody ? &fit->split->train : &fit->split->test;
    const guint32 classes = fit->cohort->class_count;
    g_auto(VeilMatrix) outputs = veil_matrix_new(test->count, classes);
    if (!veil_model_predict(model, test->patients, outputs, fit->job, error))
        return FALSE;
    veil_softmax(outputs, outputs);
    for (guint32 i = 0; i < test->count; i++)
        veil_exact_sum_count(counts,
                             (size_t)fit->cohort->labels[test->patients[i]] * classes +
                                 veil_decide(decision, veil_matrix_row(outputs, i), classes));
    return TRUE;
}

/* If each patient is randomly put in training or in testing, a test patient moves one count by 1
 * and nothing else, so the counts may spend the whole epsilon again. Otherwise they spend the share
 * that the model has left, on its account. */
static VeilNoise *open_gate(const VeilFit *fit, const VeilModel *model, double *weight,
                            GError **error)
{
    g_autoptr(VeilRandom) random = veil_random_new_child(fit->random, "test counts", 0);
    if (model->method->trains_everybody) {
        *weight = fit->reserved_shares * VEIL_WEIGHT_OF_SHARE;
        return veil_noise_new_continuing(&model->spent, model->noise, fit->recipe.delta, random,
                                         fit->tap);
    }
    *weight = 1;
    return veil_noise_new(&(VeilMechanism){.gaussians = 1}, fit->recipe.epsilon, fit->recipe.delta,
                          random, fit->tap, fit->job, error);
}

static gboolean release_counts(const VeilFit *fit, VeilModel *model, VeilReleased *released,
                               GError **error)
{
    const size_t cells = (size_t)released->class_count * released->class_count;
    g_auto(VeilExactSum) sum = veil_exact_sum_new(cells, 1);
    if (!count_patients(fit, model, released->decision, &sum, error))
        return FALSE;
    double weight = 0;
    g_autoptr(VeilNoise) noise = open_gate(fit, model, &weight, error);
    if (noise == NULL)
        return FALSE;
    g_autofree float *counts = g_new(float, cells);
    veil_noise_release_units(noise, (VeilPassage){weight, .is_exact = TRUE}, &sum, counts);
    released->counted_trained = model->method->trains_everybody;
    released->confusion_noise = veil_noise_get_multiplier(noise) / sqrt(weight);
    released->confusion = g_new(double, cells);
    double noisy_tests = 0;
    for (size_t i = 0; i < cells; i++)
        noisy_tests += released->confusion[i] = round(16.0 * counts[i]) / 16;

    VeilGuarantee *guarantee = &released->guarantee;
    const VeilGuarantee own =
        veil_noise_get_guarantee(noise, VEIL_UNIT_PATIENT, VEIL_ASPECT(TEST_COUNTS), 0);
    *guarantee = model->guarantee;
    guarantee->epsilon = fmax(guarantee->epsilon, own.epsilon);
    guarantee->covers |= own.covers;
    /* Delta is compared with the noisy count, as the exact one must not be given away. */
    const double trained = noisy_tests * (released->counted_trained ? 1 : 1 / TEST_SHARE - 1);
    guarantee->caveats = guarantee->delta * trained >= 1 ? VEIL_CAVEAT_LARGE_DELTA : 0;
    released->strength = veil_gaussian_strength(guarantee->epsilon, guarantee->delta);
    return TRUE;
}

static VeilRecipe make_recipe(const VeilCohort *cohort, const VeilReleaseSettings *settings)
{
    const VeilStudySettings study = veil_release_plan_rehearsal(settings);
    const VeilStudyPoint point = {.method = veil_method_at(settings->method),
                                  .epsilon = settings->epsilon};
    const VeilRecipe recipe = veil_study_make_recipe(cohort, &study, &point);
    g_assert(recipe.batch == G_MAXUINT);
    return recipe;
}

/* Unlike a study, a release guesses nothing about the file's layout, so that aspect is removed. */
static guint32 list_not_covered(const VeilRows *rows, guint32 of_study)
{
    return (of_study & ~VEIL_ASPECT(FILE_LAYOUT)) | VEIL_ASPECT(CHOSEN_SETTINGS) |
           VEIL_ASPECT(DECLARATIONS) | VEIL_ASPECT(REFUSALS) |
           (rows->is_identified ? 0 : VEIL_ASPECT(SEVERAL_ROWS));
}

/* At a threshold of one half, a rare outcome would nearly always be missed. With more than two
 * classes and none that matters most, the likeliest is named. */
static VeilDecision make_decision(const VeilReleased *released, guint32 positive, double threshold)
{
    if (isnan(threshold) && (positive != VEIL_UNSET || released->class_count == 2))
        threshold = released->prevalence[MIN(positive, released->class_count - 1)];
    return (VeilDecision){positive, threshold};
}

VeilReleased *veil_release_train(const VeilRows *rows, const VeilReleaseSettings *settings,
                                 const VeilRandom *secret, const VeilNoiseTap *tap, VeilJob *job,
                                 GError **error)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_new_from_rows(rows);
    const VeilMethod *method = veil_method_at(settings->method);
    g_auto(VeilSplit) split = make_split(cohort, method, secret);
    const VeilFit fit = {.cohort = cohort,
                         .split = &split,
                         .recipe = make_recipe(cohort, settings),
                         .random = secret,
                         .tap = tap,
                         .job = job,
                         .work = 1,
                         .is_exact = TRUE,
                         .reserved_shares = method->trains_everybody ? COUNTS_SHARE : 0};
    veil_job_begin_stage(job, _("Training the model"), fit.work);
    g_autoptr(VeilModel) model = veil_method_fit(method, &fit, error);
    if (model == NULL)
        return NULL;
    g_autoptr(VeilReleased) released = veil_released_new();
    released->outcome = g_strdup(rows->outcome);
    released->class_count = rows->class_count;
    released->class_names = g_strdupv(rows->class_names);
    released->prevalence = g_new(double, rows->class_count);
    for (guint32 label = 0; label < rows->class_count; label++)
        released->prevalence[label] = model->prevalence.cells[label];
    released->decision =
        make_decision(released, veil_release_find_positive(rows, settings), settings->threshold);
    released->dictionary = veil_ranges_ref(model->scaler.dictionary);
    released->weights = veil_weights_of_model(model);
    if (!release_counts(&fit, model, released, error))
        return NULL;
    released->guarantee.not_covered = list_not_covered(rows, released->guarantee.not_covered);
    /* The ledger's total rests on this: a Gaussian mechanism, no stronger than was charged. */
    g_assert(!veil_mechanism_is_sampled(&model->spent) &&
             released->guarantee.epsilon <= settings->epsilon);
    return g_steal_pointer(&released);
}

gboolean veil_release_check_memory(const VeilRows *rows, const VeilReleaseSettings *settings,
                                   GError **error)
{
    g_autoptr(VeilCohort) cohort = veil_cohort_new_from_rows(rows);
    const VeilRecipe recipe = make_recipe(cohort, settings);
    return veil_check_memory(veil_run_estimate_bytes(cohort, &recipe), _("This release"), error);
}
