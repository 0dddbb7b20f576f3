#include "app/widgets/chart-view.h"

#include "draw/chart-draw.h"
#include "draw/chart-figure.h"
#include "draw/chart-hover.h"

#include <adwaita.h>
#include <math.h>

/* A view of this width has the interface's type size. Type grows with it, for a projector. */
#define USUAL_WIDTH 760.0

struct _VeilChartView {
    GtkDrawingArea parent;
    VeilFigure *figure;
    VeilChartLayout layout; /* as last drawn; it has no chart once the figure has changed */
    VeilChartHit hit;       /* the point that is read out */
    guint marked;
    gboolean follows_pointer; /* rather than the keyboard */
    double pointer_x;
    double pointer_y;
};

G_DEFINE_FINAL_TYPE(VeilChartView, veil_chart_view, GTK_TYPE_DRAWING_AREA)

VeilTheme veil_theme_for_widget(GtkWidget *widget)
{
    PangoContext *context = gtk_widget_get_pango_context(widget);
    const PangoFontDescription *font = pango_context_get_font_description(context);
    double size = pango_units_to_double(pango_font_description_get_size(font));
    if (!pango_font_description_get_size_is_absolute(font))
        size *= 96 / 72.0;
    const gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    VeilTheme theme = veil_theme_make(is_dark ? VEIL_THEME_DARK : VEIL_THEME_LIGHT, MAX(size, 8));
    if (pango_font_description_get_family(font) != NULL)
        g_strlcpy(theme.family, pango_font_description_get_family(font), sizeof theme.family);
    return theme;
}

VeilTheme veil_theme_for_width(GtkWidget *widget, int width)
{
    VeilTheme theme = veil_theme_for_widget(widget);
    theme.type_size *= CLAMP(sqrt(width / USUAL_WIDTH), 0.82, 1.4);
    return theme;
}

VeilTheme veil_theme_for_figure(GtkWidget *widget)
{
    return veil_theme_for_width(widget, gtk_widget_get_width(widget));
}

void veil_widget_follow_theme(GtkWidget *widget)
{
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

/* There must be a figure. */
static void lay_out(VeilChartView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const int width = gtk_widget_get_width(widget);
    const VeilTheme theme = veil_theme_for_figure(widget);
    self->layout = veil_chart_lay_out(veil_figure_get_chart(self->figure), width,
                                      gtk_widget_get_height(widget), &theme);
}

/* NULL without a figure. */
static const VeilChartLayout *current_layout(VeilChartView *self)
{
    if (self->figure != NULL && self->layout.chart == NULL)
        lay_out(self);
    return self->figure != NULL ? &self->layout : NULL;
}

static VeilChartHit marked_hit(VeilChartView *self)
{
    return veil_chart_find_id(veil_figure_get_chart(self->figure), self->marked);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
                 G_GNUC_UNUSED int height, G_GNUC_UNUSED gpointer data)
{
    VeilChartView *self = VEIL_CHART_VIEW(area);
    if (self->figure == NULL)
        return;
    lay_out(self);
    if (self->follows_pointer)
        self->hit = veil_chart_hit_test(&self->layout, self->pointer_x, self->pointer_y);
    veil_chart_layout_draw(&self->layout, cr);
    veil_chart_draw_ring(&self->layout, cr, marked_hit(self));
    veil_chart_draw_read_out(&self->layout, cr, self->hit);
}

/* A screen reader hears the point that the keyboard is on, or else what the chart shows. */
static void describe(VeilChartView *self)
{
    g_autofree char *text = NULL;
    if (self->figure != NULL && !self->follows_pointer)
        text = veil_chart_read_out(veil_figure_get_chart(self->figure), self->hit);
    if (self->figure != NULL && text == NULL)
        text = veil_figure_describe(self->figure);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text != NULL ? text : "", -1);
}

