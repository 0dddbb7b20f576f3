#include "app/widgets/stand-in-view.h"

#include "app/widgets/chart-view.h"
#include "app/widgets/live-figure.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "fidelity/rehearsal-figures.h"
#include "fidelity/sheet.h"

/* While requests come quicker than this, work under way is left to finish, so that pictures keep
 * coming as a slider moves. Once they pause, it gives way to the newest. */
#define PATIENCE_MS 300
#define REAL_SETTLING_SECONDS 0.5
#define MADE_SETTLING_SECONDS 1.0

typedef enum {
    TAB_GRAPHS,
    TAB_COLUMNS,
    TAB_CORRELATIONS,
    TAB_HOMOPHILY,
    TAB_MODEL,
} Tab;

typedef struct {
    VeilRows *rows;
    VeilStandInRehearsalSettings settings;
} Request;

struct _VeilStandInView {
    AdwBin parent;
    GtkWidget *tabs; /* its children are in the order of Tab */
    GtkSpinner *spinner;
    GtkStack *stack;
    AdwStatusPage *message;
    VeilLiveFigure *graphs;
    GtkWidget *scroller;
    VeilLiveFigure *columns;
    VeilLiveFigure *correlations;
    VeilChartView *chart;
    GtkLabel *sentence;
    GtkLabel *note;

    Request wanted;    /* without rows while there is only a message */
    gboolean is_owed;  /* no job has been started for it */
    VeilJob *job;      /* NULL unless it is rehearsing */
    guint patience;    /* a timer that runs after each request */
    gboolean has_news; /* that job has given its first half */
    char *failure;

    VeilStandInRehearsal *shown; /* the newest to arrive */
    VeilStandInRehearsal *tried; /* the newest with a trial */
    VeilJob *arranging;
    VeilTwin arranged; /* by that job: the real graph until it has settled */
    VeilPositions *positions[VEIL_TWIN_COUNT];
    VeilStandInRehearsal *placed; /* whose stand-in those positions are of */
};

G_DEFINE_FINAL_TYPE(VeilStandInView, veil_stand_in_view, ADW_TYPE_BIN)

static guint changed_signal;

const VeilStandInRehearsal *veil_stand_in_view_get_rehearsal(VeilStandInView *self)
{
    return !self->is_owed && self->job == NULL ? self->tried : NULL;
}

const char *veil_stand_in_view_get_failure(VeilStandInView *self)
{
    return self->failure;
}

gboolean veil_stand_in_view_is_busy(VeilStandInView *self)
{
    return self->is_owed || self->job != NULL || self->arranging != NULL;
}

/* ---- Showing ---- */

static Tab get_tab(VeilStandInView *self)
{
    Tab tab = TAB_GRAPHS;
    for (GtkWidget *button = gtk_widget_get_first_child(self->tabs);
         tab < TAB_MODEL && !gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button));
         button = gtk_widget_get_next_sibling(button))
        tab++;
    return tab;
}

static const VeilStandInRehearsal *get_drawn(VeilStandInView *self)
{
    const Tab tab = get_tab(self);
    return tab == TAB_MODEL                            ? self->tried
           : tab == TAB_GRAPHS && self->placed != NULL ? self->placed
                                                       : self->shown;
}

VeilFigure *veil_stand_in_view_make_figure(VeilStandInView *self)
{
    const VeilStandInRehearsal *rehearsal = get_drawn(self);
    if (rehearsal == NULL)
        return NULL;
    switch (get_tab(self)) {
    case TAB_GRAPHS:
        return veil_stand_in_graphs_figure_new(rehearsal, self->positions[VEIL_TWIN_REAL],
                                               self->positions[VEIL_TWIN_MADE]);
    case TAB_COLUMNS:
        return veil_stand_in_columns_figure_new(rehearsal, 0);
    case TAB_CORRELATIONS:
        return veil_stand_in_correlations_figure_new(rehearsal);
    case TAB_HOMOPHILY:
        return veil_stand_in_homophily_figure_new(rehearsal);
    default:
        return veil_stand_in_model_figure_new(rehearsal);
    }
}

