/* How a session gets its sample runs. */
#pragma once

#include "generate/session.h"

/* Both work on arrays of VEIL_GALLERY_SIZE layouts. */
void veil_gallery_copy(VeilStressLayout *const *from, VeilStressLayout **into);
void veil_gallery_clear(VeilStressLayout **layouts);

/* The copy owns its parts. */
VeilGenerationSource veil_generation_source_copy(const VeilGenerationSource *source);

/* A number that changes when the file does; 0 for NULL and for what is no file. */
gint64 veil_file_stamp(const char *path);

/* The user's own samples. `training` may be NULL. */
VeilSampleRun *veil_sample_run_open(const char *path, const VeilProfiles *training, VeilJob *job,
                                    GError **error);

/* Takes `unfinished`. It is called from any thread, but from one at a time. */
typedef void (*VeilSampleRunShowFunc)(VeilSampleRun *unfinished, gpointer data);

/* Runs the generator of the bench's plan on `source`: its graphs, or their statistics. */
VeilSampleRun *veil_sample_run_run(const VeilGenerationSession *bench,
                                   const VeilGenerationSource *source, VeilSampleRunShowFunc show,
                                   gpointer show_data, VeilJob *job, GError **error);
