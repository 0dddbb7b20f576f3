#include "app/study/study-page.h"

#include "app/frame/export-button.h"
#include "app/frame/page-frame.h"
#include "app/study/cohort-choice.h"
#include "app/study/study-form.h"
#include "app/study/study-view.h"
#include "app/study/who-pays-view.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "study/presets.h"

#include <math.h>

struct _VeilStudyPage {
    AdwBin parent;
    VeilPageFrame *frame;
    GtkBox *settings;
    VeilCohortChoice *choice; /* NULL on the Trade-off page */
    VeilStudyForm *form;
    GtkMenuButton *presets;
    GtkStack *stack;
    VeilStudyView *view;
    VeilWhoPaysView *who_pays;
    AdwStatusPage *message;
    GtkToggleButton *show_table;
    GtkToggleButton *show_who_pays;
    VeilExportButton *export;

    VeilWorkspace *workspace;
    VeilStudySettings defaults;
    VeilStudy *study;
    /* What the last run was started with; no cohort if there has been none for these patients. */
    VeilCohort *run_cohort;
    VeilStudySettings run_settings;
    gboolean is_restored; /* a project's study is not run again until the user changes something */
};

G_DEFINE_FINAL_TYPE(VeilStudyPage, veil_study_page, ADW_TYPE_BIN)

const VeilStudy *veil_study_page_get_study(VeilStudyPage *self)
{
    return self->study;
}

static VeilJobBar *job_bar(VeilStudyPage *self)
{
    return veil_page_frame_get_job_bar(self->frame);
}

static const VeilCohort *get_cohort(VeilStudyPage *self)
{
    return self->choice != NULL ? veil_cohort_choice_get_cohort(self->choice)
                                : veil_workspace_get_cohort(self->workspace);
}

/* ---- Showing ---- */

static const char *get_icon(VeilStudyPage *self)
{
    return self->choice != NULL ? "veil-homophily-symbolic" : "veil-trade-off-symbolic";
}

/* A study of made-up patients is marked with where the user's own lie. */
static VeilStudyLook get_look(VeilStudyPage *self)
{
    VeilStudyLook look = veil_study_form_get_look(self->form);
    const VeilCohort *own = veil_workspace_get_cohort(self->workspace);
    if (self->study != NULL && self->study->cohort->is_synthetic && own != NULL &&
        !own->is_synthetic)
        look.mark = round(1000 * own->homophily) / 1000;
    return look;
}

static void show_notice(VeilStudyPage *self)
{
    const VeilStudy *study = self->study;
    g_autofree char *notice = g_strjoin(
        " ", veil_study_notice(),
        study != NULL ? veil_study_rewiring_notice(study->cohort, &study->settings) : NULL, NULL);
    veil_page_frame_set_note(self->frame, notice);
}

static gboolean has_results(const VeilStudy *study)
{
    for (guint i = 0; study != NULL && i < study->point_count; i++)
        if (study->points[i].repeats_done > 0)
            return TRUE;
    return FALSE;
}

static gboolean shows_who_pays(VeilStudyPage *self)
{
    return gtk_toggle_button_get_active(self->show_who_pays);
}

static void show_chosen_view(VeilStudyPage *self)
{
    gtk_stack_set_visible_child(self->stack, shows_who_pays(self) ? GTK_WIDGET(self->who_pays)
                                                                  : GTK_WIDGET(self->view));
}

static void show_sentence(VeilStudyPage *self)
{
    const VeilWhoPays *answer = veil_who_pays_view_get_answer(self->who_pays);
    g_autofree char *sentence = NULL;
    if (shows_who_pays(self) && answer != NULL)
        sentence = veil_who_pays_summarise(answer);
    else if (!shows_who_pays(self) && self->study != NULL)
        sentence = veil_study_summarise(self->study, (VeilScore)get_look(self).score);
    veil_page_frame_set_sentence(self->frame, sentence);
}

static void show_study(VeilStudyPage *self)
{
    const gboolean is_sweep =
        self->study != NULL && veil_study_is_drawn_as_sweep(&self->study->settings);
    veil_study_form_offer_epsilons(self->form, is_sweep ? &self->study->settings.epsilons : NULL);
    const VeilStudyLook look = get_look(self);
    if (!veil_study_view_show(self->view, self->study, &look, veil_job_bar_is_busy(job_bar(self))))
        return;
    veil_who_pays_view_set_study(self->who_pays, self->study);
    show_sentence(self);
    gtk_widget_set_sensitive(GTK_WIDGET(self->show_who_pays), self->study != NULL);
    show_notice(self);
    gtk_widget_set_sensitive(GTK_WIDGET(self->export), has_results(self->study));
    gtk_widget_set_sensitive(GTK_WIDGET(self->show_table), self->study != NULL);
    if (self->study != NULL)
        show_chosen_view(self);
}