static void show_text(VeilStandInView *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_status_page_set_description(self->message, markup);
    gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->message));
    gtk_label_set_text(self->sentence, "");
    gtk_label_set_text(self->note, "");
}

static void show_words(VeilStandInView *self, const VeilFigure *figure)
{
    static const VeilStandInFinding findings[] = {VEIL_FINDING_HOMOPHILY, VEIL_FINDING_COLUMNS,
                                                  VEIL_FINDING_CORRELATIONS, VEIL_FINDING_HOMOPHILY,
                                                  VEIL_FINDING_MODEL};
    const Tab tab = get_tab(self);
    const char *key = veil_rehearsal_figure_get_key(figure);
    g_autofree char *sentence = veil_stand_in_rehearsal_tell(get_drawn(self), findings[tab]);
    g_autofree char *note = g_strjoin(" ", key, veil_stand_in_rehearsal_notice(), NULL);
    if (!g_str_equal(sentence, gtk_label_get_text(self->sentence)))
        gtk_label_set_text(self->sentence, sentence);
    if (!g_str_equal(note, gtk_label_get_text(self->note)))
        gtk_label_set_text(self->note, note);
}

static void show_figure(VeilStandInView *self)
{
    g_autoptr(VeilFigure) figure = veil_stand_in_view_make_figure(self);
    if (figure == NULL) {
        if (self->wanted.rows != NULL)
            show_text(self, self->failure != NULL ? self->failure : _("Rehearsing a stand-in…"));
        return;
    }
    const Tab tab = get_tab(self);
    GtkWidget *const pages[] = {GTK_WIDGET(self->graphs), self->scroller,
                                GTK_WIDGET(self->correlations), GTK_WIDGET(self->chart),
                                GTK_WIDGET(self->chart)};
    if (pages[tab] == GTK_WIDGET(self->chart))
        veil_chart_view_set_figure(self->chart, figure);
    else
        veil_live_figure_set_figure(
            tab == TAB_COLUMNS ? self->columns : VEIL_LIVE_FIGURE(pages[tab]), figure);
    gtk_stack_set_visible_child(self->stack, pages[tab]);
    show_words(self, figure);
}

static gboolean read_out(VeilStandInView *self, int x, int y, G_GNUC_UNUSED gboolean by_keyboard,
                         GtkTooltip *tooltip, GtkWidget *widget)
{
    g_autoptr(VeilFigure) figure = veil_stand_in_view_make_figure(self);
    const VeilTheme theme = veil_theme_for_figure(widget);
    const VeilSize size = {gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
    g_autofree char *text =
        figure != NULL ? veil_rehearsal_figure_read_out(figure, size, &theme, x, y) : NULL;
    gtk_tooltip_set_text(tooltip, text);
    return text != NULL;
}

static void announce(VeilStandInView *self)
{
    const gboolean is_working = self->is_owed || self->job != NULL;
    gtk_spinner_set_spinning(self->spinner, is_working);
    gtk_widget_set_sensitive(self->tabs, self->wanted.rows != NULL && self->failure == NULL);
    g_signal_emit(self, changed_signal, 0);
}

static void on_tab_toggled(VeilStandInView *self, GtkToggleButton *button)
{
    if (self->stack == NULL || !gtk_toggle_button_get_active(button))
        return;
    show_figure(self);
    announce(self);
}

/* ---- Arranging the graphs ---- */

typedef struct {
    VeilTwinGraphs *graphs;
    VeilPositions *real; /* NULL to arrange the real graph */
} Arrangement;

static void free_arrangement(gpointer data)
{
    Arrangement *arrangement = data;
    veil_twin_graphs_unref(arrangement->graphs);
    veil_positions_unref(arrangement->real);
    g_free(arrangement);
}

static gboolean run_arrangement(VeilJob *job, gpointer data, GError **error)
{
    const Arrangement *arrangement = data;
    g_autoptr(VeilPositions) positions = veil_twin_graphs_lay_out(
        arrangement->graphs, arrangement->real,
        arrangement->real != NULL ? MADE_SETTLING_SECONDS : REAL_SETTLING_SECONDS, job, error);
    return positions != NULL;
}

static void arrange(VeilStandInView *self, VeilTwin side);

static void on_arranged(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilStandInView *self = data;
    VeilPositions *positions = veil_job_take_snapshot(job);
    if (positions != NULL) {
        veil_positions_unref(self->positions[self->arranged]);
        self->positions[self->arranged] = positions;
        veil_stand_in_rehearsal_unref(self->placed);
        self->placed = veil_stand_in_rehearsal_ref(self->shown);
        if (get_tab(self) == TAB_GRAPHS)
            show_figure(self);
    }
    if (status->state == VEIL_JOB_FINISHED && self->arranged == VEIL_TWIN_REAL)
        arrange(self, VEIL_TWIN_MADE);
    else if (veil_job_state_has_ended(status->state))
        g_clear_pointer(&self->arranging, veil_job_free);
}

static void arrange(VeilStandInView *self, VeilTwin side)
{
    Arrangement *arrangement = g_new0(Arrangement, 1);
    arrangement->graphs = veil_twin_graphs_ref(self->shown->graphs);
    if (side == VEIL_TWIN_MADE)
        arrangement->real = veil_positions_ref(self->positions[VEIL_TWIN_REAL]);
    g_clear_pointer(&self->arranging, veil_job_free);
    self->arranged = side;
    self->arranging = veil_job_new(1);
    veil_job_watch(self->arranging, on_arranged, self);
    veil_job_start(self->arranging, run_arrangement, arrangement, free_arrangement);
}

/* ---- Rehearsing ---- */

static void forget_results(VeilStandInView *self)
{
    g_clear_handle_id(&self->patience, g_source_remove);
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_pointer(&self->arranging, veil_job_free);
    g_clear_pointer(&self->shown, veil_stand_in_rehearsal_unref);
    g_clear_pointer(&self->tried, veil_stand_in_rehearsal_unref);
    g_clear_pointer(&self->placed, veil_stand_in_rehearsal_unref);
    g_clear_pointer(&self->failure, g_free);
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++)
        g_clear_pointer(&self->positions[side], veil_positions_unref);
    self->arranged = VEIL_TWIN_REAL;
}

