#include "validate/validation.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "ranges/shaping.h"

enum {
    LEAST_GROUP = 25 /* patients, or a group's observed share says nothing */
};

static void clear_validation(VeilValidation *validation)
{
    veil_released_unref(validation->model);
    g_strfreev(validation->warnings);
    veil_roc_clear(&validation->roc);
    g_free(validation->ranked);
    g_free(validation->cases_among);
}

VEIL_DEFINE_SHARED(VeilValidation, veil_validation, clear_validation)

/* ---- At a threshold ---- */

static VeilProportion find_proportion(guint64 part, guint64 whole)
{
    if (whole == 0)
        return (VeilProportion){NAN, NAN, NAN};
    const VeilInterval interval =
        veil_clopper_pearson((double)part, (double)whole, VEIL_USUAL_RISK);
    return (VeilProportion){(double)part / (double)whole, interval.low, interval.high};
}

static size_t count_flagged(const VeilValidation *validation, double threshold)
{
    size_t flagged = 0;
    for (size_t end = validation->scores.patients; flagged < end;) {
        const size_t middle = flagged + (end - flagged) / 2;
        if (validation->ranked[middle].score >= threshold)
            flagged = middle + 1;
        else
            end = middle;
    }
    return flagged;
}

static VeilNetBenefit find_benefit(const VeilValidation *validation, double threshold)
{
    const VeilRiskScores *scores = &validation->scores;
    const size_t flagged = count_flagged(validation, threshold);
    const double found = validation->cases_among[flagged];
    const double odds = threshold / (1 - threshold);
    return (VeilNetBenefit){
        .threshold = threshold,
        .of_model = (found - odds * ((double)flagged - found)) / (double)scores->patients,
        .of_treating_all = scores->observed - odds * (1 - scores->observed),
    };
}

VeilFlagging veil_validation_flag(const VeilValidation *validation, double threshold)
{
    const size_t cases = validation->scores.cases;
    const size_t others = validation->scores.patients - cases;
    const size_t flagged = count_flagged(validation, threshold);
    const size_t found = validation->cases_among[flagged];
    const size_t cleared = others - (flagged - found);
    return (VeilFlagging){
        .counts = {found, cases - found, flagged - found, cleared, found + cleared},
        .rates =
            {
                [VEIL_SENSITIVITY] = find_proportion(found, cases),
                [VEIL_SPECIFICITY] = find_proportion(cleared, others),
                [VEIL_POSITIVE_PREDICTIVE_VALUE] = find_proportion(found, flagged),
                [VEIL_NEGATIVE_PREDICTIVE_VALUE] =
                    find_proportion(cleared, cases + others - flagged),
            },
        .benefit = find_benefit(validation, threshold),
    };
}

/* ---- Curves ---- */

/* Groups of about equal size, except that equal risks stay together. */
static void add_groups(VeilValidation *validation)
{
    const size_t patients = validation->scores.patients;
    size_t wanted = CLAMP(patients / LEAST_GROUP, 2, VEIL_CALIBRATION_GROUPS);
    for (size_t end = patients; end > 0; wanted--) {
        const size_t size = (end + wanted - 1) / wanted;
        size_t first = end - size;
        while (first > 0 && validation->ranked[first - 1].score == validation->ranked[first].score)
            first--;
        double total = 0;
        for (size_t i = first; i < end; i++)
            total += validation->ranked[i].score;
        validation->groups[validation->group_count++] = (VeilCalibrationGroup){
            .patients = end - first,
            .mean_risk = total / (double)(end - first),
            .observed = find_proportion(
                validation->cases_among[end] - validation->cases_among[first], end - first),
        };
        end = first;
    }
}

static void add_benefits(VeilValidation *validation)
{
    static const double ends[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1};
    const double high_risk = validation->ranked[validation->scores.patients / 100].score;
    const double reach =
        fmax(high_risk, 2 * fmax(validation->scores.observed, validation->threshold));
    size_t end = 0;
    while (end + 1 < G_N_ELEMENTS(ends) && ends[end] < reach)
        end++;
    validation->threshold_end = ends[end];
    const double steps = round((VEIL_DECISION_POINTS + 1) / ends[end]);
    for (int i = 0; i < VEIL_DECISION_POINTS; i++)
        validation->benefits[i] = find_benefit(validation, (i + 1) / steps);
}

