#include "validate/validation-summary.h"

#include "base/i18n.h"
#include "table/cell.h"

enum {
    FEW_PATIENTS = 10 /* on either side, for any verdict */
};

static const char *judge_ranking(const VeilRiskScores *scores)
{
    if (scores->auc_low > 0.5)
        return _("The model ranks these patients better than chance.");
    if (scores->auc_high < 0.5)
        return _("The model ranks these patients worse than chance: check that the classes and "
                 "columns mean the same here.");
    return _("The model may rank these patients no better than chance: the AUC’s interval includes "
             "0.5.");
}

/* A mean counts as wrong only outside the interval of the observed share. */
static char *judge_mean(const VeilValidation *validation)
{
    const double mean = validation->scores.mean_risk;
    const VeilProportion observed = validation->observed;
    return g_strdup_printf(
        mean < observed.low
            ? _("Its risks are too low here: they average %s, and %s were observed.")
        : mean > observed.high
            ? _("Its risks are too high here: they average %s, and %s were observed.")
            : _("Its risks average %s against %s observed, a gap that chance could explain."),
        veil_number_show_percent(mean, 1).text, veil_number_show_percent(observed.value, 1).text);
}

char *veil_validation_judge(const VeilValidation *validation)
{
    const VeilRiskScores *scores = &validation->scores;
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
    const gboolean is_few = MIN(scores->cases, scores->patients - scores->cases) < FEW_PATIENTS;
    g_autofree char *too_few = g_strdup_printf(
        _("These patients are too few to tell: it takes at least %d with the outcome and %d "
          "without."),
        FEW_PATIENTS, FEW_PATIENTS);
    g_autofree char *of_mean = judge_mean(validation);
    g_strv_builder_add(sentences, is_few ? too_few : judge_ranking(scores));
    if (!veil_released_gives_risks(validation->model)) {
        g_strv_builder_add(sentences, veil_scores_notice());
    } else if (!is_few) {
        g_strv_builder_add(sentences, of_mean);
        if (scores->auc_low > 0.5 && scores->slope_high < 1)
            g_strv_builder_add(sentences, _("They differ more between patients than they should."));
        if (scores->auc_low > 0.5 && scores->slope_low > 1)
            g_strv_builder_add(sentences, _("They differ less between patients than they should."));
    }
    g_auto(GStrv) list = g_strv_builder_end(sentences);
    return g_strjoinv(" ", list);
}

char *veil_validation_describe_patients(const VeilValidation *validation)
{
    g_autofree char *outcome = veil_cell_abridge(validation->model->outcome);
    g_autofree char *name = veil_cell_abridge(validation->model->class_names[validation->positive]);
    /* Translators: such as "200 patients, 31 with death = yes". There are always two or more. */
    return g_strdup_printf(_("%s patients, %s with %s = %s"),
                           veil_number_show_count(validation->scores.patients).text,
                           veil_number_show_count(validation->scores.cases).text, outcome, name);
}

const char *veil_validation_notice(void)
{
    return _("These figures are exact, not private: the model’s ε does not cover these patients.");
}

/* A `low` of NaN means no interval. */
static VeilValidationLine make_line(const char *title, const char *meaning, VeilProportion figure,
                                    VeilNumberText (*show)(double, int), int decimals)
{
    VeilValidationLine line = {title, meaning, show(figure.value, decimals), ""};
    if (!isnan(figure.low))
        /* Translators: the ends of an interval. */
        g_snprintf(line.interval, sizeof line.interval, _("%s to %s"),
                   show(figure.low, decimals).text, show(figure.high, decimals).text);
    return line;
}

VeilValidationLine veil_validation_get_line(const VeilValidation *validation, guint index)
{
    const VeilRiskScores *scores = &validation->scores;
    const VeilValidationLine lines[VEIL_OVERALL_LINE_COUNT] = {
        make_line(_("AUC"),
                  _("How often a patient with the outcome ranks above one without: 0.5 is chance"),
                  (VeilProportion){scores->auc, scores->auc_low, scores->auc_high},
                  veil_number_show_fixed, 3),
        make_line(veil_released_gives_risks(validation->model) ? _("Mean risk") : _("Mean score"),
                  _("The model’s average over these patients"),
                  (VeilProportion){scores->mean_risk, NAN, NAN}, veil_number_show_percent, 1),
        make_line(_("Observed"), _("The share of these patients who have the outcome"),
                  validation->observed, veil_number_show_percent, 1),
        make_line(
            _("Calibration slope"),
            _("1 is right; below 1 the model is too sure, and above 1 too cautious"),
            (VeilProportion){scores->calibration_slope, scores->slope_low, scores->slope_high},
            veil_number_show_fixed, 2),
        make_line(_("Brier score"), _("The mean squared error: lower is better"),
                  (VeilProportion){scores->brier, NAN, NAN}, veil_number_show_fixed, 3),
    };
    return lines[index];
}

VeilValidationLine veil_flagging_get_line(const VeilFlagging *flagging, VeilThresholdRate rate)
{
    static const char *const texts[VEIL_THRESHOLD_RATE_COUNT][2] = {
        {N_("Sensitivity"), N_("Of the patients with the outcome, the share who are flagged")},
        {N_("Specificity"),
         N_("Of the patients without the outcome, the share who are not flagged")},
        {N_("Positive predictive value"),
         N_("Of the flagged patients, the share who have the outcome")},
        {N_("Negative predictive value"),
         N_("Of the patients not flagged, the share who do not have the outcome")},
    };
    return make_line(_(texts[rate][0]), _(texts[rate][1]), flagging->rates[rate],
                     veil_number_show_percent, 1);
}

char *veil_flagging_describe(const VeilFlagging *flagging)
{
    const VeilOutcomeCounts *counts = &flagging->counts;
    return g_strdup_printf(ngettext("It finds %s of %s, with %s false alarm.",
                                    "It finds %s of %s, with %s false alarms.",
                                    counts->false_alarms),
                           veil_number_show_count(counts->found).text,
                           veil_number_show_count(counts->found + counts->missed).text,
                           veil_number_show_count(counts->false_alarms).text);
}
