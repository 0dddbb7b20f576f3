#include "base/i18n.h"
#include "cli/cohort-options.h"
#include "cli/commands.h"
#include "cli/figure-options.h"
#include "cli/output.h"
#include "cohort/recipe.h"
#include "validate/validation-figures.h"
#include "validate/validation-summary.h"

typedef struct {
    VeilValidationSettings validation;
    GStrv matches;
    double threshold;
    gboolean allows_mismatch;
    guint shown;
    VeilFigureOptions figure;
    VeilTableSettings table;
} Options;

static const VeilSetting settings[] = {
    {.name = "threshold",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(Options, threshold),
     .flags = VEIL_SETTING_ABOVE_MIN | VEIL_SETTING_BELOW_MAX,
     .max = 1,
     .placeholder = "T",
     .help = N_("Flag a patient whose risk or score reaches this (default: the model’s)")},
    {.name = "allow-mismatch",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, allows_mismatch),
     .help = N_("Go on even if a column seems to be in another unit, and leave out outcomes that "
                "the model does not know")},
    {.name = "figure",
     .type = VEIL_SETTING_CHOICE,
     .offset = offsetof(Options, shown),
     .fallback = "roc",
     .choice = veil_validation_figure_name_at,
     .placeholder = "NAME",
     .help = N_("Which figure to draw")},
    {0},
};

/* ---- JSON ---- */

static void add_estimate(JsonBuilder *json, const char *name, VeilProportion figure)
{
    g_autofree char *low = g_strconcat(name, "_low", NULL);
    g_autofree char *high = g_strconcat(name, "_high", NULL);
    veil_json_add_number(json, name, figure.value);
    veil_json_add_number(json, low, figure.low);
    veil_json_add_number(json, high, figure.high);
}

static void add_benefit(JsonBuilder *json, VeilNetBenefit benefit)
{
    veil_json_add_number(json, "threshold", benefit.threshold);
    veil_json_add_number(json, "net_benefit", benefit.of_model);
    veil_json_add_number(json, "treat_all", benefit.of_treating_all);
}

static void add_rates(JsonBuilder *json, const char *name, const VeilRoc *roc,
                      double (*get_rate)(const VeilRoc *, guint32))
{
    veil_json_begin_array(json, name);
    for (guint32 i = 0; i < roc->count; i++)
        json_builder_add_double_value(json, get_rate(roc, i));
    json_builder_end_array(json);
}

