/* One cohort's account in the ledger: what is spent, and its budget, which can be set here.
 *
 * Signal: "changed", when the account is forgotten and when it has been read. */
#pragma once

#include "privacy/ledger.h"

#include <adwaita.h>

#define VEIL_TYPE_ACCOUNT_VIEW (veil_account_view_get_type())
G_DECLARE_FINAL_TYPE(VeilAccountView, veil_account_view, VEIL, ACCOUNT_VIEW, AdwBin)

/* Reads the account in the background. A blank name shows none. */
void veil_account_view_look_up(VeilAccountView *self, const char *name);

/* Also shows the total after further releases. */
void veil_account_view_plan(VeilAccountView *self, VeilSpending planned);

/* NULL while it is being read, or if that failed. */
const VeilLedgerAccount *veil_account_view_get_account(VeilAccountView *self);

/* Whether the budget holds text that was refused, which is then given the focus. */
gboolean veil_account_view_reveal_mistake(VeilAccountView *self);

/* Such as "ε = 7.51", rounded upward. The caller frees it. */
char *veil_describe_spending(double epsilon);
