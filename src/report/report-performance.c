/* How good the model and the stand-in are, by their rehearsals. */
#include "base/i18n.h"
#include "methods/list.h"
#include "report/report-parts.h"
#include "validate/validation-figures.h"
#include "validate/validation-summary.h"

enum {
    SIDE_COUNT = 2, /* with privacy and without, as a rehearsal's points */
    LINE_COUNT = VEIL_OVERALL_LINE_COUNT + VEIL_THRESHOLD_RATE_COUNT,
};

/* ---- Rehearsing ---- */

/* The ledger does not keep a network's settings, so its rehearsal cannot be made up for. */
static VeilRehearsal *rehearse_model(const VeilReleased *model, const VeilRows *rows, VeilJob *job)
{
    if (model->weights.method->default_width > 0)
        return NULL;
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    settings.method = veil_method_index(model->weights.method);
    settings.epsilon = model->guarantee.epsilon;
    settings.delta = model->guarantee.delta;
    VeilRehearsal *rehearsal = veil_rehearsal_run(rows, &settings, job, NULL);
    veil_settings_clear(veil_release_settings, &settings);
    return rehearsal;
}

static const VeilRows *get_rows(const VeilReportSource *source)
{
    return source != NULL && source->intake != NULL ? source->intake->rows : NULL;
}

/* A rehearsal that the patients are too few for leaves the report without one. */
static gboolean rehearse(VeilReport *report, const VeilRehearsal *given, VeilJob *job,
                         GError **error)
{
    if (report->of_model != NULL && given != NULL)
        report->rehearsal = veil_rehearsal_ref(given);
    else if (get_rows(report->of_model) != NULL)
        report->rehearsal =
            rehearse_model(report->ledger.released, get_rows(report->of_model), job);
    if (get_rows(report->of_stand_in) != NULL) {
        const VeilGuarantee *guarantee = &report->ledger.stand_in->card->guarantee;
        const VeilStandInRehearsalSettings settings = {.epsilon = guarantee->epsilon,
                                                       .delta = guarantee->delta};
        report->stand_in_rehearsal =
            veil_stand_in_rehearse(get_rows(report->of_stand_in), &settings, job, NULL);
    }
    return veil_job_check(job, error);
}

/* ---- The model ---- */

static VeilValidation *score(const VeilReport *report, guint side, VeilJob *job, GError **error)
{
    const VeilReleased *model = report->ledger.released;
    const VeilStudy *study = report->rehearsal->study;
    const guint32 positive = veil_released_get_risk_class(model);
    g_autofree double *risks = g_new(double, study->cohort->patient_count);
    g_autofree guint8 *is_case = g_new(guint8, study->cohort->patient_count);
    const guint32 count = veil_study_list_risks(study, side, positive, risks, is_case);
    return veil_validation_new_of_rehearsal(model, risks, is_case, count, job, error);
}

/* The AUC is the rehearsal's own, whose interval also holds the luck of the training. */
static void list_lines(const VeilValidation *validation, VeilRate auc, VeilValidationLine *lines)
{
    const VeilFlagging flagging = veil_validation_flag(validation, validation->threshold);
    lines[0] = veil_validation_get_line(validation, 0);
    lines[0].value = veil_number_show_fixed(auc.value, 3);
    g_snprintf(lines[0].interval, sizeof lines[0].interval, _("%s to %s"),
               veil_number_show_fixed(auc.low, 3).text, veil_number_show_fixed(auc.high, 3).text);
    for (VeilThresholdRate rate = 0; rate < VEIL_THRESHOLD_RATE_COUNT; rate++)
        lines[1 + rate] = veil_flagging_get_line(&flagging, rate);
    for (guint i = 1; i < VEIL_OVERALL_LINE_COUNT; i++)
        lines[VEIL_THRESHOLD_RATE_COUNT + i] = veil_validation_get_line(validation, i);
}

static char *show_line(const VeilValidationLine *line)
{
    return line->interval[0] != '\0' ? g_strdup_printf("%s (%s)", line->value.text, line->interval)
                                     : g_strdup(line->value.text);
}

static void tabulate_scores(VeilValidationLine lines[SIDE_COUNT][LINE_COUNT],
                            VeilDocument *document)
{
    const VeilDocumentColumn columns[] = {
        {"", 1, FALSE}, {_("With privacy"), 1, TRUE}, {_("Without privacy"), 1, TRUE}};
    veil_document_begin_table(document, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < LINE_COUNT; i++) {
        const VeilValidationLine *line = &lines[VEIL_REHEARSAL_PRIVATE][i];
        g_autofree char *with = show_line(line);
        g_autofree char *without = show_line(&lines[VEIL_REHEARSAL_PLAIN][i]);
        veil_document_add_row(document, (const char *[]){line->title, with, without});
        veil_document_keep_with_next(document);
    }
    veil_document_add(document, VEIL_TEXT_SMALL,
                      _("An AUC of 0.5 is chance, and 1 a perfect ranking. The mean risk should be "
                        "near the observed share, and the slope near 1. A lower Brier score is "
                        "better."));
}

