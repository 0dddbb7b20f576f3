/* The third step of sharing: a study with the release's recipe, and the decision that the model
 * will keep. That is the workspace's, whose classes may be in another order than the ranges'. */
#include "app/export-button.h"
#include "app/figure-view.h"
#include "app/job-bar.h"
#include "app/name-drop-down.h"
#include "app/sharing.h"
#include "app/template.h"
#include "base/i18n.h"
#include "base/number.h"
#include "draw/odds-figure.h"
#include "study/rates.h"

#include <math.h>

#define VEIL_TYPE_SHARE_REHEARSAL (veil_share_rehearsal_get_type())
G_DECLARE_FINAL_TYPE(VeilShareRehearsal, veil_share_rehearsal, VEIL, SHARE_REHEARSAL, AdwBin)

enum {
    PRIVATE_POINT,
    PLAIN_POINT,
    MAX_NAMED_MISFITS = 4
};

struct _VeilShareRehearsal {
    AdwBin parent;
    VeilFigureView *arrays;
    GtkLabel *sentence;
    GtkLabel *cautions;
    GtkDropDown *positive;
    GtkCheckButton *uses_threshold;
    GtkRange *threshold;
    GtkLabel *threshold_text;
    VeilJobBar *job_bar;
    VeilExportButton *export_button;

    VeilSharing *sharing;
    VeilIntake *intake; /* that the study is of */
    VeilStudy *study;
    VeilDecision decision; /* in the classes of the ranges */
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(VeilShareRehearsal, veil_share_rehearsal, ADW_TYPE_BIN)

/* ---- What is shown ---- */

static gboolean has_result(VeilShareRehearsal *self)
{
    return self->study != NULL && self->study->points[PRIVATE_POINT].repeats_done > 0;
}

static VeilOdds work_out_odds(VeilShareRehearsal *self)
{
    const VeilSharing *sharing = self->sharing;
    const VeilRows *rows = self->intake->rows;
    const VeilRates rates = veil_study_rate(self->study, PRIVATE_POINT, self->decision);
    const VeilRates plain = veil_study_rate(self->study, PLAIN_POINT, self->decision);
    return (VeilOdds){.outcome = rows->outcome,
                      .positive = rows->class_names[self->decision.positive],
                      .missed = 1 - rates.of[VEIL_RATE_SENSITIVITY].value,
                      .missed_without_privacy = 1 - plain.of[VEIL_RATE_SENSITIVITY].value,
                      .flagged = 1 - rates.of[VEIL_RATE_SPECIFICITY].value,
                      .epsilon = sharing->settings.epsilon,
                      .delta = sharing->settings.delta,
                      .false_alarms = sharing->false_alarms};
}

/* Names alone: the cells themselves would suggest a range. */
static char *describe_misfits(const VeilIntake *intake)
{
    const GArray *misfits = intake->misfits->list;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(misfits->len, MAX_NAMED_MISFITS); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               g_array_index(misfits, VeilMisfit, i).column);
    if (misfits->len > MAX_NAMED_MISFITS)
        g_string_append(names, ", …");
    return g_strdup_printf(
        _("Some cells do not fit your ranges, and are clamped or count as missing. "
          "Check the units and spelling for: %s."),
        names->str);
}

static void show_cautions(VeilShareRehearsal *self)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    if (self->sharing->intake->misfits->list->len > 0) {
        g_autofree char *misfits = describe_misfits(self->sharing->intake);
        g_strv_builder_add(lines, misfits);
    }
    if (has_result(self)) {
        g_auto(GStrv) caveats =
            veil_guarantee_describe_caveats(&self->study->points[PRIVATE_POINT].guarantee);
        g_strv_builder_addv(lines, (const char **)caveats);
    }
    g_auto(GStrv) all = g_strv_builder_end(lines);
    g_autofree char *text = g_strjoinv("\n", all);
    gtk_label_set_text(self->cautions, text);
    gtk_widget_set_visible(GTK_WIDGET(self->cautions), *text != '\0');
}

