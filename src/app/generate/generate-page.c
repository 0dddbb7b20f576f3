#include "app/generate/generate-page.h"

#include "app/frame/destination.h"
#include "app/frame/export-button.h"
#include "app/frame/page-frame.h"
#include "app/frame/runner.h"
#include "app/generate/gallery-view.h"
#include "app/generate/generate-form.h"
#include "app/generate/save-button.h"
#include "app/generate/scoreboard-view.h"
#include "app/generate/stand-in-panel.h"
#include "app/widgets/chart-view.h"
#include "app/widgets/template.h"
#include "base/file.h"
#include "base/i18n.h"
#include "collection/collection-file.h"
#include "collection/families.h"
#include "generate/session-figures.h"

/* A run of up to this many graphs, at an effort of 1, starts by itself; but not if the same
 * generator has just taken more than this many seconds. */
#define CHEAP_GRAPHS 300
#define CHEAP_SECONDS 15

struct _VeilGeneratePage {
    AdwBin parent;
    GtkStack *kinds;
    VeilStandInPanel *stand_in;
    VeilPageFrame *frame; /* of the graph generator, as is all that follows */
    GtkWidget *graph_kinds;
    VeilGenerateForm *form;
    VeilSaveButton *save;
    VeilExportButton *export;
    GtkToggleButton *show_statistics;
    GtkToggleButton *show_loss;
    GtkToggleButton *show_privacy;
    GtkToggleButton *show_scores;
    GtkDropDown *trait;
    GtkDropDown *measure;
    GtkWidget *show_all;
    GtkLabel *warnings;
    GtkStack *stack;
    VeilGalleryView *gallery;
    VeilChartView *chart;
    GtkScrolledWindow *scores;
    AdwStatusPage *message;

    VeilWorkspace *workspace;
    VeilGenerationSession *session;
    VeilScoreboard *board;   /* the one in `scores` */
    VeilSessionPlan started; /* by the last job; with neither source nor cohort before it */
    gint64 started_at;
    gboolean was_slow;
    char *failure; /* of that job, or NULL */
};

G_DEFINE_FINAL_TYPE(VeilGeneratePage, veil_generate_page, ADW_TYPE_BIN)

const VeilGenerationSession *veil_generate_page_get_session(VeilGeneratePage *self)
{
    return self->session;
}

static VeilJobBar *job_bar(VeilGeneratePage *self)
{
    return veil_page_frame_get_job_bar(self->frame);
}

/* ---- Showing ---- */

static VeilSessionFigure chosen_figure(VeilGeneratePage *self)
{
    if (gtk_toggle_button_get_active(self->show_statistics))
        return VEIL_SESSION_DEGREE + gtk_drop_down_get_selected(self->trait);
    if (gtk_toggle_button_get_active(self->show_privacy))
        return VEIL_SESSION_EPSILON_DEGREE + gtk_drop_down_get_selected(self->measure);
    if (gtk_toggle_button_get_active(self->show_loss))
        return VEIL_SESSION_LOSS;
    return gtk_toggle_button_get_active(self->show_scores) ? VEIL_SESSION_SCORES
                                                           : VEIL_SESSION_GALLERY;
}

static void show_message(VeilGeneratePage *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_status_page_set_description(self->message, markup);
    gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->message));
}

/* The widget that now shows `which`, or NULL if there is nothing to show. */
static GtkWidget *fill_view(VeilGeneratePage *self, VeilSessionFigure which)
{
    if (which == VEIL_SESSION_GALLERY) {
        veil_gallery_view_set_session(self->gallery, self->session);
        return GTK_WIDGET(self->gallery);
    }
    if (which != VEIL_SESSION_SCORES) {
        g_autoptr(VeilFigure) figure = veil_session_figure_new(self->session, which);
        veil_chart_view_set_figure(self->chart, figure);
        return figure != NULL ? GTK_WIDGET(self->chart) : NULL;
    }
    if (self->session->board != NULL && self->session->board != self->board) {
        veil_scoreboard_unref(self->board);
        self->board = veil_scoreboard_ref(self->session->board);
        gtk_scrolled_window_set_child(self->scores, veil_scoreboard_view_new(self->board));
    }
    return self->session->board != NULL ? GTK_WIDGET(self->scores) : NULL;
}

static void show_warnings(VeilGeneratePage *self)
{
    const GPtrArray *warnings = self->session->warnings;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < warnings->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "\n" : "", (char *)warnings->pdata[i]);
    gtk_label_set_text(self->warnings, text->str);
    gtk_widget_set_visible(GTK_WIDGET(self->warnings), warnings->len > 0);
}

