#include "privacy/ledger.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "privacy/ledger-file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

/* ---- Accounts ---- */

static gboolean read_entries(VeilDatabase *ledger, const char *key, VeilLedgerAccount *account,
                             GError **error)
{
    g_autoptr(VeilStatement) query = veil_ledger_prepare(
        ledger,
        "SELECT number, date, method, epsilon, delta, model IS NOT NULL, own_delta, fingerprint"
        " FROM releases WHERE cohort = ?1 ORDER BY number",
        key, error);
    gboolean has_row = FALSE;
    while (query != NULL && veil_statement_step(query, &has_row, error)) {
        if (!has_row)
            return TRUE;
        VeilLedgerEntry entry = {
            .number = veil_statement_get_integer(query, 0),
            .epsilon = veil_statement_get_number(query, 3),
            .delta = veil_statement_get_number(query, 4),
            .own_delta = veil_statement_get_number(query, 6),
            .is_finished = veil_statement_get_integer(query, 5) != 0,
        };
        if (!veil_cost_is_possible((VeilCost){entry.epsilon, entry.delta, entry.own_delta}) ||
            veil_statement_get_text(query, 1) == NULL || veil_statement_get_text(query, 2) == NULL)
            return veil_database_fail_damaged(ledger, error);
        entry.date = g_strdup(veil_statement_get_text(query, 1));
        entry.method = g_strdup(veil_statement_get_text(query, 2));
        entry.fingerprint = g_strdup(veil_statement_get_text(query, 7));
        veil_ledger_account_add(account, entry);
    }
    return FALSE;
}

/* An account keeps the first spelling of its name. A new account's name must be valid. */
static VeilLedgerAccount *read_account(VeilDatabase *ledger, const char *name, GError **error)
{
    g_autofree char *key = veil_ledger_make_key(name);
    VeilLedgerCohort cohort;
    const gboolean is_read = veil_ledger_read_cohort(ledger, key, &cohort, error);
    g_autofree char *known = cohort.name;
    if (!is_read || (known == NULL && !veil_ledger_check_new_name(name, error)))
        return NULL;
    g_autoptr(VeilLedgerAccount) account =
        veil_ledger_account_new(known != NULL ? known : name, cohort.budget, cohort.delta);
    return known == NULL || read_entries(ledger, key, account, error) ? g_steal_pointer(&account)
                                                                      : NULL;
}

GPtrArray *veil_ledger_list(GError **error)
{
    g_autoptr(VeilDatabase) ledger = NULL;
    if (!veil_ledger_open_to_read(&ledger, error))
        return NULL;
    g_auto(GStrv) names =
        veil_ledger_read_texts(ledger, "SELECT name FROM cohorts ORDER BY key", NULL, error);
    if (names == NULL)
        return NULL;
    g_autoptr(GPtrArray) accounts =
        g_ptr_array_new_with_free_func((GDestroyNotify)veil_ledger_account_free);
    for (char **name = names; *name != NULL; name++) {
        VeilLedgerAccount *account = read_account(ledger, *name, error);
        if (account == NULL)
            return NULL;
        g_ptr_array_add(accounts, account);
    }
    return g_steal_pointer(&accounts);
}

VeilLedgerAccount *veil_ledger_find(const char *name, GError **error)
{
    g_autoptr(VeilDatabase) ledger = NULL;
    return veil_ledger_open_to_read(&ledger, error) ? read_account(ledger, name, error) : NULL;
}

gboolean veil_ledger_set_budget(const char *name, double epsilon, double delta, GError **error)
{
    g_assert(isnan(epsilon) || epsilon == INFINITY || veil_is_privacy_loss(epsilon, delta));
    g_autoptr(VeilDatabase) ledger = veil_ledger_open_to_write(error);
    g_autoptr(VeilLedgerAccount) account =
        ledger != NULL ? read_account(ledger, name, error) : NULL;
    g_autofree char *key = veil_ledger_make_key(name);
    return account != NULL &&
           veil_ledger_write_cohort(ledger, key, &(VeilLedgerCohort){account->name, epsilon, delta},
                                    error) &&
           veil_database_exec(ledger, "COMMIT", error);
}

/* ---- The same patients ---- */

/* An earlier release of the same patients. */
typedef struct {
    char *name;
    gboolean is_identical; /* in its sketch and its fingerprint */
} Match;

static void clear_match(gpointer data)
{
    g_free(((Match *)data)->name);
}

/* The file holds a missing fingerprint as an empty one. */
static const char *or_empty(const char *fingerprint)
{
    return fingerprint != NULL ? fingerprint : "";
}

