/* The fifth step of sharing: the cohort's account, the model's file, and the release itself.
 *
 * Actions: "release.file" takes a path, or "" to ask for one; "release.name" takes a name. */
#include "app/frame/file-chooser.h"
#include "app/frame/wording.h"
#include "app/share/account-view.h"
#include "app/share/sharing.h"
#include "app/widgets/template.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "release/odds-figure.h"

#include <math.h>

#define VEIL_TYPE_SHARE_LEDGER (veil_share_ledger_get_type())
G_DECLARE_FINAL_TYPE(VeilShareLedger, veil_share_ledger, VEIL, SHARE_LEDGER, AdwBin)

struct _VeilShareLedger {
    AdwBin parent;
    GtkEditable *cohort_name;
    GtkMenuButton *known_names;
    GtkCheckButton *other_patients;
    VeilAccountView *account;
    AdwActionRow *file_row;
    GtkLabel *together;
    GtkLabel *verdict;

    VeilSharing *sharing;
    VeilJob *checking;
    gboolean is_allowed; /* by the last check, of what is shown now */
    char *refusal;
    gboolean is_named_by_user;
    char *path;
};

G_DEFINE_FINAL_TYPE(VeilShareLedger, veil_share_ledger, ADW_TYPE_BIN)

/* ---- Whether it may go ahead ---- */

static void show_total_odds(VeilShareLedger *self, const VeilLedgerAccount *account)
{
    const VeilSharing *sharing = self->sharing;
    g_autofree char *odds = NULL;
    if (account != NULL) {
        /* Strengths compose whatever their deltas, so the total is stated at this release's. */
        const VeilCost cost = {sharing->settings.epsilon, sharing->settings.delta, 0};
        const double total = veil_spending_epsilon(
            veil_ledger_account_plan(account, veil_cost_spend(cost)), cost.delta);
        odds = veil_odds_describe_attack(total, sharing->settings.delta, sharing->false_alarms);
    }
    gtk_label_set_text(self->together, odds != NULL ? odds : "–");
}

static void judge(VeilShareLedger *self)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(self->cohort_name)));
    gtk_label_set_text(
        self->verdict,
        self->refusal != NULL ? self->refusal
        : *name == '\0'       ? _("Give the cohort a name.")
        : self->path == NULL  ? _("Choose the model’s file, and you can release it.")
        : !self->is_allowed
            ? ""
            : _("Releasing charges the ledger at once and for good, even if you then stop it."));
    gtk_widget_set_css_classes(GTK_WIDGET(self->verdict),
                               (const char *[]){self->refusal != NULL ? "caution" : "notes", NULL});
    /* No total is shown if these patients have releases under another name: it would be too low. */
    const gboolean is_elsewhere = gtk_widget_get_visible(GTK_WIDGET(self->other_patients)) &&
                                  !gtk_check_button_get_active(self->other_patients);
    show_total_odds(self, is_elsewhere ? NULL : veil_account_view_get_account(self->account));
    veil_sharing_allow_leaving(self->sharing, self, self->is_allowed && self->path != NULL);
}

typedef struct {
    VeilIntake *intake;
    VeilReleaseSettings settings;
    char *path;
} Release;

static void free_release(gpointer data)
{
    Release *release = data;
    veil_intake_unref(release->intake);
    veil_settings_clear(veil_release_settings, &release->settings);
    g_free(release->path);
    g_free(release);
}

/* The account must have been read. */
static Release *plan_release(VeilShareLedger *self)
{
    VeilSharing *sharing = self->sharing;
    g_free(sharing->settings.cohort);
    sharing->settings.cohort = g_strdup(veil_account_view_get_account(self->account)->name);
    sharing->settings.are_other_patients = gtk_check_button_get_active(self->other_patients);
    Release *release = g_new(Release, 1);
    *release = (Release){.intake = veil_intake_ref(sharing->intake), .path = g_strdup(self->path)};
    veil_settings_copy(veil_release_settings, &sharing->settings, &release->settings);
    return release;
}

/* Publishes a mark if the ledger knows these patients under another name. */
static gboolean ask_ledger(VeilJob *job, gpointer data, GError **error)
{
    const Release *release = data;
    if (!veil_release_check(release->intake->rows, &release->settings, error))
        return FALSE;
    const VeilLedgerCharge charge = veil_release_make_charge(release->intake, &release->settings);
    g_autoptr(GError) refusal = NULL;
    if (veil_ledger_check(&charge, &refusal))
        return TRUE;
    if (g_error_matches(refusal, VEIL_ERROR, VEIL_ERROR_SETTING))
        veil_job_publish(job, g_strdup(""), g_free);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return FALSE;
}

