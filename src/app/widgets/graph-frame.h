/* One image of a graph picture, drawn on a worker. */
#pragma once

#include "picture/graph-picture.h"

#include <gtk/gtk.h>

typedef struct {
    VeilGraphPicture picture; /* the frame holds references to its parts */
    int scale_factor;
    cairo_surface_t *image;
    GdkTexture *texture; /* of the same pixels */
} VeilGraphFrame;

void veil_graph_frame_free(VeilGraphFrame *frame);

/* Starts a job whose one snapshot is the VeilGraphFrame of `picture`. The caller frees the job. */
VeilJob *veil_graph_frame_start(const VeilGraphPicture *picture, int scale_factor);

/* Whether drawing `picture` would give the same image. */
gboolean veil_graph_frame_shows(const VeilGraphFrame *frame, const VeilGraphPicture *picture,
                                int scale_factor);

/* Appends the image, moved and scaled to where the size and camera of `now` would put it. */
void veil_graph_frame_snapshot(const VeilGraphFrame *frame, const VeilGraphPicture *now,
                               GskRenderer *renderer, GtkSnapshot *snapshot);

/* Shares the pixels. NULL for an image that was too large to be made. */
GdkTexture *veil_texture_new_for_image(cairo_surface_t *image);