void veil_study_page_point_out(VeilStudyPage *self, guint index)
{
    veil_study_form_set_score(self->form, VEIL_SCORE_ACCURACY);
    show_study(self);
    veil_study_view_choose(self->view, index);
}

/* In place of the study, which is forgotten. */
static void show_message(VeilStudyPage *self, const char *icon, const char *title, const char *text)
{
    g_clear_pointer(&self->study, veil_study_unref);
    show_study(self);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_status_page_set_icon_name(self->message, icon);
    adw_status_page_set_title(self->message, title);
    adw_status_page_set_description(self->message, markup);
    gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->message));
}

static void show_invitation(VeilStudyPage *self, double seconds)
{
    const guint minutes = (guint)CLAMP(round(seconds / 60), 1, G_MAXINT);
    g_autofree char *text = g_strdup_printf(
        ngettext("Press Run to see what privacy costs on this cohort. It should take about %u "
                 "minute; fewer methods, epsilons or repeats make it quicker.",
                 "Press Run to see what privacy costs on this cohort. It should take about %u "
                 "minutes; fewer methods, epsilons or repeats make it quicker.",
                 minutes),
        minutes);
    show_message(self, get_icon(self), _("Ready to run"), text);
}

static void show_failure(VeilStudyPage *self, const GError *error)
{
    if (has_results(self->study))
        veil_workspace_show_error(self->workspace, _("The study could not be finished"), error);
    else
        show_message(self, "dialog-warning-symbolic", _("This study cannot be run"),
                     error->message);
}

/* ---- Running ---- */

typedef struct {
    VeilCohort *cohort;
    VeilStudySettings settings;
} Request;

static void free_request(gpointer data)
{
    Request *request = data;
    veil_cohort_unref(request->cohort);
    g_free(request);
}

/* The page gets the results as snapshots, the last one included. */
static gboolean run_request(VeilJob *job, gpointer data, GError **error)
{
    const Request *request = data;
    g_autoptr(VeilStudy) study = veil_study_run(request->cohort, &request->settings, job, error);
    return study != NULL;
}

static gboolean was_run_with(const VeilStudy *study, const VeilCohort *cohort,
                             const VeilStudySettings *settings)
{
    return study != NULL && study->cohort == cohort &&
           veil_settings_equal(veil_study_settings, &study->settings, settings);
}

static void share_study(VeilStudyPage *self)
{
    const VeilStudy *study = has_results(self->study) ? self->study : NULL;
    if (self->choice != NULL)
        veil_workspace_set_homophily(self->workspace, study);
    else
        veil_workspace_set_trade_off(self->workspace, study);
}

static void on_job_changed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilStudyPage *self = data;
    VeilStudy *snapshot = veil_job_take_snapshot(job);
    const gboolean has_ended = veil_job_state_has_ended(status->state);
    /* A run that ends before its first snapshot must not leave older results as its own. */
    if (snapshot != NULL ||
        (has_ended && !was_run_with(self->study, self->run_cohort, &self->run_settings))) {
        g_clear_pointer(&self->study, veil_study_unref);
        self->study = snapshot;
    }
    if (snapshot != NULL || has_ended)
        show_study(self);
    if (has_ended)
        share_study(self);
    if (status->state == VEIL_JOB_FAILED)
        show_failure(self, status->error);
    else if (has_ended && self->study == NULL)
        show_message(self, get_icon(self), _("Stopped"), _("Press Run to start again."));
}

static void start_study(VeilStudyPage *self)
{
    const VeilCohort *cohort = get_cohort(self);
    g_clear_pointer(&self->run_cohort, veil_cohort_unref);
    self->run_cohort = veil_cohort_ref(cohort);
    self->run_settings = *veil_study_form_get_settings(self->form);

    Request *request = g_new(Request, 1);
    *request = (Request){veil_cohort_ref(cohort), self->run_settings};
    veil_job_bar_start(job_bar(self), run_request, request, free_request, on_job_changed, self);
    show_chosen_view(self);
}

static void start_on_request(VeilStudyPage *self)
{
    self->is_restored = FALSE;
    veil_workspace_note_edit(self->workspace);
    start_study(self);
}

