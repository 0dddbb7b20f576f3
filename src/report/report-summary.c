/* The report's first page: the board's questions, and which pages must be kept in confidence. */
#include "base/i18n.h"
#include "base/number.h"
#include "report/report-parts.h"

#include <math.h>

static void answer_data(const VeilReport *report, GString *text)
{
    const VeilCohort *cohort = report->findings->cohort;
    const VeilReportPatients *patients = &report->patients;
    if (patients->labels == NULL) {
        VEIL_SAY(text, "%s", _("No table of patients was opened."));
        return;
    }
    VEIL_SAY(text, _("“%s”. Rows: %s. Columns used to predict: %s."),
             veil_report_shorten(cohort != NULL ? cohort->name : report->ledger.account->name).text,
             veil_number_show_count(patients->count).text,
             veil_number_show_count(patients->column_count).text);
    if (patients->outcome != NULL)
        VEIL_SAY(text, _("The outcome to predict is “%s”."),
                 veil_report_shorten(patients->outcome).text);
    if (patients->source == NULL && veil_cohort_is_made_up(cohort))
        VEIL_SAY(text, "%s", _("These patients are made up."));
    else if (patients->are_rows)
        VEIL_SAY(
            text, "%s",
            _("Some patients have several rows, so any protection is for each row, not for each "
              "person."));
    else
        VEIL_SAY(text, "%s", _("Each row is taken to be one patient."));
}

static void list_shared(const VeilReportLedger *ledger, GString *text)
{
    if (ledger->released != NULL)
        VEIL_SAY(text, _("A prediction model (%s), made on %.10s."),
                 ledger->released->weights.method->name, ledger->released->date);
    if (ledger->stand_in != NULL)
        VEIL_SAY(text,
                 _("A stand-in, made on %.10s: a table of %s made-up patients, which is a noisy "
                   "count of the real ones."),
                 ledger->stand_in->card->date,
                 veil_number_show_count(ledger->stand_in->card->rows).text);
    VEIL_SAY(text, "%s", _("No patient’s row and no exact count is shared."));
}

static void answer_sharing(const VeilReport *report, GString *text)
{
    const VeilReportLedger *ledger = &report->ledger;
    if (veil_report_get_source(report) != NULL)
        list_shared(ledger, text);
    else if (veil_report_count_releases(ledger) > 0)
        VEIL_SAY(text, "%s",
                 _("There is no finished release under this cohort’s name, but the ledger has been "
                   "charged for these patients. The privacy card lists the charges."));
    else if (report->others->len > 0)
        VEIL_SAY(text, _("Nothing has been released as “%s”."),
                 veil_report_shorten(ledger->account->name).text);
    else
        VEIL_SAY(
            text, "%s",
            _("Nothing has been released, as far as the ledger on this computer shows. This report "
              "describes only what the data holder has explored."));
    if (report->has_other_tables && report->has_real_patients)
        VEIL_SAY(text, "%s",
                 _("The ledger does hold releases of other tables, and cannot tell whether those "
                   "had any of the same patients."));
    if (report->is_named_by_hand)
        VEIL_SAY(
            text,
            _("The data holder chose the ledger’s entry “%s”, which was not made from this exact "
              "table."),
            veil_report_shorten(ledger->account->name).text);
}

static void answer_protection(const VeilReport *report, GString *text)
{
    const VeilReportLedger *ledger = &report->ledger;
    if (veil_report_count_releases(ledger) == 0) {
        VEIL_SAY(
            text, "%s",
            _("None is claimed. A release would add secret random noise while a model learns, to "
              "limit what it reveals about any one patient (differential privacy). Each ε in this "
              "report is only what one such run would cost."));
        return;
    }
    const guint count = veil_report_count_releases(ledger);
    VEIL_SAY(text,
             ngettext("Secret random noise limits what is revealed about any one patient "
                      "(differential privacy). The ledger has %u release of these patients, at %s.",
                      "Secret random noise limits what is revealed about any one patient "
                      "(differential privacy). The ledger has %u releases of these patients, which "
                      "together total %s.",
                      count),
             count,
             veil_report_show_loss(ledger->account->epsilon_total, ledger->account->delta).text);
    g_autofree char *odds = veil_report_describe_odds(ledger);
    VEIL_SAY(text, "%s", odds);
}

