/* A model file: loaded, applied to a table, shown and saved again. */
#include "fuzz.h"

#include "release/predict.h"
#include "release/release-figures.h"

#include <math.h>

static void predict(const VeilReleased *model)
{
    GError *error = NULL;
    g_autoptr(GBytes) ward = veil_fuzz_load_ward();
    const VeilPredictionRequest request = {.source = "ward.csv", .allows_mismatch = TRUE};
    g_autoptr(VeilPredictions) predictions =
        veil_released_predict_bytes(model, ward, &request, NULL, &error);
    if (!VEIL_FUZZ_TRY(predictions, &error))
        return;
    for (guint32 row = 0; row < predictions->table->row_count; row++) {
        g_assert_cmpuint(predictions->classes[row], <, model->class_count);
        for (guint32 label = 0; label < model->class_count; label++)
            g_assert_true(isfinite(veil_matrix_row(predictions->probabilities, row)[label]));
    }
    veil_fuzz_take_text(veil_predictions_to_csv(predictions));
}

static void run(const VeilFuzzInput *input)
{
    GError *error = NULL;
    g_autoptr(VeilReleased) model = veil_released_from_text(
        g_bytes_get_data(input->file, NULL), g_bytes_get_size(input->file), "model", &error);
    if (!VEIL_FUZZ_TRY(model, &error))
        return;
    veil_fuzz_accepted++;
    predict(model);
    veil_fuzz_take_text(veil_released_describe_promise(model));
    for (guint32 truth = 0; truth < model->class_count; truth++)
        for (guint32 named = 0; named < model->class_count; named++)
            veil_released_count(model, truth, named);
    veil_fuzz_take_figure(veil_anchors_figure_new(model), veil_fuzz_is_due(input, 0, 4));
    veil_fuzz_take_text(veil_released_to_text(model));
}

const VeilFuzzTarget veil_fuzz_model = {.name = "model", .run = run};
