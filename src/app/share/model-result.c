/* The last step of sharing, for a model. All that it shows comes from the model alone.
 *
 * Actions: "result.card" and "result.model" take a path, or "" to ask for one; "result.report". */
#include "app/frame/export-button.h"
#include "app/frame/file-chooser.h"
#include "app/share/model-export-button.h"
#include "app/share/result-files.h"
#include "app/widgets/figure-view.h"
#include "app/widgets/guarantee-view.h"
#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"
#include "release/card-text.h"
#include "release/release-figures.h"

#define VEIL_TYPE_MODEL_RESULT (veil_model_result_get_type())
G_DECLARE_FINAL_TYPE(VeilModelResult, veil_model_result, VEIL, MODEL_RESULT, AdwBin)

enum {
    MAX_TABULATED_CLASSES = 6 /* past this, each class gets only its right and wrong counts */
};

struct _VeilModelResult {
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

G_DEFINE_FINAL_TYPE(VeilModelResult, veil_model_result, ADW_TYPE_BIN)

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

static void show_counts(VeilModelResult *self, const VeilReleased *released)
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

static void enter(GtkWidget *step)
{
    VeilModelResult *self = VEIL_MODEL_RESULT(step);
    const VeilDelivery *delivery = self->sharing->delivery;
    const VeilReleased *released = delivery->shared.model;
    veil_result_show_files(self->sharing, VEIL_SHARE_MODEL, self->headline, self->card_note);
    veil_model_export_button_set_model(self->export_model, released, delivery->model.path);
    g_autofree char *own = veil_released_describe_promise(released);
    g_autofree char *total = veil_delivery_describe_total(delivery);
    g_autofree char *promise = g_strjoin("\n", own, total, NULL);
    veil_guarantee_view_show(self->card, _("Privacy card"), &released->guarantee);
    veil_guarantee_view_set_promise(self->card, promise);
    show_counts(self, released);
    g_autoptr(VeilFigure) figure = veil_model_figure_new(released);
    veil_figure_view_set_figure(self->learnt, figure);
    gtk_stack_set_visible_child_name(self->views, figure != NULL ? "learnt" : "counts");
    gtk_widget_set_visible(self->tabs, figure != NULL);
}

/* ---- Saving ---- */

static void save_model(GtkWidget *widget, const char *path)
{
    if (*path == '\0')
        veil_choose_destination(widget, _("model"), VEIL_MODEL_SUFFIX, save_model);
    else
        veil_result_save_again(VEIL_MODEL_RESULT(widget)->sharing, VEIL_SHARE_MODEL, path);
}

static void save_card(GtkWidget *widget, const char *path)
{
    if (*path == '\0')
        veil_choose_destination(widget, _("privacy-card"), ".pdf", save_card);
    else
        veil_result_save_card(VEIL_MODEL_RESULT(widget)->sharing, VEIL_SHARE_MODEL, path);
}

static void save(GtkWidget *widget, const char *action, GVariant *path)
{
    if (g_str_equal(action, "result.report"))
        veil_result_ask_for_report(VEIL_MODEL_RESULT(widget)->sharing);
    else if (g_str_equal(action, "result.card"))
        save_card(widget, g_variant_get_string(path, NULL));
    else
        save_model(widget, g_variant_get_string(path, NULL));
}

/* ---- The step ---- */

static void leave(GtkWidget *step)
{
    veil_sharing_advance(VEIL_MODEL_RESULT(step)->sharing);
}

static void veil_model_result_class_init(VeilModelResultClass *class)
{
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.card", "s", save);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.model", "s", save);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.report", NULL, save);
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_FIGURE_VIEW);
    g_type_ensure(VEIL_TYPE_GUARANTEE_VIEW);
    g_type_ensure(VEIL_TYPE_MODEL_EXPORT_BUTTON);
    veil_class_set_template(class, "model-result");
    veil_class_bind(class, VeilModelResult, headline);
    veil_class_bind(class, VeilModelResult, card_note);
    veil_class_bind(class, VeilModelResult, card);
    veil_class_bind(class, VeilModelResult, tabs);
    veil_class_bind(class, VeilModelResult, views);
    veil_class_bind(class, VeilModelResult, counts);
    veil_class_bind(class, VeilModelResult, counts_title);
    veil_class_bind(class, VeilModelResult, counts_note);
    veil_class_bind(class, VeilModelResult, decision);
    veil_class_bind(class, VeilModelResult, learnt);
    veil_class_bind(class, VeilModelResult, export_model);
    veil_class_bind(class, VeilModelResult, export_button);
}

static void veil_model_result_init(VeilModelResult *self)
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
    VeilModelResult *self = g_object_new(VEIL_TYPE_MODEL_RESULT, NULL);
    self->sharing = sharing;
    veil_export_button_set_source(self->export_button, veil_dialog_frame_get_voice(sharing->frame),
                                  &source, self->learnt);
    return GTK_WIDGET(self);
}

const VeilSharePage veil_model_result_page = {create, enter, leave};
