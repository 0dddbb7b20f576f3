/* One cohort's account in the ledger, and its budget. */
#pragma once

#include "base/number.h"
#include "privacy/cost.h"

/* The budget of a cohort for which none was set, unless it has already spent more. */
#define VEIL_DEFAULT_BUDGET 10.0
#define VEIL_DEFAULT_BUDGET_DELTA 1e-5

#define VEIL_STAND_IN_METHOD "stand-in"

typedef struct {
    gint64 number; /* unique in the ledger */
    char *date;    /* ISO 8601, in UTC */
    char *method;
    double epsilon;
    double delta;
    double own_delta;     /* as in VeilCost */
    gboolean is_finished; /* one that was stopped or failed stays charged */
    char *fingerprint;    /* of its table; may be NULL. No shared file may depend on it. */
} VeilLedgerEntry;

static inline gboolean veil_ledger_entry_is_stand_in(const VeilLedgerEntry *entry)
{
    return g_str_equal(entry->method, VEIL_STAND_IN_METHOD);
}

/* As it stood when it was read. */
typedef struct {
    char *name;
    double budget; /* infinite if it was lifted */
    double budget_delta;
    gboolean is_budget_set; /* or else it is the default */
    double epsilon_total;   /* at `delta`; 0 before the first release */
    /* Of all its releases together, as in VeilSpending. The budget's delta counts as a release's.
     */
    double strength;
    double own_delta;
    double delta;
    GArray *entries; /* VeilLedgerEntry, the oldest first */
} VeilLedgerAccount;

/* An account without releases. A `budget` of NaN means the default. */
VeilLedgerAccount *veil_ledger_account_new(const char *name, double budget, double delta);
void veil_ledger_account_free(VeilLedgerAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilLedgerAccount, veil_ledger_account_free)

/* Takes the entry's texts. */
void veil_ledger_account_add(VeilLedgerAccount *account, VeilLedgerEntry entry);

static inline VeilSpending veil_ledger_account_get_spending(const VeilLedgerAccount *account)
{
    return (VeilSpending){account->strength, account->own_delta, account->delta};
}

/* What it would have spent after further releases. */
VeilSpending veil_ledger_account_plan(const VeilLedgerAccount *account, VeilSpending further);

/* The largest epsilon that the budget still allows a release with these deltas; infinite if it was
 * lifted. */
double veil_ledger_account_room(const VeilLedgerAccount *account, double delta, double own_delta);

/* Refuses further releases that would pass the budget, or whose own deltas would take more than
 * half of its delta, and says what is left. */
gboolean veil_ledger_account_check(const VeilLedgerAccount *account, VeilSpending further,
                                   GError **error);

/* The budget for people: as it was set, or else rounded upward like the total that it may be. */
VeilNumberText veil_ledger_account_show_budget(const VeilLedgerAccount *account);
