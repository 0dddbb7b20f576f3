#include "app/widgets/graph-frame.h"

#include "picture/graph-sheet.h"

static VeilGraphFrame *new_frame(const VeilGraphPicture *picture, int scale_factor)
{
    VeilGraphFrame *frame = g_new(VeilGraphFrame, 1);
    *frame = (VeilGraphFrame){.picture = *picture, .scale_factor = scale_factor};
    veil_graph_picture_hold(picture);
    return frame;
}

void veil_graph_frame_free(VeilGraphFrame *frame)
{
    veil_graph_picture_release(&frame->picture);
    cairo_surface_destroy(frame->image);
    g_clear_object(&frame->texture);
    g_free(frame);
}

GdkTexture *veil_texture_new_for_image(cairo_surface_t *image)
{
    cairo_surface_flush(image);
    if (cairo_image_surface_get_data(image) == NULL)
        return NULL;
    const int height = cairo_image_surface_get_height(image);
    const gsize stride = (gsize)cairo_image_surface_get_stride(image);
    g_autoptr(GBytes) pixels = g_bytes_new_with_free_func(
        cairo_image_surface_get_data(image), height * stride, (GDestroyNotify)cairo_surface_destroy,
        cairo_surface_reference(image));
    return gdk_memory_texture_new(cairo_image_surface_get_width(image), height, GDK_MEMORY_DEFAULT,
                                  pixels, stride);
}

static gboolean draw_frame(VeilJob *job, gpointer data, GError **error)
{
    const VeilGraphFrame *wanted = data;
    int width = (int)wanted->picture.size.width * wanted->scale_factor;
    int height = (int)wanted->picture.size.height * wanted->scale_factor;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_surface_set_device_scale(surface, wanted->scale_factor, wanted->scale_factor);
    cairo_t *cr = cairo_create(surface);
    const VeilGraphSheet *sheet =
        wanted->picture.sheet != NULL ? veil_figure_get_sheet(wanted->picture.sheet) : NULL;
    if (sheet != NULL)
        sheet->kind->draw_picture(sheet->data, &wanted->picture, cr);
    gboolean drawn = sheet != NULL || veil_graph_picture_draw(&wanted->picture, cr, job, error);
    cairo_destroy(cr);
    if (!drawn) {
        cairo_surface_destroy(surface);
        return FALSE;
    }

    VeilGraphFrame *frame = new_frame(&wanted->picture, wanted->scale_factor);
    frame->image = surface;
    frame->texture = veil_texture_new_for_image(surface);
    veil_job_publish(job, frame, (GDestroyNotify)veil_graph_frame_free);
    return TRUE;
}

VeilJob *veil_graph_frame_start(const VeilGraphPicture *picture, int scale_factor)
{
    VeilJob *job = veil_job_new(1);
    veil_job_start(job, draw_frame, new_frame(picture, scale_factor),
                   (GDestroyNotify)veil_graph_frame_free);
    return job;
}

gboolean veil_graph_frame_shows(const VeilGraphFrame *frame, const VeilGraphPicture *picture,
                                int scale_factor)
{
    const VeilGraphPicture *own = &frame->picture;
    return own->cohort == picture->cohort && own->positions == picture->positions &&
           own->colouring == picture->colouring && own->group == picture->group &&
           own->sheet == picture->sheet && own->theme.kind == picture->theme.kind &&
           own->theme.type_size == picture->theme.type_size &&
           own->size.width == picture->size.width && own->size.height == picture->size.height &&
           own->camera.zoom == picture->camera.zoom && own->camera.pan_x == picture->camera.pan_x &&
           own->camera.pan_y == picture->camera.pan_y && frame->scale_factor == scale_factor;
}

void veil_graph_frame_snapshot(const VeilGraphFrame *frame, const VeilGraphPicture *now,
                               GskRenderer *renderer, GtkSnapshot *snapshot)
{
    if (frame->texture == NULL)
        return;
    VeilGraphPicture moved = *now;
    moved.positions = frame->picture.positions;
    VeilPlacement from = veil_graph_picture_place(&frame->picture);
    VeilPlacement to = veil_graph_picture_place(&moved);
    double ratio = to.scale / from.scale;
    graphene_rect_t box = GRAPHENE_RECT_INIT(
        (float)(to.x - ratio * from.x), (float)(to.y - ratio * from.y),
        (float)(ratio * frame->picture.size.width), (float)(ratio * frame->picture.size.height));
    if (!GSK_IS_CAIRO_RENDERER(renderer)) {
        gtk_snapshot_append_texture(snapshot, frame->texture, &box);
        return;
    }

    /* That renderer converts a texture's every pixel each time it draws it, which takes 10 ms. */
    cairo_t *cr = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)now->size.width, (float)now->size.height));
    cairo_translate(cr, box.origin.x, box.origin.y);
    cairo_scale(cr, ratio, ratio);
    cairo_set_source_surface(cr, frame->image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_BILINEAR);
    cairo_paint(cr);
    cairo_destroy(cr);
}
