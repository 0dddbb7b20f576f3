#include "privacy/noise.h"

#include "privacy/normal.h"

#include <math.h>

struct VeilNoise {
    double multiplier;
    double delta; /* of the whole run */
    VeilRandom *random;
    VeilRandom *batch_random;
    const VeilNoiseTap *tap;
    size_t sum_count;
    size_t exact_count;
    VeilMechanism spent; /* since the last plan */
    double spent_delta;  /* at which that is accounted */
    double earlier_epsilon;
};

double veil_sampling_get_rate(const VeilSampling *sampling)
{
    const double population =
        sampling->keys != NULL ? sampling->assumed_population : sampling->population;
    return sampling->batch >= population ? 1 : sampling->batch / population;
}

static gboolean takes_everybody(const VeilSampling *sampling)
{
    return veil_sampling_get_rate(sampling) == 1;
}

void veil_mechanism_add_steps(VeilMechanism *mechanism, const VeilSampling *sampling, guint steps)
{
    /* The accountant knows one rate and one population, so the steps of a run must agree. */
    if (takes_everybody(sampling)) {
        mechanism->gaussians += steps;
    } else if (sampling->kind == VEIL_SAMPLING_POISSON) {
        g_assert(mechanism->poisson_steps == 0 ||
                 mechanism->sampling_rate == veil_sampling_get_rate(sampling));
        mechanism->poisson_steps += steps;
        mechanism->sampling_rate = veil_sampling_get_rate(sampling);
    } else {
        g_assert(mechanism->bounded_steps == 0 ||
                 (mechanism->population == sampling->population &&
                  mechanism->batch == sampling->batch && mechanism->terms == sampling->terms));
        mechanism->bounded_steps += steps;
        mechanism->population = sampling->population;
        mechanism->batch = sampling->batch;
        mechanism->terms = sampling->terms;
    }
}

static size_t draw_by_key(const VeilSampling *sampling, VeilRandom *random, guint32 *batch)
{
    const double rate = veil_sampling_get_rate(sampling);
    const guint64 turn = veil_random_bits(random);
    size_t count = 0;
    for (guint32 example = 0; example < sampling->population; example++)
        if (veil_random_uniform_at(random, sampling->keys[sampling->key_places[example]], turn) <
            rate)
            batch[count++] = example;
    return count;
}

size_t veil_sampling_draw(const VeilSampling *sampling, VeilRandom *random, guint32 *batch)
{
    if (sampling->keys != NULL)
        return draw_by_key(sampling, random, batch);
    if (sampling->kind == VEIL_SAMPLING_POISSON && !takes_everybody(sampling))
        return veil_random_toss(random, sampling->population, sampling->batch, batch);
    for (guint32 example = 0; example < sampling->population; example++)
        batch[example] = example;
    if (takes_everybody(sampling))
        return sampling->population;
    veil_random_choose(random, batch, sampling->population, sampling->batch);
    return sampling->batch;
}

/* Every repeat of a study asks the same question, and a sampled mechanism is slow to calibrate. */
typedef struct {
    VeilMechanism plan;
    double epsilon;
    double delta;
    double multiplier;
} Calibration;

static struct {
    GMutex lock;
    size_t count;
    Calibration recent[256];
} calibrations;

static gboolean asks_the_same(const Calibration *a, const Calibration *b)
{
    return a->epsilon == b->epsilon && a->delta == b->delta &&
           a->plan.poisson_steps == b->plan.poisson_steps &&
           a->plan.sampling_rate == b->plan.sampling_rate &&
           a->plan.gaussians == b->plan.gaussians &&
           a->plan.bounded_steps == b->plan.bounded_steps &&
           a->plan.population == b->plan.population && a->plan.batch == b->plan.batch &&
           a->plan.terms == b->plan.terms;
}