static gboolean add_curves(VeilValidation *validation, const double *risks, const guint8 *is_case,
                           VeilJob *job, GError **error)
{
    const size_t patients = validation->scores.patients;
    validation->ranked = g_new(VeilRanked, patients);
    for (size_t i = 0; i < patients; i++)
        validation->ranked[i] = (VeilRanked){risks[i], is_case[i]};
    validation->roc = veil_roc_new(validation->ranked, patients, job);
    if (!veil_job_check(job, error))
        return FALSE;
    veil_roc_thin(&validation->roc);
    validation->cases_among = g_new0(guint32, patients + 1);
    for (size_t i = 0; i < patients; i++)
        validation->cases_among[i + 1] =
            validation->cases_among[i] + validation->ranked[i].is_positive;
    add_groups(validation);
    add_benefits(validation);
    return TRUE;
}

/* ---- The patients ---- */

static gboolean choose_positive(VeilValidation *validation, const char *name, GError **error)
{
    const VeilReleased *model = validation->model;
    const char *const *classes = (const char *const *)model->class_names;
    g_autofree char *valid = name != NULL ? g_utf8_make_valid(name, -1) : NULL;
    validation->positive =
        valid != NULL ? veil_match_find(valid, classes) : veil_released_get_risk_class(model);
    g_autofree char *known = veil_quote_names(classes);
    return validation->positive != VEIL_UNSET ||
           veil_fail(error, VEIL_ERROR_SETTING, _("The model has no class “%s”. It has %s."), valid,
                     known);
}

static double choose_threshold(const VeilReleased *model, guint32 positive)
{
    const double own = model->decision.threshold;
    if (!isnan(own) && positive == veil_released_get_risk_class(model))
        return own;
    if (model->class_count == 2)
        return isnan(own) ? 0.5 : 1 - own;
    return model->prevalence != NULL ? CLAMP(model->prevalence[positive], 0.001, 0.999) : 0.5;
}

static gboolean refuse_unknown(const VeilReleased *model, const VeilOutcomes *outcomes,
                               GError **error)
{
    g_autofree char *unknown = veil_outcomes_quote_unknown(outcomes);
    g_autofree char *known = veil_quote_names((const char *const *)model->class_names);
    return veil_fail(error, VEIL_ERROR_MISMATCH,
                     _("The outcome “%s” holds %s, which the model does not know: its classes are "
                       "%s. Match each value to a class (--match-class CLASS=VALUE), or leave "
                       "those rows out (--allow-mismatch)."),
                     outcomes->column, unknown, known);
}

/* The class of every row that has one; VEIL_UNSET if they differ. */
static guint find_only_class(const VeilOutcomes *outcomes)
{
    guint only = VEIL_UNSET;
    for (guint i = 0; i < outcomes->values->len; i++) {
        const guint label = g_array_index(outcomes->values, VeilOutcomeValue, i).label;
        if (label != VEIL_UNSET && only != VEIL_UNSET && label != only)
            return VEIL_UNSET;
        only = label != VEIL_UNSET ? label : only;
    }
    return only;
}

static gboolean check_sides(const VeilValidation *validation, const VeilOutcomes *outcomes,
                            GError **error)
{
    char *const *classes = validation->model->class_names;
    const guint only = find_only_class(outcomes);
    if (validation->scores.patients == 0)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The outcome “%s” is empty, or holds none of the model’s classes, so "
                           "there is nothing to compare the predictions with."),
                         outcomes->column);
    if (only != VEIL_UNSET)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The outcome “%s” has only one class, “%s”. Validating needs patients "
                           "with and without it."),
                         outcomes->column, classes[only]);
    return validation->scores.cases > 0 ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     _("No patient has the class “%s” in the outcome “%s”. Choose another class to "
                       "look for (--positive)."),
                     classes[validation->positive], outcomes->column);
}

