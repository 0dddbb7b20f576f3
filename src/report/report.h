/* The report for an ethics board: a cohort, its findings and its privacy card, as a PDF. */
#pragma once

#include "project/findings.h"
#include "report/contents.h"

/* Everything is borrowed. */
typedef struct {
    const VeilFindings *findings; /* any part may be missing; not read for the card alone */
    /* The cohort's name in the ledger. If it is NULL, a whole report looks the patients up, and the
     * card alone is of the only cohort that has releases. */
    const char *ledger_name;
    gboolean is_card_only; /* the privacy card alone, which holds nothing exact */
} VeilReportRequest;

/* Reads the ledger, and lays the graph out if the findings have no positions, so call it in a job,
 * on which it may publish VeilPositions. The file is readable by its owner alone. `contents` may be
 * NULL. */
gboolean veil_report_write(const VeilReportRequest *request, const char *path,
                           VeilReportContents *contents, VeilJob *job, GError **error);
