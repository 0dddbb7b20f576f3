/* "Privacy Ledger": each cohort's releases, total and budget.
 *
 * Actions: "ledger.choose" (an entry's number) asks where to save that release's model again, and
 * "ledger.save" (a number and a path) saves it there. */
#pragma once

#include <adwaita.h>

#define VEIL_TYPE_LEDGER_DIALOG (veil_ledger_dialog_get_type())
G_DECLARE_FINAL_TYPE(VeilLedgerDialog, veil_ledger_dialog, VEIL, LEDGER_DIALOG, AdwWindow)

GtkWidget *veil_ledger_dialog_new(GtkWindow *parent);