static void show_session(VeilGeneratePage *self)
{
    if (self->session == NULL) {
        show_message(self, self->failure != NULL                 ? self->failure
                           : veil_job_bar_is_busy(job_bar(self)) ? _("Opening the graphs…")
                                                                 : _("Press Run to start."));
        return;
    }
    const VeilSessionFigure which = chosen_figure(self);
    g_autofree char *sentence = veil_session_figure_summarise(self->session, which);
    g_autofree char *note = veil_session_figure_note(self->session, which);
    GtkWidget *view = fill_view(self, which);
    if (view != NULL)
        gtk_stack_set_visible_child(self->stack, view);
    else
        show_message(self, sentence);
    veil_page_frame_set_sentence(self->frame, view != NULL ? sentence : NULL);
    veil_page_frame_set_note(self->frame, note);
    show_warnings(self);
    gtk_widget_set_sensitive(GTK_WIDGET(self->export), view != NULL);
    veil_save_button_set_session(self->save, self->workspace, self->session);
}

/* ---- Running ---- */

typedef struct {
    VeilSessionPlan plan;
    VeilGenerationSession *earlier;
    gboolean runs_again;
} Request;

static void free_request(gpointer data)
{
    Request *request = data;
    veil_session_plan_clear(&request->plan);
    veil_session_unref(request->earlier);
    g_free(request);
}

/* The page gets the results as snapshots, the last one included. */
static gboolean run_request(VeilJob *job, gpointer data, GError **error)
{
    const Request *request = data;
    g_autoptr(VeilGenerationSession) session =
        veil_session_new(&request->plan, request->earlier, request->runs_again, job, error);
    return session != NULL;
}

static void note_started(VeilGeneratePage *self, const VeilSessionPlan *plan)
{
    veil_session_plan_clear(&self->started);
    veil_session_plan_copy(plan, &self->started);
}

static VeilSessionPlan wanted_plan(VeilGeneratePage *self)
{
    VeilSessionPlan plan = veil_generate_form_get_plan(self->form);
    plan.wants_sweep = veil_session_figure_needs_sweep(chosen_figure(self));
    return plan;
}

/* Earlier results stay, so the form lets go of a file that could not be opened. */
static void note_failure(VeilGeneratePage *self, const GError *error)
{
    self->failure = g_strdup(error->message);
    if (self->session == NULL)
        return;
    veil_generate_form_restore_files(self->form, &self->session->plan);
    const VeilSessionPlan plan = wanted_plan(self);
    note_started(self, &plan);
    veil_workspace_show_error(self->workspace, _("Could Not Generate"), error);
}

/* Whether the graphs on the screen were made with other settings than the form's. */
static gboolean shows_older_run(VeilGeneratePage *self, const VeilSessionPlan *plan)
{
    const VeilSampleRun *run = self->session != NULL ? self->session->current : NULL;
    return run != NULL && !veil_job_bar_is_busy(job_bar(self)) &&
           (!veil_session_plans_share_graphs(plan, &self->session->plan) ||
            !veil_generation_settings_equal(&plan->run, &run->settings));
}

static void catch_up(VeilGeneratePage *self);

static void on_job_changed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilGeneratePage *self = data;
    VeilGenerationSession *snapshot = veil_job_take_snapshot(job);
    if (snapshot != NULL) {
        veil_session_unref(self->session);
        self->session = snapshot;
        if (veil_session_samples(snapshot) == NULL)
            self->was_slow =
                g_get_monotonic_time() - self->started_at > CHEAP_SECONDS * G_TIME_SPAN_SECOND;
    }
    if (status->state == VEIL_JOB_FAILED)
        note_failure(self, status->error);
    if (snapshot != NULL || veil_job_state_has_ended(status->state))
        show_session(self);
    if (status->state == VEIL_JOB_FINISHED) {
        catch_up(self);
    } else if (veil_job_state_has_ended(status->state)) {
        const VeilSessionPlan plan = wanted_plan(self);
        veil_job_bar_set_out_of_date(job_bar(self), shows_older_run(self, &plan));
    }
}

static void start(VeilGeneratePage *self, gboolean runs_again)
{
    const VeilSessionPlan plan = wanted_plan(self);
    note_started(self, &plan);
    g_clear_pointer(&self->failure, g_free);
    self->started_at = g_get_monotonic_time();
    Request *request = g_new0(Request, 1);
    veil_session_plan_copy(&plan, &request->plan);
    request->earlier = self->session != NULL ? veil_session_ref(self->session) : NULL;
    request->runs_again = runs_again;
    veil_job_bar_start(job_bar(self), run_request, request, free_request, on_job_changed, self);
    show_session(self);
}

static void start_unasked(gpointer page)
{
    start(page, FALSE);
}

