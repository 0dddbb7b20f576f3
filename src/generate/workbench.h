/* A collection, the generators run on it so far, and their scores: all that the Generate page and
 * the gallery command show. Immutable, so threads share it by reference. */
#pragma once

#include "cohort/cohort.h"
#include "collection/sketch.h"
#include "generate/epsilon-sweep.h"
#include "generate/generation.h"
#include "generate/scoreboard.h"

enum {
    VEIL_GALLERY_SIZE = 12
};

/* The one setting of a VeilGenerationSettings that its own table leaves out. */
extern const VeilSetting veil_seeded_noise_settings[];

gboolean veil_generation_settings_equal(const VeilGenerationSettings *a,
                                        const VeilGenerationSettings *b);

/* With neither `reference` nor `against_training`, a fifth of the source is held out. */
typedef struct {
    char *reference;
    gboolean against_training;
    GStrv samples; /* files of the user's own model */
} VeilScoringSettings;

extern const VeilSetting veil_scoring_settings[];

/* What a workbench should hold. It owns its parts. */
typedef struct {
    char *source;       /* a collection or a statistics file; or NULL, and then */
    VeilCohort *cohort; /* the neighbourhoods of its graph are the collection */
    VeilScoringSettings scoring;
    VeilGenerationSettings run; /* its method is set */
    gboolean wants_sweep;
} VeilWorkbenchPlan;

/* `into` must hold nothing that needs freeing. */
void veil_workbench_plan_copy(const VeilWorkbenchPlan *from, VeilWorkbenchPlan *into);
void veil_workbench_plan_clear(VeilWorkbenchPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilWorkbenchPlan, veil_workbench_plan_clear)

/* Whether both train on the same graphs and score against the same reference. */
gboolean veil_workbench_plans_share_graphs(const VeilWorkbenchPlan *a, const VeilWorkbenchPlan *b);
/* Whether both ask for the same, apart from the sweep. */
gboolean veil_workbench_plans_equal(const VeilWorkbenchPlan *a, const VeilWorkbenchPlan *b);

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
    VeilGenerationSource seen;               /* what the generator was given */
    VeilSketch *sketches[VEIL_GALLERY_SIZE]; /* of the first samples; NULL where there is none */
    GArray *losses;                          /* of VeilLoss */

    /* NULL until the run has finished. */
    VeilProfiles *profiles;
    VeilTwins *twins;
    guint discarded;
} VeilContender;

VeilContender *veil_contender_new(const char *name);
VeilContender *veil_contender_ref(const VeilContender *contender);
void veil_contender_unref(VeilContender *contender);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilContender, veil_contender_unref)

static inline VeilSampleSet veil_contender_as_set(const VeilContender *contender)
{
    return (VeilSampleSet){.name = contender->name,
                           .profiles = contender->profiles,
                           .generator = contender->generator,
                           .discarded = contender->discarded};
}

/* Any part may be NULL while it is being made. */
typedef struct {
    VeilWorkbenchPlan plan;      /* with only those samples that could be opened */
    VeilGenerationSource source; /* without the graphs that are held out; always there */
    GPtrArray *warnings;         /* sentences about its files; always there */
    gint64 stamp;                /* of the files of the source and the reference */
    VeilProfiles *training;
    VeilProfiles *reference;                 /* NULL if there is nothing to score against */
    VeilSketch *sketches[VEIL_GALLERY_SIZE]; /* of the first of veil_workbench_real_graphs() */

    VeilContender *current; /* the latest run, perhaps unfinished */
    GPtrArray *contenders;  /* the finished ones; never NULL */
    VeilScoreboard *board;
    VeilEpsilonSweep *sweep;
} VeilWorkbench;

/* Carries out `plan`, reusing what it can of `earlier`, which may be NULL; but with `runs_again`
 * never its run or its sweep. Publishes each step, the last included, as a VeilWorkbench. */
VeilWorkbench *veil_workbench_new(const VeilWorkbenchPlan *plan, const VeilWorkbench *earlier,
                                  gboolean runs_again, VeilJob *job, GError **error);
VeilWorkbench *veil_workbench_ref(const VeilWorkbench *bench);
void veil_workbench_unref(VeilWorkbench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilWorkbench, veil_workbench_unref)

/* The training graphs; the reference where only their statistics are known; or NULL. */
static inline const VeilProfiles *veil_workbench_real_graphs(const VeilWorkbench *bench)
{
    return bench->source.graphs != NULL ? bench->training : bench->reference;
}

/* NULL unless the latest run has finished. */
static inline const VeilProfiles *veil_workbench_samples(const VeilWorkbench *bench)
{
    return bench->current != NULL ? bench->current->profiles : NULL;
}

/* NULL until the latest run has been scored. */
const VeilScoreboardRow *veil_workbench_current_row(const VeilWorkbench *bench);

/* ---- In words; the caller frees each `char *` ---- */

const char *veil_workbench_name(const VeilWorkbench *bench);

/* The latest run: how close it comes to real graphs, and how many of its samples are copies. */
char *veil_workbench_summarise(const VeilWorkbench *bench);
char *veil_workbench_summarise_loss(const VeilWorkbench *bench);
/* The latest run must have been scored. */
char *veil_workbench_summarise_trait(const VeilWorkbench *bench, VeilTrait trait);

/* What the latest run protects, if anything. */
char *veil_workbench_describe_privacy(const VeilWorkbench *bench);

/* Which graphs the scores are against, or why there are none. */
char *veil_workbench_describe_reference(const VeilWorkbench *bench);

/* Why quality cannot be set against epsilon here; NULL if it can. */
const char *veil_workbench_explain_no_sweep(const VeilWorkbench *bench);

/* The gallery command that draws `figure` again; NULL before the first run. */
char *veil_workbench_to_command(const VeilWorkbench *bench, const char *figure);
/* A line for each run on the scoreboard. */
char *veil_workbench_scores_to_commands(const VeilWorkbench *bench);
