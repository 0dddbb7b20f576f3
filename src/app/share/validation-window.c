#include "app/share/validation-window.h"

#include "app/frame/dialog-frame.h"
#include "app/frame/export-button.h"
#include "app/frame/wording.h"
#include "app/widgets/chart-view.h"
#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "validate/validation-figures.h"
#include "validate/validation-summary.h"

/* The grid's rows are a heading, the overall lines, the slider, and the rates at its threshold. */
enum {
    FIRST_RATE_ROW = VEIL_OVERALL_LINE_COUNT + 2
};
enum {
    TITLE_COLUMN,
    VALUE_COLUMN,
    INTERVAL_COLUMN
};

struct _VeilValidationWindow {
    AdwWindow parent;
    VeilDialogFrame *frame;
    AdwWindowTitle *heading;
    VeilExportButton *export_button;
    GtkLabel *verdict;
    GtkGrid *lines;
    GtkRange *slider;
    GtkLabel *threshold_text;
    GtkLabel *counts;
    GtkLabel *warnings;
    GtkLabel *notice;
    GtkToggleButton *show_calibration;
    GtkToggleButton *show_decision;
    VeilChartView *chart;
    GtkLabel *hint;

    VeilValidation *validation;
    char *command;
    double threshold; /* finer than the slider's, while it is the model's */
};

G_DEFINE_FINAL_TYPE(VeilValidationWindow, veil_validation_window, ADW_TYPE_WINDOW)

/* ---- The chart ---- */

static VeilValidationFigure get_kind(const VeilValidationWindow *self)
{
    if (gtk_toggle_button_get_active(self->show_calibration))
        return VEIL_VALIDATION_CALIBRATION;
    return gtk_toggle_button_get_active(self->show_decision) ? VEIL_VALIDATION_DECISION
                                                             : VEIL_VALIDATION_ROC;
}

static VeilFigure *make_figure(gpointer data)
{
    const VeilValidationWindow *self = data;
    return veil_validation_figure_new(self->validation, get_kind(self), self->threshold);
}

static char *make_command(gpointer data)
{
    const VeilValidationWindow *self = data;
    GString *command = g_string_new(self->command);
    if (self->threshold != self->validation->threshold)
        g_string_append_printf(command, " --threshold %s", veil_number_print(self->threshold).text);
    const char *name = veil_validation_figure_name_at(get_kind(self));
    g_string_append_printf(command, " --figure %s --plot %s.pdf", name, name);
    return g_string_free(command, FALSE);
}

static void show_chart(VeilValidationWindow *self)
{
    static const char *const hints[VEIL_VALIDATION_FIGURE_COUNT] = {
        N_("The nearer the curve comes to the top left corner, the better the model ranks."),
        N_("Above the dotted line, more patients have the outcome than the model says."),
        N_("The model is worth using at thresholds where it lies above both grey lines."),
    };
    g_autoptr(VeilFigure) figure = make_figure(self);
    veil_chart_view_set_figure(self->chart, figure);
    gtk_label_set_text(self->hint, _(hints[get_kind(self)]));
}

/* ---- The figures ---- */

static void set_cell(VeilValidationWindow *self, int column, int row, const char *text)
{
    static const char *const styles[] = {"", "heading numeric", "dim-label numeric"};
    GtkWidget *label = gtk_grid_get_child_at(self->lines, column, row);
    if (label == NULL) {
        label = veil_label_new_wrapped("", styles[column]);
        gtk_label_set_wrap(GTK_LABEL(label), column == TITLE_COLUMN);
        gtk_label_set_xalign(GTK_LABEL(label), column == TITLE_COLUMN ? 0 : 1);
        gtk_widget_set_hexpand(label, column == TITLE_COLUMN);
        /* Room for the widest, so that nothing moves with the slider. */
        gtk_label_set_width_chars(GTK_LABEL(label), column == INTERVAL_COLUMN ? 15 : 6);
        gtk_grid_attach(self->lines, label, column, row, 1, 1);
    }
    gtk_label_set_text(GTK_LABEL(label), text);
}

static void show_line(VeilValidationWindow *self, int row, VeilValidationLine line)
{
    set_cell(self, TITLE_COLUMN, row, line.title);
    set_cell(self, VALUE_COLUMN, row, line.value.text);
    set_cell(self, INTERVAL_COLUMN, row, line.interval);
    gtk_widget_set_tooltip_text(gtk_grid_get_child_at(self->lines, TITLE_COLUMN, row),
                                line.meaning);
}