static void on_run(VeilGeneratePage *self)
{
    if (veil_run_check_form(self->workspace, veil_generate_form_find_mistake(self->form)))
        start(self, !veil_session_figure_needs_sweep(chosen_figure(self)));
}

static gboolean is_cheap(VeilGeneratePage *self, const VeilSessionPlan *plan)
{
    const VeilGenerationSettings *run = &plan->run;
    if (self->session == NULL || !veil_session_plans_share_graphs(plan, &self->session->plan) ||
        veil_generation_settings_equal(run, &self->session->plan.run))
        return TRUE;
    if (self->was_slow && run->method == self->session->plan.run.method)
        return FALSE;
    const guint count =
        run->count != VEIL_UNSET ? run->count : veil_generation_source_size(&self->session->source);
    return run->preset == VEIL_PRESET_COMPACT && count * run->effort <= CHEAP_GRAPHS;
}

/* Brings the page in line with the form, by itself if that is cheap. The sweep waits its turn. */
static void catch_up(VeilGeneratePage *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self->frame)))
        return;
    const VeilSessionPlan plan = wanted_plan(self);
    const gboolean is_current = veil_session_plans_equal(&plan, &self->started);
    const gboolean owes_sweep = plan.wants_sweep && !self->started.wants_sweep &&
                                !veil_job_bar_is_busy(job_bar(self)) && self->failure == NULL;
    veil_run_catch_up(job_bar(self), !is_current || owes_sweep || shows_older_run(self, &plan),
                      is_current ? owes_sweep : is_cheap(self, &plan), start_unasked, self);
}

static void on_figure_chosen(VeilGeneratePage *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self->frame)))
        return;
    veil_gallery_view_show_all(self->gallery);
    show_session(self);
    catch_up(self);
}

static void on_enlarged(VeilGeneratePage *self, gboolean is_enlarged)
{
    gtk_widget_set_visible(self->show_all, is_enlarged);
}

/* ---- A stand-in or graphs ---- */

enum {
    PROP_KIND = 1
};

static void show_kind(VeilGeneratePage *self, gboolean is_stand_in)
{
    gtk_stack_set_visible_child(self->kinds,
                                is_stand_in ? GTK_WIDGET(self->stand_in) : GTK_WIDGET(self->frame));
    g_object_notify(G_OBJECT(self), "kind");
}

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    GtkStack *kinds = VEIL_GENERATE_PAGE(object)->kinds;
    const gboolean is_stand_in =
        kinds != NULL && VEIL_IS_STAND_IN_PANEL(gtk_stack_get_visible_child(kinds));
    g_value_set_string(value, is_stand_in ? "stand-in" : "graphs");
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    show_kind(VEIL_GENERATE_PAGE(object), g_strcmp0(g_value_get_string(value), "stand-in") == 0);
}

static void on_cohort_changed(VeilGeneratePage *self)
{
    const VeilCohort *cohort = veil_workspace_get_cohort(self->workspace);
    const gboolean has_table = cohort != NULL && cohort->table != NULL;
    if (veil_stand_in_panel_set_cohort(self->stand_in, has_table ? cohort : NULL))
        show_kind(self, has_table);
    gtk_widget_set_visible(self->graph_kinds, has_table);
    veil_generate_form_set_cohort(self->form, cohort);
    catch_up(self);
}

gboolean veil_generate_page_can_open(const char *source)
{
    static const char *const suffixes[] = {".s6",  ".g6",    ".sparse6", ".graph6",
                                           ".gml", ".edges", ".graphml", ".stats"};
    for (guint i = 0; veil_family_at(i) != NULL; i++)
        if (g_str_equal(source, veil_family_at(i)->source))
            return TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (veil_file_has_suffix(source, suffixes[i]))
            return TRUE;
    return g_file_test(source, G_FILE_TEST_IS_DIR);
}

void veil_generate_page_open(VeilGeneratePage *self, const char *source)
{
    veil_generate_form_open(self->form, source);
    show_kind(self, FALSE);
}

void veil_generate_page_adopt(VeilGeneratePage *self, const VeilGenerationSession *session)
{
    g_autoptr(VeilGenerationSession) old = self->session;
    self->session = veil_session_ref(session);
    veil_job_bar_reset(job_bar(self));
    veil_generate_form_set_plan(self->form, &session->plan);
    note_started(self, &session->plan);
    show_session(self);
}

/* ---- The widget ---- */

static VeilFigure *make_figure(gpointer page)
{
    VeilGeneratePage *self = page;
    const VeilFigure *pair = veil_gallery_view_get_pair(self->gallery);
    if (chosen_figure(self) == VEIL_SESSION_GALLERY && pair != NULL)
        return veil_figure_ref(pair);
    return self->session != NULL ? veil_session_figure_new(self->session, chosen_figure(self))
                                 : NULL;
}