static void on_checked(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilShareLedger *self = data;
    if (!veil_job_state_has_ended(status->state))
        return;
    g_autofree char *is_known = veil_job_take_snapshot(job);
    gtk_widget_set_visible(GTK_WIDGET(self->other_patients),
                           is_known != NULL || gtk_check_button_get_active(self->other_patients));
    self->is_allowed = status->state == VEIL_JOB_FINISHED;
    if (status->error != NULL)
        self->refusal = veil_reword_for_window(status->error->message);
    g_clear_pointer(&self->checking, veil_job_free);
    judge(self);
}

static void check(VeilShareLedger *self)
{
    g_clear_pointer(&self->checking, veil_job_free);
    g_clear_pointer(&self->refusal, g_free);
    self->is_allowed = FALSE;
    /* The reply may arrive after the user has gone back and changed the ranges. */
    if (self->sharing == NULL || self->sharing->intake == NULL ||
        isnan(self->sharing->settings.epsilon))
        return;
    if (veil_account_view_get_account(self->account) != NULL) {
        self->checking = veil_job_new(1);
        veil_job_watch(self->checking, on_checked, self);
        veil_job_start(self->checking, ask_ledger, plan_release(self), free_release);
    }
    judge(self);
}

/* The user's statement that these are other patients held only for the old name and file. */
static void forget_other_patients(VeilShareLedger *self)
{
    gtk_check_button_set_active(self->other_patients, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->other_patients), FALSE);
}

/* ---- The name ---- */

static void on_name_typed(VeilShareLedger *self)
{
    self->is_named_by_user = TRUE;
    forget_other_patients(self);
    veil_account_view_look_up(self->account, gtk_editable_get_text(self->cohort_name));
}

static void take_name(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *name)
{
    gtk_editable_set_text(VEIL_SHARE_LEDGER(widget)->cohort_name, g_variant_get_string(name, NULL));
}

typedef struct {
    GStrv earlier;
    GPtrArray *accounts;
} Names;

static void free_names(Names *names)
{
    g_strfreev(names->earlier);
    g_clear_pointer(&names->accounts, g_ptr_array_unref);
    g_free(names);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, free_names)

static gboolean find_names(VeilJob *job, gpointer data, GError **error)
{
    const VeilIntake *intake = data;
    g_autoptr(Names) names = g_new0(Names, 1);
    veil_job_begin_stage(job, _("Reading the ledger"), 1);
    names->earlier = veil_ledger_find_names(intake->marks.sketch, intake->marks.fingerprint, error);
    names->accounts = names->earlier != NULL ? veil_ledger_list(error) : NULL;
    if (names->accounts == NULL)
        return FALSE;
    veil_job_publish(job, g_steal_pointer(&names), (GDestroyNotify)free_names);
    return TRUE;
}

static void offer_names(VeilShareLedger *self, const GPtrArray *accounts)
{
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint i = 0; i < accounts->len; i++) {
        const VeilLedgerAccount *account = accounts->pdata[i];
        g_autoptr(GString) label = g_string_new(account->name);
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "release.name", "s", account->name);
        g_menu_append_item(menu, item);
    }
    gtk_menu_button_set_menu_model(self->known_names,
                                   accounts->len > 0 ? G_MENU_MODEL(menu) : NULL);
}

static void on_names_found(VeilJob *job, G_GNUC_UNUSED const VeilJobStatus *status, gpointer data)
{
    VeilShareLedger *self = data;
    g_autoptr(Names) names = veil_job_take_snapshot(job);
    if (names == NULL)
        return;
    offer_names(self, names->accounts);
    if (!self->is_named_by_user) {
        const char *earlier = names->earlier[0];
        gtk_editable_set_text(self->cohort_name,
                              earlier != NULL ? earlier : self->sharing->cohort->name);
        self->is_named_by_user = FALSE;
    }
    veil_account_view_look_up(self->account, gtk_editable_get_text(self->cohort_name));
}

/* ---- The file ---- */

/* A NULL `path` clears it. */
static void set_path(VeilShareLedger *self, const char *path)
{
    g_free(self->path);
    self->path = g_strdup(path);
    g_autofree char *name =
        path != NULL ? g_filename_display_name(path) : g_strdup(_("Not chosen yet"));
    g_autofree char *markup = g_markup_escape_text(name, -1);
    adw_action_row_set_subtitle(self->file_row, markup);
    judge(self);
}

