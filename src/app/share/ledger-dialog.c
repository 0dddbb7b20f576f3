#include "app/share/ledger-dialog.h"

#include "app/frame/dialog-frame.h"
#include "app/frame/file-chooser.h"
#include "app/share/account-view.h"
#include "app/widgets/name-drop-down.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "release/released.h"
#include "stand-in/ledger-copy.h"

enum {
    MAX_LISTED_RELEASES = 50
};

struct _VeilLedgerDialog {
    AdwWindow parent;
    VeilDialogFrame *frame;
    GtkStack *states;
    GtkDropDown *cohorts;
    GtkStringList *names;
    VeilAccountView *account;
    GtkListBox *releases;

    gint64 chosen; /* the entry for which a file is being chosen */
};

G_DEFINE_FINAL_TYPE(VeilLedgerDialog, veil_ledger_dialog, ADW_TYPE_WINDOW)

/* ---- Releases ---- */

static char *describe_date(const char *iso)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(iso, NULL);
    g_autoptr(GDateTime) local = date != NULL ? g_date_time_to_local(date) : NULL;
    /* Translators: a date and time, as for strftime(). */
    return local != NULL ? g_date_time_format(local, _("%-d %B %Y, %H:%M")) : g_strdup(iso);
}

static GtkWidget *new_release_row(const VeilLedgerEntry *entry)
{
    g_autofree char *date = describe_date(entry->date);
    g_autofree char *cost = veil_describe_spending(entry->epsilon);
    g_autofree char *title = g_markup_printf_escaped("%s · %s", entry->method, cost);
    g_autofree char *subtitle =
        entry->is_finished ? g_markup_escape_text(date, -1)
                           : g_markup_printf_escaped(_("%s · not finished, but charged"), date);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                     "focusable", FALSE, NULL);
    const gboolean is_stand_in = veil_ledger_entry_is_stand_in(entry);
    if (entry->is_finished)
        adw_action_row_add_suffix(
            row, g_object_new(GTK_TYPE_BUTTON, "label",
                              is_stand_in ? _("Save Stand-in…") : _("Save Model…"), "valign",
                              GTK_ALIGN_CENTER, "tooltip-text",
                              _("Another copy of the same release costs no privacy"),
                              "action-target", g_variant_new_int64(entry->number), "action-name",
                              is_stand_in ? "ledger.choose-stand-in" : "ledger.choose", NULL));
    return GTK_WIDGET(row);
}

static void show_releases(VeilLedgerDialog *self)
{
    const VeilLedgerAccount *account = veil_account_view_get_account(self->account);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->releases, 0)) != NULL;)
        gtk_list_box_remove(self->releases, GTK_WIDGET(row));
    const guint count = account != NULL ? account->entries->len : 0;
    for (guint i = 1; i <= MIN(count, MAX_LISTED_RELEASES); i++)
        gtk_list_box_append(self->releases, new_release_row(&g_array_index(
                                                account->entries, VeilLedgerEntry, count - i)));
    gtk_widget_set_visible(GTK_WIDGET(self->releases), count > 0);
}

typedef struct {
    gint64 number;
    char path[];
} Copy;

static gboolean write_copy(VeilJob *job, gpointer data, GError **error)
{
    const Copy *copy = data;
    const char *const no_inputs[] = {NULL}; /* the frame has spared them */
    if (!veil_save_ledger_copy(copy->number, copy->path, TRUE, no_inputs, job, error))
        return FALSE;
    veil_job_publish(job, g_strdup(copy->path), g_free);
    return TRUE;
}

static void save_copy(GtkWidget *widget, const char *path)
{
    VeilLedgerDialog *self = VEIL_LEDGER_DIALOG(widget);
    if (!veil_dialog_frame_check_spares(self->frame, path, NULL))
        return;
    Copy *copy = g_malloc(sizeof(Copy) + strlen(path) + 1);
    copy->number = self->chosen;
    memcpy(copy->path, path, strlen(path) + 1);
    veil_dialog_frame_save(self->frame, write_copy, copy, g_free);
}

static void choose(GtkWidget *widget, const char *action, GVariant *number)
{
    VEIL_LEDGER_DIALOG(widget)->chosen = g_variant_get_int64(number);
    if (g_str_equal(action, "ledger.choose-stand-in"))
        veil_choose_destination(widget, _("stand-in"), ".csv", save_copy);
    else
        veil_choose_destination(widget, _("model"), VEIL_MODEL_SUFFIX, save_copy);
}

static void save(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *argument)
{
    const char *path = NULL;
    g_variant_get(argument, "(x&s)", &VEIL_LEDGER_DIALOG(widget)->chosen, &path);
    save_copy(widget, path);
}

/* ---- Cohorts ---- */

static void on_cohort_selected(VeilLedgerDialog *self)
{
    GtkStringObject *name = gtk_drop_down_get_selected_item(self->cohorts);
    if (name != NULL)
        veil_account_view_look_up(self->account, gtk_string_object_get_string(name));
}

static gboolean list_accounts(VeilJob *job, G_GNUC_UNUSED gpointer data, GError **error)
{
    GPtrArray *accounts = veil_ledger_list(error);
    if (accounts != NULL)
        veil_job_publish(job, accounts, (GDestroyNotify)g_ptr_array_unref);
    return accounts != NULL;
}

static void on_listed(VeilJob *job, G_GNUC_UNUSED const VeilJobStatus *status, gpointer data)
{
    VeilLedgerDialog *self = data;
    g_autoptr(GPtrArray) accounts = veil_job_take_snapshot(job);
    if (accounts == NULL)
        return;
    for (guint i = 0; i < accounts->len; i++)
        gtk_string_list_append(self->names, ((VeilLedgerAccount *)accounts->pdata[i])->name);
    gtk_stack_set_visible_child_name(self->states, accounts->len > 0 ? "accounts" : "empty");
}

static void veil_ledger_dialog_class_init(VeilLedgerDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "ledger.choose", "x", choose);
    gtk_widget_class_install_action(widget_class, "ledger.choose-stand-in", "x", choose);
    gtk_widget_class_install_action(widget_class, "ledger.save", "(xs)", save);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    g_type_ensure(VEIL_TYPE_ACCOUNT_VIEW);
    g_type_ensure(VEIL_TYPE_DIALOG_FRAME);
    veil_class_set_template(class, "ledger-dialog");
    veil_class_bind(class, VeilLedgerDialog, frame);
    veil_class_bind(class, VeilLedgerDialog, states);
    veil_class_bind(class, VeilLedgerDialog, cohorts);
    veil_class_bind(class, VeilLedgerDialog, names);
    veil_class_bind(class, VeilLedgerDialog, account);
    veil_class_bind(class, VeilLedgerDialog, releases);
    veil_class_bind_callback(class, on_cohort_selected);
    veil_class_bind_callback(class, show_releases);
}

static void veil_ledger_dialog_init(VeilLedgerDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_drop_down_prepare_for_names(self->cohorts);
}

GtkWidget *veil_ledger_dialog_new(GtkWindow *parent)
{
    VeilLedgerDialog *self = g_object_new(VEIL_TYPE_LEDGER_DIALOG, "transient-for", parent, NULL);
    veil_dialog_frame_run(self->frame, list_accounts, NULL, NULL, on_listed, self);
    return GTK_WIDGET(self);
}
