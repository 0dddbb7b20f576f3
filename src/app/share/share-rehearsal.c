/* The fourth step of sharing: a study with the release's recipe, and the threshold and class that
 * the model will keep. These are the workspace's, whose class order may differ from the ranges'. */
#include "app/frame/export-button.h"
#include "app/frame/wording.h"
#include "app/share/sharing.h"
#include "app/widgets/figure-view.h"
#include "app/widgets/job-bar.h"
#include "app/widgets/name-drop-down.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"
#include "release/odds-figure.h"
#include "study/rates.h"
#include "study/run.h"

#include <math.h>

#define VEIL_TYPE_SHARE_REHEARSAL (veil_share_rehearsal_get_type())
G_DECLARE_FINAL_TYPE(VeilShareRehearsal, veil_share_rehearsal, VEIL, SHARE_REHEARSAL, AdwBin)

enum {
    PRIVATE_POINT,
    PLAIN_POINT,
    MAX_OPEN_CAUTIONS = 2,
    MAX_CAUTIONS = 40
};

struct _VeilShareRehearsal {
    AdwBin parent;
    VeilFigureView *arrays;
    GtkLabel *sentence;
    GtkLabel *placeholder;
    GtkWidget *caution_box;
    GtkLabel *cautions;
    GtkExpander *more;
    GtkLabel *more_cautions;
    GtkDropDown *positive;
    GtkCheckButton *uses_threshold;
    GtkRange *threshold;
    GtkLabel *threshold_text;
    VeilJobBar *job_bar;
    VeilExportButton *export_button;

    VeilSharing *sharing;
    VeilIntake *intake; /* that the study is of */
    VeilStudy *study;
    char *failure;         /* why the study could not run, or NULL */
    VeilDecision decision; /* by the ranges' classes; VEIL_UNSET until the user chooses */
    guint32 seen_positive; /* the workspace's, as last seen; a change is the user's choice */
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

/* No cell is quoted, since it would suggest a range. */
static GPtrArray *list_cautions(VeilShareRehearsal *self)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (char **warning = self->intake->warnings; *warning != NULL; warning++)
        g_ptr_array_add(lines, veil_reword_for_window(*warning));
    const GArray *misfits = self->intake->misfits->list;
    for (guint i = 0; i < misfits->len; i++) {
        g_autofree char *text = veil_misfit_describe(&g_array_index(misfits, VeilMisfit, i), FALSE);
        g_ptr_array_add(lines, veil_reword_for_window(text));
    }
    g_auto(GStrv) caveats =
        has_result(self)
            ? veil_guarantee_describe_caveats(&self->study->points[PRIVATE_POINT].guarantee)
            : NULL;
    for (guint i = 0; caveats != NULL && caveats[i] != NULL; i++)
        g_ptr_array_add(lines, g_strdup(caveats[i]));
    return lines;
}

static void show_lines(GtkLabel *label, const GPtrArray *lines, guint first, guint end)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = first; i < MIN(end, lines->len); i++)
        g_string_append_printf(text, "%s%s", i > first ? "\n" : "",
                               i < MAX_CAUTIONS ? (const char *)lines->pdata[i] : "…");
    gtk_label_set_text(label, text->str);
}

static void show_cautions(VeilShareRehearsal *self)
{
    g_autoptr(GPtrArray) lines = list_cautions(self);
    const guint folded = lines->len - MIN(lines->len, MAX_OPEN_CAUTIONS);
    g_autofree char *more =
        g_strdup_printf(ngettext("%u more warning", "%u more warnings", folded), folded);
    show_lines(self->cautions, lines, 0, MAX_OPEN_CAUTIONS);
    show_lines(self->more_cautions, lines, MAX_OPEN_CAUTIONS, MAX_CAUTIONS + 1);
    gtk_expander_set_label(self->more, more);
    gtk_widget_set_visible(GTK_WIDGET(self->more), folded > 0);
    gtk_widget_set_visible(self->caution_box, lines->len > 0);
}

static char *explain_no_figure(VeilShareRehearsal *self)
{
    if (self->decision.positive == VEIL_UNSET)
        return g_strdup(_("Choose below which outcome must not be missed."));
    if (veil_job_bar_is_busy(self->job_bar))
        return g_strdup(_("Rehearsing with your ranges…"));
    if (self->failure == NULL && !has_result(self))
        return g_strdup(_("Press Run to rehearse before you release."));
    /* Translators: the reason, in whole sentences. */
    return g_strdup_printf(
        _("There is no rehearsal. %s You can still release, but the model may "
          "be of little use."),
        self->failure != NULL
            ? self->failure
            : _("Too few patients have this outcome, or the others, to test on."));
}

static void show_result(VeilShareRehearsal *self)
{
    const gboolean is_decided = self->decision.positive != VEIL_UNSET;
    g_autoptr(VeilFigure) figure = NULL;
    if (has_result(self) && is_decided) {
        const VeilOdds odds = work_out_odds(self);
        if (isfinite(odds.missed) && isfinite(odds.flagged))
            figure = veil_odds_figure_new(&odds);
    }
    g_autofree char *text = figure != NULL ? veil_figure_describe(figure) : explain_no_figure(self);
    veil_figure_view_set_figure(self->arrays, figure);
    gtk_label_set_text(self->sentence, figure != NULL ? text : "");
    gtk_label_set_text(self->placeholder, figure != NULL ? "" : text);
    gtk_widget_set_sensitive(GTK_WIDGET(self->export_button), figure != NULL);
    show_cautions(self);
    /* A failed study also lets the user go on: a refusal would reveal something of the rows. */
    veil_sharing_allow_leaving(self->sharing, self,
                               is_decided && !veil_job_bar_is_busy(self->job_bar) &&
                                   (has_result(self) || self->failure != NULL));
}

