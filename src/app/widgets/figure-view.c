#include "app/widgets/figure-view.h"

#include "app/widgets/chart-view.h"

struct _VeilFigureView {
    GtkDrawingArea parent;
    VeilFigure *figure;
    VeilReadOutFunc read_out; /* may be NULL */
    gboolean is_whole;
};

G_DEFINE_FINAL_TYPE(VeilFigureView, veil_figure_view, GTK_TYPE_DRAWING_AREA)

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data)
{
    const VeilFigure *figure = VEIL_FIGURE_VIEW(area)->figure;
    const VeilTheme theme = veil_theme_for_figure(GTK_WIDGET(area));
    if (figure != NULL)
        veil_figure_draw(figure, cr, width, height, &theme);
}

void veil_figure_view_set_figure(VeilFigureView *self, const VeilFigure *figure)
{
    g_autoptr(VeilFigure) old = self->figure;
    self->figure = figure != NULL ? veil_figure_ref(figure) : NULL;
    g_autofree char *text = figure != NULL ? veil_figure_describe(figure) : g_strdup("");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                   -1);
    if (self->is_whole)
        gtk_widget_queue_resize(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void veil_figure_view_ask_for_whole_height(VeilFigureView *self)
{
    self->is_whole = TRUE;
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static GtkSizeRequestMode get_request_mode(GtkWidget *widget)
{
    return VEIL_FIGURE_VIEW(widget)->is_whole ? GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH
                                              : GTK_SIZE_REQUEST_CONSTANT_SIZE;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int width, int *least,
                    int *natural, int *least_baseline, int *natural_baseline)
{
    const VeilFigureView *self = VEIL_FIGURE_VIEW(widget);
    GTK_WIDGET_CLASS(veil_figure_view_parent_class)
        ->measure(widget, orientation, width, least, natural, least_baseline, natural_baseline);
    if (self->is_whole && self->figure != NULL && orientation == GTK_ORIENTATION_VERTICAL &&
        width > 0) {
        const VeilTheme theme = veil_theme_for_figure(widget);
        *least = *natural = MAX(*least, (int)veil_figure_get_height(self->figure, width, &theme));
    }
}

const VeilFigure *veil_figure_view_get_figure(VeilFigureView *self)
{
    return self->figure;
}

VeilFigure *veil_figure_view_dup_figure(VeilFigureView *self)
{
    return self->figure != NULL ? veil_figure_ref(self->figure) : NULL;
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, G_GNUC_UNUSED gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    const VeilFigureView *self = VEIL_FIGURE_VIEW(widget);
    const VeilTheme theme = veil_theme_for_figure(widget);
    const VeilSize size = {gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
    g_autofree char *text =
        self->figure != NULL ? self->read_out(self->figure, size, &theme, x, y) : NULL;
    gtk_tooltip_set_text(tooltip, text);
    return text != NULL;
}

void veil_figure_view_set_read_out(VeilFigureView *self, VeilReadOutFunc read_out)
{
    self->read_out = read_out;
    g_signal_connect(self, "query-tooltip", G_CALLBACK(query_tooltip), NULL);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&VEIL_FIGURE_VIEW(object)->figure, veil_figure_unref);
    G_OBJECT_CLASS(veil_figure_view_parent_class)->finalize(object);
}

static void veil_figure_view_class_init(VeilFigureViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->get_request_mode = get_request_mode;
    GTK_WIDGET_CLASS(class)->measure = measure;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void veil_figure_view_init(VeilFigureView *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    veil_widget_follow_theme(GTK_WIDGET(self));
}
