/* The privacy card. It is given the ledger's records and never the cohort, so it cannot print
 * anything exact. */
#include "attacks/odds.h"
#include "base/i18n.h"
#include "base/number.h"
#include "release/card-text.h"
#include "release/odds-figure.h"
#include "release/release-figures.h"
#include "report/report-parts.h"

#include <math.h>

enum {
    MAX_MATRIX_CLASSES = 5
};

/* A share of noisy counts is quoted only if its base is this many times the noise in it. */
#define LEAST_SIGNAL 3

/* ---- The noisy counts ---- */

static double count_class(const VeilReleased *released, guint32 truth)
{
    double count = 0;
    for (guint32 predicted = 0; predicted < released->class_count; predicted++)
        count += released->confusion[(size_t)truth * released->class_count + predicted];
    return count;
}

/* The class that the user chose or that the threshold is for, or else the rarest by its noisy
 * count. */
static guint32 choose_positive(const VeilReleased *released)
{
    if (released->decision.positive != VEIL_UNSET || !isnan(released->decision.threshold))
        return veil_released_get_risk_class(released);
    guint32 rarest = 0;
    for (guint32 label = 1; label < released->class_count; label++)
        if (count_class(released, label) < count_class(released, rarest))
            rarest = label;
    return rarest;
}

/* As the card's table shows it, so that the sentences agree with that. */
static guint64 count_wrong(const VeilReleased *released, guint32 truth)
{
    const guint32 classes = released->class_count;
    if (classes > MAX_MATRIX_CLASSES) {
        /* Subtracts from the total: rounding many noisy cells up to 0 would invent errors. */
        const double right = released->confusion[(size_t)truth * classes + truth];
        return (guint64)CLAMP(round(count_class(released, truth) - right), 0, G_MAXINT32);
    }
    guint64 wrong = 0;
    for (guint32 predicted = 0; predicted < classes; predicted++)
        wrong += predicted != truth ? veil_released_count(released, truth, predicted) : 0;
    return wrong;
}

/* The share classed rightly among the classes from `first` to before `end`; NaN if noise drowns it.
 */
static double find_share_right(const VeilReleased *released, guint32 first, guint32 end)
{
    double right = 0;
    double wrong = 0;
    double unrounded = 0;
    for (guint32 label = first; label < end; label++) {
        right += veil_released_count(released, label, label);
        wrong += (double)count_wrong(released, label);
        unrounded += count_class(released, label);
    }
    const double noise = released->confusion_noise * sqrt((end - first) * released->class_count);
    return unrounded >= LEAST_SIGNAL * fmax(noise, 1) ? right / (right + wrong) : NAN;
}

static char *describe_shares(const VeilReleased *released)
{
    const guint32 positive = choose_positive(released);
    const double accuracy = find_share_right(released, 0, released->class_count);
    const double found = find_share_right(released, positive, positive + 1);
    const VeilShortName name = veil_report_shorten(released->class_names[positive]);
    if (isnan(accuracy))
        return g_strdup(_("The released model’s counts are too noisy to say how good it is."));
    if (isnan(found))
        return g_strdup_printf(_("By its noisy counts, the released model is right for about "
                                 "%s of patients. Too few had the outcome “%s” to say how many of "
                                 "those it finds."),
                               veil_number_show_percent(accuracy, 0).text, name.text);
    return g_strdup_printf(_("By its noisy counts, the released model is right for about %s "
                             "of patients, and finds about %s of those with the outcome “%s”."),
                           veil_number_show_percent(accuracy, 0).text,
                           veil_number_show_percent(found, 0).text, name.text);
}

char *veil_report_describe_test(const VeilReleased *released)
{
    g_autofree char *shares = describe_shares(released);
    return g_strjoin(" ", shares,
                     released->counted_trained
                         ? _("It learnt from the patients who were counted, so this flatters it.")
                         : NULL,
                     NULL);
}

static void tabulate_matrix(const VeilReleased *released, VeilDocument *document)
{
    const guint32 classes = released->class_count;
    VeilDocumentColumn columns[MAX_MATRIX_CLASSES + 1] = {{_("True outcome"), 1.3, FALSE}};
    g_auto(GStrv) headings = g_new0(char *, classes + 1);
    for (guint32 i = 0; i < classes; i++) {
        headings[i] = g_strdup_printf(_("Predicted “%s”"),
                                      veil_report_shorten(released->class_names[i]).text);
        columns[i + 1] = (VeilDocumentColumn){headings[i], 1, TRUE};
    }
    veil_document_begin_table(document, columns, classes + 1);
    for (guint32 truth = 0; truth < classes; truth++) {
        const VeilShortName name = veil_report_shorten(released->class_names[truth]);
        VeilNumberText counts[MAX_MATRIX_CLASSES];
        const char *cells[MAX_MATRIX_CLASSES + 1] = {name.text};
        for (guint32 i = 0; i < classes; i++) {
            counts[i] = veil_number_show_count(veil_released_count(released, truth, i));
            cells[i + 1] = counts[i].text;
        }
        veil_document_add_row(document, cells);
        veil_document_keep_with_next(document);
    }
}

