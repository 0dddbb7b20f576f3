/* The report for an ethics board: the patients, what is shared, and its privacy card, as a PDF. */
#pragma once

#include "project/findings.h"
#include "release/intake.h"
#include "release/rehearsal.h"
#include "report/contents.h"
#include "report/report-settings.h"
#include "stand-in/released-stand-in.h"

/* What was just released. Any part may be NULL. With neither a model nor a stand-in, a report is of
 * the latest of each in the ledger. A rehearsal that is missing is run. */
typedef struct {
    VeilIntake *intake; /* the rows that they were made from */
    VeilReleased *model;
    VeilRehearsal *rehearsal; /* of the model */
    VeilReleasedStandIn *stand_in;
} VeilShared;

/* The copy owns a reference to each part. */
VeilShared veil_shared_copy(const VeilShared *shared);
void veil_shared_clear(VeilShared *shared);

/* Everything is borrowed. */
typedef struct {
    const VeilFindings *findings; /* any part may be missing; not read for the card alone */
    /* The cohort's name in the ledger. If it is NULL, a whole report looks the patients up, and the
     * card alone is of the only cohort that has releases. */
    const char *ledger_name;
    gboolean is_card_only;              /* the privacy card alone, which holds nothing exact */
    const VeilReportSettings *settings; /* NULL for the defaults */
    VeilShared shared;
} VeilReportRequest;

/* Reads the ledger, and may rehearse or lay the graph out, so call it in a job, on which it may
 * publish what those do. The file is readable by its owner alone. `contents` may be NULL. */
gboolean veil_report_write(const VeilReportRequest *request, const char *path,
                           VeilReportContents *contents, VeilJob *job, GError **error);