/* ---- The decision ---- */

/* The place of a class among those of the ranges, or VEIL_UNSET. `name` may be NULL. */
static guint32 find_class(const VeilSharing *sharing, const char *name)
{
    const gint32 place =
        name != NULL ? veil_range_find_category(veil_ranges_get(sharing->ranges, 0), name) : -1;
    return place >= 0 ? (guint32)place : VEIL_UNSET;
}

/* The release may have another outcome column than the workspace's cohort. */
static gboolean shares_outcome(const VeilSharing *sharing)
{
    const VeilCohort *cohort = sharing->cohort;
    return g_str_equal(cohort->table->columns[cohort->outcome_column].name,
                       sharing->intake->rows->outcome);
}

static void remember_positive(VeilSharing *sharing, const char *name)
{
    g_free(sharing->settings.positive);
    sharing->settings.positive = g_strdup(name);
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
    VeilSharing *sharing = self->sharing;
    const VeilFindings *findings = veil_workspace_get_findings(sharing->workspace);
    if (shares_outcome(sharing)) {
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
    const gboolean has_threshold = !isnan(self->decision.threshold);
    self->is_showing = TRUE;
    veil_drop_down_offer_names(self->positive, (const char *const *)items,
                               self->decision.positive != VEIL_UNSET ? self->decision.positive + 1
                                                                     : 0);
    gtk_check_button_set_active(self->uses_threshold, has_threshold);
    gtk_range_set_value(self->threshold, has_threshold ? 100 * self->decision.threshold : 50);
    self->is_showing = FALSE;
    show_threshold(self);
}

static void tell_workspace(VeilShareRehearsal *self)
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

static void on_decided(VeilShareRehearsal *self)
{
    if (self->is_showing || self->sharing == NULL)
        return;
    const guint item = gtk_drop_down_get_selected(self->positive);
    self->decision = (VeilDecision){item > 0 ? item - 1 : VEIL_UNSET,
                                    gtk_check_button_get_active(self->uses_threshold)
                                        ? round(gtk_range_get_value(self->threshold)) / 100
                                        : NAN};
    remember_positive(self->sharing, item > 0 ? veil_drop_down_get_name(self->positive) : NULL);
    if (shares_outcome(self->sharing))
        tell_workspace(self);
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
        g_clear_pointer(&self->study, veil_result_unref);
        self->study = study;
    }
    if (status->error != NULL)
        self->failure = veil_reword_for_window(status->error->message);
    if (study != NULL || veil_job_state_has_ended(status->state))
        show_result(self);
}

static void run(VeilShareRehearsal *self)
{
    const Rehearsal rehearsal = {veil_rows_ref(self->sharing->intake->rows),
                                 veil_release_plan_rehearsal(&self->sharing->settings)};
    g_clear_pointer(&self->study, veil_result_unref);
    g_clear_pointer(&self->failure, g_free);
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

static void leave(GtkWidget *step)
{
    VeilShareRehearsal *self = VEIL_SHARE_REHEARSAL(step);
    self->sharing->settings.threshold = self->decision.threshold;
    remember_positive(self->sharing, self->intake->rows->class_names[self->decision.positive]);
    veil_sharing_advance(self->sharing);
}

static void unmap(GtkWidget *widget)
{
    VeilShareRehearsal *self = VEIL_SHARE_REHEARSAL(widget);
    if (veil_job_bar_is_busy(self->job_bar)) {
        veil_job_bar_reset(self->job_bar);
        g_clear_pointer(&self->study, veil_result_unref);
    }
    GTK_WIDGET_CLASS(veil_share_rehearsal_parent_class)->unmap(widget);
}

static void dispose(GObject *object)
{
    VeilShareRehearsal *self = VEIL_SHARE_REHEARSAL(object);
    self->sharing = NULL;
    g_clear_pointer(&self->failure, g_free);
    g_clear_pointer(&self->intake, veil_intake_unref);
    g_clear_pointer(&self->study, veil_result_unref);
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
    veil_class_bind(class, VeilShareRehearsal, placeholder);
    veil_class_bind(class, VeilShareRehearsal, caution_box);
    veil_class_bind(class, VeilShareRehearsal, cautions);
    veil_class_bind(class, VeilShareRehearsal, more);
    veil_class_bind(class, VeilShareRehearsal, more_cautions);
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
    self->decision = (VeilDecision){VEIL_UNSET, NAN};
    /* The default is the rarest class, which depends on the data and so is no choice. */
    self->seen_positive = veil_decision_for_cohort(sharing->cohort).positive;
    veil_export_button_set_source(self->export_button, veil_dialog_frame_get_voice(sharing->frame),
                                  &source, self->arrays);
    return GTK_WIDGET(self);
}

const VeilShareStep veil_rehearsal_step = {"rehearsal", N_("Rehearsal"), N_("_Next"),
                                           create,      enter,           leave};