static void tabulate_classes(const VeilReleased *released, VeilDocument *document)
{
    const VeilDocumentColumn columns[] = {{_("True outcome"), 3, FALSE},
                                          {_("Classed rightly"), 1.2, TRUE},
                                          {_("Classed wrongly"), 1.2, TRUE}};
    veil_document_begin_table(document, columns, G_N_ELEMENTS(columns));
    for (guint32 truth = 0; truth < released->class_count; truth++) {
        const VeilShortName name = veil_report_shorten(released->class_names[truth]);
        const VeilNumberText right =
            veil_number_show_count(veil_released_count(released, truth, truth));
        const VeilNumberText wrong = veil_number_show_count(count_wrong(released, truth));
        veil_document_add_row(document, (const char *[]){name.text, right.text, wrong.text});
    }
}

static void add_test(const VeilReleased *released, VeilDocument *document)
{
    g_autofree char *sentence = describe_shares(released);
    g_autofree char *counted = veil_card_describe_counts(released);
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("How well the model predicts"));
    veil_document_printf(document, VEIL_TEXT_INTRODUCTION, "%s %s", sentence, counted);
    if (released->class_count <= MAX_MATRIX_CLASSES)
        tabulate_matrix(released, document);
    else
        tabulate_classes(released, document);
    veil_document_keep_with_next(document);
    veil_document_add(document, VEIL_TEXT_SMALL,
                      _("That noise is one standard deviation, for each pair of a true and a "
                        "predicted outcome. Validate the model on your own patients before use."));
}

/* ---- The odds ---- */

char *veil_report_describe_odds(const VeilReportLedger *ledger)
{
    const guint caught = veil_odds_out_of_100(veil_odds_for_epsilon(
        ledger->account->epsilon_total, ledger->account->delta, VEIL_USUAL_FALSE_ALARMS));
    return g_strdup_printf(
        _("An attacker who has all that was released, and who wrongly accuses %u in 100 outsiders "
          "(false alarms), can pick out at most %u of 100 patients as having been in the table."),
        (guint)lround(100 * VEIL_USUAL_FALSE_ALARMS), caught);
}

static void tabulate_odds(const VeilLedgerAccount *account, VeilDocument *document)
{
    static const double rates[] = {0.01, 0.05, 0.1, 0.2, 0.5};
    VeilDocumentColumn columns[G_N_ELEMENTS(rates) + 1] = {
        {_("Outsiders wrongly accused, of 100"), 5, FALSE}};
    const char *cells[G_N_ELEMENTS(rates) + 1] = {_("Patients picked out, of 100, at most")};
    VeilNumberText accused[G_N_ELEMENTS(rates)];
    VeilNumberText caught[G_N_ELEMENTS(rates)];
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        accused[i] = veil_number_show(100 * rates[i], 2);
        caught[i] = veil_number_show_count(veil_odds_out_of_100(
            veil_odds_for_epsilon(account->epsilon_total, account->delta, rates[i])));
        columns[i + 1] = (VeilDocumentColumn){accused[i].text, 1, TRUE};
        cells[i + 1] = caught[i].text;
    }
    veil_document_begin_table(document, columns, G_N_ELEMENTS(columns));
    veil_document_add_row(document, cells);
}

static void add_odds(const VeilReportLedger *ledger, VeilDocument *document)
{
    const VeilReleased *released = ledger->released;
    g_autofree char *sentence = veil_report_describe_odds(ledger);
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("What that means, out of 100 patients"));
    veil_document_printf(document, VEIL_TEXT_INTRODUCTION,
                         _("%s More false alarms pick out more; blind guessing picks out as many "
                           "as it wrongly accuses."),
                         sentence);
    tabulate_odds(ledger->account, document);
    if (released == NULL)
        return;
    const guint32 positive = choose_positive(released);
    g_autoptr(VeilFigure) figure = veil_odds_figure_new(&(VeilOdds){
        .outcome = released->outcome,
        .positive = released->class_names[positive],
        .missed = 1 - find_share_right(released, positive, positive + 1),
        .missed_without_privacy = NAN,
        .flagged = NAN,
        .epsilon = ledger->account->epsilon_total,
        .delta = ledger->account->delta,
        .false_alarms = VEIL_USUAL_FALSE_ALARMS,
        .is_for_card = TRUE,
    });
    veil_document_add_figure(document, figure, NULL);
}

/* ---- The guarantee and the ledger ---- */

