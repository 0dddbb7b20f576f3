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

double veil_ledger_account_delta_after(const VeilLedgerAccount *account, double delta)
{
    return isinf(account->budget) && account->entries->len == 0 ? delta
                                                                : fmin(account->delta, delta);
}

static double find_strength_after(const VeilLedgerAccount *account, double epsilon, double delta)
{
    return hypot(account->strength, veil_gaussian_strength(epsilon, delta));
}

double veil_ledger_account_total_after(const VeilLedgerAccount *account, double epsilon,
                                       double delta)
{
    return veil_gaussian_epsilon(find_strength_after(account, epsilon, delta),
                                 veil_ledger_account_delta_after(account, delta));
}

void veil_ledger_account_add(VeilLedgerAccount *account, VeilLedgerEntry entry)
{
    entry.strength = veil_gaussian_strength(entry.epsilon, entry.delta);
    account->delta = veil_ledger_account_delta_after(account, entry.delta);
    account->strength = hypot(account->strength, entry.strength);
    account->epsilon_total = veil_gaussian_epsilon(account->strength, account->delta);
    if (!account->is_budget_set)
        account->budget =
            fmax(account->budget, veil_gaussian_epsilon(account->strength, account->budget_delta));
    g_array_append_val(account->entries, entry);
}

double veil_ledger_account_room(const VeilLedgerAccount *account, double delta)
{
    if (isinf(account->budget) || (account->entries->len == 0 && delta == account->budget_delta))
        return account->budget;
    const double whole = veil_gaussian_strength(account->budget, account->budget_delta);
    const double left = sqrt(fmax(whole * whole - account->strength * account->strength, 0));
    const double margin = 1 - 1e-9; /* so that rounding cannot make the answer itself too large */
    return margin * veil_gaussian_epsilon(left, delta);
}

gboolean veil_ledger_account_check(const VeilLedgerAccount *account, double epsilon, double delta,
                                   GError **error)
{
    const double total =
        veil_gaussian_epsilon(find_strength_after(account, epsilon, delta), account->budget_delta);
    if (total <= account->budget)
        return TRUE;
    const double room = floor(100 * veil_ledger_account_room(account, delta)) / 100;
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
