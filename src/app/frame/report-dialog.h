/* Asks for a report's particulars, which it remembers, and its sections, and then writes it.
 *
 * Action: "report.save" takes a path, or "" to ask for one. */
#pragma once

#include "app/frame/workspace.h"
#include "report/report.h"

#include <adwaita.h>

#define VEIL_TYPE_REPORT_DIALOG (veil_report_dialog_get_type())
G_DECLARE_FINAL_TYPE(VeilReportDialog, veil_report_dialog, VEIL, REPORT_DIALOG, AdwWindow)

/* Copies the request's findings, ledger name and what was shared. Once the report is saved the
 * dialog closes, and says so in a toast of `voice`. */
GtkWidget *veil_report_dialog_new(GtkWindow *parent, const VeilReportRequest *request,
                                  VeilWorkspace *voice);