static guint32 count_repeats(const VeilPredictions *predictions, const VeilOutcomes *outcomes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint32 repeats = 0;
    for (guint32 row = 0; row < predictions->table->row_count; row++) {
        const char *cell = veil_table_cell(predictions->table, row, predictions->id_column);
        if (outcomes->labels[row] != VEIL_UNSET && !veil_cell_is_missing(cell))
            repeats += !g_hash_table_add(seen, veil_identifier_key(cell));
    }
    return repeats;
}

static GStrv list_warnings(const VeilPredictions *predictions, const VeilOutcomes *outcomes)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autofree char *unknown = veil_outcomes_quote_unknown(outcomes);
    const guint id = predictions->id_column;
    if (outcomes->missing_rows > 0)
        veil_add_note(warnings,
                      ngettext("%s row has no “%s”, and is left out.",
                               "%s rows have no “%s”, and are left out.", outcomes->missing_rows),
                      veil_number_show_count(outcomes->missing_rows).text, outcomes->column);
    if (outcomes->unknown_rows > 0)
        veil_add_note(warnings,
                      ngettext("%s row is left out, since the model does not know its outcome: %s.",
                               "%s rows are left out, since the model does not know their "
                               "outcomes: %s.",
                               outcomes->unknown_rows),
                      veil_number_show_count(outcomes->unknown_rows).text, unknown);
    if (id != VEIL_UNSET && count_repeats(predictions, outcomes) > 0)
        veil_add_note(warnings,
                      _("The identifier “%s” repeats. Each row counts as a patient, so the "
                        "intervals are too narrow."),
                      predictions->table->columns[id].name);
    for (char **warning = predictions->warnings; *warning != NULL; warning++)
        g_ptr_array_add(warnings, g_strdup(*warning));
    return g_strdupv((GStrv)warnings->pdata);
}

static void add_scores(VeilValidation *validation, const double *risks, const guint8 *is_case,
                       guint32 patients)
{
    validation->threshold = choose_threshold(validation->model, validation->positive);
    validation->scores = veil_risk_scores(risks, is_case, patients);
    validation->observed = find_proportion(validation->scores.cases, patients);
}

VeilValidation *veil_validation_new_of_rehearsal(const VeilReleased *model, const double *risks,
                                                 const guint8 *is_case, guint32 patients,
                                                 VeilJob *job, GError **error)
{
    g_autoptr(VeilValidation) validation = g_atomic_rc_box_new0(VeilValidation);
    validation->model = veil_released_ref(model);
    validation->positive = veil_released_get_risk_class(model);
    validation->is_rehearsal = TRUE;
    add_scores(validation, risks, is_case, patients);
    return add_curves(validation, risks, is_case, job, error) ? g_steal_pointer(&validation) : NULL;
}

VeilValidation *veil_validation_new(const VeilPredictions *predictions,
                                    const VeilOutcomes *outcomes, const char *positive,
                                    gboolean allows_unknown, VeilJob *job, GError **error)
{
    g_autoptr(VeilValidation) validation = g_atomic_rc_box_new0(VeilValidation);
    const VeilReleased *model = validation->model = veil_released_ref(predictions->model);
    if (!choose_positive(validation, positive, error) ||
        (outcomes->unknown_rows > 0 && !allows_unknown && !refuse_unknown(model, outcomes, error)))
        return NULL;
    const guint32 rows = predictions->table->row_count;
    g_autofree double *risks = g_new0(double, rows);
    g_autofree guint8 *is_case = g_new0(guint8, rows);
    guint32 patients = 0;
    for (guint32 row = 0; row < rows; row++) {
        if (outcomes->labels[row] == VEIL_UNSET)
            continue;
        risks[patients] = veil_matrix_row(predictions->probabilities, row)[validation->positive];
        is_case[patients++] = outcomes->labels[row] == validation->positive;
    }
    validation->left_out = rows - patients;
    add_scores(validation, risks, is_case, patients);
    if (!check_sides(validation, outcomes, error) ||
        !add_curves(validation, risks, is_case, job, error))
        return NULL;
    validation->warnings = list_warnings(predictions, outcomes);
    return g_steal_pointer(&validation);
}
