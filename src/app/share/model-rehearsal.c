/* A step of sharing: the model's rehearsal, and the threshold and class that the model
 * will keep. These are the workspace's, whose class order may differ from the ranges'. */
#include "app/frame/export-button.h"
#include "app/frame/wording.h"
#include "app/share/caution-list.h"
#include "app/share/sharing.h"
#include "app/widgets/figure-view.h"
#include "app/widgets/focus.h"
#include "app/widgets/job-bar.h"
#include "app/widgets/name-drop-down.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"
#include "release/odds-figure.h"
#include "release/rehearsal.h"

#include <math.h>

#define VEIL_TYPE_MODEL_REHEARSAL (veil_model_rehearsal_get_type())
G_DECLARE_FINAL_TYPE(VeilModelRehearsal, veil_model_rehearsal, VEIL, MODEL_REHEARSAL, AdwBin)

struct _VeilModelRehearsal {
    AdwBin parent;
    VeilFigureView *arrays;
    GtkLabel *worth;
    GtkLabel *sentence;
    GtkLabel *placeholder;
    VeilCautionList *cautions;
    GtkDropDown *positive;
    GtkWidget *use_prevalence;
    GtkRange *threshold;
    GtkLabel *threshold_text;
    VeilJobBar *job_bar;
    VeilExportButton *export_button;

    VeilSharing *sharing;
    VeilIntake *intake;    /* that the rehearsal is of */
    char *failure;         /* why it could not run, or NULL */
    VeilDecision decision; /* by the ranges' classes; VEIL_UNSET and NaN until the user chooses */
    guint32 seen_positive; /* the workspace's, as last seen; a change is the user's choice */
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(VeilModelRehearsal, veil_model_rehearsal, ADW_TYPE_BIN)

/* ---- What is shown ---- */

/* The attacker sees every part, so the odds are those of the whole epsilon. */
static VeilOdds work_out_odds(VeilModelRehearsal *self)
{
    const VeilSharing *sharing = self->sharing;
    const VeilRows *rows = self->intake->rows;
    const VeilRehearsedDecision decided =
        veil_rehearsal_decide(self->sharing->rehearsal, self->decision);
    return (VeilOdds){.outcome = rows->outcome,
                      .positive = rows->class_names[self->decision.positive],
                      .missed = decided.missed,
                      .missed_without_privacy = decided.missed_without_privacy,
                      .flagged = decided.flagged,
                      .epsilon = sharing->settings.epsilon,
                      .delta = sharing->settings.delta,
                      .false_alarms = sharing->false_alarms};
}

/* NULL until there is both a rehearsal and a class. */
static const VeilRehearsedClass *get_scores(VeilModelRehearsal *self)
{
    return self->sharing->rehearsal != NULL && self->decision.positive != VEIL_UNSET
               ? &self->sharing->rehearsal->classes[self->decision.positive]
               : NULL;
}

static char *explain_no_figure(VeilModelRehearsal *self)
{
    if (self->decision.positive == VEIL_UNSET)
        return g_strdup(_("Choose below which outcome must not be missed."));
    if (veil_job_bar_is_busy(self->job_bar))
        return g_strdup(_("Rehearsing…"));
    if (self->failure == NULL && self->sharing->rehearsal == NULL)
        return g_strdup(_("Press Run to rehearse before you release."));
    g_autofree char *reason =
        self->failure != NULL
            ? g_strdup(self->failure)
            : veil_rehearsal_describe_worth(self->sharing->rehearsal, self->decision.positive);
    /* Translators: the reason, in whole sentences. */
    return g_strdup_printf(_("There is no rehearsal. %s You can still release, but the model may "
                             "be of little use."),
                           reason);
}

/* The exact prevalence is only shown. It never becomes the model's threshold, which is public. */
static void show_threshold(VeilModelRehearsal *self)
{
    const gboolean is_own = !isnan(self->decision.threshold);
    const VeilRehearsedClass *scores = get_scores(self);
    const double share = is_own           ? self->decision.threshold
                         : scores != NULL ? scores->prevalence
                                          : NAN;
    gtk_label_set_text(self->threshold_text, veil_rate_show(share).text);
    veil_focus_set_sensitive(self->use_prevalence, is_own);
    self->is_showing = TRUE;
    gtk_range_set_value(self->threshold, isnan(share) ? 50 : round(100 * share));
    self->is_showing = FALSE;
}

static void show_findings(VeilModelRehearsal *self, VeilWorth worth)
{
    const VeilOdds odds = work_out_odds(self);
    g_autoptr(VeilFigure) figure = veil_odds_figure_new(&odds);
    g_autofree char *misses = veil_odds_describe_misses(&odds);
    g_autofree char *verdict =
        veil_rehearsal_describe_worth(self->sharing->rehearsal, self->decision.positive);
    veil_figure_view_set_figure(self->arrays, figure);
    gtk_label_set_text(self->sentence, misses);
    gtk_label_set_text(self->worth, verdict);
    gtk_widget_set_css_classes(
        GTK_WIDGET(self->worth),
        (const char *[]){worth == VEIL_WORTH_USEFUL ? "notes" : "caution", NULL});
}

static void show_result(VeilModelRehearsal *self)
{
    const VeilRehearsedClass *scores = get_scores(self);
    const VeilWorth worth = scores != NULL ? veil_rehearsal_judge(scores) : VEIL_WORTH_UNKNOWN;
    const gboolean has_findings = worth != VEIL_WORTH_UNKNOWN;
    g_autofree char *excuse = has_findings ? g_strdup("") : explain_no_figure(self);
    if (has_findings) {
        show_findings(self, worth);
    } else {
        veil_figure_view_set_figure(self->arrays, NULL);
        gtk_label_set_text(self->sentence, "");
    }
    gtk_label_set_text(self->placeholder, excuse);
    gtk_widget_set_visible(GTK_WIDGET(self->worth), has_findings);
    gtk_widget_set_sensitive(GTK_WIDGET(self->export_button), has_findings);
    show_threshold(self);
    const VeilRehearsal *rehearsal = self->sharing->rehearsal;
    veil_caution_list_show(
        self->cautions, self->intake,
        rehearsal != NULL ? &rehearsal->study->points[VEIL_REHEARSAL_PRIVATE].guarantee : NULL);
    /* A failed rehearsal also lets the user go on: a refusal would reveal something of the rows. */
    veil_sharing_allow_leaving(self->sharing, self,
                               self->decision.positive != VEIL_UNSET &&
                                   !veil_job_bar_is_busy(self->job_bar));
}

/* ---- The decision ---- */

/* The place of a class among those of the ranges, or VEIL_UNSET. `name` may be NULL. */
static guint32 find_class(const VeilSharing *sharing, const char *name)
{
    const gint32 place =
        name != NULL ? veil_range_find_category(veil_ranges_get(sharing->ranges, 0), name) : -1;
    return place >= 0 ? (guint32)place : VEIL_UNSET;
}

static void remember_positive(VeilSharing *sharing, const char *name)
{
    g_free(sharing->settings.positive);
    sharing->settings.positive = g_strdup(name);
}

static void take_decision(VeilModelRehearsal *self)
{
    VeilSharing *sharing = self->sharing;
    const VeilFindings *findings = veil_workspace_get_findings(sharing->workspace);
    if (veil_sharing_has_cohorts_outcome(sharing)) {
        if (findings->decision.positive != self->seen_positive)
            remember_positive(sharing, findings->cohort->class_names[findings->decision.positive]);
        self->seen_positive = findings->decision.positive;
        self->decision.threshold = findings->decision.threshold;
    }
    self->decision.positive = find_class(sharing, sharing->settings.positive);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, _("Choose…"));
    g_strv_builder_addv(builder, (const char **)sharing->intake->rows->class_names);
    g_auto(GStrv) items = g_strv_builder_end(builder);
    self->is_showing = TRUE;
    veil_drop_down_offer_names(self->positive, (const char *const *)items,
                               self->decision.positive != VEIL_UNSET ? self->decision.positive + 1
                                                                     : 0);
    self->is_showing = FALSE;
}

