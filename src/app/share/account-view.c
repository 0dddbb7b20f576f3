#include "app/share/account-view.h"

#include "app/frame/dialog-frame.h"
#include "app/widgets/focus.h"
#include "app/widgets/setting-row.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"

#include <math.h>

struct _VeilAccountView {
    AdwBin parent;
    GtkListBox *rows;
    AdwActionRow *spent_row;
    GtkLabel *spent;
    AdwActionRow *after_row;
    GtkLabel *after;
    GtkWidget *budget_delta_row;
    GtkLabel *budget_delta;

    VeilSettingRow *budget_row;
    double budget;        /* as typed; NaN for the default */
    VeilSpending planned; /* its strength is NaN without a planned release */
    char *name;
    VeilLedgerAccount *account;
    VeilJob *job;
    gboolean has_problem; /* such as a name of which only a bracket has been typed */
};

G_DEFINE_FINAL_TYPE(VeilAccountView, veil_account_view, ADW_TYPE_BIN)

static const VeilSetting budget_setting = {
    .name = "budget",
    .type = VEIL_SETTING_NUMBER,
    .max = 1000,
    .flags = VEIL_SETTING_ABOVE_MIN | VEIL_SETTING_INFINITE,
    .title = N_("Budget (the most ε may reach)"),
    .help = N_("A release that would take the total past this is refused. Leave it blank for the "
               "default, or type inf for no limit."),
};

char *veil_describe_spending(double epsilon)
{
    return g_strdup_printf("ε\u00a0=\u00a0%s", veil_number_show_upward(epsilon, 3).text);
}

static void show_total(GtkLabel *label, double epsilon)
{
    g_autofree char *text = isnan(epsilon) ? g_strdup("–") : veil_describe_spending(epsilon);
    gtk_label_set_text(label, text);
}

/* The total's delta may be smaller than the budget's, so each figure is shown with its own. */
static void show_delta(AdwActionRow *row, double delta)
{
    g_autofree char *text =
        isnan(delta) ? g_strdup("")
                     : g_strdup_printf(_("At δ = %s"), veil_number_show_upward(delta, 3).text);
    adw_action_row_set_subtitle(row, text);
}

static void show_budget(VeilAccountView *self)
{
    const VeilLedgerAccount *account = self->account;
    const gboolean is_default = account != NULL && !account->is_budget_set;
    g_autofree char *placeholder =
        is_default
            ? g_strdup_printf(_("%s (default)"), veil_ledger_account_show_budget(account).text)
            : g_strdup("");
    veil_setting_row_set_placeholder(self->budget_row, placeholder);

    const gboolean has_own_delta =
        account != NULL && isfinite(account->budget) &&
        account->budget_delta != (isnan(self->planned.strength)
                                      ? account->delta
                                      : veil_ledger_account_plan(account, self->planned).delta);
    gtk_widget_set_visible(self->budget_delta_row, has_own_delta);
    if (has_own_delta)
        gtk_label_set_text(self->budget_delta,
                           veil_number_show_upward(account->budget_delta, 3).text);
}

static void show(VeilAccountView *self)
{
    const VeilLedgerAccount *account = self->account;
    const guint count = account != NULL ? account->entries->len : 0;
    g_autofree char *releases =
        count > 0
            ? g_strdup_printf(ngettext("%u release, at δ = %s", "%u releases, at δ = %s", count),
                              count, veil_number_show_upward(account->delta, 3).text)
            : g_strdup(account != NULL ? _("No release yet") : "");
    adw_action_row_set_subtitle(self->spent_row, releases);
    show_total(self->spent, account != NULL ? account->epsilon_total : NAN);
    const gboolean is_planned = account != NULL && !isnan(self->planned.strength);
    const VeilSpending after = is_planned ? veil_ledger_account_plan(account, self->planned)
                                          : (VeilSpending){.delta = NAN};
    show_total(self->after, is_planned ? veil_spending_epsilon(after, after.delta) : NAN);
    show_delta(self->after_row, after.delta);
    show_budget(self);
    g_signal_emit_by_name(self, "changed");
}

const VeilLedgerAccount *veil_account_view_get_account(VeilAccountView *self)
{
    return self->account;
}

gboolean veil_account_view_reveal_mistake(VeilAccountView *self)
{
    if (veil_setting_row_is_valid(self->budget_row))
        return FALSE;
    gtk_widget_child_focus(GTK_WIDGET(self->budget_row), GTK_DIR_TAB_FORWARD);
    return TRUE;
}

