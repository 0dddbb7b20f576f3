/* The last step of sharing: what was released. All that it shows comes from the model alone.
 *
 * Actions: "result.card", "result.model" and "result.report" take a path, or "" to ask for one. */
#include "app/frame/export-button.h"
#include "app/frame/file-chooser.h"
#include "app/share/account-view.h"
#include "app/share/model-export-button.h"
#include "app/share/sharing.h"
#include "app/widgets/figure-view.h"
#include "app/widgets/guarantee-view.h"
#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"
#include "release/card-text.h"
#include "release/release-figures.h"
#include "report/report.h"

#define VEIL_TYPE_SHARE_RESULT (veil_share_result_get_type())
G_DECLARE_FINAL_TYPE(VeilShareResult, veil_share_result, VEIL, SHARE_RESULT, AdwBin)

enum {
    MAX_TABULATED_CLASSES = 6 /* past this, each class gets only its right and wrong counts */
};

struct _VeilShareResult {
    AdwBin parent;
    GtkLabel *headline;
    GtkLabel *card_note;
    VeilGuaranteeView *card;
    GtkWidget *tabs;
    GtkStack *views;
    AdwBin *counts;
    GtkLabel *counts_title;
    GtkLabel *counts_note;
    GtkLabel *decision;
    VeilFigureView *learnt;
    VeilModelExportButton *export_model;
    VeilExportButton *export_button;

    VeilSharing *sharing;
};

G_DEFINE_FINAL_TYPE(VeilShareResult, veil_share_result, ADW_TYPE_BIN)

/* ---- What is shown ---- */

static void put(GtkGrid *grid, guint column, guint row, const char *text, const char *style)
{
    GtkWidget *label = veil_label_new_line(text, style, 18);
    gtk_label_set_xalign(GTK_LABEL(label), column > 0 ? 1 : 0);
    gtk_grid_attach(grid, label, (int)column, (int)row, 1, 1);
}

static void put_class(GtkGrid *grid, const VeilReleased *released, guint32 truth)
{
    const gboolean is_whole = released->class_count <= MAX_TABULATED_CLASSES;
    const guint row = truth + 1;
    put(grid, 0, row, released->class_names[truth], "heading");
    double wrong = 0;
    for (guint32 named = 0; named < released->class_count; named++) {
        if (named != truth)
            wrong += released->confusion[(size_t)truth * released->class_count + named];
        if (is_whole || named == truth)
            put(grid, is_whole ? named + 1 : 1, row,
                veil_number_show_count(veil_released_count(released, truth, named)).text,
                named == truth ? "numeric heading" : "numeric");
    }
    if (!is_whole)
        put(grid, 2, row, veil_number_show_fixed(MAX(wrong, 0), 0).text, "numeric");
}

static GtkWidget *tabulate(const VeilReleased *released)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 24, "row-spacing", 8, NULL);
    put(grid, 0, 0, _("In truth"), "dim-label");
    if (released->class_count > MAX_TABULATED_CLASSES) {
        put(grid, 1, 0, _("Named rightly"), "dim-label");
        put(grid, 2, 0, _("Named wrongly"), "dim-label");
    }
    for (guint32 i = 0; i < released->class_count; i++) {
        g_autofree char *title = g_strdup_printf(_("Called %s"), released->class_names[i]);
        if (released->class_count <= MAX_TABULATED_CLASSES)
            put(grid, i + 1, 0, title, "dim-label");
        put_class(grid, released, i);
    }
    return GTK_WIDGET(grid);
}

static void show_counts(VeilShareResult *self, const VeilReleased *released)
{
    adw_bin_set_child(self->counts, tabulate(released));
    gtk_label_set_text(self->counts_title, released->counted_trained
                                               ? _("How it did on the patients it learnt from")
                                               : _("How it did on test patients"));
    g_autofree char *counted = veil_card_describe_counts(released);
    gtk_label_set_text(self->counts_note, counted);
    g_autofree char *decision = veil_card_describe_decision(released);
    g_autofree char *prevalence = veil_card_describe_prevalence(released);
    g_autofree char *types = veil_card_describe_types(released);
    g_autofree char *facts = g_strjoin("\n", decision, prevalence, types, NULL);
    gtk_label_set_text(self->decision, facts);
}