static void tell_workspace(VeilModelRehearsal *self)
{
    const VeilSharing *sharing = self->sharing;
    const VeilCohort *cohort = veil_workspace_get_cohort(sharing->workspace);
    for (guint32 i = 0; i < cohort->class_count; i++)
        if (self->decision.positive != VEIL_UNSET &&
            find_class(sharing, cohort->class_names[i]) == self->decision.positive)
            self->seen_positive = i;
    veil_workspace_set_decision(sharing->workspace,
                                (VeilDecision){self->seen_positive, self->decision.threshold});
}

static void decide(VeilModelRehearsal *self, double threshold)
{
    if (self->is_showing || self->sharing == NULL)
        return;
    const guint item = gtk_drop_down_get_selected(self->positive);
    self->decision = (VeilDecision){item > 0 ? item - 1 : VEIL_UNSET, threshold};
    remember_positive(self->sharing, item > 0 ? veil_drop_down_get_name(self->positive) : NULL);
    if (veil_sharing_has_cohorts_outcome(self->sharing))
        tell_workspace(self);
    show_result(self);
}

static void on_class_chosen(VeilModelRehearsal *self)
{
    decide(self, self->decision.threshold);
}

static void on_slid(VeilModelRehearsal *self)
{
    decide(self, round(gtk_range_get_value(self->threshold)) / 100);
}

static void on_use_prevalence(VeilModelRehearsal *self)
{
    decide(self, NAN);
}

/* ---- The job ---- */

typedef struct {
    VeilRows *rows;
    VeilReleaseSettings settings;
} Request;

static void free_request(gpointer data)
{
    Request *request = data;
    veil_rows_unref(request->rows);
    veil_settings_clear(veil_release_settings, &request->settings);
    g_free(request);
}

static gboolean rehearse(VeilJob *job, gpointer data, GError **error)
{
    const Request *request = data;
    VeilRehearsal *rehearsal = veil_rehearsal_run(request->rows, &request->settings, job, error);
    if (rehearsal != NULL)
        veil_job_publish(job, rehearsal, (GDestroyNotify)veil_rehearsal_unref);
    return rehearsal != NULL;
}

