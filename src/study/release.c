#include "study/release.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "learn/activation.h"
#include "privacy/gaussian.h"
#include "privacy/ledger.h"
#include "study/plan.h"

#include <math.h>

#define TEST_SHARE 0.2 /* of the patients, as veil_split_new() tosses them */

/* ---- Before anything is charged ---- */

static guint32 find_positive(const VeilCohort *cohort, const VeilReleaseSettings *settings)
{
    guint32 label = 0;
    while (label < cohort->class_count &&
           g_strcmp0(cohort->class_names[label], settings->positive) != 0)
        label++;
    return label;
}

static gboolean check_threshold(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                                GError **error)
{
    if (isnan(settings->threshold) || find_positive(cohort, settings) < cohort->class_count)
        return TRUE;
    /* A default such as the rarest class would come from the data. */
    g_autofree char *classes = g_strjoinv(", ", cohort->class_names);
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("Say which class the threshold is for (--positive). Choose one of: %s."),
                     classes);
}

gboolean veil_release_check_method(const VeilMethod *method, GError **error)
{
    return method->can_be_released ||
           veil_fail(error, VEIL_ERROR_SETTING,
                     _("%s cannot be released: its predictions read other patients’ records, and "
                       "no epsilon covers the graph that links them. Choose mlp or anchor."),
                     method->name);
}

gboolean veil_release_check(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                            GError **error)
{
    if (!veil_release_check_method(veil_method_at(settings->method), error))
        return FALSE;
    if (cohort->table == NULL)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("A release needs a table of patients. Open a file or a sample."));
    if (cohort->has_repeated_patients)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The identifier repeats: some patients have several rows, and epsilon "
                           "would hold for a row and not for a person. Keep one row for each "
                           "patient before releasing a model."));
    if (!veil_cohort_has_ranges(cohort))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("A release needs public ranges for the columns (--ranges), since ranges "
                           "taken from the table would give patients away."));
    if (isnan(settings->epsilon))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Say what the release may cost, with --epsilon."));
    if (settings->hidden.count > VEIL_MAX_HIDDEN_LAYERS)
        return veil_fail(error, VEIL_ERROR_SETTING, _("Give at most %d hidden layers."),
                         VEIL_MAX_HIDDEN_LAYERS);
    return check_threshold(cohort, settings, error);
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

static guint64 *hash_rows(const VeilTable *table, VeilJob *job, GError **error)
{
    g_autofree guint64 *hashes = g_new(guint64, table->row_count);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint32 row = 0; row < table->row_count; row++) {
        if (!veil_job_check(job, error))
            return NULL;
        g_checksum_reset(checksum);
        for (guint32 column = 0; column < table->column_count; column++) {
            const char *cell = veil_table_cell(table, row, column);
            g_checksum_update(checksum, (const guchar *)cell, (gssize)strlen(cell) + 1);
        }
        guint64 digest[4];
        gsize length = sizeof digest;
        g_checksum_get_digest(checksum, (guint8 *)digest, &length);
        hashes[row] = GUINT64_FROM_LE(digest[0]);
    }
    return g_steal_pointer(&hashes);
}

/* The same for any order of the rows. It stays in the ledger, and never enters a model. */
static char *make_fingerprint(const VeilTable *table, VeilJob *job, GError **error)
{
    g_autofree guint64 *hashes = hash_rows(table, job, error);
    if (hashes == NULL)
        return NULL;
    guint64 sum = 0;
    for (guint32 row = 0; row < table->row_count; row++)
        sum += hashes[row];
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", sum);
}

static VeilRowSketch *make_sketch(const VeilTable *table, VeilJob *job, GError **error)
{
    const VeilTable *file = table->file != NULL ? table->file : table;
    g_autofree guint64 *hashes = hash_rows(file, job, error);
    return hashes != NULL ? veil_row_sketch_new(hashes, file->row_count) : NULL;
}

GStrv veil_release_find_names(const VeilCohort *cohort, VeilJob *job, GError **error)
{
    if (cohort->table == NULL)
        return g_new0(char *, 1);
    g_autofree char *fingerprint = make_fingerprint(cohort->table, job, error);
    g_autoptr(VeilRowSketch) sketch =
        fingerprint != NULL ? make_sketch(cohort->table, job, error) : NULL;
    return sketch != NULL ? veil_ledger_find_names(sketch, fingerprint, error) : NULL;
}

/* ---- The mechanism ---- */

/* Nothing is chosen on validation patients, so they train too. */
static VeilSplit make_split(const VeilCohort *cohort, const VeilRandom *secret)
{
    g_autoptr(VeilRandom) random = veil_random_new_child(secret, "split", 0);
    VeilSplit split = veil_split_new(cohort, random);
    while (split.validation.count > 0)
        split.train.patients[split.train.count++] =
            split.validation.patients[--split.validation.count];
    return split;
}

static gboolean count_test_patients(const VeilFit *fit, VeilModel *model, VeilDecision decision,
                                    VeilGridSum *counts, GError **error)
{
    const VeilGroup *test = &fit->split->test;
    const guint32 classes = fit->cohort->class_count;
    g_auto(VeilMatrix) outputs = veil_matrix_new(test->count, classes);
    if (!veil_model_predict(model, test->patients, outputs, fit->job, error))
        return FALSE;
    veil_softmax(outputs, outputs);
    for (guint32 i = 0; i < test->count; i++)
        veil_grid_sum_count(counts,
                            (size_t)fit->cohort->labels[test->patients[i]] * classes +
                                veil_decide(decision, veil_matrix_row(outputs, i), classes));
    return TRUE;
}