static void on_run(VeilStudyPage *self)
{
    AdwPreferencesRow *mistake = veil_study_form_reveal_mistake(self->form);
    if (mistake != NULL)
        veil_workspace_toast(self->workspace, _("Correct “%s” first"),
                             adw_preferences_row_get_title(mistake));
    else
        start_on_request(self);
}

/* Brings the page in line with the cohort and the settings, by itself if that is cheap. */
static void catch_up(VeilStudyPage *self)
{
    const VeilCohort *cohort = get_cohort(self);
    const VeilStudySettings *settings = veil_study_form_get_settings(self->form);
    if (cohort == NULL || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    const gboolean is_current =
        cohort == self->run_cohort &&
        veil_settings_equal(veil_study_settings, settings, &self->run_settings);
    const gboolean is_empty = self->study == NULL && !veil_job_bar_is_busy(job_bar(self));
    veil_job_bar_set_out_of_date(job_bar(self), !is_current && !is_empty);
    if (is_current || self->is_restored)
        return;

    const double seconds = veil_study_estimate_seconds(cohort, settings) / g_get_num_processors();
    if (veil_job_is_cheap(seconds, is_empty)) {
        start_study(self);
    } else if (is_empty) {
        g_clear_pointer(&self->run_cohort, veil_cohort_unref);
        veil_job_bar_reset(job_bar(self));
        show_invitation(self, seconds);
    }
}

static void on_settings_changed(VeilStudyPage *self)
{
    self->is_restored = FALSE;
    veil_workspace_note_edit(self->workspace);
    catch_up(self);
}

/* Results for another graph are merely out of date; results for other patients would mislead. */
static void on_cohort_changed(VeilStudyPage *self)
{
    if (veil_workspace_is_restoring(self->workspace))
        return;
    const VeilCohort *cohort = get_cohort(self);
    self->is_restored = FALSE;
    veil_job_bar_set_can_run(job_bar(self), cohort != NULL);
    gtk_widget_set_sensitive(GTK_WIDGET(self->presets), cohort != NULL);
    if (!veil_cohorts_have_same_patients(cohort, self->run_cohort)) {
        veil_job_bar_reset(job_bar(self));
        g_clear_pointer(&self->run_cohort, veil_cohort_unref);
        g_clear_pointer(&self->study, veil_study_unref);
        show_study(self);
        if (cohort != NULL)
            veil_study_form_set_score(self->form, veil_score_for_cohort(cohort));
    }
    catch_up(self);
}

static void on_choice_failed(VeilStudyPage *self, const char *message)
{
    show_message(self, "dialog-warning-symbolic", _("This cohort cannot be made"), message);
}

/* ---- Projects ---- */

typedef struct {
    VeilStudyLook look; /* first, for veil_study_look_settings */
    gboolean shows_table;
    gboolean shows_who_pays;
} View;

static const VeilSetting view_settings[] = {
    {.name = "table", .type = VEIL_SETTING_FLAG, .offset = offsetof(View, shows_table)},
    {.name = "who-pays", .type = VEIL_SETTING_FLAG, .offset = offsetof(View, shows_who_pays)},
    {0},
};

static const char *get_view_name(VeilStudyPage *self)
{
    return self->choice != NULL ? "homophily" : "trade-off";
}

static const char *get_form_name(VeilStudyPage *self)
{
    return self->choice != NULL ? "homophily-form" : "trade-off-form";
}

static const VeilStudy *get_shared_study(VeilStudyPage *self)
{
    const VeilFindings *findings = veil_workspace_get_findings(self->workspace);
    return self->choice != NULL ? findings->homophily : findings->trade_off;
}

/* The form is kept only where it has moved on from the study, so that it otherwise follows a study
 * that the command line adds. */
static void keep_view(VeilStudyPage *self)
{
    const VeilStudy *study = get_shared_study(self);
    const VeilStudySettings *form = veil_study_form_get_settings(self->form);
    if (!veil_settings_equal(veil_study_settings, form,
                             study != NULL ? &study->settings : &self->defaults))
        veil_workspace_keep_view(self->workspace, get_form_name(self), veil_study_settings, form);
    if (self->study == NULL)
        return;
    const View view = {veil_study_form_get_look(self->form),
                       gtk_toggle_button_get_active(self->show_table), shows_who_pays(self)};
    veil_workspace_keep_view(self->workspace, get_view_name(self), veil_study_look_settings, &view);
    veil_workspace_keep_view(self->workspace, get_view_name(self), view_settings, &view);
}

static void restore_view(VeilStudyPage *self)
{
    View view = {0};
    veil_settings_init(veil_study_look_settings, &view);
    veil_workspace_recall_view(self->workspace, get_view_name(self), veil_study_look_settings,
                               &view);
    veil_workspace_recall_view(self->workspace, get_view_name(self), view_settings, &view);
    const VeilCohort *cohort = get_cohort(self);
    if (cohort != NULL)
        veil_study_form_set_score(self->form, veil_study_look_get_score(&view.look, cohort));
    veil_study_form_set_plotted(self->form, view.look.epsilon);
    gtk_toggle_button_set_active(self->show_table, view.shows_table);
    gtk_toggle_button_set_active(self->show_who_pays, view.shows_who_pays && self->choice == NULL);
}

static void on_restored(VeilStudyPage *self)
{
    const VeilStudy *study = get_shared_study(self);
    veil_job_bar_reset(job_bar(self));
    g_clear_pointer(&self->study, veil_study_unref);
    g_clear_pointer(&self->run_cohort, veil_cohort_unref);
    self->is_restored = study != NULL;
    if (study != NULL) {
        self->study = veil_study_ref(study);
        self->run_cohort = veil_cohort_ref(study->cohort);
        self->run_settings = study->settings;
    }
    if (self->choice != NULL)
        veil_cohort_choice_restore(self->choice, self->run_cohort);
    veil_job_bar_set_can_run(job_bar(self), get_cohort(self) != NULL);
    gtk_widget_set_sensitive(GTK_WIDGET(self->presets), get_cohort(self) != NULL);

    VeilStudySettings form = study != NULL ? study->settings : self->defaults;
    veil_workspace_recall_view(self->workspace, get_form_name(self), veil_study_settings, &form);
    veil_study_form_set_settings(self->form, &form);
    show_study(self);
    restore_view(self);
    catch_up(self);
}

/* ---- Presets ---- */

/* The repeats and the seed stay the user's. */
static void run_preset(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *name)
{
    VeilStudyPage *self = VEIL_STUDY_PAGE(widget);
    if (get_cohort(self) == NULL)
        return;
    VeilStudySettings settings = self->defaults;
    settings.repeats = veil_study_form_get_settings(self->form)->repeats;
    settings.seed = veil_study_form_get_settings(self->form)->seed;
    for (guint i = 0; veil_preset_at(i) != NULL; i++)
        if (g_str_equal(veil_preset_name_at(i), g_variant_get_string(name, NULL)))
            veil_preset_apply(veil_preset_at(i), get_cohort(self), NULL, &settings);
    veil_study_form_set_settings(self->form, &settings);
    start_on_request(self);
}

static void offer_presets(VeilStudyPage *self)
{
    g_autoptr(GMenu) experiments = g_menu_new();
    for (guint i = 0; veil_preset_at(i) != NULL; i++) {
        const VeilPreset *preset = veil_preset_at(i);
        g_autofree char *action = g_strconcat("study.preset::", preset->name, NULL);
        if (preset->varies_homophily == veil_study_varies_homophily(&self->defaults))
            g_menu_append(experiments, _(preset->title), action);
    }
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append(menu, _("Default Study"), "study.preset('')");
    g_menu_append_section(menu, _("Experiments of Mueller et al."), G_MENU_MODEL(experiments));
    gtk_menu_button_set_menu_model(self->presets, G_MENU_MODEL(menu));
}

/* ---- The widget ---- */

static VeilFigure *make_figure(gpointer page)
{
    const VeilWhoPays *answer = veil_who_pays_view_get_answer(VEIL_STUDY_PAGE(page)->who_pays);
    if (shows_who_pays(page))
        return answer != NULL ? veil_who_pays_figure_new(answer) : NULL;
    const VeilFigure *figure = veil_study_view_get_figure(VEIL_STUDY_PAGE(page)->view);
    return figure != NULL ? veil_figure_ref(figure) : NULL;
}

static char *make_command(gpointer page)
{
    const VeilWhoPays *answer = veil_who_pays_view_get_answer(VEIL_STUDY_PAGE(page)->who_pays);
    if (shows_who_pays(page))
        return answer != NULL ? veil_who_pays_to_command(answer) : NULL;
    const VeilStudy *study = VEIL_STUDY_PAGE(page)->study;
    if (study == NULL)
        return NULL;
    g_autofree char *train = veil_study_to_command(study);
    GString *command = g_string_new(train);
    const VeilStudyLook look = get_look(page);
    veil_settings_append_options(veil_study_look_settings, &look, command);
    return g_string_free(command, FALSE);
}

static void on_table_toggled(VeilStudyPage *self)
{
    veil_study_view_set_shows_table(self->view, gtk_toggle_button_get_active(self->show_table));
    if (gtk_toggle_button_get_active(self->show_table))
        gtk_toggle_button_set_active(self->show_who_pays, FALSE);
}

static void on_who_pays_toggled(VeilStudyPage *self)
{
    if (shows_who_pays(self))
        gtk_toggle_button_set_active(self->show_table, FALSE);
    if (self->study != NULL)
        show_chosen_view(self);
    show_sentence(self);
}

static void on_answered(VeilStudyPage *self)
{
    if (shows_who_pays(self))
        show_sentence(self);
}

static VeilStudyPage *new_page(VeilWorkspace *workspace, const VeilStudySettings *defaults,
                               const VeilExportSource *source)
{
    VeilStudyPage *self = g_object_new(VEIL_TYPE_STUDY_PAGE, NULL);
    self->workspace = g_object_ref(workspace);
    self->defaults = *defaults;
    veil_study_form_fill(self->form, defaults);
    offer_presets(self);
    veil_export_button_set_source(self->export, workspace, source, self);
    g_signal_connect_swapped(job_bar(self), "run", G_CALLBACK(on_run), self);
    g_signal_connect_object(workspace, "keep-view", G_CALLBACK(keep_view), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(workspace, "restored", G_CALLBACK(on_restored), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(catch_up), NULL);
    on_cohort_changed(self);
    return self;
}

GtkWidget *veil_trade_off_page_new(VeilWorkspace *workspace)
{
    static const VeilExportSource source = {N_("trade-off"), make_figure, make_command};
    VeilStudySettings defaults;
    veil_settings_init(veil_study_settings, &defaults);
    VeilStudyPage *self = new_page(workspace, &defaults, &source);
    veil_who_pays_view_set_workspace(self->who_pays, workspace);
    gtk_widget_set_visible(GTK_WIDGET(self->show_who_pays), TRUE);
    g_signal_connect_object(workspace, "cohort-changed", G_CALLBACK(on_cohort_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

GtkWidget *veil_homophily_page_new(VeilWorkspace *workspace)
{
    static const VeilExportSource source = {N_("homophily"), make_figure, make_command};
    const VeilStudySettings defaults = veil_default_homophily_sweep();
    VeilStudyPage *self = new_page(workspace, &defaults, &source);
    self->choice = VEIL_COHORT_CHOICE(veil_cohort_choice_new(workspace));
    gtk_box_prepend(self->settings, GTK_WIDGET(self->choice));
    g_signal_connect_swapped(self->choice, "changed", G_CALLBACK(on_cohort_changed), self);
    g_signal_connect_swapped(self->choice, "failed", G_CALLBACK(on_choice_failed), self);
    g_signal_connect_object(workspace, "cohort-changed", G_CALLBACK(show_study), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

static void finalize(GObject *object)
{
    VeilStudyPage *self = VEIL_STUDY_PAGE(object);
    g_clear_pointer(&self->study, veil_study_unref);
    g_clear_pointer(&self->run_cohort, veil_cohort_unref);
    g_clear_object(&self->workspace);
    G_OBJECT_CLASS(veil_study_page_parent_class)->finalize(object);
}

static void veil_study_page_class_init(VeilStudyPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "study.preset", "s", run_preset);
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_PAGE_FRAME);
    g_type_ensure(VEIL_TYPE_STUDY_FORM);
    g_type_ensure(VEIL_TYPE_STUDY_VIEW);
    g_type_ensure(VEIL_TYPE_WHO_PAYS_VIEW);
    veil_class_set_template(class, "study-page");
    veil_class_bind(class, VeilStudyPage, frame);
    veil_class_bind(class, VeilStudyPage, settings);
    veil_class_bind(class, VeilStudyPage, form);
    veil_class_bind(class, VeilStudyPage, presets);
    veil_class_bind(class, VeilStudyPage, stack);
    veil_class_bind(class, VeilStudyPage, view);
    veil_class_bind(class, VeilStudyPage, message);
    veil_class_bind(class, VeilStudyPage, show_table);
    veil_class_bind(class, VeilStudyPage, show_who_pays);
    veil_class_bind(class, VeilStudyPage, who_pays);
    veil_class_bind(class, VeilStudyPage, export);
    veil_class_bind_callback(class, on_settings_changed);
    veil_class_bind_callback(class, show_study);
    veil_class_bind_callback(class, on_table_toggled);
    veil_class_bind_callback(class, on_who_pays_toggled);
    veil_class_bind_callback(class, on_answered);
}

static void veil_study_page_init(VeilStudyPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