static void on_progress(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilModelRehearsal *self = data;
    /* Until then, the snapshots are the study's. */
    if (status->state == VEIL_JOB_FINISHED)
        self->sharing->rehearsal = veil_job_take_snapshot(job);
    if (status->error != NULL)
        self->failure = veil_reword_for_window(status->error->message);
    if (veil_job_state_has_ended(status->state))
        show_result(self);
}

static void run(VeilModelRehearsal *self)
{
    Request *request = g_new(Request, 1);
    request->rows = veil_rows_ref(self->sharing->intake->rows);
    const VeilReleaseSettings settings = veil_sharing_plan_model(self->sharing);
    veil_settings_copy(veil_release_settings, &settings, &request->settings);
    g_clear_pointer(&self->sharing->rehearsal, veil_rehearsal_unref);
    g_clear_pointer(&self->failure, g_free);
    g_clear_pointer(&self->intake, veil_intake_unref);
    self->intake = veil_intake_ref(self->sharing->intake);
    veil_dialog_frame_show_problem(self->sharing->frame, NULL);
    veil_job_bar_start(self->job_bar, rehearse, request, free_request, on_progress, self);
    show_result(self);
}

/* ---- The step ---- */

static void enter(GtkWidget *step)
{
    VeilModelRehearsal *self = VEIL_MODEL_REHEARSAL(step);
    const VeilReleaseSettings settings = veil_sharing_plan_model(self->sharing);
    take_decision(self);
    if (self->sharing->rehearsal != NULL && self->intake == self->sharing->intake &&
        veil_rehearsal_is_of(self->sharing->rehearsal, &settings))
        show_result(self);
    else
        run(self);
}

static void leave(GtkWidget *step)
{
    VeilModelRehearsal *self = VEIL_MODEL_REHEARSAL(step);
    self->sharing->settings.threshold = self->decision.threshold;
    remember_positive(self->sharing, self->intake->rows->class_names[self->decision.positive]);
    veil_sharing_advance(self->sharing);
}

static void unmap(GtkWidget *widget)
{
    VeilModelRehearsal *self = VEIL_MODEL_REHEARSAL(widget);
    if (veil_job_bar_is_busy(self->job_bar))
        veil_job_bar_reset(self->job_bar);
    GTK_WIDGET_CLASS(veil_model_rehearsal_parent_class)->unmap(widget);
}

static void dispose(GObject *object)
{
    VeilModelRehearsal *self = VEIL_MODEL_REHEARSAL(object);
    self->sharing = NULL;
    g_clear_pointer(&self->failure, g_free);
    g_clear_pointer(&self->intake, veil_intake_unref);
    G_OBJECT_CLASS(veil_model_rehearsal_parent_class)->dispose(object);
}

static void veil_model_rehearsal_class_init(VeilModelRehearsalClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->unmap = unmap;
    g_type_ensure(VEIL_TYPE_CAUTION_LIST);
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_FIGURE_VIEW);
    g_type_ensure(VEIL_TYPE_JOB_BAR);
    veil_class_set_template(class, "model-rehearsal");
    veil_class_bind(class, VeilModelRehearsal, arrays);
    veil_class_bind(class, VeilModelRehearsal, worth);
    veil_class_bind(class, VeilModelRehearsal, sentence);
    veil_class_bind(class, VeilModelRehearsal, placeholder);
    veil_class_bind(class, VeilModelRehearsal, cautions);
    veil_class_bind(class, VeilModelRehearsal, positive);
    veil_class_bind(class, VeilModelRehearsal, use_prevalence);
    veil_class_bind(class, VeilModelRehearsal, threshold);
    veil_class_bind(class, VeilModelRehearsal, threshold_text);
    veil_class_bind(class, VeilModelRehearsal, job_bar);
    veil_class_bind(class, VeilModelRehearsal, export_button);
    veil_class_bind_callback(class, on_class_chosen);
    veil_class_bind_callback(class, on_use_prevalence);
    veil_class_bind_callback(class, on_slid);
    veil_class_bind_callback(class, run);
}

static void veil_model_rehearsal_init(VeilModelRehearsal *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_drop_down_prepare_for_names(self->positive);
}

static VeilFigure *make_figure(gpointer view)
{
    return veil_figure_view_dup_figure(view);
}

static GtkWidget *create(VeilSharing *sharing)
{
    static const VeilExportSource source = {N_("missed-and-picked-out"), make_figure, NULL};
    VeilModelRehearsal *self = g_object_new(VEIL_TYPE_MODEL_REHEARSAL, NULL);
    self->sharing = sharing;
    self->decision = (VeilDecision){VEIL_UNSET, NAN};
    /* The default is the rarest class, which depends on the data and so is no choice. */
    self->seen_positive = veil_decision_for_cohort(sharing->cohort).positive;
    veil_export_button_set_source(self->export_button, veil_dialog_frame_get_voice(sharing->frame),
                                  &source, self->arrays);
    return GTK_WIDGET(self);
}

const VeilSharePage veil_model_rehearsal_page = {create, enter, leave};