static void show_result(VeilShareRehearsal *self)
{
    g_autoptr(VeilFigure) figure = NULL;
    if (has_result(self)) {
        const VeilOdds odds = work_out_odds(self);
        figure = veil_odds_figure_new(&odds);
    }
    const gboolean is_busy = veil_job_bar_is_busy(self->job_bar);
    g_autofree char *sentence = figure != NULL ? veil_figure_describe(figure)
                                : is_busy
                                    ? g_strdup(_("Rehearsing with your ranges…"))
                                    : g_strdup(_("Press Run to rehearse before you release."));
    veil_figure_view_set_figure(self->arrays, figure);
    gtk_label_set_text(self->sentence, sentence);
    gtk_widget_set_sensitive(GTK_WIDGET(self->export_button), figure != NULL);
    show_cautions(self);
    veil_sharing_allow_leaving(self->sharing, self, figure != NULL && !is_busy);
}

/* ---- The decision ---- */

/* The place of a class among those of the ranges, or -1. */
static gint32 find_declared_class(const VeilRows *rows, const char *name)
{
    return (gint32)veil_release_find_positive(rows,
                                              &(VeilReleaseSettings){.positive = (char *)name});
}

static void show_threshold(VeilShareRehearsal *self)
{
    const double share = round(gtk_range_get_value(self->threshold)) / 100;
    gtk_label_set_text(self->threshold_text,
                       veil_number_show_percent(
                           isnan(self->decision.threshold) ? share : self->decision.threshold, 0)
                           .text);
}

static void take_decision(VeilShareRehearsal *self)
{
    const VeilRows *declared = self->sharing->intake->rows;
    const VeilFindings *findings = veil_workspace_get_findings(self->sharing->workspace);
    const gint32 positive =
        find_declared_class(declared, findings->cohort->class_names[findings->decision.positive]);
    self->decision = positive >= 0 ? (VeilDecision){(guint32)positive, findings->decision.threshold}
                                   : (VeilDecision){0, NAN};
    const gboolean has_threshold = !isnan(self->decision.threshold);
    self->is_showing = TRUE;
    veil_drop_down_offer_names(self->positive, (const char *const *)declared->class_names,
                               self->decision.positive);
    gtk_check_button_set_active(self->uses_threshold, has_threshold);
    gtk_range_set_value(self->threshold, has_threshold ? 100 * self->decision.threshold : 50);
    self->is_showing = FALSE;
    show_threshold(self);
}

static void on_decided(VeilShareRehearsal *self)
{
    if (self->is_showing || self->sharing == NULL)
        return;
    self->decision = (VeilDecision){gtk_drop_down_get_selected(self->positive),
                                    gtk_check_button_get_active(self->uses_threshold)
                                        ? round(gtk_range_get_value(self->threshold)) / 100
                                        : NAN};
    const VeilCohort *cohort = veil_workspace_get_cohort(self->sharing->workspace);
    for (guint32 i = 0; i < cohort->class_count; i++)
        if (find_declared_class(self->sharing->intake->rows, cohort->class_names[i]) ==
            (gint32)self->decision.positive)
            veil_workspace_set_decision(self->sharing->workspace,
                                        (VeilDecision){i, self->decision.threshold});
    show_threshold(self);
    show_result(self);
}

static void on_slid(VeilShareRehearsal *self)
{
    if (self->is_showing || gtk_check_button_get_active(self->uses_threshold))
        on_decided(self);
    else
        gtk_check_button_set_active(self->uses_threshold, TRUE);
}

/* ---- The study ---- */

typedef struct {
    VeilRows *rows;
    VeilStudySettings settings;
} Rehearsal;

static void free_rehearsal(gpointer data)
{
    veil_rows_unref(((Rehearsal *)data)->rows);
    g_free(data);
}

static gboolean rehearse(VeilJob *job, gpointer data, GError **error)
{
    const Rehearsal *rehearsal = data;
    g_autoptr(VeilCohort) cohort = veil_cohort_new_from_rows(rehearsal->rows);
    g_autoptr(VeilStudy) study = veil_study_run(cohort, &rehearsal->settings, job, error);
    return study != NULL;
}

static void on_progress(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilShareRehearsal *self = data;
    VeilStudy *study = veil_job_take_snapshot(job);
    if (study != NULL) {
        g_clear_pointer(&self->study, veil_study_unref);
        self->study = study;
    }
    if (status->error != NULL)
        veil_dialog_frame_show_problem(self->sharing->frame, status->error->message);
    if (study != NULL || veil_job_state_has_ended(status->state))
        show_result(self);
}