static void take_path(GtkWidget *widget, const char *path)
{
    VeilShareLedger *self = VEIL_SHARE_LEDGER(widget);
    if (*path == '\0') {
        veil_choose_destination(widget, _("model"), VEIL_MODEL_SUFFIX, take_path);
        return;
    }
    g_autoptr(GError) error = NULL;
    const gboolean is_writable = veil_file_check_writable(path, &error);
    veil_dialog_frame_show_problem(self->sharing->frame, is_writable ? NULL : error->message);
    set_path(self, is_writable && veil_dialog_frame_check_spares(self->sharing->frame, path, NULL)
                       ? path
                       : NULL);
}

static void act_on_file(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *path)
{
    take_path(widget, g_variant_get_string(path, NULL));
}

/* ---- The release ---- */

static gboolean make_release(VeilJob *job, gpointer data, GError **error)
{
    const Release *release = data;
    if (!veil_file_check_writable(release->path, error))
        return FALSE;
    g_autoptr(VeilReleased) released =
        veil_release_run(release->intake, &release->settings, job, error);
    return released != NULL && veil_sharing_save_model(released, release->path, job, error);
}

static void on_released(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilShareLedger *self = data;
    VeilSharing *sharing = self->sharing;
    VeilSavedModel *saved = veil_job_take_snapshot(job);
    if (saved == NULL) {
        if (status->error == NULL)
            veil_dialog_frame_show_problem(sharing->frame,
                                           _("The release was stopped, so there is no model. Once "
                                             "training has begun, its ε stays charged."));
        veil_account_view_look_up(self->account, sharing->settings.cohort);
        return;
    }
    g_clear_pointer(&sharing->saved, veil_saved_model_free);
    sharing->saved = saved;
    veil_sharing_advance(sharing);
    if (status->error != NULL)
        veil_dialog_frame_show_problem(sharing->frame, status->error->message);
}

static void leave(GtkWidget *step)
{
    VeilShareLedger *self = VEIL_SHARE_LEDGER(step);
    if (!veil_account_view_reveal_mistake(self->account))
        veil_dialog_frame_run(self->sharing->frame, make_release, plan_release(self), free_release,
                              on_released, self);
}

static void enter(GtkWidget *step)
{
    VeilShareLedger *self = VEIL_SHARE_LEDGER(step);
    VeilSharing *sharing = self->sharing;
    veil_account_view_plan(self->account, veil_cost_spend((VeilCost){sharing->settings.epsilon,
                                                                     sharing->settings.delta, 0}));
    veil_account_view_look_up(self->account, "");
    forget_other_patients(self);
    /* Clears the path, or a double click on Next would release, perhaps over the last model. */
    set_path(self, NULL);
    veil_dialog_frame_run(sharing->frame, find_names, veil_intake_ref(sharing->intake),
                          (GDestroyNotify)veil_intake_unref, on_names_found, self);
}

/* ---- The object ---- */

static void dispose(GObject *object)
{
    VeilShareLedger *self = VEIL_SHARE_LEDGER(object);
    self->sharing = NULL;
    g_clear_pointer(&self->checking, veil_job_free);
    G_OBJECT_CLASS(veil_share_ledger_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    VeilShareLedger *self = VEIL_SHARE_LEDGER(object);
    g_free(self->refusal);
    g_free(self->path);
    G_OBJECT_CLASS(veil_share_ledger_parent_class)->finalize(object);
}

static void veil_share_ledger_class_init(VeilShareLedgerClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "release.file", "s", act_on_file);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "release.name", "s", take_name);
    g_type_ensure(VEIL_TYPE_ACCOUNT_VIEW);
    veil_class_set_template(class, "share-ledger");
    veil_class_bind(class, VeilShareLedger, cohort_name);
    veil_class_bind(class, VeilShareLedger, known_names);
    veil_class_bind(class, VeilShareLedger, other_patients);
    veil_class_bind(class, VeilShareLedger, account);
    veil_class_bind(class, VeilShareLedger, file_row);
    veil_class_bind(class, VeilShareLedger, together);
    veil_class_bind(class, VeilShareLedger, verdict);
    veil_class_bind_callback(class, on_name_typed);
    veil_class_bind_callback(class, check);
}

static void veil_share_ledger_init(VeilShareLedger *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *create(VeilSharing *sharing)
{
    VeilShareLedger *self = g_object_new(VEIL_TYPE_SHARE_LEDGER, NULL);
    self->sharing = sharing;
    return GTK_WIDGET(self);
}

const VeilShareStep veil_ledger_step = {"ledger", N_("Ledger"), N_("Re_lease"),
                                        create,   enter,        leave};
