/* How a workbench gets its contenders. */
#pragma once

#include "generate/workbench.h"

/* Both work on arrays of VEIL_GALLERY_SIZE sketches. */
void veil_gallery_copy(VeilSketch *const *from, VeilSketch **into);
void veil_gallery_clear(VeilSketch **sketches);

/* The copy owns its parts. */
VeilGenerationSource veil_generation_source_copy(const VeilGenerationSource *source);

/* A number that changes when the file does; 0 for NULL and for what is no file. */
gint64 veil_file_stamp(const char *path);

/* The user's own samples. `training` may be NULL. */
VeilContender *veil_contender_open(const char *path, const VeilProfiles *training, VeilJob *job,
                                   GError **error);

/* Takes `unfinished`. It is called from any thread, but from one at a time. */
typedef void (*VeilContenderShowFunc)(VeilContender *unfinished, gpointer data);

/* Runs the generator of the bench's plan on `source`: its graphs, or their statistics. */
VeilContender *veil_contender_run(const VeilWorkbench *bench, const VeilGenerationSource *source,
                                  VeilContenderShowFunc show, gpointer show_data, VeilJob *job,
                                  GError **error);
