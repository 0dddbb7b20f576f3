#include "app/widgets/live-figure.h"

#include "app/widgets/chart-view.h"
#include "app/widgets/graph-frame.h"

typedef struct {
    VeilFigure *figure;
    VeilTheme theme;
    int width;
    int height;
    int scale_factor;
} Order;

struct _VeilLiveFigure {
    GtkWidget parent;
    VeilFigure *figure;
    gboolean is_whole;

    VeilJob *job;        /* NULL unless it is drawing `ordered` */
    Order ordered;       /* last; it holds a reference */
    GdkTexture *texture; /* may be NULL */
    graphene_rect_t area;
};

G_DEFINE_FINAL_TYPE(VeilLiveFigure, veil_live_figure, GTK_TYPE_WIDGET)

static void free_order(gpointer data)
{
    veil_figure_unref(((Order *)data)->figure);
    g_free(data);
}

static gboolean draw_order(VeilJob *job, gpointer data, GError **error)
{
    const Order *order = data;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, order->width * order->scale_factor,
                                   order->height * order->scale_factor);
    cairo_surface_set_device_scale(image, order->scale_factor, order->scale_factor);
    cairo_t *cr = cairo_create(image);
    veil_figure_set_job(cr, job);
    veil_figure_draw(order->figure, cr, order->width, order->height, &order->theme);
    cairo_destroy(cr);
    GdkTexture *texture = veil_texture_new_for_image(image);
    cairo_surface_destroy(image);
    if (texture != NULL)
        veil_job_publish(job, texture, g_object_unref);
    return veil_job_check(job, error);
}

static void on_drawn(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilLiveFigure *self = data;
    if (!veil_job_state_has_ended(status->state))
        return;
    g_clear_object(&self->texture);
    self->texture = veil_job_take_snapshot(job);
    self->area = GRAPHENE_RECT_INIT(0, 0, (float)self->ordered.width, (float)self->ordered.height);
    g_clear_pointer(&self->job, veil_job_free);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static Order make_order(VeilLiveFigure *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    return (Order){self->figure, veil_theme_for_figure(widget), gtk_widget_get_width(widget),
                   gtk_widget_get_height(widget), gtk_widget_get_scale_factor(widget)};
}

static gboolean are_alike(const Order *a, const Order *b)
{
    return a->figure == b->figure && a->theme.kind == b->theme.kind &&
           a->theme.type_size == b->theme.type_size && a->width == b->width &&
           a->height == b->height && a->scale_factor == b->scale_factor;
}

gboolean veil_live_figure_is_drawn(VeilLiveFigure *self)
{
    const Order order = make_order(self);
    return self->job == NULL && self->texture != NULL && are_alike(&order, &self->ordered);
}

/* A drawing under way is left to finish, or a figure that keeps changing would never appear. */
static void snapshot(GtkWidget *widget, GtkSnapshot *into)
{
    VeilLiveFigure *self = VEIL_LIVE_FIGURE(widget);
    if (self->texture != NULL)
        gtk_snapshot_append_texture(into, self->texture, &self->area);
    const Order order = make_order(self);
    if (self->job != NULL || order.figure == NULL || order.width <= 0 || order.height <= 0 ||
        are_alike(&order, &self->ordered))
        return;
    veil_figure_unref(self->ordered.figure);
    self->ordered = order;
    self->ordered.figure = veil_figure_ref(order.figure);
    Order *own = g_memdup2(&order, sizeof order);
    own->figure = veil_figure_ref(order.figure);
    self->job = veil_job_new(1);
    veil_job_watch(self->job, on_drawn, self);
    veil_job_start(self->job, draw_order, own, free_order);
}

static void forget(VeilLiveFigure *self)
{
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_pointer(&self->figure, veil_figure_unref);
    g_clear_pointer(&self->ordered.figure, veil_figure_unref);
    g_clear_object(&self->texture);
}

void veil_live_figure_set_figure(VeilLiveFigure *self, const VeilFigure *figure)
{
    if (figure == NULL)
        forget(self);
    g_autoptr(VeilFigure) old = self->figure;
    self->figure = figure != NULL ? veil_figure_ref(figure) : NULL;
    g_autofree char *text = figure != NULL ? veil_figure_describe(figure) : g_strdup("");
    g_autofree char *old_text = old != NULL ? veil_figure_describe(old) : NULL;
    if (g_strcmp0(text, old_text) != 0)
        gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                       text, -1);
    if (self->is_whole)
        gtk_widget_queue_resize(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void veil_live_figure_ask_for_whole_height(VeilLiveFigure *self)
{
    self->is_whole = TRUE;
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static GtkSizeRequestMode get_request_mode(G_GNUC_UNUSED GtkWidget *widget)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int width, int *least,
                    int *natural, int *least_baseline, int *natural_baseline)
{
    const VeilLiveFigure *self = VEIL_LIVE_FIGURE(widget);
    *least_baseline = *natural_baseline = -1;
    *least = *natural = 0;
    if (self->is_whole && self->figure != NULL && orientation == GTK_ORIENTATION_VERTICAL &&
        width > 0) {
        const VeilTheme theme = veil_theme_for_width(widget, width);
        *least = *natural = (int)veil_figure_get_height(self->figure, width, &theme);
    }
}

static void dispose(GObject *object)
{
    forget(VEIL_LIVE_FIGURE(object));
    G_OBJECT_CLASS(veil_live_figure_parent_class)->dispose(object);
}

static void veil_live_figure_class_init(VeilLiveFigureClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->get_request_mode = get_request_mode;
    GTK_WIDGET_CLASS(class)->measure = measure;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void veil_live_figure_init(VeilLiveFigure *self)
{
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
    veil_widget_follow_theme(GTK_WIDGET(self));
}
