#include "privacy/ledger.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/destinations.h"
#include "cli/output.h"
#include "stand-in/ledger-copy.h"
#include "study/training-settings.h"

#include <math.h>

typedef struct {
    char *cohort;
    double budget;
    double delta;
    guint release;
    char *output;
} Options;

static const VeilSetting settings[] = {
    {.name = "cohort",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, cohort),
     .placeholder = "NAME",
     .help = N_("Show this cohort alone, with each of its releases")},
    {.name = "budget",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(Options, budget),
     .min = 0.001,
     .max = 1000,
     .flags = VEIL_SETTING_INFINITE,
     .placeholder = "E",
     .help = N_("Set the most that the cohort’s releases may total, at --delta, in place of 10; "
                "inf for no limit")},
    VEIL_DELTA_SETTING(offsetof(Options, delta)),
    {.name = "release",
     .type = VEIL_SETTING_COUNT,
     .offset = offsetof(Options, release),
     .min = 1,
     .max = G_MAXINT,
     .placeholder = "N",
     .help = N_("Write the model or stand-in of this earlier release again, at no cost")},
    {.name = "output",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, output),
     .placeholder = "FILE",
     .help = N_("Where to write it")},
    {0},
};

static void add_account(const VeilLedgerAccount *account, JsonBuilder *json)
{
    json_builder_begin_object(json);
    veil_json_add_text(json, "name", account->name);
    veil_json_add_count(json, "releases", account->entries->len);
    veil_json_add_number(json, "epsilon_total", account->epsilon_total);
    veil_json_add_number(json, "delta", account->delta);
    veil_json_add_number(json, "budget", account->budget);
    veil_json_add_number(json, "budget_delta",
                         isinf(account->budget) ? NAN : account->budget_delta);
    veil_json_add_flag(json, "budget_is_default", !account->is_budget_set);
    veil_json_begin_array(json, "entries");
    for (guint i = 0; i < account->entries->len; i++) {
        const VeilLedgerEntry *entry = &g_array_index(account->entries, VeilLedgerEntry, i);
        json_builder_begin_object(json);
        veil_json_add_count(json, "number", (guint64)entry->number);
        veil_json_add_text(json, "date", entry->date);
        veil_json_add_text(json, "method", entry->method);
        veil_json_add_number(json, "epsilon", entry->epsilon);
        veil_json_add_number(json, "delta", entry->delta);
        veil_json_add_number(json, "own_delta", entry->own_delta);
        veil_json_add_flag(json, "finished", entry->is_finished);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    json_builder_end_object(json);
}

static void add_cells(VeilTextTable *table, const char *const *cells)
{
    for (; *cells != NULL; cells++)
        veil_text_table_add(table, *cells);
}

static void append_accounts(const GPtrArray *accounts, GString *text)
{
    g_autoptr(VeilTextTable) table = veil_text_table_new("lrrrrrl");
    add_cells(table, (const char *[]){_("Cohort"), _("Releases"), _("Total ε"), "δ", _("Budget"),
                                      "δ", "", NULL});
    for (guint i = 0; i < accounts->len; i++) {
        const VeilLedgerAccount *account = accounts->pdata[i];
        const VeilNumberText cells[] = {veil_number_show_count(account->entries->len),
                                        veil_number_show_upward(account->epsilon_total, 3),
                                        veil_number_show_upward(account->delta, 3),
                                        veil_ledger_account_show_budget(account),
                                        veil_number_show_upward(account->budget_delta, 3)};
        add_cells(table,
                  (const char *[]){account->name, cells[0].text, cells[1].text, cells[2].text,
                                   cells[3].text, isinf(account->budget) ? "" : cells[4].text,
                                   account->is_budget_set ? "" : _("default budget"), NULL});
    }
    veil_text_table_append_to(table, text);
}

static void append_entries(const VeilLedgerAccount *account, GString *text)
{
    g_autoptr(VeilTextTable) table = veil_text_table_new("rllrrl");
    add_cells(table, (const char *[]){_("Release"), _("Date"), _("Method"), "ε", "δ", "", NULL});
    for (guint i = 0; i < account->entries->len; i++) {
        const VeilLedgerEntry *entry = &g_array_index(account->entries, VeilLedgerEntry, i);
        const VeilNumberText cells[] = {veil_number_print((double)entry->number),
                                        veil_number_show_upward(entry->epsilon, 3),
                                        veil_number_show_upward(entry->delta, 3)};
        add_cells(table,
                  (const char *[]){cells[0].text, entry->date, entry->method, cells[1].text,
                                   cells[2].text,
                                   entry->is_finished ? "" : _("unfinished, but charged"), NULL});
    }
    g_string_append_c(text, '\n');
    veil_text_table_append_to(table, text);
}

static gboolean write_copy(const VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    if (options->release == VEIL_UNSET || options->output == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE, _("Give --release and -o together."));
    g_auto(GStrv) inputs = veil_invocation_list_inputs(invocation, &veil_ledger_command);
    return veil_save_ledger_copy(options->release, options->output, FALSE,
                                 (const char *const *)inputs, job, error);
}

static gboolean set_budget(const Options *options, GError **error)
{
    if (options->cohort == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE, _("Say whose budget this is, with --cohort."));
    return veil_ledger_set_budget(options->cohort, options->budget, options->delta, error);
}

static GPtrArray *find_accounts(const char *name, GError **error)
{
    if (name == NULL)
        return veil_ledger_list(error);
    VeilLedgerAccount *account = veil_ledger_find(name, error);
    if (account == NULL)
        return NULL;
    GPtrArray *accounts = g_ptr_array_new_with_free_func((GDestroyNotify)veil_ledger_account_free);
    g_ptr_array_add(accounts, account);
    return accounts;
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    const gboolean sets_budget = !isnan(options->budget);
    if (!sets_budget && g_strv_contains((const char *const *)invocation->given, "delta"))
        return veil_fail(error, VEIL_ERROR_USAGE, _("Here --delta belongs with --budget."));
    if (((options->release != VEIL_UNSET || options->output != NULL) &&
         !write_copy(invocation, job, error)) ||
        (sets_budget && !set_budget(options, error)))
        return FALSE;
    g_autoptr(GPtrArray) accounts = find_accounts(options->cohort, error);
    if (accounts == NULL)
        return FALSE;
    veil_json_begin_array(invocation->json, "cohorts");
    for (guint i = 0; i < accounts->len; i++)
        add_account(accounts->pdata[i], invocation->json);
    json_builder_end_array(invocation->json);
    if (accounts->len == 0) {
        veil_text_append_paragraph(invocation->text, "", _("Nothing has been released yet."));
        return TRUE;
    }
    append_accounts(accounts, invocation->text);
    const VeilLedgerAccount *first = accounts->pdata[0];
    if (options->cohort != NULL && first->entries->len > 0)
        append_entries(first, invocation->text);
    if (sets_budget && veil_spending_epsilon(veil_ledger_account_get_spending(first),
                                             first->budget_delta) > first->budget)
        veil_print_warning(_("Earlier releases already total more than this budget, and cannot be "
                             "taken back. No more will be allowed."));
    return TRUE;
}

const VeilCommand veil_ledger_command = {
    .name = "ledger",
    .usage = "",
    .summary = N_("Show what each cohort’s releases have cost, or set its budget"),
    .options_size = sizeof(Options),
    .groups = {{settings, 0}},
    .outputs = {{.option = "output"}}, /* what it may replace depends on the release */
    .run = run,
};
