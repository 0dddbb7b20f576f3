#include "release/predict.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"
#include "cohort/open.h"
#include "learn/activation.h"
#include "ranges/declared.h"
#include "ranges/shaping.h"
#include "release/mismatch.h"

enum {
    NAMED_AT_MOST = 8
};

void veil_predictions_free(VeilPredictions *predictions)
{
    if (predictions == NULL)
        return;
    veil_released_unref(predictions->model);
    veil_matching_unref(predictions->matching);
    veil_table_unref(predictions->table);
    veil_matrix_clear(&predictions->probabilities);
    g_free(predictions->classes);
    g_strfreev(predictions->warnings);
    g_free(predictions);
}

/* The cells are judged as a release judges them. */
static VeilTable *shape_table(const VeilTable *file, const VeilRanges *dictionary,
                              VeilMisfits *misfits, VeilJob *job, GError **error)
{
    const VeilShapingRules rules = {.ranges = dictionary, .misfits = misfits};
    g_autoptr(VeilTable) table = veil_table_shape_by_ranges(file, &rules, job, error);
    if (table == NULL)
        return NULL;
    if (table->row_count > 0)
        return g_steal_pointer(&table);
    return veil_fail_null(
        error, VEIL_ERROR_INPUT,
        _("No row of “%s” is left to predict for. Change the conditions or remove them."),
        table->name);
}

static VeilRows *read_rows(VeilPredictions *predictions, const VeilRanges *dictionary,
                           VeilMisfits *misfits, gboolean allows_mismatch, VeilJob *job,
                           GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    VeilMismatchSearch search = {.model = predictions->model, .findings = warnings};
    const VeilDeclaration declaration = {.ranges = dictionary,
                                         .outcome = VEIL_UNSET,
                                         .misfits = misfits,
                                         .review = veil_mismatch_review,
                                         .review_data = &search};
    g_autoptr(VeilRows) rows = veil_table_declare(predictions->table, &declaration, job, error);
    if (rows == NULL || (!allows_mismatch && !veil_mismatch_refuse(&search, misfits, error)))
        return NULL;
    for (char **note = predictions->table->notes; *note != NULL; note++)
        g_ptr_array_add(warnings, g_strdup(*note));
    veil_misfits_warn(misfits, warnings);
    predictions->warnings = g_strdupv((GStrv)warnings->pdata);
    return g_steal_pointer(&rows);
}

static gboolean apply_model(VeilPredictions *predictions, const VeilRows *rows, VeilJob *job,
                            GError **error)
{
    const VeilReleased *model = predictions->model;
    g_autoptr(VeilCohort) patients = veil_cohort_new_from_rows(rows);
    patients->class_count = model->class_count;
    g_autoptr(VeilModel) network = veil_weights_make_model(&model->weights, patients, job, error);
    const VeilMatrix probabilities = predictions->probabilities =
        veil_matrix_new(patients->patient_count, model->class_count);
    if (network == NULL || !veil_model_predict(network, NULL, probabilities, job, error))
        return FALSE;
    veil_softmax(probabilities, probabilities);
    predictions->classes = g_new(guint32, patients->patient_count);
    for (guint32 row = 0; row < patients->patient_count; row++)
        predictions->classes[row] =
            veil_decide(model->decision, veil_matrix_row(probabilities, row), model->class_count);
    return TRUE;
}

VeilPredictions *veil_matching_predict(const VeilMatching *matching, gboolean allows_mismatch,
                                       VeilJob *job, GError **error)
{
    g_autoptr(VeilRanges) dictionary = veil_matching_make_dictionary(matching, error);
    g_autoptr(VeilMisfits) misfits = veil_misfits_new();
    VeilTable *table = dictionary != NULL
                           ? shape_table(matching->table->file, dictionary, misfits, job, error)
                           : NULL;
    if (table == NULL)
        return NULL;
    g_autoptr(VeilPredictions) predictions = g_new(VeilPredictions, 1);
    *predictions = (VeilPredictions){.model = veil_released_ref(matching->model),
                                     .matching = veil_matching_ref(matching),
                                     .table = table,
                                     .id_column = veil_cohort_suggest_identifier(table)};
    g_autoptr(VeilRows) rows =
        read_rows(predictions, dictionary, misfits, allows_mismatch, job, error);
    return rows != NULL && apply_model(predictions, rows, job, error)
               ? g_steal_pointer(&predictions)
               : NULL;
}