static gboolean add_model(const VeilReport *report, VeilDocument *document, VeilJob *job,
                          GError **error)
{
    const VeilReleased *model = report->ledger.released;
    const VeilRehearsedClass *scores =
        &report->rehearsal->classes[veil_released_get_risk_class(model)];
    if (isnan(scores->auc.value) || isnan(scores->plain_auc.value)) {
        veil_document_add(document, VEIL_TEXT_BODY,
                          _("Too few patients have this outcome, or the others, to test on."));
        return TRUE;
    }
    g_autoptr(VeilValidation) with = score(report, VEIL_REHEARSAL_PRIVATE, job, error);
    g_autoptr(VeilValidation) without =
        with != NULL ? score(report, VEIL_REHEARSAL_PLAIN, job, error) : NULL;
    if (without == NULL)
        return FALSE;
    g_autofree char *tested = veil_validation_describe_patients(with);
    veil_document_printf(
        document, VEIL_TEXT_INTRODUCTION,
        _("These figures are from a rehearsal, and not from the released file: models were trained "
          "in the same way, and tested on patients whom they had not seen (%s). A patient is "
          "flagged from a risk of %s. Brackets hold 95%% intervals."),
        tested, veil_number_show_percent(with->threshold, 1).text);
    VeilValidationLine lines[SIDE_COUNT][LINE_COUNT];
    list_lines(with, scores->auc, lines[VEIL_REHEARSAL_PRIVATE]);
    list_lines(without, scores->plain_auc, lines[VEIL_REHEARSAL_PLAIN]);
    tabulate_scores(lines, document);

    g_autoptr(VeilFigure) figure =
        veil_validation_figure_new(with, VEIL_VALIDATION_CALIBRATION, with->threshold);
    g_autofree char *verdict = veil_validation_judge(with);
    g_autofree char *caption = g_strdup_printf(_("Calibration, with privacy. %s"), verdict);
    veil_document_add_figure(document, figure, caption);
    return TRUE;
}

/* ---- The stand-in ---- */

static void add_stand_in(const VeilStandInRehearsal *rehearsal, VeilDocument *document)
{
    const char *const terms[VEIL_FINDING_COUNT] = {_("Columns"), _("Correlations"),
                                                   _("Population graph"), _("Prediction")};
    veil_document_add(document, VEIL_TEXT_INTRODUCTION,
                      _("These figures are from a rehearsal, and not from the released file: a "
                        "stand-in was made in the same way, and compared with the real patients."));
    for (VeilStandInFinding finding = 0; finding < VEIL_FINDING_COUNT; finding++) {
        g_autofree char *text = veil_stand_in_rehearsal_tell(rehearsal, finding);
        veil_document_add_fact(document, terms[finding], "%s", text);
    }
}

static void excuse(const VeilReportSource *source, VeilDocument *document)
{
    veil_document_add(document, VEIL_TEXT_BODY,
                      source->match == VEIL_SOURCE_OTHER
                          ? _("It could not be rehearsed, since this is not the table that it was "
                              "made from.")
                          : _("It could not be rehearsed here: the patients are too few, or it is "
                              "a network, whose settings the ledger does not keep."));
}

gboolean veil_report_add_performance(VeilReport *report, const VeilRehearsal *given,
                                     VeilDocument *document, VeilJob *job, GError **error)
{
    if (veil_report_get_source(report) == NULL)
        return TRUE;
    if (!rehearse(report, given, job, error))
        return FALSE;
    const gboolean has_both = report->of_model != NULL && report->of_stand_in != NULL;
    veil_report_begin_part(report, VEIL_REPORT_PERFORMANCE, document);
    if (has_both)
        veil_document_add(document, VEIL_TEXT_SUBHEADING, _("The model"));
    if (report->rehearsal != NULL && !add_model(report, document, job, error))
        return FALSE;
    if (report->rehearsal == NULL && report->of_model != NULL)
        excuse(report->of_model, document);
    if (has_both)
        veil_document_add(document, VEIL_TEXT_SUBHEADING, _("The stand-in"));
    if (report->stand_in_rehearsal != NULL)
        add_stand_in(report->stand_in_rehearsal, document);
    else if (report->of_stand_in != NULL)
        excuse(report->of_stand_in, document);
    return TRUE;
}
