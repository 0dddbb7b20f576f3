#include "app/generate/gallery-view.h"

#include "app/widgets/chart-view.h"
#include "base/number.h"

#include <math.h>

/* A view of this width has the interface's type size. */
#define USUAL_WIDTH 760.0

/* One drawing: first what is asked for, then what the worker made of it. */
typedef struct {
    VeilGenerationSession *session;
    guint enlarged;
    int width;
    int height;
    int scale_factor;
    VeilTheme theme;

    VeilFigure *figure;
    cairo_surface_t *image;
} Frame;

struct _VeilGalleryView {
    GtkDrawingArea parent;
    VeilGenerationSession *session;
    guint enlarged; /* a picture, or VEIL_UNSET, as is the next */
    guint pointed;
    VeilPlace pointer;
    Frame *frame; /* on the screen */
    VeilJob *job;
};

G_DEFINE_FINAL_TYPE(VeilGalleryView, veil_gallery_view, GTK_TYPE_DRAWING_AREA)

/* ---- Drawing ---- */

static void clear_frame(gpointer data)
{
    Frame *frame = data;
    veil_session_unref(frame->session);
    g_clear_pointer(&frame->figure, veil_figure_unref);
    cairo_surface_destroy(frame->image);
}

static void release_frame(gpointer frame)
{
    g_atomic_rc_box_release_full(frame, clear_frame);
}

static gboolean render(VeilJob *job, gpointer data, GError **error)
{
    Frame *frame = data;
    if (frame->enlarged != VEIL_UNSET)
        frame->figure = veil_pair_figure_new(frame->session, frame->enlarged, job, NULL);
    if (!veil_job_check(job, error))
        return FALSE;
    g_autoptr(VeilFigure) figure = frame->figure != NULL ? veil_figure_ref(frame->figure)
                                                         : veil_gallery_figure_new(frame->session);
    frame->image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame->width * frame->scale_factor,
                                   frame->height * frame->scale_factor);
    cairo_surface_set_device_scale(frame->image, frame->scale_factor, frame->scale_factor);
    cairo_t *cr = cairo_create(frame->image);
    veil_figure_draw(figure, cr, frame->width, frame->height, &frame->theme);
    cairo_destroy(cr);
    veil_job_publish(job, g_atomic_rc_box_acquire(frame), release_frame);
    return TRUE;
}

static Frame wanted_frame(VeilGalleryView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const gboolean has_picture = veil_gallery_get_layout(self->session, self->enlarged) != NULL;
    Frame frame = {.session = self->session,
                   .enlarged = has_picture ? self->enlarged : VEIL_UNSET,
                   .width = gtk_widget_get_width(widget),
                   .height = gtk_widget_get_height(widget),
                   .scale_factor = gtk_widget_get_scale_factor(widget),
                   .theme = veil_theme_for_widget(widget)};
    frame.theme.type_size *= CLAMP(sqrt(frame.width / USUAL_WIDTH), 0.82, 1.4);
    return frame;
}

gboolean veil_gallery_view_is_settled(VeilGalleryView *self)
{
    if (self->frame == NULL)
        return FALSE;
    const Frame *shown = self->frame;
    const Frame wanted = wanted_frame(self);
    return shown->session == wanted.session && shown->enlarged == wanted.enlarged &&
           shown->width == wanted.width && shown->height == wanted.height &&
           shown->scale_factor == wanted.scale_factor && shown->theme.kind == wanted.theme.kind &&
           shown->theme.type_size == wanted.theme.type_size;
}

/* A screen reader hears the graph that the keyboard is on, or else what the figure shows. */
static void describe(VeilGalleryView *self)
{
    const Frame *frame = self->frame;
    const gboolean points = veil_gallery_get_layout(frame->session, self->pointed) != NULL;
    g_autofree char *text = frame->figure != NULL ? veil_figure_describe(frame->figure)
                            : points ? veil_gallery_describe_picture(frame->session, self->pointed)
                                     : veil_session_summarise(frame->session);
    /* The tooltip comes first, since setting it overwrites the accessible description. */
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), points && frame->figure == NULL ? text : NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                   -1);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), frame->figure != NULL ? "zoom-out"
                                                      : points              ? "zoom-in"
                                                                            : NULL);
}