static void add_curves(const VeilValidation *validation, JsonBuilder *json)
{
    veil_json_begin_object(json, "roc");
    add_rates(json, "fpr", &validation->roc, veil_roc_fpr);
    add_rates(json, "tpr", &validation->roc, veil_roc_tpr);
    json_builder_end_object(json);
    veil_json_begin_array(json, "calibration");
    for (guint i = 0; i < validation->group_count; i++) {
        json_builder_begin_object(json);
        veil_json_add_count(json, "patients", validation->groups[i].patients);
        veil_json_add_number(json, "mean_risk", validation->groups[i].mean_risk);
        add_estimate(json, "observed", validation->groups[i].observed);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    veil_json_begin_array(json, "decision_curve");
    for (int i = 0; i < VEIL_DECISION_POINTS; i++) {
        json_builder_begin_object(json);
        add_benefit(json, validation->benefits[i]);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

static void add_json(const VeilValidation *validation, const VeilFlagging *flagging,
                     JsonBuilder *json)
{
    static const char *const rate_names[VEIL_THRESHOLD_RATE_COUNT] = {"sensitivity", "specificity",
                                                                      "ppv", "npv"};
    const VeilRiskScores *scores = &validation->scores;
    veil_json_add_count(json, "patients", scores->patients);
    veil_json_add_count(json, "cases", scores->cases);
    veil_json_add_count(json, "left_out", validation->left_out);
    veil_json_add_text(json, "positive", validation->model->class_names[validation->positive]);
    veil_json_add_flag(json, "gives_risks", veil_released_gives_risks(validation->model));
    add_estimate(json, "auc", (VeilProportion){scores->auc, scores->auc_low, scores->auc_high});
    veil_json_add_number(json, "brier", scores->brier);
    veil_json_add_number(json, "mean_risk", scores->mean_risk);
    add_estimate(json, "observed", validation->observed);
    add_estimate(
        json, "calibration_slope",
        (VeilProportion){scores->calibration_slope, scores->slope_low, scores->slope_high});
    add_benefit(json, flagging->benefit);
    for (int rate = 0; rate < VEIL_THRESHOLD_RATE_COUNT; rate++)
        add_estimate(json, rate_names[rate], flagging->rates[rate]);
    veil_json_add_count(json, "found", flagging->counts.found);
    veil_json_add_count(json, "missed", flagging->counts.missed);
    veil_json_add_count(json, "false_alarms", flagging->counts.false_alarms);
    veil_json_add_count(json, "cleared", flagging->counts.cleared);
    add_curves(validation, json);
}

/* ---- Text ---- */

static void add_row(VeilTextTable *table, const char *title, const char *value,
                    const char *interval)
{
    veil_text_table_add(table, title);
    veil_text_table_add(table, value);
    veil_text_table_add(table, interval);
}

static void add_line(VeilTextTable *table, VeilValidationLine line)
{
    add_row(table, line.title, line.value.text, line.interval);
}

static void append_text(const VeilValidation *validation, const VeilFlagging *flagging,
                        GString *text)
{
    g_autofree char *patients = veil_validation_describe_patients(validation);
    g_autofree char *verdict = veil_validation_judge(validation);
    g_autofree char *counts = veil_flagging_describe(flagging);
    g_autoptr(VeilTextTable) table = veil_text_table_new("lrl");
    /* xgettext:no-c-format */
    const char *interval = _("95% interval");
    add_row(table, "", _("Value"), interval);
    for (guint i = 0; i < VEIL_OVERALL_LINE_COUNT; i++)
        add_line(table, veil_validation_get_line(validation, i));
    add_row(table, _("Threshold"), veil_number_show_percent(flagging->benefit.threshold, 1).text,
            "");
    for (int rate = 0; rate < VEIL_THRESHOLD_RATE_COUNT; rate++)
        add_line(table, veil_flagging_get_line(flagging, rate));

    veil_text_append_paragraph(text, "", patients);
    veil_text_table_append_to(table, g_string_append_c(text, '\n'));
    veil_text_append_paragraph(g_string_append_c(text, '\n'), "", verdict);
    veil_text_append_paragraph(text, "", counts);
    veil_text_append_paragraph(g_string_append_c(text, '\n'), "", veil_validation_notice());
}

/* ---- The command ---- */

/* A recipe was merged as for new patients, without its outcome and the steps that shape it. */
static gboolean merge_recipe_outcome(VeilInvocation *invocation, GError **error)
{
    Options *options = invocation->options;
    VeilCohortSettings cohort;
    veil_settings_init(veil_cohort_settings, &cohort);
    const gboolean is_merged = veil_recipe_merge(invocation->recipe, &options->table, &cohort,
                                                 (const char *const *)invocation->given, error);
    if (options->validation.label == NULL)
        options->validation.label = g_steal_pointer(&cohort.label);
    veil_settings_clear(veil_cohort_settings, &cohort);
    return is_merged;
}

static VeilValidation *validate(const VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    const VeilPredictionRequest request = {invocation->operands[1], &options->table,
                                           options->allows_mismatch, options->matches};
    g_autoptr(VeilReleased) model = veil_released_load(invocation->operands[0], job, error);
    g_autoptr(VeilPredictions) predictions =
        model != NULL ? veil_released_predict(model, &request, job, error) : NULL;
    g_autoptr(VeilOutcomes) outcomes =
        predictions != NULL ? veil_outcomes_read(predictions, &options->validation, job, error)
                            : NULL;
    return outcomes != NULL
               ? veil_validation_new(predictions, outcomes, options->validation.positive,
                                     options->allows_mismatch, job, error)
               : NULL;
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    if (!veil_figure_options_check(&options->figure, error) ||
        (invocation->recipe != NULL && !merge_recipe_outcome(invocation, error)))
        return FALSE;
    g_autoptr(VeilValidation) validation = validate(invocation, job, error);
    if (validation == NULL)
        return FALSE;
    veil_invocation_warn(invocation, validation->warnings);
    const double threshold = isnan(options->threshold) ? validation->threshold : options->threshold;
    const VeilFlagging flagging = veil_validation_flag(validation, threshold);
    add_json(validation, &flagging, invocation->json);
    append_text(validation, &flagging, invocation->text);
    g_autoptr(VeilFigure) figure =
        veil_validation_figure_new(validation, options->shown, threshold);
    return veil_figure_options_save(&options->figure, figure, error);
}

const VeilCommand veil_validate_command = {
    .name = "validate",
    .usage = "MODEL TABLE",
    .summary = N_("Test a released model on a table that has the outcome"),
    .min_operands = 2,
    .max_operands = 2,
    .options_size = sizeof(Options),
    .groups = {{veil_match_settings, offsetof(Options, matches)},
               {veil_validation_settings, offsetof(Options, validation)},
               {settings, 0},
               VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure)),
               {veil_table_settings, offsetof(Options, table)}},
    .outputs = {VEIL_FIGURE_OUTPUTS(VEIL_CHART_START)},
    .run = run,
};
