/* One cohort's account in the ledger, and its arithmetic. A release is a Gaussian mechanism, so the
 * squares of the strengths add up and the total is exact. */
#pragma once

#include "base/number.h"

/* The budget of a cohort for which none was set, unless it has already spent more. */
#define VEIL_DEFAULT_BUDGET 10.0
#define VEIL_DEFAULT_BUDGET_DELTA 1e-5

typedef struct {
    gint64 number; /* unique in the ledger */
    char *date;    /* ISO 8601, in UTC */
    char *method;
    double epsilon;
    double delta;
    double strength;
    gboolean is_finished; /* one that was stopped or failed stays charged */
} VeilLedgerEntry;

/* As it stood when it was read. */
typedef struct {
    char *name;
    double budget; /* infinite if it was lifted */
    double budget_delta;
    gboolean is_budget_set; /* or else it is the default */
    double strength;        /* of all its releases together */
    double epsilon_total;   /* 0 before the first release */
    /* Of the total: the smallest of the releases' and the budget's, so that the total is never too
     * low beside any of their epsilons. */
    double delta;
    GArray *entries; /* VeilLedgerEntry, the oldest first */
} VeilLedgerAccount;

/* An account without releases. A `budget` of NaN means the default. */
VeilLedgerAccount *veil_ledger_account_new(const char *name, double budget, double delta);
void veil_ledger_account_free(VeilLedgerAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilLedgerAccount, veil_ledger_account_free)

/* Takes the entry's texts, and works out its strength. */
void veil_ledger_account_add(VeilLedgerAccount *account, VeilLedgerEntry entry);

/* What `delta` and `epsilon_total` would become with one more release. */
double veil_ledger_account_delta_after(const VeilLedgerAccount *account, double delta);
double veil_ledger_account_total_after(const VeilLedgerAccount *account, double epsilon,
                                       double delta);

/* The largest epsilon at `delta` that the budget still allows; infinite if it was lifted. */
double veil_ledger_account_room(const VeilLedgerAccount *account, double delta);

/* Refuses a release that would pass the budget, and says what is left. */
gboolean veil_ledger_account_check(const VeilLedgerAccount *account, double epsilon, double delta,
                                   GError **error);

/* The budget for people: as it was set, or else rounded upward like the total that it may be. */
VeilNumberText veil_ledger_account_show_budget(const VeilLedgerAccount *account);

/* Whether these can be a release's cost or a finite budget. */
static inline gboolean veil_is_privacy_loss(double epsilon, double delta)
{
    return epsilon > 0 && epsilon <= 1e6 && delta > 0 && delta < 1;
}
