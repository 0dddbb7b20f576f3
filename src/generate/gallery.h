/* Real and generated graphs side by side, on one scale. */
#pragma once

#include "draw/figure.h"
#include "generate/session.h"

/* A picture is numbered by its place in its gallery, plus VEIL_GALLERY_SIZE if it is generated. */
enum {
    VEIL_GALLERY_PICTURES = 2 * VEIL_GALLERY_SIZE
};

VeilFigure *veil_gallery_figure_new(const VeilGenerationSession *session);

/* One picture, which must exist, enlarged beside the most similar graph of the other side, with
 * their statistics. It lays that graph out, so call it from a job. */
VeilFigure *veil_pair_figure_new(const VeilGenerationSession *session, guint picture, VeilJob *job,
                                 GError **error);

/* NULL where there is none. */
const VeilStressLayout *veil_gallery_get_layout(const VeilGenerationSession *session,
                                                guint picture);

/* The caller frees it. */
char *veil_gallery_describe_picture(const VeilGenerationSession *session, guint picture);

/* Where the gallery puts each picture; one that is not shown has no width. */
typedef struct {
    cairo_rectangle_t cells[VEIL_GALLERY_PICTURES];
    cairo_rectangle_t sides[2];
    double scale; /* the length of an edge */
} VeilGalleryLayout;

VeilGalleryLayout veil_gallery_lay_out(const VeilGenerationSession *session, VeilSize size,
                                       const VeilTheme *theme);
