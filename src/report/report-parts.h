/* Inside the report: what its parts share.
 *
 * No report quotes one patient's cell. Of a table's text, it prints the names of the columns and
 * the classes, what was declared, and in Table 1 the values that many patients share. Warnings,
 * notes and the values in import steps may all hold cells. */
#pragma once

#include "draw/document.h"
#include "fidelity/rehearsal.h"
#include "privacy/ledger.h"
#include "project/findings.h"
#include "release/rehearsal.h"
#include "report/contents.h"
#include "report/report-patients.h"
#include "report/report-settings.h"
#include "stand-in/advice.h"

/* What the ledger says of a cohort. None of it is exact, so the card is written from this alone. */
typedef struct {
    VeilLedgerAccount *account; /* NULL if the cohort has no name there */
    VeilReleased *released; /* this and the next are what the report is about; either may be NULL */
    VeilReleasedStandIn *stand_in;
} VeilReportLedger;

static inline guint veil_report_count_releases(const VeilReportLedger *ledger)
{
    return ledger->account != NULL ? ledger->account->entries->len : 0;
}

/* A part that the first page cites. */
typedef struct {
    const char *title;
    const char *heading; /* its first */
} VeilReportEntry;

typedef struct {
    const VeilFindings *findings;
    const VeilReportSettings *settings;
    gboolean has_real_patients;
    VeilReportLedger ledger;
    /* These three come from the table, so they are for the first page and never for the card. */
    GPtrArray *others;          /* the VeilLedgerAccounts of these patients under other names */
    gboolean is_named_by_hand;  /* the ledger does not link the account to these patients */
    gboolean has_other_tables;  /* the ledger has releases, but none that is linked to them */
    VeilReportSource *of_model; /* each is NULL without such a release */
    VeilReportSource *of_stand_in;
    VeilReportPatients patients; /* all zeros without any */
    VeilRehearsal *rehearsal;    /* each is NULL unless "Performance" shows it */
    VeilStandInRehearsal *stand_in_rehearsal;
    GArray *entries;
    const char *graph_heading; /* NULL without the graph */
    GPtrArray *commands;       /* that repeat the results, in the order of their sections */
    char *who_pays;            /* that figure's sentence, or NULL */
} VeilReport;

/* The release whose rows are described: the model's, or else the stand-in's; or NULL. */
static inline const VeilReportSource *veil_report_get_source(const VeilReport *report)
{
    return report->of_model != NULL ? report->of_model : report->of_stand_in;
}

/* Whether it shows the cohort's graph, or results that were found on it. */
static inline gboolean veil_report_explores(const VeilReport *report)
{
    return report->findings->cohort != NULL &&
           (report->graph_heading != NULL || report->commands->len > 0);
}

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

/* Lists the heading's page, unless the last entry has the same title. */
void veil_report_list_page(VeilReport *report, const char *title, const char *heading);
/* Adds the part's heading, and lists its page. */
void veil_report_begin_part(VeilReport *report, VeilReportPart part, VeilDocument *document);

/* Appends a sentence to a GString. */
#define VEIL_SAY(text, ...)                                                                        \
    g_string_append_printf((text)->len > 0 ? g_string_append_c(text, ' ') : (text), __VA_ARGS__)

/* The analysis's result, of its own type; NULL unless it has something to show and is included. */
gconstpointer veil_report_get_result(const VeilReport *report, const VeilAnalysis *analysis);

/* The trade-off study's result for the released method at `epsilon`, which is NaN for any; or NULL.
 */
const VeilStudyPoint *veil_report_find_rehearsal(const VeilReport *report, double epsilon);

/* A user's name for something, cut short if it is very long. Returned by value, like a number. */
typedef struct {
    char text[4 * 100 + 4];
} VeilShortName;
VeilShortName veil_report_shorten(const char *name);

enum {
    VEIL_MAX_LISTED_COLUMNS = 250
};

/* The first `most` names, and how many more there are. The caller frees the list. */
char *veil_report_list_names(const char *const *names, guint most);

/* Names to borrow, and a fact that counts and lists them if there are any. */
static inline GPtrArray *veil_report_new_names(void)
{
    return g_ptr_array_new_null_terminated(1, NULL, TRUE);
}
void veil_report_add_names(const char *term, const GPtrArray *names, guint most,
                           VeilDocument *document);

/* What the user typed, fit to print; NULL if it is blank. The caller frees it. */
char *veil_report_tidy_text(const char *typed);

/* The size of each class, and then the patients without one. The caller frees them. */
guint32 *veil_report_count_classes(const VeilReportPatients *patients);

/* Such as "ε = 5 at δ = 0.00001", rounded upward. */
VeilShortName veil_report_show_loss(double epsilon, double delta);

/* The same command, with “…” for the value of each import step that may hold a cell. The caller
 * frees it. */
char *veil_report_withhold_cells(const char *command);

/* The same command in lines that fit the page, and that a shell joins again. The caller frees it.
 */
char *veil_report_fold_command(const char *command);

/* In the order of their pages. The summary cites the pages of `draft`. */
void veil_report_add_summary(const VeilReport *report, const VeilReportContents *contents,
                             const VeilDocument *draft, VeilDocument *document);
void veil_report_add_particulars(const VeilReportSettings *settings, VeilDocument *document);
void veil_report_add_signatures(VeilDocument *document);
gboolean veil_report_add_cohort(VeilReport *report, VeilDocument *document, VeilJob *job,
                                GError **error);
gboolean veil_report_add_table_one(VeilReport *report, VeilDocument *document, VeilJob *job,
                                   GError **error);
void veil_report_add_dictionary(VeilReport *report, VeilDocument *document);
/* `given` is the model's rehearsal, or NULL. */
gboolean veil_report_add_performance(VeilReport *report, const VeilRehearsal *given,
                                     VeilDocument *document, VeilJob *job, GError **error);
gboolean veil_report_add_findings(VeilReport *report, VeilDocument *document, VeilJob *job,
                                  GError **error);
void veil_report_add_methods(VeilReport *report, VeilDocument *document);
void veil_report_add_commands(const VeilReport *report, VeilDocument *document);
void veil_report_add_card(const VeilReportLedger *ledger, VeilDocument *document);

/* For the first page too; the caller frees them. The odds against all the releases together: */
char *veil_report_describe_odds(const VeilReportLedger *ledger);
/* What the noisy counts show: */
char *veil_report_describe_test(const VeilReleased *released);

/* From the noisy count. */
VeilStandInAdvice veil_report_advise(const VeilStandInCard *card);
