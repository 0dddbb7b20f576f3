/* Inside the report: what its parts share.
 *
 * No report quotes a cell. Of a table's text, only the names of its columns and of the outcome's
 * classes are printed. Warnings, notes and the values in import steps may all hold cells. */
#pragma once

#include "draw/document.h"
#include "privacy/ledger.h"
#include "project/findings.h"
#include "release/released.h"
#include "report/contents.h"

/* What the ledger says of a cohort. None of it is exact, so the card is written from this alone. */
typedef struct {
    VeilLedgerAccount *account; /* NULL if the cohort has no name there */
    VeilReleased *released;     /* the account's latest finished release, or NULL */
} VeilReportLedger;

static inline guint veil_report_count_releases(const VeilReportLedger *ledger)
{
    return ledger->account != NULL ? ledger->account->entries->len : 0;
}

/* A page that the first page cites, counted from the first after the summary. */
typedef struct {
    const char *title;
    guint page;
} VeilReportEntry;

typedef struct {
    const VeilFindings *findings;
    gboolean has_real_patients;
    VeilReportLedger ledger;
    /* These three come from the table, so they are for the first page and never for the card. */
    GPtrArray *others;         /* the VeilLedgerAccounts of these patients under other names */
    gboolean is_named_by_hand; /* the ledger does not link the account to these patients */
    gboolean has_other_tables; /* the ledger has releases, but none that is linked to them */
    GArray *entries;
    guint graph_page;    /* 0 without one */
    GPtrArray *commands; /* that repeat the results, in the order of their sections */
    char *who_pays;      /* that figure's sentence, or NULL */
} VeilReport;

/* What the report says of one analysis. Texts are marked with N_(). */
typedef struct {
    const VeilAnalysis *analysis;
    const char *heading;
    const char *introduction;
    /* Under "Methods": a study has an opening sentence, and an audit the other two. */
    const char *opening;
    const char *reference;
    char *(*describe_attack)(gconstpointer result, guint citation);
} VeilReportSection;

/* Ended by a row without an analysis. */
extern const VeilReportSection veil_report_sections[];

/* Lists the page, unless the last entry has the same title. */
void veil_report_list_page(VeilReport *report, const char *title, guint page);

/* Appends a sentence to a GString. */
#define VEIL_SAY(text, ...)                                                                        \
    g_string_append_printf((text)->len > 0 ? g_string_append_c(text, ' ') : (text), __VA_ARGS__)

/* The analysis's result, of its own type; NULL unless it has something to show. */
gconstpointer veil_report_get_result(const VeilReport *report, const VeilAnalysis *analysis);

/* The trade-off study's result for the released method at `epsilon`, which is NaN for any; or NULL.
 */
const VeilStudyPoint *veil_report_find_rehearsal(const VeilReport *report, double epsilon);

/* A user's name for something, cut short if it is very long. Returned by value, like a number. */
typedef struct {
    char text[4 * 100 + 4];
} VeilShortName;
VeilShortName veil_report_shorten(const char *name);

/* Such as "ε = 5 at δ = 0.00001", rounded upward. */
VeilShortName veil_report_show_loss(double epsilon, double delta);

/* The same command, with “…” for the value of each import step that may hold a cell. The caller
 * frees it. */
char *veil_report_withhold_cells(const char *command);

/* The same command in lines that fit the page, and that a shell joins again. The caller frees it.
 */
char *veil_report_fold_command(const char *command);

/* In the order of their pages. */
void veil_report_add_summary(const VeilReport *report, const VeilReportContents *contents,
                             guint summary_pages, VeilDocument *document);
void veil_report_add_cohort(const VeilCohort *cohort, VeilDocument *document);
gboolean veil_report_add_findings(VeilReport *report, VeilDocument *document, VeilJob *job,
                                  GError **error);
void veil_report_add_methods(VeilReport *report, VeilDocument *document);
void veil_report_add_commands(const VeilReport *report, VeilDocument *document);
void veil_report_add_card(const VeilReportLedger *ledger, VeilDocument *document);

/* For the first page too; the caller frees them. The odds against all the releases together: */
char *veil_report_describe_odds(const VeilReportLedger *ledger);
/* What the noisy counts show: */
char *veil_report_describe_test(const VeilReleased *released);
