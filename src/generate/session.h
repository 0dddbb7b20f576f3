/* A collection, the generators run on it so far, and their scores: all that the Generate page and
 * the gallery command show. Immutable, so threads share it by reference. */
#pragma once

#include "base/shared.h"
#include "cohort/cohort.h"
#include "generate/epsilon-sweep.h"
#include "generate/sample-run.h"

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

/* What a session should hold. It owns its parts. */
typedef struct {
    char *source;       /* a collection or a statistics file; or NULL, and then */
    VeilCohort *cohort; /* the neighbourhoods of its graph are the collection */
    VeilScoringSettings scoring;
    VeilGenerationSettings run; /* its method is set */
    gboolean wants_sweep;
} VeilSessionPlan;

/* `into` must hold nothing that needs freeing. */
void veil_session_plan_copy(const VeilSessionPlan *from, VeilSessionPlan *into);
void veil_session_plan_clear(VeilSessionPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilSessionPlan, veil_session_plan_clear)

/* Whether both train on the same graphs and score against the same reference. */
gboolean veil_session_plans_share_graphs(const VeilSessionPlan *a, const VeilSessionPlan *b);
/* Whether both ask for the same, apart from the sweep. */
gboolean veil_session_plans_equal(const VeilSessionPlan *a, const VeilSessionPlan *b);

/* Any part may be NULL while it is being made. */
typedef struct {
    VeilSessionPlan plan;        /* with only those samples that could be opened */
    VeilGenerationSource source; /* without the graphs that are held out; always there */
    GPtrArray *warnings;         /* sentences about its files; always there */
    gint64 stamp;                /* of the files of the source and the reference */
    VeilProfiles *training;
    VeilProfiles *reference;                      /* NULL if there is nothing to score against */
    VeilStressLayout *layouts[VEIL_GALLERY_SIZE]; /* of the first of veil_session_real_graphs() */

    VeilSampleRun *current; /* the latest run, perhaps unfinished */
    GPtrArray *sample_runs; /* the finished ones; never NULL */
    VeilScoreboard *board;
    VeilEpsilonSweep *sweep;
} VeilGenerationSession;

/* Carries out `plan`, reusing what it can of `earlier`, which may be NULL; but with `runs_again`
 * never its run or its sweep. Publishes each step, the last included, as a VeilGenerationSession.
 */
VeilGenerationSession *veil_session_new(const VeilSessionPlan *plan,
                                        const VeilGenerationSession *earlier, gboolean runs_again,
                                        VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilGenerationSession, veil_session)

/* The training graphs; the reference where only their statistics are known; or NULL. */
static inline const VeilProfiles *veil_session_real_graphs(const VeilGenerationSession *session)
{
    return session->source.graphs != NULL ? session->training : session->reference;
}

/* NULL unless the latest run has finished. */
static inline const VeilProfiles *veil_session_samples(const VeilGenerationSession *session)
{
    return session->current != NULL ? session->current->profiles : NULL;
}

/* NULL until the latest run has been scored. */
const VeilScoreboardRow *veil_session_current_row(const VeilGenerationSession *session);

/* ---- In words; the caller frees each `char *` ---- */

const char *veil_session_name(const VeilGenerationSession *session);

/* The latest run: how close it comes to real graphs, and how many of its samples are copies. */
char *veil_session_summarise(const VeilGenerationSession *session);
char *veil_session_summarise_loss(const VeilGenerationSession *session);
/* The latest run must have been scored. */
char *veil_session_summarise_trait(const VeilGenerationSession *session, VeilTrait trait);

/* What the latest run protects, if anything. */
char *veil_session_describe_privacy(const VeilGenerationSession *session);

/* Which graphs the scores are against, or why there are none. */
char *veil_session_describe_reference(const VeilGenerationSession *session);

/* Why quality cannot be set against epsilon here; NULL if it can. */
const char *veil_session_explain_no_sweep(const VeilGenerationSession *session);

/* The gallery command that draws `figure` again; NULL before the first run. */
char *veil_session_to_command(const VeilGenerationSession *session, const char *figure);
/* A line for each run on the scoreboard. */
char *veil_session_scores_to_commands(const VeilGenerationSession *session);