static void show_headline(VeilShareResult *self)
{
    const char *path = self->sharing->saved->model_path;
    g_autofree char *name = path != NULL ? g_filename_display_basename(path) : NULL;
    g_autofree char *text =
        name != NULL ? g_strdup_printf(_("“%s” is saved, and is the file to share"), name)
                     : g_strdup(_("The model is made, but not saved. Save it somewhere else."));
    gtk_label_set_text(self->headline, text);
    veil_model_export_button_set_model(self->export_model, self->sharing->saved->released, path);

    const char *card_path = self->sharing->saved->card_path;
    g_autofree char *card = card_path != NULL ? g_filename_display_basename(card_path) : NULL;
    g_autofree char *note =
        card != NULL
            ? g_strdup_printf(_("Its privacy card is beside it, as “%s”. Send the two together."),
                              card)
            : g_strdup(_("Its privacy card is not saved beside it."));
    gtk_label_set_text(self->card_note, note);
}

static void enter(GtkWidget *step)
{
    VeilShareResult *self = VEIL_SHARE_RESULT(step);
    const VeilReleased *released = self->sharing->saved->released;
    show_headline(self);
    veil_guarantee_view_show(self->card, _("Privacy card"), &released->guarantee);
    g_autofree char *promise = veil_released_describe_promise(released);
    g_autofree char *total = veil_describe_spending(released->epsilon_total);
    /* Translators: the promise in whole sentences, a cohort's name, "ε = 5" and a number. */
    g_autofree char *card =
        g_strdup_printf(_("%s\nTotal so far for “%s”: %s at δ = %s."), promise, released->cohort,
                        total, veil_number_show_upward(released->delta_total, 3).text);
    veil_guarantee_view_set_promise(self->card, card);
    show_counts(self, released);
    g_autoptr(VeilFigure) figure = veil_model_figure_new(released);
    veil_figure_view_set_figure(self->learnt, figure);
    gtk_stack_set_visible_child_name(self->views, figure != NULL ? "learnt" : "counts");
    gtk_widget_set_visible(self->tabs, figure != NULL);
}

/* ---- Saving ---- */

typedef struct {
    VeilReleased *released;
    VeilFindings findings;
    char *path;
} Saving;

static void free_saving(gpointer data)
{
    Saving *saving = data;
    veil_released_unref(saving->released);
    veil_findings_clear(&saving->findings);
    g_free(saving->path);
    g_free(saving);
}

static gboolean write_model(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    return veil_sharing_save_model(saving->released, saving->path, job, error);
}

static gboolean write_card(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    if (!veil_sharing_write_card(saving->released, saving->path, job, error))
        return FALSE;
    veil_job_publish(job, g_strdup(saving->path), g_free);
    return TRUE;
}

static gboolean write_report(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    const VeilReportRequest request = {.findings = &saving->findings,
                                       .ledger_name = saving->released->cohort};
    if (!veil_report_write(&request, saving->path, NULL, job, error))
        return FALSE;
    veil_job_publish(job, g_strdup(saving->path), g_free);
    return TRUE;
}

static void on_model_written(VeilJob *job, G_GNUC_UNUSED const VeilJobStatus *status, gpointer data)
{
    VeilShareResult *self = data;
    VeilSavedModel *saved = veil_job_take_snapshot(job);
    if (saved == NULL || saved->model_path == NULL) {
        g_clear_pointer(&saved, veil_saved_model_free);
        return;
    }
    veil_saved_model_free(self->sharing->saved);
    self->sharing->saved = saved;
    show_headline(self);
}

static Saving *plan_saving(const VeilSharing *sharing, const char *path)
{
    const Saving saving = {veil_released_ref(sharing->saved->released),
                           veil_findings_copy(veil_workspace_get_findings(sharing->workspace)),
                           g_strdup(path)};
    return g_memdup2(&saving, sizeof saving);
}