static void clear_pictures(VeilStandInView *self)
{
    forget_results(self);
    veil_live_figure_set_figure(self->graphs, NULL);
    veil_live_figure_set_figure(self->columns, NULL);
    veil_live_figure_set_figure(self->correlations, NULL);
}

static void free_request(gpointer data)
{
    veil_rows_unref(((Request *)data)->rows);
    g_free(data);
}

static gboolean publish(VeilJob *job, const VeilStandInRehearsal *rehearsal)
{
    if (rehearsal != NULL)
        veil_job_publish(job, veil_stand_in_rehearsal_ref(rehearsal),
                         (GDestroyNotify)veil_stand_in_rehearsal_unref);
    return rehearsal != NULL;
}

static gboolean run_request(VeilJob *job, gpointer data, GError **error)
{
    const Request *request = data;
    g_autoptr(VeilStandInRehearsal) begun =
        veil_stand_in_rehearsal_begin(request->rows, &request->settings, job, error);
    g_autoptr(VeilStandInRehearsal) whole =
        publish(job, begun) ? veil_stand_in_rehearsal_finish(begun, request->rows, job, error)
                            : NULL;
    return publish(job, whole);
}

static void take_rehearsal(VeilStandInView *self, VeilStandInRehearsal *rehearsal)
{
    veil_stand_in_rehearsal_unref(self->shown);
    self->shown = rehearsal;
    if (rehearsal->has_trial) {
        veil_stand_in_rehearsal_unref(self->tried);
        self->tried = veil_stand_in_rehearsal_ref(rehearsal);
    }
    /* The real graph is the same each time, so it settles only once. */
    if (!self->has_news && (self->arranged == VEIL_TWIN_MADE || self->arranging == NULL))
        arrange(self, self->arranged);
    if (!self->has_news || get_tab(self) == TAB_MODEL)
        show_figure(self);
    self->has_news = TRUE;
}

static void catch_up(VeilStandInView *self);

