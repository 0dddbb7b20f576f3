/* The noise gate, through which every noisy sum passes. It draws the batches, adds the noise and
 * counts both, so the epsilon that it reports is for what was really done, whatever was planned. */
#pragma once

#include "base/random.h"
#include "privacy/accountant.h"
#include "privacy/exact-sum.h"
#include "privacy/guarantee.h"

typedef struct VeilNoise VeilNoise;

typedef enum {
    VEIL_SAMPLING_POISSON, /* each example joins by its own coin, and belongs to one unit */
    VEIL_SAMPLING_FIXED,   /* exactly `batch` examples, of which one unit can alter `terms` */
} VeilSamplingKind;

/* How a step of training picks its examples. A batch of the whole population or more takes all. */
typedef struct {
    VeilSamplingKind kind;
    guint population;
    guint batch;
    guint terms;

    /* For Poisson sampling that must not depend on who else is there; else all zero. The rate is
     * the batch over a noisy count, and example e's coins follow from keys[key_places[e]]. */
    double assumed_population;
    const guint64 *keys;
    const guint32 *key_places;
} VeilSampling;

/* The chance that an example is in a batch. */
double veil_sampling_get_rate(const VeilSampling *sampling);

/* Adds `steps` such steps to a mechanism: to plan a run, and to count one. */
void veil_mechanism_add_steps(VeilMechanism *mechanism, const VeilSampling *sampling, guint steps);

/* Writes one batch, as numbers below the population, and returns its size, which may be 0. `batch`
 * needs room for everybody. */
size_t veil_sampling_draw(const VeilSampling *sampling, VeilRandom *random, guint32 *batch);

/* A noisy sum as it passes the gate. */
typedef struct {
    size_t index;     /* counted from 0 over the run */
    gboolean is_step; /* of training */
    float *sum;       /* NULL if it is exact */
    gint64 *units;    /* NULL unless it is exact; the sensitivity is VEIL_EXACT_REACH of them */
    size_t length;
    double sensitivity;
    double deviation; /* of the noise; 0 without privacy */
} VeilNoisySum;

/* Where tests and audits attach: called on every sum before its noise, and again after. */
typedef struct {
    void (*before)(const VeilNoisySum *sum, gpointer data);
    void (*after)(const VeilNoisySum *sum, gpointer data);
    gpointer data;
} VeilNoiseTap;

/* A gate with the least noise that lets `plan` meet the target, drawn from a child of `random`.
 * An infinite epsilon gives one that adds none. `tap` may be NULL, and must outlive the gate. */
VeilNoise *veil_noise_new(const VeilMechanism *plan, double epsilon, double delta,
                          const VeilRandom *random, const VeilNoiseTap *tap, VeilJob *job,
                          GError **error);
/* A gate that goes on from `spent` with the same multiplier and fresh noise, with no target. */
VeilNoise *veil_noise_new_continuing(const VeilMechanism *spent, double multiplier, double delta,
                                     const VeilRandom *random, const VeilNoiseTap *tap);

/* Closes the account of what was released so far, and chooses new noise with which `plan` fits into
 * what is left of the target. The parts' epsilons and deltas are added, which is valid even if
 * `plan` was chosen from the earlier releases; a joint account would not be. */
gboolean veil_noise_replan(VeilNoise *noise, const VeilMechanism *plan, double epsilon,
                           double delta, VeilJob *job, GError **error);

void veil_noise_free(VeilNoise *noise);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilNoise, veil_noise_free)

/* Standard deviation over sensitivity. */
double veil_noise_get_multiplier(const VeilNoise *noise);

VeilMechanism veil_noise_get_spent(const VeilNoise *noise);

/* The stream from which the batches of noisy steps must be drawn: they are as secret as the noise.
 */
VeilRandom *veil_noise_get_batch_random(VeilNoise *noise);

/* Noises the sum of one batch's gradients, each of which was clipped to `clip`. */
void veil_noise_release_step(VeilNoise *noise, const VeilSampling *sampling, double clip,
                             float *sum, size_t length);

/* Noises a sum over everybody that one unit moves by at most `sensitivity`. It costs `weight`
 * plain Gaussians, and gets that much less variance. */
void veil_noise_release_sum(VeilNoise *noise, double weight, double sensitivity, float *sum,
                            size_t length);

/* As veil_noise_release_step(), with no rounding error in the sum or its noise; it takes everybody.
 * It adds whole units to `sum`, and writes what that then stands for to `noisy`. The gate must add
 * noise. */
void veil_noise_release_exact_step(VeilNoise *noise, VeilExactSum *sum, float *noisy);

typedef struct {
    double weight;     /* as in veil_noise_release_sum() */
    gboolean is_exact; /* as in veil_noise_release_exact_step() */
    gboolean is_step;  /* of training, for a tap */
} VeilPassage;

/* Noises a sum over everybody that is held in whole units. Overwrites `sum`. */
void veil_noise_release_units(VeilNoise *noise, VeilPassage passage, VeilExactSum *sum,
                              float *noisy);

/* Whether every sum so far was exact. */
gboolean veil_noise_is_exact(const VeilNoise *noise);

/* What has been spent so far. Asking changes nothing. Without noise, nothing is covered. */
VeilGuarantee veil_noise_get_guarantee(const VeilNoise *noise, VeilUnit unit, guint32 covers,
                                       guint32 not_covered);