VeilStandInAdvice veil_report_advise(const VeilStandInCard *card)
{
    return veil_stand_in_advise_at(fmax(card->power, 1e-9), card->rows,
                                   g_strv_length(card->columns) - 1, card->guarantee.epsilon,
                                   card->guarantee.delta);
}

static void add_model(const VeilReleased *released, VeilDocument *document)
{
    veil_document_add_fact(
        document, _("Model"), _("%s, made on %.10s. Outcome: “%s”. Other columns: %u."),
        released->weights.method->name, released->date, veil_report_shorten(released->outcome).text,
        released->dictionary->rows->len);
    g_autofree char *decision = veil_card_describe_decision(released);
    g_autofree char *prevalence = veil_card_describe_prevalence(released);
    veil_document_add_fact(document, _("Decision"), "%s %s", decision, prevalence);
}

static void add_stand_in(const VeilStandInCard *card, VeilDocument *document)
{
    veil_document_add_fact(document, _("Stand-in"),
                           _("%s made-up patients (a noisy count of the real ones), made on %.10s. "
                             "Outcome: “%s”. Other columns: %u."),
                           veil_number_show_count(card->rows).text, card->date,
                           veil_report_shorten(card->outcome).text,
                           g_strv_length(card->columns) - 1);
    /* The card's own sentences are in the language of whoever released it. */
    const VeilStandInAdvice advice = veil_report_advise(card);
    g_auto(GStrv) sentences = veil_stand_in_list_advice(&advice);
    g_autofree char *text = g_strjoinv(" ", sentences);
    veil_document_add_fact(document, _("Advice"), "%s", text);
}

/* What the releases cover between them. Its epsilon and delta are not set. */
static VeilGuarantee join_scopes(const VeilReportLedger *ledger)
{
    const VeilGuarantee *const parts[] = {
        ledger->released != NULL ? &ledger->released->guarantee : NULL,
        ledger->stand_in != NULL ? &ledger->stand_in->card->guarantee : NULL};
    VeilGuarantee both = {.unit = VEIL_UNIT_PATIENT};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i] == NULL)
            continue;
        both.covers |= parts[i]->covers;
        both.not_covered |= parts[i]->not_covered;
        both.caveats |= parts[i]->caveats;
    }
    both.covers &= ~both.not_covered;
    return both;
}

static void add_account(const VeilReportLedger *ledger, VeilDocument *document)
{
    const VeilLedgerAccount *account = ledger->account;
    const guint count = account->entries->len;
    if (count > 0)
        veil_document_add_fact(document, _("Protected unit"),
                               _("One %s: a row added to the table, or removed from it"),
                               veil_unit_title(VEIL_UNIT_PATIENT));
    if (count > 0)
        veil_document_add_fact(document, _("Total so far"),
                               ngettext("%s, from %u release", "%s, from %u releases", count),
                               veil_report_show_loss(account->epsilon_total, account->delta).text,
                               count);
    if (isinf(account->budget))
        veil_document_add_fact(document, _("Budget"), "%s",
                               _("No limit, so further releases can raise the total"));
    else
        veil_document_add_fact(document, _("Budget"), "%s",
                               veil_report_show_loss(account->budget, account->budget_delta).text);
    if (count > 0)
        veil_document_add(document, VEIL_TEXT_SMALL,
                          _("A smaller epsilon (ε) is more private. Delta (δ) is the allowance for "
                            "going past it."));
}

static void add_scope(const VeilGuarantee *guarantee, VeilDocument *document)
{
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("What is covered"));
    for (int aspect = 0; aspect < VEIL_ASPECT_COUNT; aspect++) {
        g_autofree char *text = veil_aspects_describe(1U << aspect);
        if (guarantee->covers & (1U << aspect))
            veil_document_add_item(document, "•", text);
    }
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("What is not covered"));
    for (int aspect = 0; aspect < VEIL_ASPECT_COUNT; aspect++) {
        g_autofree char *text = veil_aspects_describe(1U << aspect);
        if (guarantee->not_covered & (1U << aspect))
            veil_document_add_item(document, "•", text);
    }
}

static void add_assumptions(gboolean has_scope, VeilDocument *document)
{
    const char *const assumptions[] = {
        _("The columns, the outcome’s values, and any ranges or categories that were given must be "
          "public knowledge, not read from these patients."),
        _("Each person must have one row. Someone with several is protected less."),
        _("The total counts releases, not studies, and only those in this ledger. It knows nothing "
          "of other computers, or of the same patients in a table with other columns."),
        _("Epsilon assumes that the computer’s random numbers are secret, and that nobody timed "
          "the release."),
        _("What holds for patients in general is not hidden: learning that is a release’s "
          "purpose."),
    };
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("Limits of any release"));
    /* With a scope, the release's own guarantee already says this. */
    if (!has_scope)
        veil_document_add_item(document, "•",
                               _("Settings chosen by looking at studies are not covered."));
    for (size_t i = 0; i < G_N_ELEMENTS(assumptions); i++)
        veil_document_add_item(document, "•", assumptions[i]);
}