static void describe_study(const VeilReport *report, GString *text)
{
    const VeilStudy *study = veil_report_get_result(report, &veil_trade_off_analysis);
    const VeilReleased *released = report->ledger.released;
    const VeilScore score = veil_score_for_cohort(study->cohort);
    const VeilStudyPoint *noisy =
        released != NULL ? veil_report_find_rehearsal(report, released->guarantee.epsilon) : NULL;
    const VeilStudyPoint *plain = veil_report_find_rehearsal(report, INFINITY);
    if (noisy != NULL && plain != NULL) {
        g_autofree char *with = veil_score_show(score, noisy->scores[score]);
        g_autofree char *without = veil_score_show(score, plain->scores[score]);
        g_string_append_printf(
            text,
            _("In the data holder’s study (%s), the same method scored %s at the "
              "same ε, and %s without privacy."),
            veil_score_title(score), with, without);
        return;
    }
    g_autofree char *summary = veil_study_summarise(study, score);
    /* Translators: a score such as "Accuracy", and a sentence. */
    g_string_append_printf(text, _("From the data holder’s study (%s): %s"),
                           veil_score_title(score), summary);
    if (released != NULL && noisy == NULL)
        VEIL_SAY(text, "%s", _("That study did not try the released method at the released ε."));
}

/* Takes `paragraph`. */
static void add_paragraph(GString *text, char *paragraph)
{
    g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", paragraph);
    g_free(paragraph);
}

static char *judge_stand_in(const VeilStandInCard *card)
{
    const VeilStandInQuality quality = veil_report_advise(card).quality;
    return g_strdup_printf(_("%s It serves for exploring, and not for significance tests."),
                           quality == VEIL_QUALITY_FAIR ? _("The stand-in keeps the main patterns.")
                           : quality == VEIL_QUALITY_ROUGH
                               ? _("The stand-in is rough: only strong patterns survive.")
                               : _("The stand-in’s correlations are mostly noise."));
}

static void answer_cost(const VeilReport *report, GString *text)
{
    const VeilReleased *model = report->ledger.released;
    if (report->rehearsal != NULL) {
        g_autofree char *worth =
            veil_rehearsal_describe_worth(report->rehearsal, veil_released_get_risk_class(model));
        VEIL_SAY(text, _("The model, in its rehearsal: %s"), worth);
    } else if (model != NULL) {
        add_paragraph(text, veil_report_describe_test(model));
    }
    if (report->ledger.stand_in != NULL)
        add_paragraph(text, judge_stand_in(report->ledger.stand_in->card));
    /* A rehearsal is of the released recipe, so it answers better than a study. */
    if (report->rehearsal == NULL &&
        veil_report_get_result(report, &veil_trade_off_analysis) != NULL &&
        (model != NULL || report->ledger.stand_in == NULL)) {
        g_string_append(text, text->len > 0 ? "\n" : "");
        describe_study(report, text);
        if (report->who_pays != NULL)
            add_paragraph(text, g_strdup(report->who_pays));
    }
    if (text->len == 0)
        VEIL_SAY(text, "%s",
                 _("This report has no study of models with and without noise, so it cannot say "
                   "what the protection costs in accuracy."));
}

static void answer_limits(const VeilReport *report, GString *text)
{
    if (veil_report_get_source(report) == NULL)
        VEIL_SAY(text, "%s", _("The table, and every score and picture made from it."));
    else
        VEIL_SAY(text, "%s",
                 _("The table, every exact score and picture, and settings "
                   "that were chosen by looking at them. The privacy card has the full list."));
}

/* Adds the total over every name under which the same patients were released. */
static void add_other_names(const VeilReport *report, VeilDocument *document)
{
    if (report->others->len == 0)
        return;
    VeilSpending all = veil_ledger_account_get_spending(report->ledger.account);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < report->others->len; i++) {
        const VeilLedgerAccount *other = report->others->pdata[i];
        all = veil_spending_add(all, veil_ledger_account_get_spending(other));
        g_string_append_printf(names, "%s“%s”", i > 0 ? ", " : "",
                               veil_report_shorten(other->name).text);
    }
    veil_document_printf(
        document, VEIL_TEXT_WARNING,
        _("Rows of this file were also released as %s, which the other totals "
          "here and the privacy card leave out. For a patient who is under all "
          "the names, the total is %s."),
        names->str, veil_report_show_loss(veil_spending_epsilon(all, all.delta), all.delta).text);
}

