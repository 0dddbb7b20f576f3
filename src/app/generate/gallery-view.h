/* Shows a session's gallery, drawn in the background. A click, or the arrow keys and Enter,
 * enlarge a graph beside its most similar counterpart; Escape or another click goes back.
 *
 * Action: "gallery.enlarge" (a picture's number as a string; "" to go back).
 * Signal: "enlarged" (whether a graph now is). */
#pragma once

#include "generate/gallery.h"

#include <gtk/gtk.h>

#define VEIL_TYPE_GALLERY_VIEW (veil_gallery_view_get_type())
G_DECLARE_FINAL_TYPE(VeilGalleryView, veil_gallery_view, VEIL, GALLERY_VIEW, GtkDrawingArea)

/* Takes a reference. */
void veil_gallery_view_set_session(VeilGalleryView *self, const VeilGenerationSession *session);

/* Goes back from an enlarged graph. */
void veil_gallery_view_show_all(VeilGalleryView *self);

/* The enlarged pair that is on the screen, or NULL. */
const VeilFigure *veil_gallery_view_get_pair(VeilGalleryView *self);

/* Whether what is on the screen is up to date. */
gboolean veil_gallery_view_is_settled(VeilGalleryView *self);