static void on_rendered(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilGalleryView *self = data;
    if (!veil_job_state_has_ended(status->state))
        return;
    g_clear_pointer(&self->frame, release_frame);
    self->frame = veil_job_take_snapshot(job);
    g_clear_pointer(&self->job, veil_job_free);
    describe(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static VeilGalleryLayout lay_out(const Frame *frame)
{
    return veil_gallery_lay_out(frame->session, (VeilSize){frame->width, frame->height},
                                &frame->theme);
}

static void draw_ring(VeilGalleryView *self, cairo_t *cr)
{
    const cairo_rectangle_t cell = lay_out(self->frame).cells[self->pointed];
    if (cell.width <= 0)
        return;
    veil_draw_rounded_path(cr, cell, 0.5 * self->frame->theme.type_size);
    veil_draw_set_colour(cr, self->frame->theme.ink, 0.55);
    veil_draw_set_line(cr, 0, 2);
    cairo_stroke(cr);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data)
{
    VeilGalleryView *self = VEIL_GALLERY_VIEW(area);
    if (self->session != NULL && self->job == NULL && !veil_gallery_view_is_settled(self)) {
        Frame wanted = wanted_frame(self);
        veil_session_ref(wanted.session);
        self->job = veil_job_new(1);
        veil_job_watch(self->job, on_rendered, self);
        veil_job_start(self->job, render, g_atomic_rc_box_dup(sizeof wanted, &wanted),
                       release_frame);
    }
    if (self->frame == NULL)
        return;
    cairo_scale(cr, (double)width / self->frame->width, (double)height / self->frame->height);
    cairo_set_source_surface(cr, self->frame->image, 0, 0);
    cairo_paint(cr);
    if (self->frame->figure == NULL && self->pointed != VEIL_UNSET)
        draw_ring(self, cr);
}

void veil_gallery_view_set_session(VeilGalleryView *self, const VeilGenerationSession *session)
{
    g_autoptr(VeilGenerationSession) old = self->session;
    self->session = veil_session_ref(session);
    if (old != NULL && old->layouts[0] != session->layouts[0])
        veil_gallery_view_show_all(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

const VeilFigure *veil_gallery_view_get_pair(VeilGalleryView *self)
{
    return self->frame != NULL ? self->frame->figure : NULL;
}

/* ---- Choosing ---- */

static void enlarge(VeilGalleryView *self, guint picture)
{
    self->enlarged = picture;
    g_signal_emit_by_name(self, "enlarged", picture != VEIL_UNSET);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void veil_gallery_view_show_all(VeilGalleryView *self)
{
    enlarge(self, VEIL_UNSET);
}

static void point_to(VeilGalleryView *self, guint picture)
{
    if (self->frame == NULL || picture == self->pointed)
        return;
    self->pointed = picture;
    describe(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void point_at(VeilGalleryView *self, double x, double y)
{
    if (self->frame == NULL || self->enlarged != VEIL_UNSET)
        return;
    const VeilGalleryLayout layout = lay_out(self->frame);
    guint found = VEIL_UNSET;
    for (guint picture = 0; picture < VEIL_GALLERY_PICTURES; picture++) {
        const cairo_rectangle_t cell = layout.cells[picture];
        if (x >= cell.x && x < cell.x + cell.width && y >= cell.y && y < cell.y + cell.height)
            found = picture;
    }
    point_to(self, found);
}

/* GTK repeats the last motion after each layout, which must not undo a key press. */
static void on_pointer_moved(VeilGalleryView *self, double x, double y)
{
    if (x != self->pointer.x || y != self->pointer.y)
        point_at(self, x, y);
    self->pointer = (VeilPlace){x, y};
}

static void point_away(VeilGalleryView *self)
{
    if (self->enlarged == VEIL_UNSET)
        point_to(self, VEIL_UNSET);
}

static void toggle(VeilGalleryView *self)
{
    enlarge(self, self->enlarged == VEIL_UNSET ? self->pointed : VEIL_UNSET);
}

static void on_pressed(VeilGalleryView *self, G_GNUC_UNUSED int count, double x, double y)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    point_at(self, x, y);
    toggle(self);
}

/* The nearest picture in that direction, or the first if none is pointed to. */
static guint find_neighbour(VeilGalleryView *self, int right, int down)
{
    const VeilGalleryLayout layout = lay_out(self->frame);
    guint best = self->pointed;
    double least = INFINITY;
    for (guint picture = 0; picture < VEIL_GALLERY_PICTURES; picture++) {
        if (layout.cells[picture].width <= 0)
            continue;
        if (self->pointed == VEIL_UNSET)
            return picture;
        const double x = layout.cells[picture].x - layout.cells[self->pointed].x;
        const double y = layout.cells[picture].y - layout.cells[self->pointed].y;
        const double distance = hypot(x, y) + 10 * fabs(x * down + y * right);
        if (x * right + y * down > 1 && distance < least) {
            least = distance;
            best = picture;
        }
    }
    return best;
}

static gboolean on_key_pressed(VeilGalleryView *self, guint key, G_GNUC_UNUSED guint code,
                               GdkModifierType modifiers)
{
    const int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (self->frame == NULL || (modifiers & gtk_accelerator_get_default_mod_mask()) != 0)
        return GDK_EVENT_PROPAGATE;
    if (right != 0 || down != 0) {
        point_to(self, find_neighbour(self, right, down));
        enlarge(self, self->enlarged != VEIL_UNSET ? self->pointed : VEIL_UNSET);
    } else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space) {
        toggle(self);
    } else if (key == GDK_KEY_Escape && self->enlarged != VEIL_UNSET) {
        veil_gallery_view_show_all(self);
    } else {
        return GDK_EVENT_PROPAGATE;
    }
    return GDK_EVENT_STOP;
}

static void on_focused(VeilGalleryView *self)
{
    if (self->frame != NULL && self->pointed == VEIL_UNSET)
        point_to(self, find_neighbour(self, 1, 0));
}

static void on_enlarge(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *argument)
{
    double picture = 0;
    const gboolean is_picture = veil_number_parse(g_variant_get_string(argument, NULL), &picture) &&
                                picture >= 0 && picture < VEIL_GALLERY_PICTURES;
    enlarge(VEIL_GALLERY_VIEW(widget), is_picture ? (guint)picture : VEIL_UNSET);
}

/* ---- The widget ---- */

static void dispose(GObject *object)
{
    VeilGalleryView *self = VEIL_GALLERY_VIEW(object);
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_pointer(&self->frame, release_frame);
    g_clear_pointer(&self->session, veil_session_unref);
    G_OBJECT_CLASS(veil_gallery_view_parent_class)->dispose(object);
}

static void veil_gallery_view_class_init(VeilGalleryViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_css_name(widget_class, "gallery");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_install_action(widget_class, "gallery.enlarge", "s", on_enlarge);
    g_signal_new("enlarged", VEIL_TYPE_GALLERY_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
}

static void veil_gallery_view_init(VeilGalleryView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->enlarged = self->pointed = VEIL_UNSET;
    gtk_widget_set_focusable(widget, TRUE);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    veil_widget_follow_theme(widget);

    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
    GtkEventController *keys = gtk_event_controller_key_new();
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_pointer_moved), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(point_away), self);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), self);
    g_signal_connect_swapped(focus, "enter", G_CALLBACK(on_focused), self);
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(point_away), self);
    gtk_widget_add_controller(widget, motion);
    gtk_widget_add_controller(widget, click);
    gtk_widget_add_controller(widget, keys);
    gtk_widget_add_controller(widget, focus);
}