static void tabulate_entries(const VeilLedgerAccount *account, VeilDocument *document)
{
    const VeilDocumentColumn columns[] = {{_("Date (UTC)"), 1.2, FALSE},
                                          {_("Method"), 1, FALSE},
                                          {"ε", 0.7, FALSE},
                                          {"δ", 1, FALSE},
                                          {_("State"), 2.4, FALSE}};
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("The ledger"));
    veil_document_begin_table(document, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < account->entries->len; i++) {
        const VeilLedgerEntry *entry = &g_array_index(account->entries, VeilLedgerEntry, i);
        g_autofree char *day = g_strndup(entry->date, 10);
        const VeilNumberText epsilon = veil_number_show_upward(entry->epsilon, 3);
        const VeilNumberText delta = veil_number_show_upward(entry->delta, 3);
        veil_document_add_row(
            document,
            (const char *[]){day, entry->method, epsilon.text, delta.text,
                             entry->is_finished ? _("Finished") : _("Unfinished, but charged")});
    }
}

static void add_learnt(const VeilReleased *released, VeilDocument *document)
{
    g_autoptr(VeilFigure) figure = veil_model_figure_new(released);
    g_autofree char *types = veil_card_describe_types(released);
    if (figure != NULL || types != NULL)
        veil_document_add(document, VEIL_TEXT_SUBHEADING, _("What the model learnt"));
    if (figure != NULL)
        veil_document_add_figure(document, figure, NULL);
    if (types != NULL)
        veil_document_add(document, VEIL_TEXT_BODY, types);
}

static void add_promises(const VeilReportLedger *ledger, VeilDocument *document)
{
    g_autofree char *of_model =
        ledger->released != NULL ? veil_released_describe_promise(ledger->released) : NULL;
    g_autofree char *of_stand_in = ledger->stand_in != NULL
                                       ? veil_stand_in_card_describe_promise(ledger->stand_in->card)
                                       : NULL;
    if (of_model != NULL)
        veil_document_add(document, VEIL_TEXT_NOTE, of_model);
    if (of_stand_in != NULL)
        veil_document_add(document, VEIL_TEXT_NOTE, of_stand_in);
    const VeilGuarantee scope = join_scopes(ledger);
    g_auto(GStrv) caveats = veil_guarantee_describe_caveats(&scope);
    for (char **caveat = caveats; *caveat != NULL; caveat++)
        veil_document_add(document, VEIL_TEXT_WARNING, *caveat);
}

static void add_lead(const VeilReportLedger *ledger, VeilDocument *document)
{
    if (ledger->released != NULL || ledger->stand_in != NULL) {
        add_promises(ledger, document);
    } else if (veil_report_count_releases(ledger) > 0) {
        veil_document_add(document, VEIL_TEXT_NOTE,
                          _("No finished release is recorded under this name, but the ledger has "
                            "been charged for these patients. A release is charged before it "
                            "starts, and stays charged if it is stopped."));
    } else {
        veil_document_add(document, VEIL_TEXT_NOTE,
                          _("Nothing has been released: the ledger on this computer has no release "
                            "for this cohort, so no guarantee is claimed."));
        veil_document_add(document, VEIL_TEXT_BODY,
                          _("A study’s epsilon is only what one such run would cost. A study’s "
                            "noise can be worked out from its seed, and its scores and pictures "
                            "are exact, so nothing from a study is private."));
    }
}

void veil_report_add_card(const VeilReportLedger *ledger, VeilDocument *document)
{
    const VeilReleased *released = ledger->released;
    veil_document_add(document, VEIL_TEXT_TITLE, _("Privacy card"));
    add_lead(ledger, document);
    if (ledger->account != NULL) {
        veil_document_add_fact(document, _("Name in the ledger"), "%s",
                               veil_report_shorten(ledger->account->name).text);
        if (released != NULL)
            add_model(released, document);
        if (ledger->stand_in != NULL)
            add_stand_in(ledger->stand_in->card, document);
        add_account(ledger, document);
    }
    if (veil_report_count_releases(ledger) > 0)
        add_odds(ledger, document);
    if (released != NULL)
        add_test(released, document);
    const VeilGuarantee scope = join_scopes(ledger);
    if (scope.covers != 0)
        add_scope(&scope, document);
    add_assumptions(scope.covers != 0, document);
    if (ledger->account != NULL && ledger->account->entries->len > 0)
        tabulate_entries(ledger->account, document);
    if (released != NULL)
        add_learnt(released, document);
}
