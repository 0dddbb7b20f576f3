/* Generated graphs from one run of a generator, or from one of the user's files. */
#pragma once

#include "base/shared.h"
#include "collection/stress-layout.h"
#include "generate/generation.h"
#include "generate/scoreboard.h"

enum {
    VEIL_GALLERY_SIZE = 12
};

typedef struct {
    double progress;
    double loss;
} VeilLoss;

/* One run of a generator, or one file of the user's samples. */
typedef struct {
    char *name;
    char *path;                     /* of the user's samples; NULL for a run */
    const VeilGenerator *generator; /* NULL for the user's samples */
    gint64 stamp;                   /* of that file */
    VeilGenerationSettings settings;
    VeilGenerationSource seen; /* what the generator was given */
    VeilStressLayout
        *layouts[VEIL_GALLERY_SIZE]; /* of the first samples; NULL where there is none */
    GArray *losses;                  /* of VeilLoss */

    /* NULL until the run has finished. */
    VeilProfiles *profiles;
    VeilTwins *twins;
    guint discarded;
} VeilSampleRun;

VeilSampleRun *veil_sample_run_new(const char *name);
VEIL_DECLARE_SHARED(VeilSampleRun, veil_sample_run)

static inline VeilSampleSet veil_sample_run_as_set(const VeilSampleRun *sample_run)
{
    return (VeilSampleSet){.name = sample_run->name,
                           .profiles = sample_run->profiles,
                           .generator = sample_run->generator,
                           .discarded = sample_run->discarded};
}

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

/* Takes `unfinished`. May be called from any thread, but from one at a time. */
typedef void (*VeilSampleRunShowFunc)(VeilSampleRun *unfinished, gpointer data);

/* Runs the settings' generator on `source`: its graphs, or their statistics. */
VeilSampleRun *veil_sample_run_run(const VeilGenerationSettings *settings,
                                   const VeilProfiles *training, const VeilGenerationSource *source,
                                   VeilSampleRunShowFunc show, gpointer show_data, VeilJob *job,
                                   GError **error);
