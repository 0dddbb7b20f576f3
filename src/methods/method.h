/* The one table of methods. Sweeps, audits and both clients go through it, so a new method is one
 * file that defines a VeilMethod, and one row in method.c. */
#pragma once

#include "learn/canaries.h"
#include "methods/scaler.h"
#include "methods/split.h"
#include "privacy/noise.h"

typedef struct VeilMethod VeilMethod;
enum {
    VEIL_MAX_HIDDEN_LAYERS = 8
};

/* A method with a part taken out, to see what that part costs or gives. */
typedef enum {
    VEIL_VARIANT_STANDARD,
    VEIL_VARIANT_CLIP_ONLY, /* these three add no noise, so they have no privacy */
    VEIL_VARIANT_SUBGRAPH_ONLY,
    VEIL_VARIANT_CLIP_SUBGRAPH,
    VEIL_VARIANT_ENCODER_ONLY,
    VEIL_VARIANT_NEIGHBOURS_ONLY,
} VeilVariant;

#define VEIL_VARIANT(name) (1U << VEIL_VARIANT_##name)
#define VEIL_NOISELESS_VARIANTS                                                                    \
    (VEIL_VARIANT(CLIP_ONLY) | VEIL_VARIANT(SUBGRAPH_ONLY) | VEIL_VARIANT(CLIP_SUBGRAPH))

/* NULL past the last. */
const char *veil_variant_name_at(guint index);

/* The settings of one run, with nothing left to default. */
typedef struct {
    VeilVariant variant;
    double epsilon; /* infinite for no privacy: then only a variant clips or bounds */
    double delta;
    guint hidden_count;
    guint hidden[VEIL_MAX_HIDDEN_LAYERS]; /* graph methods take the first as their width */
    guint steps;                          /* of each stage */
    guint batch;                          /* G_MAXUINT for everybody */
    double clip;
    double learning_rate;
    guint hops;
    guint max_degree;
    gboolean overfits; /* without privacy, it is neither regularised nor stopped early */
} VeilRecipe;

/* Everything that one run is given. All of it is borrowed. */
typedef struct {
    const VeilCohort *cohort;
    const VeilSplit *split;
    VeilRecipe recipe;
    const VeilRandom *random; /* the run draws only from its children */
    const VeilNoiseTap *tap;  /* may be NULL */

    VeilJob *job;
    double work; /* by how much the whole run advances the job */
    /* Told the exact accuracies now and then. May be NULL; it changes nothing in the model. */
    void (*observe)(guint step, guint total_steps, double train, double test, gpointer data);
    gpointer observer_data;
    VeilCanaries canaries; /* none, except in an audit */
    /* For a model that is shared: no rounding error in any noisy sum, and no prediction's bits
     * depend on another patient. It needs a method that can be released, public ranges, a finite
     * epsilon and full batches. */
    gboolean is_exact;
    guint
        reserved_shares; /* of the budget, which a method that `trains_everybody` leaves unspent */
} VeilFit;

/* A trained model of one cohort. It belongs to one thread at a time. */
typedef struct {
    const VeilMethod *method;
    VeilCohort *cohort;
    VeilGuarantee guarantee;
    double noise; /* standard deviation over sensitivity */
    VeilMechanism spent;
    VeilRecipe recipe;
    guint reach; /* how many links away a prediction reads */

    VeilMatrix inputs;  /* what the network reads, where that is not the cohort's features */
    VeilMatrix offsets; /* added to its outputs; may be empty */
    VeilNetwork *network;
    float *parameters;
    size_t parameter_count; /* of a method that can be released */
    gpointer state;         /* the method's own */
    GDestroyNotify free_state;

    float alpha;           /* of propagate: how much neighbours' votes count */
    VeilMatrix prototypes; /* of anchor, like the next: a unit row for each anchor */
    VeilMatrix votes;      /* for each anchor, the shares of the classes */
    VeilScaler scaler;     /* with public ranges, where the method uses them */
    VeilMatrix prevalence; /* one row, with noise; this and the next may be empty */
    VeilMatrix calibration;
} VeilModel;

/* What a model would say of some patients if one patient's features were nudged. */
typedef struct {
    VeilNudge nudge;
    const guint32 *asked; /* distinct patients */
    VeilMatrix logits;    /* gets a row for each */
    VeilNoise *noise;     /* goes on from the model's own, for methods that add some to answer */
} VeilQuery;

typedef gboolean (*VeilPredict)(VeilModel *model, const guint32 *patients, VeilMatrix logits,
                                VeilJob *job, GError **error);

struct VeilMethod {
    const char *name;
    const char *title;   /* a few plain words; this and `summary` are marked with N_() */
    const char *summary; /* one sentence */
    VeilUnit unit;
    guint default_width; /* 0 if it has no network, and so ignores the settings of one */
    guint default_steps; /* this and the next are 0 for the usual ones */
    double default_learning_rate;
    guint default_hops;
    guint max_hops; /* 0 if it has no such setting */
    gboolean bounds_degree;
    gboolean uses_ranges;      /* given public ranges, it is covered from the raw table on */
    gboolean can_be_released;  /* and it predicts from its weights and the patient's own row */
    gboolean trains_everybody; /* in a release, so none is set aside to be counted */
    guint32 variants;          /* a set of VEIL_VARIANT(), besides the standard one */
    const VeilMethod
        *trains_as; /* if set, a study gives both one stream, and so the same weights */

    /* Fills in the model, its guarantee included. */
    gboolean (*fit)(const VeilFit *fit, VeilModel *model, GError **error);
    VeilPredict predict;
    /* NULL if no prediction reads another patient. */
    gboolean (*query)(VeilModel *model, const VeilQuery *query, VeilJob *job, GError **error);
    /* Rebuilds all that the model took from its cohort, other than what it learnt, for
     * `fit->cohort`. The fit has no split. */
    gboolean (*transfer)(const VeilFit *fit, VeilModel *model, GError **error);
    /* Roughly how many multiplications one step spends on one training patient. */
    double (*estimate_cost)(const VeilCohort *cohort, const VeilRecipe *recipe);
};

/* The method's defaults on this cohort, without privacy. */
VeilRecipe veil_method_default_recipe(const VeilMethod *method, const VeilCohort *cohort);

VeilModel *veil_method_fit(const VeilMethod *method, const VeilFit *fit, GError **error);

/* Row i of `logits` gets those of patients[i], or of patient i if `patients` is NULL. */
gboolean veil_model_predict(VeilModel *model, const guint32 *patients, VeilMatrix logits,
                            VeilJob *job, GError **error);

/* From now on the same weights predict for `cohort`, which has the same features and classes. GAP
 * sums over its links with fresh noise, outside the guarantee. After a failure, only free it. */
gboolean veil_model_transfer(VeilModel *model, const VeilCohort *cohort, const VeilRandom *random,
                             VeilJob *job, GError **error);
void veil_model_free(VeilModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilModel, veil_model_free)
