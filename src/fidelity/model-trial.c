#include "fidelity/model-trial.h"

#include "base/i18n.h"
#include "learn/risk-scores.h"
#include "methods/logistic.h"

enum {
    ONE_TESTED_IN = 4,
    MOST_ROWS = 20000, /* to fit or to test; more would change neither much */
};

/* ---- Scoring ---- */

static gboolean predict(VeilAligned train, VeilAligned test, VeilMatrix logits, VeilJob *job,
                        GError **error)
{
    const guint32 count = train.count + test.count;
    g_auto(VeilAligned) both = {train.columns, train.width, count,
                                g_new(double, (size_t)count *train.width)};
    const size_t first_tested = (size_t)train.count * train.width;
    memcpy(both.cells, train.cells, first_tested * sizeof(double));
    memcpy(both.cells + first_tested, test.cells, sizeof(double) * test.count * test.width);
    g_auto(VeilMatrix) features = veil_aligned_encode(both, train);
    g_autofree gint32 *labels = veil_aligned_list_labels(both);
    g_autoptr(VeilGraph) no_links = veil_graph_new_from_edges(count, NULL, 0);
    g_autoptr(VeilCohort) cohort = veil_cohort_new_from_parts(
        features, labels, (guint32)logits.columns, no_links, VEIL_GRAPH_DIRECTED, 1);
    g_autofree guint32 *patients = g_new(guint32, count);
    for (guint32 i = 0; i < count; i++)
        patients[i] = i;
    const VeilSplit split = {.train = {patients, train.count},
                             .test = {patients + train.count, test.count}};
    return veil_logistic_predict_test(cohort, &split, logits, job, error);
}

/* Ranks as the chance of `label` does, but does not round to 0 or 1 where a model is very sure. */
static double find_risk(const float *logits, size_t count, guint32 label)
{
    double highest = -INFINITY;
    double others = 0;
    for (size_t i = 0; i < count; i++)
        highest = i != label ? fmax(highest, logits[i]) : highest;
    for (size_t i = 0; i < count; i++)
        others += i != label ? exp(logits[i] - highest) : 0;
    return 0.5 + atan(logits[label] - highest - log(others)) / G_PI;
}

static int compare_downward(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void add_curve(const double *risks, const guint8 *is_case, VeilRiskScores scores,
                      double *found)
{
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < scores.patients; i++)
        if (!is_case[i])
            g_array_append_val(others, risks[i]);
    g_array_sort(others, compare_downward);
    for (guint step = 0; step <= VEIL_TRIAL_STEPS; step++) {
        const guint flagged = step * others->len / VEIL_TRIAL_STEPS;
        const double bar = flagged < others->len ? g_array_index(others, double, flagged) : -1;
        guint32 above = 0;
        for (size_t i = 0; i < scores.patients; i++)
            above += is_case[i] && risks[i] > bar;
        found[step] += above / (double)scores.cases;
    }
}

gboolean veil_model_trial_score(VeilAligned train, VeilAligned test, guint32 positive,
                                VeilTrialScores *scores, VeilJob *job, GError **error)
{
    const guint32 classes = train.columns[train.width - 1].level_count;
    const gboolean can_fit = train.count > 0 && test.count > 0;
    g_auto(VeilMatrix) logits = veil_matrix_new(test.count, classes);
    if (can_fit && !predict(train, test, logits, job, error))
        return FALSE;
    g_autofree double *risks = g_new0(double, test.count + 1);
    g_autofree guint8 *is_case = g_new0(guint8, test.count + 1);
    double tested = 0;
    *scores = (VeilTrialScores){0};
    for (guint32 label = 0; label < classes && can_fit; label++) {
        if (classes == 2 && label != positive)
            continue;
        for (guint32 row = 0; row < test.count; row++) {
            risks[row] = find_risk(veil_matrix_row(logits, row), classes, label);
            is_case[row] = veil_aligned_get(test, row, test.width - 1) == label;
        }
        const VeilRiskScores own = veil_risk_scores(risks, is_case, test.count);
        if (isnan(own.auc))
            continue;
        tested++;
        scores->auc += own.auc;
        scores->auc_low += own.auc_low;
        scores->auc_high += own.auc_high;
        add_curve(risks, is_case, own, scores->found);
    }
    const double weight = tested > 0 ? 1 / tested : NAN;
    scores->auc *= weight;
    scores->auc_low *= weight;
    scores->auc_high *= weight;
    for (guint step = 0; step <= VEIL_TRIAL_STEPS; step++)
        scores->found[step] *= weight;
    return TRUE;
}