/* A patient either trains or is tested, by a coin of their own. One who is tested moves one count
 * by 1 and nothing else, so the counts may spend the whole epsilon again. */
static gboolean release_counts(const VeilFit *fit, VeilModel *model, VeilReleased *released,
                               GError **error)
{
    const size_t cells = (size_t)released->class_count * released->class_count;
    g_auto(VeilGridSum) sum = veil_grid_sum_new(cells, 1);
    if (!count_test_patients(fit, model, released->decision, &sum, error))
        return FALSE;
    g_autoptr(VeilRandom) random = veil_random_new_child(fit->random, "test counts", 0);
    g_autoptr(VeilNoise) noise =
        veil_noise_new(&(VeilMechanism){.gaussians = 1}, fit->recipe.epsilon, fit->recipe.delta,
                       random, fit->tap, fit->job, error);
    if (noise == NULL)
        return FALSE;
    g_autofree float *counts = g_new(float, cells);
    veil_noise_release_exact_sum(noise, 1, &sum, counts);
    released->confusion_noise = veil_noise_get_multiplier(noise);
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
    guarantee->not_covered |= VEIL_ASPECT(CHOSEN_SETTINGS);
    /* Delta is compared with the noisy count, as the exact one must not be given away. */
    guarantee->caveats = guarantee->delta * noisy_tests * (1 - TEST_SHARE) / TEST_SHARE >= 1
                             ? VEIL_CAVEAT_LARGE_DELTA
                             : 0;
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

VeilReleased *veil_release_train(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                                 const VeilRandom *secret, const VeilNoiseTap *tap, VeilJob *job,
                                 GError **error)
{
    g_auto(VeilSplit) split = make_split(cohort, secret);
    const VeilFit fit = {.cohort = cohort,
                         .split = &split,
                         .recipe = make_recipe(cohort, settings),
                         .random = secret,
                         .tap = tap,
                         .job = job,
                         .work = 1,
                         .is_exact = TRUE};
    veil_job_begin_stage(job, _("Training the model"), fit.work);
    g_autoptr(VeilModel) model = veil_method_fit(veil_method_at(settings->method), &fit, error);
    if (model == NULL)
        return NULL;
    g_autoptr(VeilReleased) released = veil_released_new();
    released->outcome = g_strdup(cohort->table->columns[cohort->outcome_column].name);
    released->class_count = cohort->class_count;
    released->class_names = g_strdupv(cohort->class_names);
    if (!isnan(settings->threshold))
        released->decision = (VeilDecision){find_positive(cohort, settings), settings->threshold};
    released->columns = g_array_ref(cohort->declared.schema);
    released->weights = veil_weights_of_model(model);
    if (!release_counts(&fit, model, released, error))
        return NULL;
    /* The ledger's total rests on this: a Gaussian mechanism, no stronger than was charged. */
    g_assert(!veil_mechanism_is_sampled(&model->spent) &&
             released->guarantee.epsilon <= settings->epsilon);
    return g_steal_pointer(&released);
}

static gboolean check_memory(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                             GError **error)
{
    const VeilRecipe recipe = make_recipe(cohort, settings);
    return veil_check_memory(veil_run_estimate_bytes(cohort, &recipe), _("This release"), error);
}

VeilReleased *veil_release_run(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                               VeilJob *job, GError **error)
{
    if (!veil_release_check(cohort, settings, error) || !check_memory(cohort, settings, error))
        return NULL;
    g_autofree char *fingerprint = make_fingerprint(cohort->table, job, error);
    g_autoptr(VeilRowSketch) sketch =
        fingerprint != NULL ? make_sketch(cohort->table, job, error) : NULL;
    const VeilTable *file = cohort->table->file;
    g_autofree char *file_fingerprint =
        sketch != NULL && file != NULL ? make_fingerprint(file, job, error) : NULL;
    if (sketch == NULL || (file != NULL && file_fingerprint == NULL))
        return NULL;
    const VeilLedgerCharge charge = {settings->cohort != NULL ? settings->cohort : "",
                                     fingerprint,
                                     veil_method_name_at(settings->method),
                                     settings->epsilon,
                                     settings->delta,
                                     sketch,
                                     settings->are_other_patients,
                                     file_fingerprint};
    g_autoptr(VeilLedgerAccount) account = veil_ledger_charge(&charge, error);
    if (account == NULL)
        return NULL;

    g_autoptr(VeilRandom) secret = veil_random_new_secret();
    g_autoptr(VeilReleased) released =
        veil_release_train(cohort, settings, secret, NULL, job, error);
    if (released == NULL)
        return NULL;
    const VeilLedgerEntry *entry =
        &g_array_index(account->entries, VeilLedgerEntry, account->entries->len - 1);
    released->cohort = g_strdup(account->name);
    released->date = g_strdup(entry->date);
    released->epsilon_total = account->epsilon_total;
    released->delta_total = account->delta;
    /* The model is paid for, so a ledger that cannot keep its copy must not cost it. */
    g_autofree char *text = veil_released_to_text(released);
    if (veil_ledger_keep_model(entry->number, text, NULL))
        released->number = entry->number;
    return g_steal_pointer(&released);
}
