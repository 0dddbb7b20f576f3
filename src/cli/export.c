#include "export/export.h"
#include "base/error.h"
#include "base/i18n.h"
#include "cli/commands.h"
#include "cli/figure-options.h"
#include "cli/output.h"
#include "release/release-figures.h"

typedef struct {
    char *output;
    VeilFigureOptions figure;
} Options;

static const VeilSetting settings[] = {
    {.name = "output",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, output),
     .placeholder = "FILE",
     .help = N_("A calculator (.html), or a scorer for Python (.py) or R (.R)")},
    {0},
};

static gboolean save_figure(const VeilReleased *model, const VeilFigureOptions *options,
                            GError **error)
{
    if (!veil_figure_options_wanted(options))
        return TRUE;
    g_autoptr(VeilFigure) figure = veil_model_figure_new(model);
    if (figure == NULL)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("A model of %s has no figure. Leave out --plot and --csv."),
                         model->weights.method->name);
    return veil_figure_options_save(options, figure, error);
}

static gboolean check_options(const Options *options, GError **error)
{
    VeilExportFormat format = VEIL_EXPORT_CALCULATOR;
    if (options->output == NULL && !veil_figure_options_wanted(&options->figure))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Say what to write: a calculator or a scorer (-o), or the figure of "
                           "what the model learnt (--plot)."));
    return (options->output == NULL ||
            veil_export_format_for_path(options->output, &format, error)) &&
           veil_figure_options_check(&options->figure, error);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    if (!check_options(options, error))
        return FALSE;
    g_autoptr(VeilReleased) model = veil_released_load(invocation->operands[0], job, error);
    if (model == NULL || !save_figure(model, &options->figure, error) ||
        (options->output != NULL && !veil_export_save(model, options->output, error)))
        return FALSE;
    const char *positive = model->class_names[veil_released_get_risk_class(model)];
    const gboolean gives_risks = veil_released_gives_risks(model);
    g_autofree char *summary = g_strdup_printf(
        gives_risks ? _("The model gives the risk that “%s” is “%s”. What was written comes from "
                        "the model file alone, and is as safe to share.")
                    : _("This older model gives a score, not a risk, that “%s” is “%s”. What was "
                        "written comes from the model file alone, and is as safe to share."),
        model->outcome, positive);
    veil_text_append_paragraph(invocation->text, "", summary);
    veil_json_add_text(invocation->json, "outcome", model->outcome);
    veil_json_add_text(invocation->json, "positive", positive);
    veil_json_add_flag(invocation->json, "gives_risks", gives_risks);
    return TRUE;
}

const VeilCommand veil_export_command = {
    .name = "export",
    .usage = "MODEL -o FILE",
    .summary = N_("Turn a released model into a calculator, or a scorer for Python or R"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{settings, 0}, VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure))},
    .outputs = {{.option = "output", .start = VEIL_EXPORT_START},
                VEIL_FIGURE_OUTPUTS(VEIL_MODEL_FIGURE_START)},
    .run = run,
};