static void add_mismatch(const VeilReportSource *source, VeilDocument *document)
{
    if (source == NULL || source->match != VEIL_SOURCE_OTHER)
        return;
    const guint count = source->dictionary->rows->len;
    veil_document_printf(
        document, VEIL_TEXT_WARNING,
        ngettext("This project’s table is not the one that was released: its rows, cells or column "
                 "names differ. "
                 "So the counts here are not those of the release, which read %u column.",
                 "This project’s table is not the one that was released: its rows, cells or column "
                 "names differ. "
                 "So the counts here are not those of the release, which read %u columns.",
                 count),
        count);
}

static void add_page_notice(const VeilReport *report, const VeilReportContents *contents,
                            const VeilDocument *draft, VeilDocument *document)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (report->has_real_patients)
        VEIL_SAY(
            text,
            _("Pages %u to %u, this one included, hold exact patient-derived figures, and each "
              "says so at its foot. No noise protects them: share them only as you would the "
              "table."),
            contents->first_exact, contents->last_exact);
    else
        VEIL_SAY(text, "%s",
                 _("No page holds exact patient-derived figures: no real patient was used."));
    if (report->graph_heading != NULL && !veil_cohort_is_made_up(report->findings->cohort))
        VEIL_SAY(text, _("Page %u shows the patients one by one."),
                 veil_document_find_heading(draft, report->graph_heading));
    if (contents->first_card == contents->pages)
        VEIL_SAY(text, _("The privacy card, on page %u, holds nothing exact and may be handed on."),
                 contents->first_card);
    else
        VEIL_SAY(
            text,
            _("The privacy card, on pages %u to %u, holds nothing exact and may be handed on."),
            contents->first_card, contents->pages);
    veil_document_add(document, report->has_real_patients ? VEIL_TEXT_WARNING : VEIL_TEXT_NOTE,
                      text->str);
}

static void add_contents(const VeilReport *report, guint first_card, const VeilDocument *draft,
                         VeilDocument *document)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < report->entries->len; i++) {
        const VeilReportEntry *entry = &g_array_index(report->entries, VeilReportEntry, i);
        /* Translators: a heading, and its page after a space that does not break. */
        VEIL_SAY(text, _("%s, page\u00a0%u."), entry->title,
                 veil_document_find_heading(draft, entry->heading));
    }
    VEIL_SAY(text, _("%s, page\u00a0%u."), _("Privacy card"), first_card);
    veil_document_add_fact(document, _("Where is the rest?"), "%s", text->str);
}

void veil_report_add_summary(const VeilReport *report, const VeilReportContents *contents,
                             const VeilDocument *draft, VeilDocument *document)
{
    static const struct {
        const char *question;
        void (*answer)(const VeilReport *report, GString *text);
    } questions[] = {
        {N_("What data?"), answer_data},
        {N_("What is to be shared?"), answer_sharing},
        {N_("What protection?"), answer_protection},
        {N_("At what cost?"), answer_cost},
        {N_("What is not protected?"), answer_limits},
    };
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%F");
    veil_document_add(document, VEIL_TEXT_TITLE, _("Privacy report"));
    veil_document_printf(document, VEIL_TEXT_SMALL,
                         _("For an ethics board. Written by Graphveil %s on %s."), VEIL_VERSION,
                         date);
    veil_report_add_particulars(report->settings, document);
    add_page_notice(report, contents, draft, document);
    add_mismatch(veil_report_get_source(report), document);
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        questions[i].answer(report, text);
        veil_document_add_fact(document, _(questions[i].question), "%s", text->str);
    }
    add_other_names(report, document);
    add_contents(report, contents->first_card, draft, document);
    veil_document_add(
        document, VEIL_TEXT_SMALL,
        _("Epsilon (ε) measures how much one patient can change what is shared: "
          "smaller is more private. Delta (δ) is a small allowance for going past "
          "that limit. A study is the data holder’s own experiment, and is not "
          "private. A release is a model or a stand-in made to be shared. The ledger adds up "
          "the releases made on this computer."));
}