static void on_rehearsed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilStandInView *self = data;
    VeilStandInRehearsal *rehearsal = veil_job_take_snapshot(job);
    if (rehearsal == NULL && !veil_job_state_has_ended(status->state))
        return;
    if (rehearsal != NULL)
        take_rehearsal(self, rehearsal);
    if (status->state == VEIL_JOB_FAILED) {
        char *failure = g_strdup(status->error->message);
        clear_pictures(self);
        self->failure = failure;
        show_figure(self);
    } else if (veil_job_state_has_ended(status->state)) {
        g_clear_pointer(&self->job, veil_job_free);
    }
    catch_up(self);
}

static void lose_patience(gpointer data)
{
    VeilStandInView *self = data;
    self->patience = 0;
    catch_up(self);
}

static void catch_up(VeilStandInView *self)
{
    const gboolean waits =
        self->job != NULL && self->patience != 0 && (!self->has_news || get_tab(self) == TAB_MODEL);
    if (self->is_owed && !waits && gtk_widget_get_mapped(GTK_WIDGET(self))) {
        g_clear_pointer(&self->job, veil_job_free);
        g_clear_pointer(&self->failure, g_free);
        self->is_owed = self->has_news = FALSE;
        Request *request = g_new(Request, 1);
        *request = (Request){veil_rows_ref(self->wanted.rows), self->wanted.settings};
        self->job = veil_job_new(0);
        veil_job_watch(self->job, on_rehearsed, self);
        veil_job_start(self->job, run_request, request, free_request);
    }
    announce(self);
}

void veil_stand_in_view_rehearse(VeilStandInView *self, const VeilRows *rows,
                                 const VeilStandInRehearsalSettings *settings)
{
    const Request old = self->wanted;
    const gboolean has_same_graph =
        rows == old.rows && settings->seed == old.settings.seed && settings->k == old.settings.k;
    if (has_same_graph && settings->epsilon == old.settings.epsilon &&
        settings->delta == old.settings.delta)
        return;
    self->wanted = (Request){veil_rows_ref(rows), *settings};
    veil_rows_unref(old.rows);
    self->is_owed = TRUE;
    if (!has_same_graph) {
        clear_pictures(self);
        show_figure(self);
    }
    g_clear_handle_id(&self->patience, g_source_remove);
    self->patience = g_timeout_add_once(PATIENCE_MS, lose_patience, self);
    catch_up(self);
}

void veil_stand_in_view_show_message(VeilStandInView *self, const char *text)
{
    show_text(self, text);
    clear_pictures(self);
    g_clear_pointer(&self->wanted.rows, veil_rows_unref);
    self->is_owed = FALSE;
    announce(self);
}

/* ---- The widget ---- */

static void dispose(GObject *object)
{
    VeilStandInView *self = VEIL_STAND_IN_VIEW(object);
    forget_results(self);
    g_clear_pointer(&self->wanted.rows, veil_rows_unref);
    self->stack = NULL;
    G_OBJECT_CLASS(veil_stand_in_view_parent_class)->dispose(object);
}

static void veil_stand_in_view_class_init(VeilStandInViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    changed_signal = g_signal_new("changed", VEIL_TYPE_STAND_IN_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
    g_type_ensure(VEIL_TYPE_CHART_VIEW);
    g_type_ensure(VEIL_TYPE_LIVE_FIGURE);
    veil_class_set_template(class, "stand-in-view");
    veil_class_bind(class, VeilStandInView, tabs);
    veil_class_bind(class, VeilStandInView, spinner);
    veil_class_bind(class, VeilStandInView, stack);
    veil_class_bind(class, VeilStandInView, message);
    veil_class_bind(class, VeilStandInView, graphs);
    veil_class_bind(class, VeilStandInView, scroller);
    veil_class_bind(class, VeilStandInView, columns);
    veil_class_bind(class, VeilStandInView, correlations);
    veil_class_bind(class, VeilStandInView, chart);
    veil_class_bind(class, VeilStandInView, sentence);
    veil_class_bind(class, VeilStandInView, note);
    veil_class_bind_callback(class, on_tab_toggled);
    veil_class_bind_callback(class, read_out);
}

static void veil_stand_in_view_init(VeilStandInView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_live_figure_ask_for_whole_height(self->columns);
    g_signal_connect_after(self, "map", G_CALLBACK(catch_up), NULL);
}