static gboolean recall(Calibration *wanted)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&calibrations.lock);
    for (size_t i = 0; i < MIN(calibrations.count, G_N_ELEMENTS(calibrations.recent)); i++) {
        if (asks_the_same(&calibrations.recent[i], wanted)) {
            *wanted = calibrations.recent[i];
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean calibrate(Calibration *wanted, VeilJob *job, GError **error)
{
    if (isinf(wanted->epsilon) || recall(wanted))
        return TRUE;
    if (!veil_calibrate(&wanted->plan, wanted->epsilon, wanted->delta, job, &wanted->multiplier,
                        error))
        return FALSE;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&calibrations.lock);
    calibrations.recent[calibrations.count++ % G_N_ELEMENTS(calibrations.recent)] = *wanted;
    return TRUE;
}

VeilNoise *veil_noise_new(const VeilMechanism *plan, double epsilon, double delta,
                          const VeilRandom *random, const VeilNoiseTap *tap, VeilJob *job,
                          GError **error)
{
    Calibration calibration = {.plan = *plan, .epsilon = epsilon, .delta = delta};
    if (!calibrate(&calibration, job, error))
        return NULL;
    return veil_noise_new_continuing(&(VeilMechanism){0}, calibration.multiplier, delta, random,
                                     tap);
}

VeilNoise *veil_noise_new_continuing(const VeilMechanism *spent, double multiplier, double delta,
                                     const VeilRandom *random, const VeilNoiseTap *tap)
{
    VeilNoise *noise = g_new(VeilNoise, 1);
    *noise = (VeilNoise){
        .multiplier = multiplier,
        .delta = delta,
        .spent_delta = delta,
        .random = veil_random_new_child(random, "noise", 0),
        .batch_random = veil_random_new_child(random, "batches", 0),
        .tap = tap,
        .spent = *spent,
    };
    return noise;
}

static double count_epsilon(const VeilNoise *noise)
{
    if (noise->multiplier == 0)
        return INFINITY;
    return noise->earlier_epsilon +
           veil_account(&noise->spent, noise->multiplier, noise->spent_delta);
}

gboolean veil_noise_replan(VeilNoise *noise, const VeilMechanism *plan, double epsilon,
                           double delta, VeilJob *job, GError **error)
{
    const double margin = 1 - 1e-12; /* so that rounding cannot lift a sum above its target */
    const double earlier = count_epsilon(noise);
    g_assert(delta > noise->delta && (isinf(epsilon) || epsilon > earlier));
    Calibration calibration = {
        .plan = *plan,
        .epsilon = isinf(epsilon) ? epsilon : margin * epsilon - earlier,
        .delta = margin * delta - noise->delta,
    };
    if (!calibrate(&calibration, job, error))
        return FALSE;
    noise->multiplier = calibration.multiplier;
    noise->delta = delta;
    noise->spent = (VeilMechanism){0};
    noise->spent_delta = calibration.delta;
    noise->earlier_epsilon = earlier;
    return TRUE;
}

void veil_noise_free(VeilNoise *noise)
{
    if (noise == NULL)
        return;
    veil_random_free(noise->random);
    veil_random_free(noise->batch_random);
    g_free(noise);
}

double veil_noise_get_multiplier(const VeilNoise *noise)
{
    return noise->multiplier;
}

VeilMechanism veil_noise_get_spent(const VeilNoise *noise)
{
    return noise->spent;
}

VeilRandom *veil_noise_get_batch_random(VeilNoise *noise)
{
    return noise->batch_random;
}

/* Every noisy sum in the program goes through this function. */
static void pass(VeilNoise *noise, VeilNoisySum passing, guint64 deviation_in_units)
{
    passing.index = noise->sum_count++;
    if (noise->tap != NULL && noise->tap->before != NULL)
        noise->tap->before(&passing, noise->tap->data);
    if (passing.units != NULL)
        veil_add_rounded_normals(noise->random, deviation_in_units, passing.units, passing.length);
    else if (noise->multiplier > 0)
        veil_random_add_normals(noise->random, passing.deviation, passing.sum, passing.length);
    if (noise->tap != NULL && noise->tap->after != NULL)
        noise->tap->after(&passing, noise->tap->data);
}

static void release(VeilNoise *noise, gboolean is_step, double weight, double sensitivity,
                    float *sum, size_t length)
{
    const gboolean is_private = noise->multiplier > 0;
    g_assert(!is_private || (isfinite(sensitivity) && sensitivity > 0 && weight > 0));
    VeilNoisySum passing = {
        .is_step = is_step,
        .length = length,
        .sensitivity = sensitivity,
        .deviation = is_private ? noise->multiplier * sensitivity / sqrt(weight) : 0,
    };
    passing.sum = sum;
    pass(noise, passing, 0);
}

static void release_exactly(VeilNoise *noise, gboolean is_step, double weight, VeilExactSum *sum,
                            float *noisy)
{
    const double margin = 1 + 0x1p-50; /* more than the three roundings below can take away */
    const double deviation = ceil(noise->multiplier * VEIL_EXACT_REACH / sqrt(weight) * margin);
    g_assert(deviation >= 1 && deviation <= (double)VEIL_MAX_EXACT_DEVIATION);
    const VeilNoisySum passing = {
        .is_step = is_step,
        .units = sum->units,
        .length = sum->length,
        .sensitivity = sum->sensitivity,
        .deviation = deviation / VEIL_EXACT_REACH * sum->sensitivity,
    };
    noise->spent.gaussians += weight;
    noise->exact_count++;
    pass(noise, passing, (guint64)deviation);
    veil_exact_sum_read(sum, noisy);
}

void veil_noise_release_step(VeilNoise *noise, const VeilSampling *sampling, double clip,
                             float *sum, size_t length)
{
    /* Under fixed-size sampling an example is altered, not removed: it can swing by twice the clip.
     */
    const double reach = sampling->kind == VEIL_SAMPLING_FIXED
                             ? 2.0 * MIN(sampling->terms, sampling->population)
                             : 1;
    veil_mechanism_add_steps(&noise->spent, sampling, 1);
    release(noise, TRUE, 1, reach * clip, sum, length);
}

void veil_noise_release_sum(VeilNoise *noise, double weight, double sensitivity, float *sum,
                            size_t length)
{
    noise->spent.gaussians += weight;
    release(noise, FALSE, weight, sensitivity, sum, length);
}

void veil_noise_release_exact_step(VeilNoise *noise, VeilExactSum *sum, float *noisy)
{
    release_exactly(noise, TRUE, 1, sum, noisy);
}

void veil_noise_release_units(VeilNoise *noise, VeilPassage passage, VeilExactSum *sum,
                              float *noisy)
{
    if (passage.is_exact) {
        release_exactly(noise, passage.is_step, passage.weight, sum, noisy);
        return;
    }
    veil_exact_sum_read(sum, noisy);
    noise->spent.gaussians += passage.weight;
    release(noise, passage.is_step, passage.weight, sum->sensitivity, noisy, sum->length);
}

gboolean veil_noise_is_exact(const VeilNoise *noise)
{
    return noise->exact_count == noise->sum_count;
}

VeilGuarantee veil_noise_get_guarantee(const VeilNoise *noise, VeilUnit unit, guint32 covers,
                                       guint32 not_covered)
{
    const gboolean is_private = noise->multiplier > 0;
    return (VeilGuarantee){
        .epsilon = count_epsilon(noise),
        .delta = noise->delta,
        .unit = unit,
        .covers = is_private ? covers : 0,
        .not_covered = is_private ? not_covered : covers | not_covered,
    };
}
