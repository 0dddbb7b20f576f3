#include "report/report.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/number.h"
#include "release/marks.h"
#include "release/released.h"
#include "report/report-parts.h"

enum {
    MAX_NAME_LENGTH = 100
};

VeilShortName veil_report_shorten(const char *name)
{
    VeilShortName shown = {0};
    g_autofree char *valid = g_utf8_make_valid(name, (gssize)strnlen(name, 2 * sizeof shown.text));
    g_utf8_strncpy(shown.text, g_strdelimit(valid, "\n\r\t\f\v", ' '), MAX_NAME_LENGTH);
    if (g_utf8_strlen(valid, -1) > MAX_NAME_LENGTH)
        g_strlcat(shown.text, "…", sizeof shown.text);
    return shown;
}

VeilShortName veil_report_show_loss(double epsilon, double delta)
{
    VeilShortName shown;
    g_snprintf(shown.text, sizeof shown.text, _("ε = %s at δ = %s"),
               veil_number_show_upward(epsilon, 3).text, veil_number_show_upward(delta, 3).text);
    return shown;
}

gconstpointer veil_report_get_result(const VeilReport *report, const VeilAnalysis *analysis)
{
    const VeilResult *result = veil_findings_get(report->findings, analysis);
    return veil_result_has_points(result) ? result : NULL;
}

void veil_report_list_page(VeilReport *report, const char *title, guint page)
{
    GArray *entries = report->entries;
    if (entries->len == 0 ||
        !g_str_equal(g_array_index(entries, VeilReportEntry, entries->len - 1).title, title))
        g_array_append_vals(entries, &(VeilReportEntry){title, page}, 1);
}

static void clear_report(VeilReport *report)
{
    g_clear_pointer(&report->ledger.account, veil_ledger_account_free);
    g_clear_pointer(&report->ledger.released, veil_released_unref);
    g_clear_pointer(&report->others, g_ptr_array_unref);
    g_free(report->who_pays);
    g_array_unref(report->entries);
    g_ptr_array_unref(report->commands);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilReport, clear_report)

/* ---- The ledger ---- */

/* All that the card is made from. */
static gboolean read_account(VeilReportLedger *ledger, const char *name, GError **error)
{
    ledger->account = veil_ledger_find(name, error);
    if (ledger->account == NULL)
        return FALSE;
    const GArray *entries = ledger->account->entries;
    for (guint i = entries->len; i-- > 0;) {
        const VeilLedgerEntry *entry = &g_array_index(entries, VeilLedgerEntry, i);
        if (entry->is_finished && !veil_ledger_entry_is_stand_in(entry)) {
            ledger->released = veil_released_load_from_ledger(entry->number, error);
            return ledger->released != NULL;
        }
    }
    return TRUE;
}

static GPtrArray *list_charged_accounts(GError **error)
{
    GPtrArray *accounts = veil_ledger_list(error);
    for (guint i = accounts != NULL ? accounts->len : 0; i-- > 0;)
        if (((VeilLedgerAccount *)accounts->pdata[i])->entries->len == 0)
            g_ptr_array_remove_index(accounts, i);
    return accounts;
}

/* Never looks the patients up, or the card would reveal whether the ledger recognised them. */
static gboolean read_for_card(VeilReportLedger *ledger, const char *name, GError **error)
{
    if (name != NULL)
        return read_account(ledger, name, error);
    g_autoptr(GPtrArray) accounts = list_charged_accounts(error);
    if (accounts == NULL)
        return FALSE;
    if (accounts->len > 1)
        return veil_fail(
            error, VEIL_ERROR_USAGE,
            _("The ledger has several cohorts. Say whose card to write, with --cohort. "
              "“graphveil-cli ledger” lists the names."));
    return accounts->len == 0 ||
           read_account(ledger, ((VeilLedgerAccount *)accounts->pdata[0])->name, error);
}

/* An unreadable ledger fails the report, which would otherwise claim that nothing was released. */
static gboolean read_for_whole(VeilReport *report, const char *name, VeilJob *job, GError **error)
{
    const VeilCohort *cohort = report->findings->cohort;
    g_auto(VeilPatientMarks) marks = {0};
    if (cohort != NULL && cohort->table != NULL &&
        !veil_table_mark_patients(cohort->table, cohort->table, &marks, job, error))
        return FALSE;
    g_auto(GStrv) names = veil_ledger_find_names(marks.sketch, marks.fingerprint, error);
    report->others = names != NULL ? list_charged_accounts(error) : NULL;
    if (report->others == NULL)
        return FALSE;
    name = name != NULL ? name : names[0];
    report->has_other_tables = name == NULL && report->others->len > 0;
    if (name != NULL && !read_account(&report->ledger, name, error))
        return FALSE;

    const char *own = name != NULL ? report->ledger.account->name : "";
    const char *const *linked = (const char *const *)names;
    report->is_named_by_hand =
        veil_report_count_releases(&report->ledger) > 0 && !g_strv_contains(linked, own);
    for (guint i = report->others->len; i-- > 0;) {
        const VeilLedgerAccount *other = report->others->pdata[i];
        if (!g_strv_contains(linked, other->name) || g_str_equal(other->name, own))
            g_ptr_array_remove_index(report->others, i);
    }
    return TRUE;
}

/* ---- The pages ---- */

static gboolean has_real_patients(const VeilFindings *findings)
{
    gboolean is_real = findings->cohort != NULL && !findings->cohort->is_synthetic;
    for (guint row = 0; row < VEIL_MAX_ANALYSES; row++)
        is_real |= findings->results[row] != NULL && !findings->results[row]->cohort->is_synthetic;
    return is_real;
}