static void save_model(GtkWidget *widget, const char *path)
{
    VeilSharing *sharing = VEIL_SHARE_RESULT(widget)->sharing;
    if (*path == '\0')
        veil_choose_destination(widget, _("model"), VEIL_MODEL_SUFFIX, save_model);
    else if (veil_dialog_frame_check_spares(sharing->frame, path, NULL))
        veil_dialog_frame_run(sharing->frame, write_model, plan_saving(sharing, path), free_saving,
                              on_model_written, widget);
}

static void save_card(GtkWidget *widget, const char *path)
{
    VeilSharing *sharing = VEIL_SHARE_RESULT(widget)->sharing;
    if (*path == '\0')
        veil_choose_destination(widget, _("privacy-card"), ".pdf", save_card);
    else if (veil_dialog_frame_check_spares(sharing->frame, path, sharing->saved->model_path))
        veil_dialog_frame_save(sharing->frame, write_card, plan_saving(sharing, path), free_saving);
}

static void save_report(GtkWidget *widget, const char *path)
{
    VeilSharing *sharing = VEIL_SHARE_RESULT(widget)->sharing;
    if (*path == '\0')
        veil_choose_destination(widget, _("report"), ".pdf", save_report);
    else if (veil_dialog_frame_check_spares(sharing->frame, path, sharing->saved->model_path))
        veil_dialog_frame_save(sharing->frame, write_report, plan_saving(sharing, path),
                               free_saving);
}

static void save(GtkWidget *widget, const char *action, GVariant *path)
{
    const VeilFileChosenFunc act = g_str_equal(action, "result.model")  ? save_model
                                   : g_str_equal(action, "result.card") ? save_card
                                                                        : save_report;
    act(widget, g_variant_get_string(path, NULL));
}

/* ---- The step ---- */

static void leave(GtkWidget *step)
{
    veil_sharing_advance(VEIL_SHARE_RESULT(step)->sharing);
}

static void veil_share_result_class_init(VeilShareResultClass *class)
{
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.card", "s", save);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.model", "s", save);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.report", "s", save);
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_FIGURE_VIEW);
    g_type_ensure(VEIL_TYPE_GUARANTEE_VIEW);
    g_type_ensure(VEIL_TYPE_MODEL_EXPORT_BUTTON);
    veil_class_set_template(class, "share-result");
    veil_class_bind(class, VeilShareResult, headline);
    veil_class_bind(class, VeilShareResult, card_note);
    veil_class_bind(class, VeilShareResult, card);
    veil_class_bind(class, VeilShareResult, tabs);
    veil_class_bind(class, VeilShareResult, views);
    veil_class_bind(class, VeilShareResult, counts);
    veil_class_bind(class, VeilShareResult, counts_title);
    veil_class_bind(class, VeilShareResult, counts_note);
    veil_class_bind(class, VeilShareResult, decision);
    veil_class_bind(class, VeilShareResult, learnt);
    veil_class_bind(class, VeilShareResult, export_model);
    veil_class_bind(class, VeilShareResult, export_button);
}

static void veil_share_result_init(VeilShareResult *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_figure_view_ask_for_whole_height(self->learnt);
}

static VeilFigure *make_figure(gpointer view)
{
    return veil_figure_view_dup_figure(view);
}

static GtkWidget *create(VeilSharing *sharing)
{
    static const VeilExportSource source = {N_("what-it-learnt"), make_figure, NULL};
    VeilShareResult *self = g_object_new(VEIL_TYPE_SHARE_RESULT, NULL);
    self->sharing = sharing;
    veil_export_button_set_source(self->export_button, veil_dialog_frame_get_voice(sharing->frame),
                                  &source, self->learnt);
    return GTK_WIDGET(self);
}

const VeilShareStep veil_result_step = {"result", N_("Model"), N_("_Done"), create, enter, leave};
