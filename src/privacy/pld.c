/* The losses of the steps add up, so their distributions are convolved: one Fourier transform for
 * each part of the run, raised to the power of its steps. The convolution is circular, over a
 * window that Chernoff's bound shows to hold nearly all of the sum. What lies below the window
 * wraps round to a higher loss, which is safe; what lies above it is charged to delta. */
#include "privacy/pld.h"

#include "privacy/fourier.h"
#include "privacy/overlap.h"
#include "privacy/step-loss.h"

#include <float.h>
#include <math.h>

#define LEAST_DELTA 1e-9
#define LEAST_NOISE 1e-3
#define MOST_NOISE 1e9
#define LEAST_RATE 1e-12
/* Each tail that is cut off costs this share of delta. */
#define TAIL_SHARE 1e-6
#define COARSE_BITS_SPARED 3

/* Steps that are all alike. */
typedef struct {
    GArray *kinds;
    guint steps;
    VeilStepLoss loss;
} Part;

typedef struct {
    Part parts[3];
    guint part_count;
    double steps;
    double tail;

    /* The window: 2^bits losses, of which the least is first * spacing. */
    guint bits;
    double spacing;
    gint64 first;
} Run;

static void run_clear(Run *run)
{
    for (guint i = 0; i < run->part_count; i++) {
        g_array_unref(run->parts[i].kinds);
        veil_step_loss_clear(&run->parts[i].loss);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static GArray *add_part(Run *run, guint steps)
{
    Part *part = &run->parts[run->part_count++];
    *part = (Part){.kinds = g_array_new(FALSE, FALSE, sizeof(VeilStepKind)), .steps = steps};
    run->steps += steps;
    return part->kinds;
}

static void add_parts(Run *run, const VeilMechanism *mechanism, double noise, gboolean row_is_added)
{
    if (mechanism->gaussians > 0) {
        const VeilStepKind kind = {1, sqrt(mechanism->gaussians) / noise, 1, FALSE};
        g_array_append_vals(add_part(run, 1), &kind, 1);
    }
    if (mechanism->poisson_steps > 0) {
        const double rate = fmax(mechanism->sampling_rate, LEAST_RATE);
        const VeilStepKind kind = {1, 1 / noise, rate, row_is_added && rate < 1};
        g_array_append_vals(add_part(run, mechanism->poisson_steps), &kind, 1);
    }
    if (mechanism->bounded_steps > 0) {
        /* Revealing each batch's overlap can only help the attack, and leaves a Gaussian. */
        GArray *kinds = add_part(run, mechanism->bounded_steps);
        g_autoptr(GArray) overlaps = veil_overlaps_new(mechanism);
        for (guint i = 0; i < overlaps->len; i++) {
            const VeilOverlap *overlap = &g_array_index(overlaps, VeilOverlap, i);
            const VeilStepKind kind = {exp(overlap->log_chance), overlap->share / noise, 1, FALSE};
            g_array_append_val(kinds, kind);
        }
    }
}

/* Chernoff's bound: `side` (1 or -1) times the total loss passes this with a chance below the
 * tail. Every slope gives such a bound, and the bounds fall and then rise as the slope shrinks. */
static double window_end(const Run *run, double side)
{
    double best = INFINITY;
    double slope = 8 / run->spacing;
    for (int i = 0; i < 80; i++) {
        double moment = 0;
        for (const Part *part = run->parts; part < run->parts + run->part_count; part++)
            moment += part->steps * veil_step_loss_moment(&part->loss, side * slope);
        const double end = (moment - log(run->tail)) / slope;
        if (end > best)
            break;
        best = end;
        slope /= 1.5;
    }
    return best;
}

/* Finds a spacing at which the total loss just fits the window, so that small and large epsilons
 * are equally accurate. A coarse grid, which is cheap, gives the first estimate. */
static gboolean fit_grid(Run *run, VeilJob *job)
{
    const double length = exp2(run->bits);
    const double step_tail = run->tail / run->steps;
    double widest = 1e-12;
    for (const Part *part = run->parts; part < run->parts + run->part_count; part++)
        widest = fmax(widest, veil_step_loss_width(part->kinds, step_tail));

    run->spacing = fmax(widest / 512, 1e-9);
    for (int attempt = 0; attempt < 12; attempt++) {
        for (Part *part = run->parts; part < run->parts + run->part_count; part++) {
            veil_step_loss_clear(&part->loss);
            if (!veil_step_loss_init(&part->loss, part->kinds, step_tail, run->spacing, job))
                return FALSE;
        }
        const double low = -window_end(run, -1);
        const double high = window_end(run, 1);
        const double needed = fmax(fmax(high - low, widest), 1e-3 * fabs(high)) / (length - 2);
        if (needed <= run->spacing && (needed > 0.8 * run->spacing || attempt >= 4)) {
            run->first = (gint64)floor(low / run->spacing);
            return TRUE;
        }
        run->spacing = 1.05 * needed;
    }
    return FALSE;
}

static size_t position_of(gint64 index, const VeilSignal *signal)
{
    return (size_t)index & (signal->length - 1);
}

static void multiply_by_part(VeilSignal *total, const Part *part)
{
    g_autoptr(VeilSignal) step = veil_signal_new(total->bits);
    for (size_t i = 0; i < part->loss.length; i++)
        step->values[position_of(part->loss.first + (gint64)i, step)] += part->loss.chances[i];
    veil_signal_to_spectrum(step);

    /* Most terms vanish when raised to the power, and are not worth computing. */
    const double vanishing = exp(-140.0 / part->steps);
    for (size_t i = 0; i <= total->length / 2; i++) {
        const double complex term = step->spectrum[i];
        const double square = creal(term) * creal(term) + cimag(term) * cimag(term);
        if (square < vanishing || total->spectrum[i] == 0)
            total->spectrum[i] = 0;
        else
            total->spectrum[i] *= cexp(part->steps * (log(square) / 2 + I * carg(term)));
    }
}

/* Walks down from the greatest loss until E[max(0, 1 - e^(epsilon - loss))] reaches `allowed`. */
static double read_epsilon(const Run *run, const VeilSignal *total, double allowed)
{
    const double gap = -expm1(-run->spacing);
    double above = 0;
    double delta = 0;
    for (gint64 i = run->first + (gint64)total->length - 1; i > run->first; i--) {
        const double chance = total->values[position_of(i, total)];
        above += chance > 0 ? chance : 0;
        const double next = delta + gap * (above - delta);
        if (next > allowed)
            return i * run->spacing + log1p((delta - allowed) / (above - delta));
        delta = next;
    }
    return run->first * run->spacing;
}

static double epsilon_one_way(const VeilMechanism *mechanism, double noise, double delta,
                              gboolean row_is_added, guint bits_spared, VeilJob *job)
{
    if (delta < LEAST_DELTA || noise > MOST_NOISE ||
        !(noise >= LEAST_NOISE * sqrt(fmax(1, mechanism->gaussians))))
        return INFINITY;

    g_auto(Run) run = {.tail = TAIL_SHARE * delta};
    add_parts(&run, mechanism, noise, row_is_added);
    if (run.part_count == 0)
        return 0;

    /* A power multiplies the transform's rounding error by the number of steps. */
    const double rounding = 16 * DBL_EPSILON * (run.steps + 64);
    /* The grid's error grows with the steps too. This keeps 50 points to a step's deviation. */
    run.bits = MIN(g_bit_storage((gulong)fmax(8000, 900 * sqrt(run.steps))), VEIL_MAX_SIGNAL_BITS) -
               bits_spared;
    if (rounding > delta / 2 || !fit_grid(&run, job))
        return INFINITY;

    g_autoptr(VeilSignal) total = veil_signal_new(run.bits);
    for (size_t i = 0; i <= total->length / 2; i++)
        total->spectrum[i] = 1.0 / total->length;
    double allowed = delta - run.tail - rounding;
    for (const Part *part = run.parts; part < run.parts + run.part_count; part++) {
        if (!veil_job_check(job, NULL))
            return INFINITY;
        multiply_by_part(total, part);
        allowed -= part->steps * part->loss.unbounded;
    }
    veil_signal_to_values(total);
    return fmax(0, read_epsilon(&run, total, allowed) + rounding);
}

double veil_pld_estimate(const VeilMechanism *mechanism, double noise, double delta, VeilJob *job)
{
    return epsilon_one_way(mechanism, noise, delta, FALSE, COARSE_BITS_SPARED, job);
}

double veil_pld_epsilon(const VeilMechanism *mechanism, double noise, double delta, VeilJob *job)
{
    /* Only Poisson sampling makes adding a row differ from removing one. */
    const double removal = epsilon_one_way(mechanism, noise, delta, FALSE, 0, job);
    if (mechanism->poisson_steps == 0 || isinf(removal))
        return removal;
    /* A coarse grid gives an upper bound too, and mostly shows that adding costs less. */
    if (epsilon_one_way(mechanism, noise, delta, TRUE, COARSE_BITS_SPARED, job) <= removal)
        return removal;
    return fmax(removal, epsilon_one_way(mechanism, noise, delta, TRUE, 0, job));
}