/* The card's footer names no file and no page, since the pages before it vary with the table. */
static VeilDocument *compose_card(const VeilReportLedger *ledger)
{
    VeilDocument *card = veil_document_new(
        (VeilDocumentFooter){_("Privacy card"),
                             _("May be handed on: nothing on this page is an exact figure about "
                               "patients."),
                             .is_unnumbered = TRUE});
    veil_report_add_card(ledger, card);
    return card;
}

static GBytes *render_card(VeilReport *report, const char *name, VeilReportContents *contents,
                           VeilJob *job, GError **error)
{
    if (!read_for_card(&report->ledger, name, error))
        return NULL;
    g_autoptr(VeilDocument) card = compose_card(&report->ledger);
    contents->first_card = 1;
    contents->pages = veil_document_count_pages(card);
    return veil_documents_render(&card, 1, _("Privacy card"), job, error);
}

/* A report prints the columns' names, so they must not be a patient's cells. The user vouches for
 * a guessed header by calling the outcome by its name. */
static gboolean check_header(const VeilCohort *cohort, GError **error)
{
    const VeilTable *table = cohort != NULL ? cohort->table : NULL;
    if (table == NULL || !table->has_header || table->settings.header != VEIL_UNSET ||
        table->grid->declared != NULL || table->graph_file != NULL ||
        cohort->settings.label == NULL ||
        !g_ascii_string_to_unsigned(cohort->settings.label, 10, 1, G_MAXUINT, NULL, NULL))
        return TRUE;
    g_set_error_literal(error, VEIL_ERROR, VEIL_ERROR_INPUT,
                        _("The report would print column names that were only guessed, and may be "
                          "a patient's row. Choose the outcome by its name or give --header, and "
                          "save the project again."));
    return FALSE;
}

static GBytes *render_whole(VeilReport *report, const char *name, VeilReportContents *contents,
                            VeilJob *job, GError **error)
{
    if (!check_header(report->findings->cohort, error) || !read_for_whole(report, name, job, error))
        return NULL;
    report->has_real_patients = has_real_patients(report->findings);
    const VeilCohort *cohort = report->findings->cohort;
    g_autofree char *title =
        cohort != NULL
            ? g_strdup_printf(_("Privacy report: %s"), veil_report_shorten(cohort->name).text)
            : g_strdup(_("Privacy report"));
    const VeilDocumentFooter footer = {
        title,
        report->has_real_patients
            ? _("Not private: exact patient-derived figures. Share only as you would the table.")
            : _("No real patient was used."),
        .mark_is_warning = report->has_real_patients,
    };
    g_autoptr(VeilDocument) body = veil_document_new(footer);
    if (cohort != NULL) {
        veil_report_add_cohort(cohort, body);
        veil_report_list_page(report, _("The patients"), 1);
    }
    if (!veil_report_add_findings(report, body, job, error))
        return NULL;
    veil_report_add_methods(report, body);
    g_autoptr(VeilDocument) card = compose_card(&report->ledger);

    /* The summary comes first and cites page numbers, which depend on its own length. It is padded
     * rather than shortened, so this ends. */
    g_autoptr(VeilDocument) summary = NULL;
    guint length = 0;
    do {
        length++;
        contents->first_card = length + veil_document_count_pages(body) + 1;
        contents->pages = contents->first_card + veil_document_count_pages(card) - 1;
        contents->first_exact = report->has_real_patients ? 1 : 0;
        contents->last_exact = report->has_real_patients ? contents->first_card - 1 : 0;
        g_clear_pointer(&summary, veil_document_free);
        summary = veil_document_new(footer);
        veil_report_add_summary(report, contents, length, summary);
    } while (veil_document_count_pages(summary) > length);
    if (veil_document_count_pages(summary) < length) {
        veil_document_break_page(summary);
        veil_document_add(summary, VEIL_TEXT_BODY, "");
    }
    VeilDocument *const parts[] = {summary, body, card};
    return veil_documents_render(parts, G_N_ELEMENTS(parts), title, job, error);
}

gboolean veil_report_write(const VeilReportRequest *request, const char *path,
                           VeilReportContents *contents, VeilJob *job, GError **error)
{
    if (!veil_file_check_writable(path, error))
        return FALSE;
    g_auto(VeilReport) report = {
        .findings = request->is_card_only ? NULL : request->findings,
        .entries = g_array_new(FALSE, FALSE, sizeof(VeilReportEntry)),
        .commands = g_ptr_array_new_with_free_func(g_free),
    };
    VeilReportContents found = {0};
    g_autoptr(GBytes) pdf = (request->is_card_only ? render_card : render_whole)(
        &report, request->ledger_name, &found, job, error);
    found.releases = veil_report_count_releases(&report.ledger);
    if (pdf == NULL || !veil_file_write(path, g_bytes_get_data(pdf, NULL), g_bytes_get_size(pdf),
                                        VEIL_FILE_PATIENT_DATA, error))
        return FALSE;
    if (contents != NULL)
        *contents = found;
    return TRUE;
}

VeilShared veil_shared_copy(const VeilShared *shared)
{
    return (VeilShared){
        .intake = shared->intake != NULL ? veil_intake_ref(shared->intake) : NULL,
        .model = shared->model != NULL ? veil_released_ref(shared->model) : NULL,
        .rehearsal = shared->rehearsal != NULL ? veil_rehearsal_ref(shared->rehearsal) : NULL,
        .stand_in = shared->stand_in != NULL ? veil_released_stand_in_ref(shared->stand_in) : NULL,
    };
}

void veil_shared_clear(VeilShared *shared)
{
    g_clear_pointer(&shared->intake, veil_intake_unref);
    g_clear_pointer(&shared->model, veil_released_unref);
    g_clear_pointer(&shared->rehearsal, veil_rehearsal_unref);
    g_clear_pointer(&shared->stand_in, veil_released_stand_in_unref);
}