static void set_hit(VeilChartView *self, VeilChartHit hit)
{
    if (hit.found == self->hit.found && hit.series == self->hit.series &&
        hit.point == self->hit.point)
        return;
    self->hit = hit;
    describe(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void veil_chart_view_set_figure(VeilChartView *self, const VeilFigure *figure)
{
    g_return_if_fail(figure == NULL || veil_figure_get_chart(figure) != NULL);
    g_autoptr(VeilFigure) old = self->figure;
    self->figure = figure != NULL ? veil_figure_ref(figure) : NULL;
    self->layout.chart = NULL;

    /* The keyboard stays on the marked point, whose place in its series may have changed. */
    const gboolean keeps_hit = figure != NULL && self->hit.found && !self->follows_pointer;
    self->hit = keeps_hit ? marked_hit(self) : (VeilChartHit){0};
    describe(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

const VeilFigure *veil_chart_view_get_figure(VeilChartView *self)
{
    return self->figure;
}

void veil_chart_view_set_marked(VeilChartView *self, guint id)
{
    if (self->marked == id)
        return;
    self->marked = id;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void choose_hit(VeilChartView *self)
{
    if (self->hit.found)
        g_signal_emit_by_name(
            self, "point-chosen",
            veil_chart_hit_point(veil_figure_get_chart(self->figure), self->hit)->id);
}

static void point_at(VeilChartView *self, double x, double y)
{
    const VeilChartLayout *layout = current_layout(self);
    self->follows_pointer = TRUE;
    self->pointer_x = x;
    self->pointer_y = y;
    if (layout == NULL)
        return;
    set_hit(self, veil_chart_hit_test(layout, x, y));
    const double column = fmin(fmax((x - layout->plot.x) / layout->column_stride, 0),
                               veil_chart_count_columns(layout->chart) - 1);
    const VeilChartLayout panel = veil_chart_layout_panel(layout, (guint)column, FALSE);
    const double start = veil_chart_layout_x(&panel, layout->chart->x.min);
    const double end = veil_chart_layout_x(&panel, layout->chart->x.max);
    g_signal_emit_by_name(self, "hovered", (x - start) / (end - start));
}

/* GTK repeats the last motion after each layout, which must not undo a key press. */
static void on_pointer_moved(VeilChartView *self, double x, double y)
{
    if (x != self->pointer_x || y != self->pointer_y)
        point_at(self, x, y);
}

static void dismiss_read_out(VeilChartView *self)
{
    self->follows_pointer = FALSE;
    set_hit(self, (VeilChartHit){0});
}

static void on_pressed(VeilChartView *self, G_GNUC_UNUSED int count, double x, double y)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    point_at(self, x, y);
    choose_hit(self);
}

static gboolean on_key_pressed(VeilChartView *self, guint key, G_GNUC_UNUSED guint code,
                               GdkModifierType modifiers)
{
    if (key == GDK_KEY_Escape && self->hit.found) {
        dismiss_read_out(self);
        return GDK_EVENT_STOP;
    }
    const int along = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int across = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    const VeilChartLayout *layout = current_layout(self);
    if (layout == NULL || (along == 0 && across == 0) ||
        (modifiers & gtk_accelerator_get_default_mod_mask()) != 0)
        return GDK_EVENT_PROPAGATE;

    self->follows_pointer = FALSE;
    set_hit(self,
            veil_chart_step(layout, self->hit.found ? self->hit : marked_hit(self), along, across));
    choose_hit(self);
    return GDK_EVENT_STOP;
}

static void finalize(GObject *object)
{
    g_clear_pointer(&VEIL_CHART_VIEW(object)->figure, veil_figure_unref);
    G_OBJECT_CLASS(veil_chart_view_parent_class)->finalize(object);
}

static void veil_chart_view_class_init(VeilChartViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "chart");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
    g_signal_new("point-chosen", VEIL_TYPE_CHART_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_UINT);
    g_signal_new("hovered", VEIL_TYPE_CHART_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_DOUBLE);
}

static void listen_to(VeilChartView *self, gpointer controller, const char *signal,
                      GCallback handler)
{
    g_signal_connect_swapped(controller, signal, handler, self);
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
}

static void veil_chart_view_init(VeilChartView *self)
{
    self->marked = VEIL_UNSET;
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    veil_widget_follow_theme(GTK_WIDGET(self));

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(dismiss_read_out), self);
    listen_to(self, motion, "motion", G_CALLBACK(on_pointer_moved));
    listen_to(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_pressed));
    listen_to(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key_pressed));
    listen_to(self, gtk_event_controller_focus_new(), "leave", G_CALLBACK(dismiss_read_out));
}