/* ---- Holding back ---- */

/* The patients without an outcome all train, as they would in a release. */
static VeilSplit hold_back(const VeilRows *rows, VeilRandom *random, guint32 *positive)
{
    g_autofree guint32 *order = veil_random_permutation(random, rows->count);
    g_autofree guint32 *seen = g_new0(guint32, rows->class_count);
    VeilSplit split = {.train.patients = g_new0(guint32, rows->count + 1),
                       .test.patients = g_new0(guint32, rows->count + 1)};
    for (guint32 i = 0; i < rows->count; i++) {
        const gint32 label = rows->labels[order[i]];
        const gboolean is_tested = label != VEIL_NO_LABEL && seen[label]++ % ONE_TESTED_IN == 1;
        VeilGroup *group = is_tested ? &split.test : &split.train;
        group->patients[group->count++] = order[i];
    }
    *positive = seen[1] <= seen[0];
    return split;
}

/* It borrows the words of `whole`. */
static VeilRows *keep_rows(const VeilRows *whole, VeilGroup group)
{
    const size_t width = whole->dictionary->rows->len;
    VeilRows *rows = veil_rows_new_subset(whole, group.patients, group.count);
    rows->outcome = g_strdup(whole->outcome);
    rows->class_count = whole->class_count;
    rows->class_names = g_strdupv(whole->class_names);
    rows->outcome_place = whole->outcome_place;
    rows->labels = g_new0(gint32, group.count + 1);
    rows->words = whole->words != NULL ? g_new0(const char *, width *group.count + 1) : NULL;
    for (size_t i = 0; i < group.count; i++) {
        rows->labels[i] = whole->labels[group.patients[i]];
        for (size_t column = 0; column < width && rows->words != NULL; column++)
            rows->words[i * width + column] = whole->words[group.patients[i] * width + column];
    }
    return rows;
}

gboolean veil_model_trial_run(const VeilRows *rows, const GArray *columns,
                              const VeilSynthesis *synthesis, VeilModelTrial *trial, VeilJob *job,
                              GError **error)
{
    g_autoptr(VeilRandom) random = veil_random_new_child(synthesis->random, "held back", 0);
    g_auto(VeilSplit) split = hold_back(rows, random, &trial->positive);
    g_autoptr(VeilRows) kept = keep_rows(rows, split.train);
    g_autoptr(VeilStandIn) stand_in = veil_synthesise(kept, synthesis, job, error);
    if (stand_in == NULL)
        return FALSE;
    veil_job_begin_stage(job, _("Trying it on real patients"), VEIL_TWIN_COUNT);
    g_auto(VeilAligned) test =
        veil_align_real(columns, rows, split.test.patients, MIN(split.test.count, MOST_ROWS));
    trial->trained = split.train.count;
    trial->tested = test.count;
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++) {
        g_auto(VeilAligned) all =
            side == VEIL_TWIN_REAL
                ? veil_align_real(columns, rows, split.train.patients, split.train.count)
                : veil_align_made(columns, stand_in, random);
        g_auto(VeilAligned) train = veil_aligned_keep_labelled(all, MOST_ROWS);
        if (!veil_model_trial_score(train, test, trial->positive, &trial->scores[side], job, error))
            return FALSE;
        veil_job_advance(job, 1);
    }
    return TRUE;
}
