/* Each patient links to a few anchors: noisy prototypes of each class. Messages travel from patient
 * to anchor to patient, so a row changes only its own links, and every noisy sum is a sum of terms
 * that each read one row and earlier noisy sums. */
#include "methods/anchor.h"

#include "base/capacity.h"
#include "base/i18n.h"
#include "learn/activation.h"
#include "learn/stack.h"
#include "methods/fit.h"
#include "methods/mlp.h"

#include <math.h>

enum {
    ROUND_SHARE = 100,
    VOTE_SHARE = 50,
    ROUNDS = 3,
    MAX_PER_CLASS = 8,
};

static const float sharpness = 10; /* of the softmax over cosines */

typedef struct {
    const VeilFit *fit;
    VeilBudget budget;
    double count;          /* of training patients, with noise */
    VeilMatrix scaled;     /* a row for each patient */
    VeilMatrix directions; /* the same, at unit length */
    VeilMatrix prototypes; /* these three are the model's */
    VeilMatrix votes;
    VeilAnchors *anchors;
} Anchoring;

static void clear_anchoring(Anchoring *anchoring)
{
    veil_budget_clear(&anchoring->budget);
    veil_matrix_clear(&anchoring->scaled);
    veil_matrix_clear(&anchoring->directions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Anchoring, clear_anchoring)

static gboolean open_budget(Anchoring *anchoring, VeilModel *model, GError **error)
{
    const VeilFit *fit = anchoring->fit;
    const VeilCohort *cohort = fit->cohort;
    const double floats_per_patient =
        4.0 * (double)cohort->features.columns + 2.0 * cohort->class_count;
    return veil_check_memory(floats_per_patient * cohort->patient_count * sizeof(float),
                             _("This study"), error) &&
           veil_mlp_prepare(fit, ROUNDS * ROUND_SHARE + VOTE_SHARE, &anchoring->budget,
                            &anchoring->count, model, error);
}

static gboolean scale(Anchoring *anchoring, const VeilModel *model, GError **error)
{
    const VeilCohort *cohort = anchoring->fit->cohort;
    if (!veil_cohort_has_ranges(cohort)) {
        const VeilMatrix scaled = anchoring->scaled = veil_matrix_copy(cohort->features);
        for (size_t i = 0; i < scaled.rows * scaled.columns; i++)
            scaled.cells[i] = CLAMP(scaled.cells[i], -VEIL_SCALED_REACH, VEIL_SCALED_REACH);
    } else if (!veil_scaler_apply(&model->scaler, cohort->declared.rows, &anchoring->scaled,
                                  anchoring->fit->job, error)) {
        return FALSE;
    }
    anchoring->directions = veil_matrix_copy(anchoring->scaled);
    veil_unit_rows(anchoring->directions, anchoring->directions);
    return TRUE;
}

/* As many as leave each anchor about four times more patients than its noise is long. */
static guint32 count_per_class(const Anchoring *anchoring)
{
    const VeilCohort *cohort = anchoring->fit->cohort;
    const double noise = veil_budget_get_deviation(&anchoring->budget, ROUND_SHARE, 1) *
                         sqrt((double)anchoring->scaled.columns);
    /* Without noise to blur them, anchors learn their patients by heart, unless each has several
     * for every column. */
    const double least = veil_fit_is_rival(anchoring->fit) ? (double)anchoring->scaled.columns : 1;
    const double affordable = anchoring->count / (4 * cohort->class_count * fmax(noise, least));
    return (guint32)CLAMP(affordable, 1, MAX_PER_CLASS);
}

static VeilAnchors *new_anchors(const VeilCohort *cohort, guint32 per_class)
{
    VeilAnchors *anchors = g_atomic_rc_box_alloc0(sizeof(VeilAnchors) +
                                                  cohort->patient_count * sizeof(VeilAnchorLinks));
    anchors->per_class = per_class;
    anchors->count = anchors->per_class * cohort->class_count;
    anchors->patient_count = cohort->patient_count;
    return anchors;
}

static float find_cosine(const Anchoring *anchoring, guint32 patient, guint32 anchor)
{
    return veil_dot(veil_matrix_row(anchoring->directions, patient),
                    veil_matrix_row(anchoring->prototypes, anchor), anchoring->prototypes.columns);
}

static guint32 find_nearest_of_class(const Anchoring *anchoring, guint32 patient)
{
    const guint32 per_class = anchoring->anchors->per_class;
    const guint32 first = (guint32)anchoring->fit->cohort->labels[patient] * per_class;
    guint32 nearest = first;
    float best = -INFINITY;
    for (guint32 anchor = first; anchor < first + per_class; anchor++) {
        const float cosine = find_cosine(anchoring, patient, anchor);
        if (cosine > best) {
            best = cosine;
            nearest = anchor;
        }
    }
    return nearest;
}

/* A patient adds one unit vector to one anchor. An empty anchor is never restarted from a row. */
static gboolean move_prototypes(const Anchoring *anchoring, GError **error)
{
    const VeilGroup *train = &anchoring->fit->split->train;
    const VeilMatrix prototypes = anchoring->prototypes;
    g_auto(VeilExactSum) sum = veil_exact_sum_new(prototypes.rows * prototypes.columns, 1);
    for (guint32 i = 0; i < train->count; i++) {
        if (i % 64 == 0 && !veil_job_check(anchoring->fit->job, error))
            return FALSE;
        const float *direction = veil_matrix_row(anchoring->directions, train->patients[i]);
        const guint32 nearest = find_nearest_of_class(anchoring, train->patients[i]);
        veil_exact_sum_add(&sum, nearest * prototypes.columns, 1, direction, prototypes.columns);
    }
    veil_budget_release(&anchoring->budget, ROUND_SHARE, &sum, prototypes);
    veil_unit_rows(prototypes, prototypes);
    return TRUE;
}

static gboolean find_prototypes(Anchoring *anchoring, VeilModel *model, GError **error)
{
    const VeilMatrix prototypes = model->prototypes = anchoring->prototypes =
        veil_matrix_new(anchoring->anchors->count, anchoring->scaled.columns);
    g_autoptr(VeilRandom) random = veil_random_new_child(anchoring->fit->random, "anchors", 0);
    for (size_t i = 0; i < prototypes.rows * prototypes.columns; i++)
        prototypes.cells[i] = (float)veil_random_normal(random);
    veil_unit_rows(prototypes, prototypes);
    for (int round = 0; round < ROUNDS; round++)
        if (!move_prototypes(anchoring, error))
            return FALSE;
    return TRUE;
}

/* Reads no label, so it serves test patients too. */
static VeilAnchorLinks link_patient(const Anchoring *anchoring, guint32 patient)
{
    VeilAnchorLinks links = {.weights = {-INFINITY, -INFINITY, -INFINITY}};
    for (guint32 anchor = 0; anchor < anchoring->anchors->count; anchor++) {
        const float score = sharpness * find_cosine(anchoring, patient, anchor);
        for (int place = VEIL_ANCHOR_LINKS - 1; place >= 0 && score > links.weights[place];
             place--) {
            if (place + 1 < VEIL_ANCHOR_LINKS) {
                links.anchors[place + 1] = links.anchors[place];
                links.weights[place + 1] = links.weights[place];
            }
            links.anchors[place] = anchor;
            links.weights[place] = score;
        }
    }
    const VeilMatrix weights = {1, VEIL_ANCHOR_LINKS, links.weights};
    veil_softmax(weights, weights);
    return links;
}

static gboolean link_patients(const Anchoring *anchoring, GError **error)
{
    for (guint32 patient = 0; patient < anchoring->anchors->patient_count; patient++) {
        if (patient % 16 == 0 && !veil_job_check(anchoring->fit->job, error))
            return FALSE;
        anchoring->anchors->links[patient] = link_patient(anchoring, patient);
    }
    return TRUE;
}

/* A patient adds their weights, at unit length, to their own class's column. */
static void count_votes(Anchoring *anchoring)
{
    const VeilCohort *cohort = anchoring->fit->cohort;
    const VeilGroup *train = &anchoring->fit->split->train;
    const VeilMatrix votes = anchoring->votes =
        veil_matrix_new(anchoring->anchors->count, cohort->class_count);
    g_auto(VeilExactSum) sum = veil_exact_sum_new(votes.rows * votes.columns, 1);
    g_auto(VeilMatrix) term = veil_matrix_new(1, votes.rows);
    for (guint32 i = 0; i < train->count; i++) {
        VeilAnchorLinks links = anchoring->anchors->links[train->patients[i]];
        const VeilMatrix weights = {1, VEIL_ANCHOR_LINKS, links.weights};
        veil_unit_rows(weights, weights);
        veil_matrix_zero(term);
        for (int link = 0; link < VEIL_ANCHOR_LINKS; link++)
            term.cells[links.anchors[link]] += links.weights[link];
        veil_exact_sum_add(&sum, (size_t)cohort->labels[train->patients[i]], votes.columns,
                           term.cells, votes.rows);
    }
    veil_budget_release(&anchoring->budget, VOTE_SHARE, &sum, votes);

    /* No class is ruled out by a count that noise, or a few patients, could have made zero. */
    const double prior = fmax(veil_budget_get_deviation(&anchoring->budget, VOTE_SHARE, 1), 0.5);
    for (size_t anchor = 0; anchor < votes.rows; anchor++) {
        float *row = veil_matrix_row(votes, anchor);
        float total = 0;
        for (size_t label = 0; label < votes.columns; label++) {
            row[label] = (float)(fmax(row[label], 0) + prior);
            total += row[label];
        }
        for (size_t label = 0; label < votes.columns; label++)
            row[label] /= total;
    }
}

/* The network corrects the logarithm of the anchors' vote. */
static gboolean pass_messages(const Anchoring *anchoring, VeilModel *model, GError **error)
{
    const size_t width = anchoring->scaled.columns;
    const size_t classes = anchoring->votes.columns;
    const float length = sqrtf((float)width) / 2;
    model->inputs =
        veil_matrix_new(anchoring->scaled.rows, veil_anchors_count_inputs(width, (guint32)classes));
    model->offsets = veil_matrix_new(anchoring->scaled.rows, classes);
    veil_matrix_put_columns(anchoring->scaled, model->inputs, 0);
    for (size_t patient = 0; patient < model->inputs.rows; patient++) {
        if (patient % 64 == 0 && !veil_job_check(anchoring->fit->job, error))
            return FALSE;
        const VeilAnchorLinks *links = &anchoring->anchors->links[patient];
        float *mean = veil_matrix_row(model->inputs, patient) + width;
        float *vote = mean + width;
        for (int link = 0; link < VEIL_ANCHOR_LINKS; link++) {
            veil_add_scaled(mean, veil_matrix_row(anchoring->prototypes, links->anchors[link]),
                            length * links->weights[link], width);
            veil_add_scaled(vote, veil_matrix_row(anchoring->votes, links->anchors[link]),
                            links->weights[link], classes);
        }
        for (size_t label = 0; label < classes; label++)
            veil_matrix_row(model->offsets, patient)[label] = logf(vote[label]);
    }
    model->network = veil_mlp_new_network(model->inputs, &anchoring->fit->recipe, (guint32)classes);
    veil_stack_set_offsets(model->network, model->offsets);
    return TRUE;
}

static gboolean fit_anchor(const VeilFit *fit, VeilModel *model, GError **error)
{
    g_auto(Anchoring) anchoring = {.fit = fit};
    if (!open_budget(&anchoring, model, error) || !scale(&anchoring, model, error))
        return FALSE;
    model->free_state = (GDestroyNotify)veil_anchors_unref;
    model->state = anchoring.anchors = new_anchors(fit->cohort, count_per_class(&anchoring));
    if (!find_prototypes(&anchoring, model, error) || !link_patients(&anchoring, error))
        return FALSE;
    count_votes(&anchoring);
    model->votes = anchoring.votes;
    return pass_messages(&anchoring, model, error) &&
           veil_mlp_train(fit, &anchoring.budget, anchoring.count, VEIL_ASPECT(ANCHORS), model,
                          error);
}

static gboolean transfer(const VeilFit *fit, VeilModel *model, GError **error)
{
    g_clear_pointer(&model->state, veil_anchors_unref);
    model->free_state = (GDestroyNotify)veil_anchors_unref;
    model->state =
        new_anchors(fit->cohort, (guint32)model->prototypes.rows / fit->cohort->class_count);
    g_auto(Anchoring) anchoring = {.fit = fit,
                                   .prototypes = model->prototypes,
                                   .votes = model->votes,
                                   .anchors = model->state};
    return scale(&anchoring, model, error) && link_patients(&anchoring, error) &&
           pass_messages(&anchoring, model, error);
}

gboolean veil_anchors_fit(VeilMatrix prototypes, VeilMatrix votes, size_t feature_count,
                          guint32 class_count)
{
    if (prototypes.rows == 0 || prototypes.rows % class_count != 0 ||
        prototypes.rows > (size_t)MAX_PER_CLASS * class_count ||
        prototypes.columns != feature_count || votes.rows != prototypes.rows ||
        votes.columns != class_count)
        return FALSE;
    for (size_t i = 0; i < votes.rows * votes.columns; i++)
        if (votes.cells[i] <= 0 || votes.cells[i] > 1)
            return FALSE;
    return TRUE;
}

static double estimate_cost(const VeilCohort *cohort, const VeilRecipe *recipe)
{
    return 2 * veil_mlp_estimate_cost(cohort, recipe);
}

const VeilMethod veil_method_anchor = {
    .name = "anchor",
    .title = N_("Noisy prototypes"),
    .summary = N_("Links each patient to a few noisy prototype patients (anchors), so that the "
                  "graph itself is protected."),
    .unit = VEIL_UNIT_PATIENT,
    .default_width = 32,
    .default_steps = 60,
    .default_learning_rate = 0.03,
    .uses_ranges = TRUE,
    .can_be_released = TRUE,
    .fit = fit_anchor,
    .predict = veil_mlp_predict,
    .transfer = transfer,
    .estimate_cost = estimate_cost,
};

VEIL_DEFINE_SHARED(VeilAnchors, veil_anchors, NULL)
