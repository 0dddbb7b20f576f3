#include "release/predict.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/cohort-options.h"
#include "cli/commands.h"
#include "cli/output.h"

typedef struct {
    VeilTableSettings table;
    GStrv matches;
    char *csv;
    gboolean allows_mismatch;
} Options;

static const VeilSetting settings[] = {
    {.name = "csv",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, csv),
     .placeholder = "FILE",
     .help = N_("Write each patient’s prediction, and the risk or score of each class")},
    {.name = "allow-mismatch",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, allows_mismatch),
     .help = N_("Predict even if a column is empty, or seems to be in another unit")},
    {0},
};

static void add_json(const VeilPredictions *predictions, JsonBuilder *json)
{
    const VeilReleased *model = predictions->model;
    veil_json_add_texts(json, "classes", (const char *const *)model->class_names);
    veil_json_add_flag(json, "gives_risks", veil_released_gives_risks(model));
    veil_json_begin_array(json, "predictions");
    for (guint32 row = 0; row < predictions->table->row_count; row++)
        json_builder_add_string_value(json, model->class_names[predictions->classes[row]]);
    json_builder_end_array(json);
    veil_json_begin_array(json, "probabilities");
    for (guint32 row = 0; row < predictions->table->row_count; row++) {
        json_builder_begin_array(json);
        for (guint32 label = 0; label < model->class_count; label++)
            json_builder_add_double_value(json,
                                          veil_matrix_row(predictions->probabilities, row)[label]);
        json_builder_end_array(json);
    }
    json_builder_end_array(json);
}

static void append_text(const VeilPredictions *predictions, GString *text)
{
    const VeilReleased *model = predictions->model;
    const VeilTable *table = predictions->table;
    const guint id = predictions->id_column;
    /* Where no class stands out, each row quotes the one that was predicted. */
    const gboolean quotes_one = model->class_count == 2 || model->decision.positive != VEIL_UNSET;
    const guint32 quoted = veil_released_get_risk_class(model);
    const gboolean gives_risks = veil_released_gives_risks(model);
    g_autofree char *heading =
        quotes_one ? g_strdup_printf(gives_risks ? _("Risk of “%s”") : _("Score for “%s”"),
                                     model->class_names[quoted])
                   : g_strdup(gives_risks ? _("Probability") : C_("of a patient", "Score"));
    g_autoptr(VeilTextTable) lines = veil_text_table_new("llr");
    veil_text_table_add(lines, id != VEIL_UNSET ? table->columns[id].name : _("Row"));
    veil_text_table_add(lines, model->outcome);
    veil_text_table_add(lines, heading);
    for (guint32 row = 0; row < table->row_count; row++) {
        const guint32 label = predictions->classes[row];
        const float *shares = veil_matrix_row(predictions->probabilities, row);
        veil_text_table_add(lines, id != VEIL_UNSET ? veil_table_cell(table, row, id)
                                                    : veil_number_show_count(row + 1).text);
        veil_text_table_add(lines, model->class_names[label]);
        veil_text_table_add(lines,
                            veil_number_show_percent(shares[quotes_one ? quoted : label], 1).text);
    }
    veil_text_table_append_to(lines, text);
    g_autofree char *explanation = veil_predictions_explain(predictions);
    if (*explanation != '\0')
        veil_text_append_paragraph(g_string_append_c(text, '\n'), "", explanation);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(VeilReleased) model = veil_released_load(invocation->operands[0], job, error);
    const VeilPredictionRequest request = {invocation->operands[1], &options->table,
                                           options->allows_mismatch, options->matches};
    g_autoptr(VeilPredictions) predictions =
        model != NULL ? veil_released_predict(model, &request, job, error) : NULL;
    if (predictions == NULL)
        return FALSE;
    veil_invocation_warn(invocation, predictions->warnings);
    if (invocation->common.json)
        add_json(predictions, invocation->json);
    else
        append_text(predictions, invocation->text);
    g_autofree char *csv = options->csv != NULL ? veil_predictions_to_csv(predictions) : NULL;
    return csv == NULL ||
           veil_file_write(options->csv, csv, strlen(csv), VEIL_FILE_PATIENT_DATA, error);
}

const VeilCommand veil_predict_command = {
    .name = "predict",
    .usage = "MODEL TABLE",
    .summary = N_("Apply a released model to a table, matching columns by name"),
    .min_operands = 2,
    .max_operands = 2,
    .options_size = sizeof(Options),
    .groups = {{settings, 0},
               {veil_match_settings, offsetof(Options, matches)},
               {veil_table_settings, offsetof(Options, table)}},
    .outputs = {{.option = "csv", .start = VEIL_PREDICTIONS_START}},
    .run = run,
};