VeilPredictions *veil_released_predict_bytes(const VeilReleased *model, GBytes *bytes,
                                             const VeilPredictionRequest *request, VeilJob *job,
                                             GError **error)
{
    g_autoptr(VeilMatching) matching = veil_matching_read(
        model, bytes, request->source, request->table, request->matches, job, error);
    return matching != NULL ? veil_matching_predict(matching, request->allows_mismatch, job, error)
                            : NULL;
}

VeilPredictions *veil_released_predict(const VeilReleased *model,
                                       const VeilPredictionRequest *request, VeilJob *job,
                                       GError **error)
{
    g_autoptr(GBytes) bytes = veil_cohort_read_source(request->source, job, error);
    return bytes != NULL ? veil_released_predict_bytes(model, bytes, request, job, error) : NULL;
}

char *veil_predictions_explain(const VeilPredictions *predictions)
{
    const VeilReleased *model = predictions->model;
    const gboolean gives_risks = veil_released_gives_risks(model);
    GString *text = g_string_new(NULL);
    if (!isnan(model->decision.threshold))
        g_string_printf(text,
                        gives_risks ? _("“%s” is predicted where its risk is %s or more.")
                                    : _("“%s” is predicted where its score is %s or more."),
                        model->class_names[veil_released_get_risk_class(model)],
                        veil_number_show_percent(model->decision.threshold, 1).text);
    if (!gives_risks)
        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", veil_scores_notice());
    g_autoptr(GString) hashed = g_string_new(NULL);
    for (guint i = 0, count = 0; i < model->dictionary->rows->len && count <= NAMED_AT_MOST; i++) {
        const VeilRange *range = veil_ranges_get(model->dictionary, i);
        if (veil_range_is_hashed(range))
            g_string_append_printf(hashed, "%s%s", hashed->len > 0 ? ", " : "",
                                   count++ < NAMED_AT_MOST ? range->column : "…");
    }
    if (hashed->len > 0)
        g_string_append_printf(g_string_append(text, text->len > 0 ? " " : ""),
                               _("The model lists no values for these columns, so it cannot notice "
                                 "a spelling that differs from its makers’: %s."),
                               hashed->str);
    return g_string_free(text, FALSE);
}

const char *veil_scores_notice(void)
{
    return _("This older model gives scores, which do not say how likely the outcome is.");
}

char *veil_predictions_to_csv(const VeilPredictions *predictions)
{
    const VeilReleased *model = predictions->model;
    const VeilTable *table = predictions->table;
    const guint id = predictions->id_column;
    GString *csv = g_string_new(NULL);
    veil_csv_append_text(csv, "row");
    if (id != VEIL_UNSET)
        veil_csv_append_text(csv, table->columns[id].name);
    veil_csv_append_text(csv, "prediction");
    for (char **name = model->class_names; *name != NULL; name++) {
        g_autofree char *heading = g_strconcat("probability_", *name, NULL);
        veil_csv_append_text(csv, heading);
    }
    g_string_append_c(csv, '\n');
    for (guint32 row = 0; row < table->row_count; row++) {
        veil_csv_append_number(csv, row + 1);
        if (id != VEIL_UNSET)
            veil_csv_append_text(csv, veil_table_cell(table, row, id));
        veil_csv_append_text(csv, model->class_names[predictions->classes[row]]);
        for (guint32 label = 0; label < model->class_count; label++)
            veil_csv_append_number(
                csv, round(1e6 * veil_matrix_row(predictions->probabilities, row)[label]) / 1e6);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}