static void run(VeilShareRehearsal *self)
{
    const Rehearsal rehearsal = {veil_rows_ref(self->sharing->intake->rows),
                                 veil_release_plan_rehearsal(&self->sharing->settings)};
    g_clear_pointer(&self->study, veil_study_unref);
    g_clear_pointer(&self->intake, veil_intake_unref);
    self->intake = veil_intake_ref(self->sharing->intake);
    veil_dialog_frame_show_problem(self->sharing->frame, NULL);
    veil_job_bar_start(self->job_bar, rehearse, g_memdup2(&rehearsal, sizeof rehearsal),
                       free_rehearsal, on_progress, self);
    show_result(self);
}

/* ---- The step ---- */

static void enter(GtkWidget *step)
{
    VeilShareRehearsal *self = VEIL_SHARE_REHEARSAL(step);
    const VeilStudySettings wanted = veil_release_plan_rehearsal(&self->sharing->settings);
    take_decision(self);
    if (has_result(self) && self->intake == self->sharing->intake &&
        veil_settings_equal(veil_study_settings, &self->study->settings, &wanted))
        show_result(self);
    else
        run(self);
}

/* Without a threshold no class is named, since the first one offered comes from the data. */
static void leave(GtkWidget *step)
{
    VeilShareRehearsal *self = VEIL_SHARE_REHEARSAL(step);
    VeilReleaseSettings *settings = &self->sharing->settings;
    settings->threshold = self->decision.threshold;
    g_clear_pointer(&settings->positive, g_free);
    if (!isnan(settings->threshold))
        settings->positive =
            g_strdup(self->sharing->intake->rows->class_names[self->decision.positive]);
    veil_sharing_advance(self->sharing);
}

static void unmap(GtkWidget *widget)
{
    VeilShareRehearsal *self = VEIL_SHARE_REHEARSAL(widget);
    if (veil_job_bar_is_busy(self->job_bar)) {
        veil_job_bar_reset(self->job_bar);
        g_clear_pointer(&self->study, veil_study_unref);
    }
    GTK_WIDGET_CLASS(veil_share_rehearsal_parent_class)->unmap(widget);
}

static void dispose(GObject *object)
{
    VeilShareRehearsal *self = VEIL_SHARE_REHEARSAL(object);
    self->sharing = NULL;
    g_clear_pointer(&self->intake, veil_intake_unref);
    g_clear_pointer(&self->study, veil_study_unref);
    G_OBJECT_CLASS(veil_share_rehearsal_parent_class)->dispose(object);
}

static void veil_share_rehearsal_class_init(VeilShareRehearsalClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->unmap = unmap;
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_FIGURE_VIEW);
    g_type_ensure(VEIL_TYPE_JOB_BAR);
    veil_class_set_template(class, "share-rehearsal");
    veil_class_bind(class, VeilShareRehearsal, arrays);
    veil_class_bind(class, VeilShareRehearsal, sentence);
    veil_class_bind(class, VeilShareRehearsal, cautions);
    veil_class_bind(class, VeilShareRehearsal, positive);
    veil_class_bind(class, VeilShareRehearsal, uses_threshold);
    veil_class_bind(class, VeilShareRehearsal, threshold);
    veil_class_bind(class, VeilShareRehearsal, threshold_text);
    veil_class_bind(class, VeilShareRehearsal, job_bar);
    veil_class_bind(class, VeilShareRehearsal, export_button);
    veil_class_bind_callback(class, on_decided);
    veil_class_bind_callback(class, on_slid);
    veil_class_bind_callback(class, run);
}

static void veil_share_rehearsal_init(VeilShareRehearsal *self)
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
    VeilShareRehearsal *self = g_object_new(VEIL_TYPE_SHARE_REHEARSAL, NULL);
    self->sharing = sharing;
    veil_export_button_set_source(self->export_button, veil_dialog_frame_get_voice(sharing->frame),
                                  &source, self->arrays);
    return GTK_WIDGET(self);
}

const VeilShareStep veil_rehearsal_step = {"rehearsal", N_("Rehearsal"), N_("_Next"),
                                           create,      enter,           leave};