/* Each Match, the oldest first. */
static GArray *find_matches(VeilDatabase *ledger, const VeilLedgerCharge *rows, GError **error)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_array_set_clear_func(matches, clear_match);
    if (ledger == NULL)
        return g_steal_pointer(&matches);
    g_autoptr(VeilStatement) query =
        veil_ledger_prepare(ledger,
                            "SELECT name, fingerprint, sketch FROM releases"
                            " JOIN cohorts ON cohort = key ORDER BY number",
                            NULL, error);
    gboolean has_row = FALSE;
    while (query != NULL && veil_statement_step(query, &has_row, error)) {
        if (!has_row)
            return g_steal_pointer(&matches);
        const char *name = veil_statement_get_text(query, 0);
        const char *fingerprint = or_empty(veil_statement_get_text(query, 1));
        g_autoptr(GBytes) bytes = veil_statement_dup_bytes(query, 2);
        g_autoptr(VeilRowSketch) earlier = bytes != NULL ? veil_row_sketch_from_bytes(bytes) : NULL;
        if (name == NULL || (bytes != NULL && earlier == NULL)) {
            veil_database_fail_damaged(ledger, error);
            break;
        }
        const gboolean is_same_table = g_str_equal(fingerprint, or_empty(rows->fingerprint));
        const gboolean is_same_file = g_str_equal(fingerprint, or_empty(rows->file_fingerprint));
        const gboolean has_both = rows->sketch != NULL && earlier != NULL;
        if ((*fingerprint != '\0' && (is_same_table || is_same_file)) ||
            (has_both && veil_row_sketch_matches(rows->sketch, earlier))) {
            const Match match = {g_strdup(name), is_same_table && has_both &&
                                                     veil_row_sketch_equal(rows->sketch, earlier)};
            g_array_append_val(matches, match);
        }
    }
    return NULL;
}

GStrv veil_ledger_find_names(const VeilRowSketch *sketch, const char *fingerprint, GError **error)
{
    g_autoptr(VeilDatabase) ledger = NULL;
    const VeilLedgerCharge rows = {.fingerprint = fingerprint, .sketch = sketch};
    g_autoptr(GArray) matches =
        veil_ledger_open_to_read(&ledger, error) ? find_matches(ledger, &rows, error) : NULL;
    if (matches == NULL)
        return NULL;
    GStrv names = g_new0(char *, matches->len + 1);
    for (guint i = matches->len, count = 0; i-- > 0;) {
        const char *name = g_array_index(matches, Match, i).name;
        if (!g_strv_contains((const char *const *)names, name))
            names[count++] = g_strdup(name);
    }
    return names;
}

/* Refuses patients who were released under another name, unless this cohort has already released
 * these very rows: the user then declared them to be other patients, and is not asked again. */
static gboolean check_patients(VeilDatabase *ledger, const VeilLedgerCharge *charge,
                               const char *own, GError **error)
{
    g_autoptr(GArray) matches = find_matches(ledger, charge, error);
    if (matches == NULL)
        return FALSE;
    const char *first = NULL;
    gboolean is_own_too = FALSE;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        is_own_too |= g_str_equal(match->name, own);
        if (!g_str_equal(match->name, own))
            first = first != NULL ? first : match->name;
        else if (match->is_identical)
            return TRUE;
    }
    if (first == NULL || charge->are_other_patients)
        return TRUE;
    if (is_own_too)
        return veil_fail(error, VEIL_ERROR_SETTING,
                         _("This file was also released as “%s”, which this cohort’s total leaves "
                           "out. Nothing was charged. If none of these patients is in that cohort, "
                           "say so (--other-patients)."),
                         first);
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("These patients seem to have been released before, as “%s”. Nothing was "
                       "charged. Use that name, so that the total counts every release. If they "
                       "are other people, such as another site in the same file, say so "
                       "(--other-patients)."),
                     first);
}

/* ---- Charging ---- */

static VeilSpending spend(const VeilLedgerCharge *charge)
{
    const VeilCost cost = {charge->epsilon, charge->delta, charge->own_delta};
    g_assert(veil_cost_is_possible(cost));
    return veil_cost_spend(cost);
}

/* The account as it is, if the charge's patients may be spent on so. */
static VeilLedgerAccount *admit(VeilDatabase *ledger, const VeilLedgerCharge *charge,
                                VeilSpending further, GError **error)
{
    g_autoptr(VeilLedgerAccount) account = read_account(ledger, charge->name, error);
    return account != NULL && check_patients(ledger, charge, account->name, error) &&
                   veil_ledger_account_check(account, further, error)
               ? g_steal_pointer(&account)
               : NULL;
}

/* The journal is written beside the file. */
static gboolean check_writable(GError **error)
{
    g_autofree char *path = veil_ledger_dup_path();
    g_autofree char *folder = g_path_get_dirname(path);
    const char *const needed[] = {path, folder};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (g_access(needed[i], W_OK) != 0 && errno != ENOENT)
            return veil_file_fail_to_write(path, errno, error);
    return TRUE;
}