static void set_threshold(VeilValidationWindow *self, double threshold)
{
    self->threshold = threshold;
    const VeilFlagging flagging = veil_validation_flag(self->validation, threshold);
    g_autofree char *counts = veil_flagging_describe(&flagging);
    gtk_label_set_text(self->counts, counts);
    gtk_label_set_text(self->threshold_text, veil_number_show_percent(threshold, 1).text);
    for (int rate = 0; rate < VEIL_THRESHOLD_RATE_COUNT; rate++)
        show_line(self, FIRST_RATE_ROW + rate, veil_flagging_get_line(&flagging, rate));
    show_chart(self);
}

static void on_threshold_moved(VeilValidationWindow *self)
{
    set_threshold(self, round(10 * gtk_range_get_value(self->slider)) / 1000);
}

static void reset(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                  G_GNUC_UNUSED GVariant *argument)
{
    VeilValidationWindow *self = VEIL_VALIDATION_WINDOW(widget);
    gtk_range_set_value(self->slider, 100 * self->validation->threshold);
    set_threshold(self, self->validation->threshold);
}

/* ---- The object ---- */

static void finalize(GObject *object)
{
    VeilValidationWindow *self = VEIL_VALIDATION_WINDOW(object);
    veil_validation_unref(self->validation);
    g_free(self->command);
    G_OBJECT_CLASS(veil_validation_window_parent_class)->finalize(object);
}

static void veil_validation_window_class_init(VeilValidationWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(widget_class, "validation.reset", NULL, reset);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    g_type_ensure(VEIL_TYPE_DIALOG_FRAME);
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_CHART_VIEW);
    veil_class_set_template(class, "validation-window");
    veil_class_bind(class, VeilValidationWindow, frame);
    veil_class_bind(class, VeilValidationWindow, heading);
    veil_class_bind(class, VeilValidationWindow, export_button);
    veil_class_bind(class, VeilValidationWindow, verdict);
    veil_class_bind(class, VeilValidationWindow, lines);
    veil_class_bind(class, VeilValidationWindow, slider);
    veil_class_bind(class, VeilValidationWindow, threshold_text);
    veil_class_bind(class, VeilValidationWindow, counts);
    veil_class_bind(class, VeilValidationWindow, warnings);
    veil_class_bind(class, VeilValidationWindow, notice);
    veil_class_bind(class, VeilValidationWindow, show_calibration);
    veil_class_bind(class, VeilValidationWindow, show_decision);
    veil_class_bind(class, VeilValidationWindow, chart);
    veil_class_bind(class, VeilValidationWindow, hint);
    veil_class_bind_callback(class, on_threshold_moved);
    veil_class_bind_callback(class, show_chart);
}

static void veil_validation_window_init(VeilValidationWindow *self)
{
    static const VeilExportSource source = {N_("validation"), make_figure, make_command};
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_export_button_set_source(self->export_button, veil_dialog_frame_get_voice(self->frame),
                                  &source, self);
    gtk_label_set_text(self->notice, veil_validation_notice());
}

GtkWidget *veil_validation_window_new(GtkWindow *parent, const VeilValidation *validation,
                                      const char *command)
{
    VeilValidationWindow *self =
        g_object_new(VEIL_TYPE_VALIDATION_WINDOW, "transient-for", parent, NULL);
    self->validation = veil_validation_ref(validation);
    self->command = g_strdup(command);

    g_autofree char *patients = veil_validation_describe_patients(validation);
    g_autofree char *verdict = veil_validation_judge(validation);
    g_autofree char *warnings = veil_list_warnings_for_window(validation->warnings);
    adw_window_title_set_subtitle(self->heading, patients);
    gtk_label_set_text(self->verdict, verdict);
    gtk_label_set_text(self->warnings, warnings);
    gtk_widget_set_visible(GTK_WIDGET(self->warnings), *warnings != '\0');
    for (int i = 0; i < VEIL_OVERALL_LINE_COUNT; i++)
        show_line(self, i + 1, veil_validation_get_line(validation, i));
    gtk_range_set_range(self->slider, 0.1, 100 * validation->threshold_end - 0.1);
    gtk_scale_add_mark(GTK_SCALE(self->slider), 100 * validation->threshold, GTK_POS_BOTTOM, NULL);
    reset(GTK_WIDGET(self), NULL, NULL);
    return GTK_WIDGET(self);
}