static char *make_command(gpointer page)
{
    VeilGeneratePage *self = page;
    if (self->session == NULL)
        return NULL;
    if (chosen_figure(self) == VEIL_SESSION_SCORES)
        return veil_session_scores_to_commands(self->session);
    return veil_session_to_command(self->session, veil_session_figure_name_at(chosen_figure(self)));
}

GtkWidget *veil_generate_page_new(VeilWorkspace *workspace)
{
    static const VeilExportSource source = {N_("generated"), make_figure, make_command};
    VeilGeneratePage *self = g_object_new(VEIL_TYPE_GENERATE_PAGE, NULL);
    self->workspace = g_object_ref(workspace);
    veil_export_button_set_source(self->export, workspace, &source, self);
    g_signal_connect_swapped(job_bar(self), "run", G_CALLBACK(on_run), self);
    g_signal_connect_swapped(self->show_all, "clicked", G_CALLBACK(veil_gallery_view_show_all),
                             self->gallery);
    g_signal_connect_data(self->frame, "map", G_CALLBACK(catch_up), self, NULL,
                          G_CONNECT_AFTER | G_CONNECT_SWAPPED);
    veil_stand_in_panel_set_workspace(self->stand_in, workspace);
    g_signal_connect_object(workspace, "cohort-changed", G_CALLBACK(on_cohort_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

static void finalize(GObject *object)
{
    VeilGeneratePage *self = VEIL_GENERATE_PAGE(object);
    veil_session_unref(self->session);
    veil_scoreboard_unref(self->board);
    veil_session_plan_clear(&self->started);
    g_free(self->failure);
    g_clear_object(&self->workspace);
    G_OBJECT_CLASS(veil_generate_page_parent_class)->finalize(object);
}

static void veil_generate_page_class_init(VeilGeneratePageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    G_OBJECT_CLASS(class)->get_property = get_property;
    G_OBJECT_CLASS(class)->set_property = set_property;
    g_object_class_install_property(
        G_OBJECT_CLASS(class), PROP_KIND,
        g_param_spec_string("kind", NULL, NULL, "graphs", G_PARAM_READWRITE));
    gtk_widget_class_install_property_action(GTK_WIDGET_CLASS(class), "generate.kind", "kind");
    g_type_ensure(VEIL_TYPE_CHART_VIEW);
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_GALLERY_VIEW);
    g_type_ensure(VEIL_TYPE_GENERATE_FORM);
    g_type_ensure(VEIL_TYPE_PAGE_FRAME);
    g_type_ensure(VEIL_TYPE_SAVE_BUTTON);
    g_type_ensure(VEIL_TYPE_STAND_IN_PANEL);
    veil_class_set_template(class, "generate-page");
    veil_class_bind(class, VeilGeneratePage, kinds);
    veil_class_bind(class, VeilGeneratePage, stand_in);
    veil_class_bind(class, VeilGeneratePage, graph_kinds);
    veil_class_bind(class, VeilGeneratePage, frame);
    veil_class_bind(class, VeilGeneratePage, form);
    veil_class_bind(class, VeilGeneratePage, save);
    veil_class_bind(class, VeilGeneratePage, export);
    veil_class_bind(class, VeilGeneratePage, show_statistics);
    veil_class_bind(class, VeilGeneratePage, show_loss);
    veil_class_bind(class, VeilGeneratePage, show_privacy);
    veil_class_bind(class, VeilGeneratePage, show_scores);
    veil_class_bind(class, VeilGeneratePage, trait);
    veil_class_bind(class, VeilGeneratePage, measure);
    veil_class_bind(class, VeilGeneratePage, show_all);
    veil_class_bind(class, VeilGeneratePage, warnings);
    veil_class_bind(class, VeilGeneratePage, stack);
    veil_class_bind(class, VeilGeneratePage, gallery);
    veil_class_bind(class, VeilGeneratePage, chart);
    veil_class_bind(class, VeilGeneratePage, scores);
    veil_class_bind(class, VeilGeneratePage, message);
    veil_class_bind_callback(class, catch_up);
    veil_class_bind_callback(class, on_enlarged);
    veil_class_bind_callback(class, on_figure_chosen);
}

static void list_inputs(gpointer owner, GStrvBuilder *inputs)
{
    const VeilGeneratePage *self = owner;
    const VeilSessionPlan *plan = &self->started;
    veil_source_list_files(plan->source, inputs);
    veil_source_list_files(plan->scoring.reference, inputs);
    for (GStrv path = plan->scoring.samples; path != NULL && *path != NULL; path++)
        veil_source_list_files(*path, inputs);
}

static void veil_generate_page_init(VeilGeneratePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_destination_spare(self, list_inputs);
}