static gboolean check(const VeilLedgerCharge *charge, VeilSpending further, GError **error)
{
    g_autoptr(VeilDatabase) ledger = NULL;
    g_autoptr(VeilLedgerAccount) account =
        veil_ledger_open_to_read(&ledger, error) ? admit(ledger, charge, further, error) : NULL;
    return account != NULL && check_writable(error);
}

gboolean veil_ledger_check(const VeilLedgerCharge *charge, GError **error)
{
    return check(charge, spend(charge), error);
}

gboolean veil_ledger_check_both(const VeilLedgerCharge *charge, VeilCost other, GError **error)
{
    return check(charge, veil_spending_add(spend(charge), veil_cost_spend(other)), error);
}

static gboolean insert_release(VeilDatabase *ledger, const VeilLedgerAccount *account,
                               const VeilLedgerCharge *charge, GError **error)
{
    g_autofree char *key = veil_ledger_make_key(charge->name);
    const VeilLedgerCohort cohort = {account->name, account->is_budget_set ? account->budget : NAN,
                                     account->budget_delta};
    if (!veil_ledger_write_cohort(ledger, key, &cohort, error))
        return FALSE;
    g_autoptr(VeilStatement) insert = veil_ledger_prepare(
        ledger,
        "INSERT INTO releases"
        " (cohort, date, method, epsilon, delta, fingerprint, sketch, own_delta)"
        " VALUES (?1, strftime('%Y-%m-%dT%H:%M:%SZ'), ?2, ?3, ?4, ?5, ?6, ?7)",
        key, error);
    if (insert == NULL)
        return FALSE;
    g_autoptr(GBytes) sketch =
        charge->sketch != NULL ? veil_row_sketch_to_bytes(charge->sketch) : NULL;
    veil_statement_bind_text(insert, 2, charge->method);
    veil_statement_bind_number(insert, 3, charge->epsilon);
    veil_statement_bind_number(insert, 4, charge->delta);
    veil_statement_bind_text(insert, 5, or_empty(charge->fingerprint));
    veil_statement_bind_bytes(insert, 6, sketch);
    veil_statement_bind_number(insert, 7, charge->own_delta);
    return veil_statement_run(insert, error);
}

/* The write lock is held from before anything is read, so two charges cannot both pass. */
VeilLedgerAccount *veil_ledger_charge(const VeilLedgerCharge *charge, GError **error)
{
    g_autoptr(VeilDatabase) ledger = veil_ledger_open_to_write(error);
    g_autoptr(VeilLedgerAccount) before =
        ledger != NULL ? admit(ledger, charge, spend(charge), error) : NULL;
    if (before == NULL || !insert_release(ledger, before, charge, error))
        return NULL;
    g_autoptr(VeilLedgerAccount) after = read_account(ledger, charge->name, error);
    return after != NULL && veil_database_exec(ledger, "COMMIT", error) ? g_steal_pointer(&after)
                                                                        : NULL;
}

/* ---- Copies ---- */

gboolean veil_ledger_keep_copy(gint64 number, const char *text, GBytes *table, GError **error)
{
    g_autoptr(VeilDatabase) ledger = veil_ledger_open_to_write(error);
    if (ledger == NULL)
        return FALSE;
    g_autoptr(VeilStatement) update = veil_ledger_prepare(
        ledger, "UPDATE releases SET model = ?1, stand_in = ?2 WHERE number = ?3", text, error);
    if (update == NULL)
        return FALSE;
    veil_statement_bind_bytes(update, 2, table);
    veil_statement_bind_integer(update, 3, number);
    return veil_statement_run(update, error) && veil_database_exec(ledger, "COMMIT", error);
}

static gpointer refuse_number(gint64 number, GError **error)
{
    return veil_fail_null(error, VEIL_ERROR_INPUT,
                          _("The ledger holds no finished release with the number %s."),
                          veil_number_print((double)number).text);
}

char *veil_ledger_dup_copy(gint64 number, GBytes **table, GError **error)
{
    g_autoptr(VeilDatabase) ledger = NULL;
    if (!veil_ledger_open_to_read(&ledger, error))
        return NULL;
    if (ledger == NULL)
        return refuse_number(number, error);
    g_autoptr(VeilStatement) query = veil_database_prepare(
        ledger, "SELECT model, stand_in FROM releases WHERE number = ?1 AND model IS NOT NULL",
        error);
    if (query == NULL)
        return NULL;
    veil_statement_bind_integer(query, 1, number);
    gboolean has_row = FALSE;
    if (!veil_statement_step(query, &has_row, error))
        return NULL;
    if (!has_row)
        return refuse_number(number, error);
    char *text = g_strdup(veil_statement_get_text(query, 0));
    if (text == NULL)
        veil_database_fail_damaged(ledger, error);
    else if (table != NULL)
        *table = veil_statement_dup_bytes(query, 1);
    return text;
}
