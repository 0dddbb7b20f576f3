#include "privacy/ledger-account.h"

#include "base/error.h"
#include "base/i18n.h"
#include "privacy/gaussian.h"

#include <math.h>

static void clear_entry(gpointer data)
{
    VeilLedgerEntry *entry = data;
    g_free(entry->date);
    g_free(entry->method);
    g_free(entry->fingerprint);
}

VeilLedgerAccount *veil_ledger_account_new(const char *name, double budget, double delta)
{
    VeilLedgerAccount *account = g_new(VeilLedgerAccount, 1);
    *account = (VeilLedgerAccount){
        .name = g_strstrip(g_utf8_make_valid(name, -1)),
        .budget = isnan(budget) ? VEIL_DEFAULT_BUDGET : budget,
        .budget_delta = isfinite(budget) ? delta : VEIL_DEFAULT_BUDGET_DELTA,
        .is_budget_set = !isnan(budget),
        .entries = g_array_new(FALSE, FALSE, sizeof(VeilLedgerEntry)),
    };
    account->delta = account->budget_delta;
    g_array_set_clear_func(account->entries, clear_entry);
    return account;
}

void veil_ledger_account_free(VeilLedgerAccount *account)
{
    if (account == NULL)
        return;
    g_free(account->name);
    g_array_unref(account->entries);
    g_free(account);
}

VeilSpending veil_ledger_account_plan(const VeilLedgerAccount *account, VeilSpending further)
{
    return isinf(account->budget) && account->entries->len == 0
               ? further
               : veil_spending_add(veil_ledger_account_get_spending(account), further);
}

void veil_ledger_account_add(VeilLedgerAccount *account, VeilLedgerEntry entry)
{
    const VeilSpending spent = veil_ledger_account_plan(
        account, veil_cost_spend((VeilCost){entry.epsilon, entry.delta, entry.own_delta}));
    account->strength = spent.strength;
    account->own_delta = spent.own_delta;
    account->delta = spent.delta;
    account->epsilon_total = veil_spending_epsilon(spent, spent.delta);
    const double at_budget = veil_spending_epsilon(spent, account->budget_delta);
    if (!account->is_budget_set && isfinite(at_budget))
        account->budget = fmax(account->budget, at_budget);
    g_array_append_val(account->entries, entry);
}

static gboolean has_delta_for(const VeilLedgerAccount *account, double own_delta)
{
    const double slack = 1 + 1e-12; /* fifty hundredths add up to a half only within rounding */
    return account->own_delta + own_delta <= slack * account->budget_delta / 2;
}

double veil_ledger_account_room(const VeilLedgerAccount *account, double delta, double own_delta)
{
    if (isinf(account->budget) || (account->entries->len == 0 && delta == account->budget_delta))
        return account->budget;
    if (!has_delta_for(account, own_delta))
        return 0;
    const double whole = veil_gaussian_strength(
        account->budget, account->budget_delta - account->own_delta - own_delta);
    const double left = sqrt(fmax(whole * whole - account->strength * account->strength, 0));
    const double margin = 1 - 1e-9; /* so that rounding cannot make the answer itself too large */
    return margin * veil_gaussian_epsilon(left, delta - own_delta);
}

static gboolean refuse_delta(const VeilLedgerAccount *account, double own_delta, GError **error)
{
    return veil_fail(error, VEIL_ERROR_LIMIT,
                     _("Finding unlisted categories would bring “%s” to δ = %s, more than half of "
                       "its budget’s δ = %s. Nothing was charged. Choose a smaller δ, or give each "
                       "column a range or a list of categories."),
                     account->name, veil_number_show_upward(own_delta, 3).text,
                     veil_number_show_upward(account->budget_delta, 3).text);
}

gboolean veil_ledger_account_check(const VeilLedgerAccount *account, VeilSpending further,
                                   GError **error)
{
    if (isinf(account->budget))
        return TRUE;
    const VeilSpending after = veil_ledger_account_plan(account, further);
    if (!has_delta_for(account, further.own_delta))
        return refuse_delta(account, after.own_delta, error);
    const double total = veil_spending_epsilon(after, account->budget_delta);
    if (total <= account->budget)
        return TRUE;
    const double room =
        floor(100 * veil_ledger_account_room(account, further.delta, further.own_delta)) / 100;
    g_autoptr(GString) remedy = g_string_new(NULL);
    if (room > 0)
        g_string_printf(remedy, _("There is room for one release of up to ε = %s."),
                        veil_number_show(room, 6).text);
    else
        g_string_assign(remedy, _("The budget is used up."));
    if (!account->is_budget_set)
        g_string_append_printf(remedy, " %s",
                               _("This is the default budget. Set another in the ledger "
                                 "(graphveil-cli ledger --cohort NAME --budget E)."));
    return veil_fail(error, VEIL_ERROR_LIMIT,
                     /* Translators: the last %s is a sentence on what is left of the budget. */
                     _("This release would bring “%s” to a total of ε = %s, past its budget of "
                       "ε = %s (both at δ = %s). Nothing was charged. %s"),
                     account->name, veil_number_show_upward(total, 3).text,
                     veil_ledger_account_show_budget(account).text,
                     veil_number_show_upward(account->budget_delta, 3).text, remedy->str);
}

VeilNumberText veil_ledger_account_show_budget(const VeilLedgerAccount *account)
{
    return account->is_budget_set ? veil_number_show(account->budget, 6)
                                  : veil_number_show_upward(account->budget, 3);
}