/* ---- Reading and writing ---- */

typedef struct {
    char *name;
    gboolean sets_budget;
    double budget;
    VeilSpending planned;
} Visit;

static void free_visit(gpointer data)
{
    g_free(((Visit *)data)->name);
    g_free(data);
}

static gboolean visit_ledger(VeilJob *job, gpointer data, GError **error)
{
    const Visit *visit = data;
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find(visit->name, error);
    if (account != NULL && visit->sets_budget) {
        /* A new budget takes the delta of the total that is shown. */
        const double delta = account->is_budget_set && isfinite(account->budget)
                                 ? account->budget_delta
                                 : veil_ledger_account_plan(account, visit->planned).delta;
        g_clear_pointer(&account, veil_ledger_account_free);
        if (veil_ledger_set_budget(visit->name, visit->budget, delta, error))
            account = veil_ledger_find(visit->name, error);
    }
    if (account == NULL)
        return FALSE;
    veil_job_publish(job, g_steal_pointer(&account), (GDestroyNotify)veil_ledger_account_free);
    return TRUE;
}

static void on_visited(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilAccountView *self = data;
    if (!veil_job_state_has_ended(status->state))
        return;
    self->account = veil_job_take_snapshot(job);
    if (status->error != NULL || self->has_problem)
        veil_dialog_frame_show_problem(veil_dialog_frame_of(self),
                                       status->error != NULL ? status->error->message : NULL);
    self->has_problem = status->error != NULL;
    g_clear_pointer(&self->job, veil_job_free);
    self->budget =
        self->account != NULL && self->account->is_budget_set ? self->account->budget : NAN;
    veil_setting_row_refresh(self->budget_row);
    show(self);
}

static void start_visit(VeilAccountView *self, gboolean sets_budget)
{
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_pointer(&self->account, veil_ledger_account_free);
    veil_focus_set_sensitive(GTK_WIDGET(self->budget_row), *self->name != '\0');
    if (*self->name != '\0') {
        const Visit visit = {g_strdup(self->name), sets_budget, self->budget, self->planned};
        self->job = veil_job_new(1);
        veil_job_watch(self->job, on_visited, self);
        veil_job_start(self->job, visit_ledger, g_memdup2(&visit, sizeof visit), free_visit);
    }
    show(self);
}

void veil_account_view_look_up(VeilAccountView *self, const char *name)
{
    char *stripped = g_strstrip(g_strdup(name));
    g_free(self->name);
    self->name = stripped;
    start_visit(self, FALSE);
}

static void on_budget_changed(G_GNUC_UNUSED const VeilSetting *setting, gpointer data)
{
    start_visit(data, TRUE);
}

void veil_account_view_plan(VeilAccountView *self, VeilSpending planned)
{
    self->planned = planned;
    gtk_widget_set_visible(GTK_WIDGET(self->after_row), TRUE);
}

/* ---- The object ---- */

static void dispose(GObject *object)
{
    VeilAccountView *self = VEIL_ACCOUNT_VIEW(object);
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_pointer(&self->account, veil_ledger_account_free);
    g_clear_pointer(&self->name, g_free);
    G_OBJECT_CLASS(veil_account_view_parent_class)->dispose(object);
}

static void veil_account_view_class_init(VeilAccountViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_signal_new("changed", VEIL_TYPE_ACCOUNT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    veil_class_set_template(class, "account-view");
    veil_class_bind(class, VeilAccountView, rows);
    veil_class_bind(class, VeilAccountView, spent_row);
    veil_class_bind(class, VeilAccountView, spent);
    veil_class_bind(class, VeilAccountView, after_row);
    veil_class_bind(class, VeilAccountView, after);
    veil_class_bind(class, VeilAccountView, budget_delta_row);
    veil_class_bind(class, VeilAccountView, budget_delta);
}

static void veil_account_view_init(VeilAccountView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->name = g_strdup("");
    self->budget = NAN;
    self->planned = (VeilSpending){NAN, 0, VEIL_DEFAULT_BUDGET_DELTA};
    GtkWidget *row = veil_setting_row_new(&budget_setting, &self->budget, on_budget_changed, self);
    self->budget_row = VEIL_SETTING_ROW(row);
    gtk_list_box_insert(self->rows, row,
                        gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(self->budget_delta_row)));
}
