#include "stand-in/denoise.h"

#include "stand-in/square.h"

#include <math.h>

enum {
    SCALES = 9,
    FITTING_ROUNDS = 30,
    PROBES = 6,
    SIZES = 40,
};

/* The cells above the diagonal, row by row, are its pairs. */
typedef struct {
    const double *matrix;
    size_t size;
    size_t pair_count;
    double deviation;
} Noisy;

static void put_pairs(const double *pairs, size_t size, double *matrix)
{
    for (size_t i = 0; i < size; i++)
        for (size_t j = i + 1; j < size; j++)
            matrix[i * size + j] = matrix[j * size + i] = *pairs++;
}

static double *take_pairs(const double *matrix, size_t size)
{
    double *pairs = g_new0(double, size *size / 2 + 1);
    for (size_t i = 0, next = 0; i < size; i++)
        for (size_t j = i + 1; j < size; j++)
            pairs[next++] = matrix[i * size + j];
    return pairs;
}

/* Empirical Bayes: the true cells are a mixture of normals about 0, whose weights are fitted. */
static double *shrink_cells(const Noisy *noisy, const double *pairs)
{
    const double noise = noisy->deviation * noisy->deviation;
    double variances[SCALES];
    double weights[SCALES];
    for (int k = 0; k < SCALES; k++) {
        variances[k] = k == 0 ? 0 : pow(0.02 * pow(35, (k - 1.0) / (SCALES - 2)), 2);
        weights[k] = 1;
    }
    g_autofree double *fits = g_new(double, noisy->pair_count *SCALES + 1);
    for (size_t i = 0; i < noisy->pair_count * SCALES; i++) {
        const double variance = variances[i % SCALES] + noise;
        const double pair = pairs[i / SCALES];
        fits[i] = exp(-pair * pair / variance / 2) / sqrt(variance) + 1e-200;
    }
    double *shrunk = g_new0(double, noisy->pair_count + 1);
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        double members[SCALES] = {0};
        for (size_t i = 0; i < noisy->pair_count; i++) {
            const double *own = fits + i * SCALES;
            double total = 0;
            for (int k = 0; k < SCALES; k++)
                total += own[k] * weights[k];
            for (int k = 0; k < SCALES; k++)
                members[k] += own[k] * weights[k] / total;
            for (int k = 0; k < SCALES && round + 1 == FITTING_ROUNDS; k++)
                shrunk[i] +=
                    pairs[i] * own[k] * weights[k] / total * variances[k] / (variances[k] + noise);
        }
        for (int k = 0; k < SCALES; k++)
            weights[k] = members[k] + 0.3;
    }
    return shrunk;
}

/* The nearest sequence that never falls, by pooling neighbours. */
static void make_rising(double *values, size_t count)
{
    for (size_t last = 1; last < count; last++) {
        size_t first = last;
        double sum = values[last];
        while (first > 0 && values[first - 1] > sum / (double)(last - first + 1))
            sum += values[--first];
        for (size_t i = first; i <= last; i++)
            values[i] = sum / (double)(last - first + 1);
    }
}

/* Noise pushes eigenvalues apart, by an amount that they themselves show (Bun et al., 2016). */
static double *shrink_spectrum(const Noisy *noisy, const double *pairs)
{
    const size_t size = noisy->size;
    g_autofree double *vectors = g_memdup2(noisy->matrix, size * size * sizeof(double));
    g_autofree double *values = g_new(double, size);
    g_autofree double *shrunk = g_new(double, size);
    put_pairs(pairs, size, vectors);
    veil_square_decompose(vectors, size, values);
    const double noise = noisy->deviation * noisy->deviation;
    for (size_t i = 0; i < size; i++) {
        shrunk[i] = values[i];
        for (size_t j = 0; j < size; j++) {
            const double gap = values[i] - values[j];
            shrunk[i] -= 2 * noise * gap / (gap * gap + 0.16 * noise * (double)size);
        }
    }
    make_rising(shrunk, size);
    for (size_t i = 0; i < size; i++)
        shrunk[i] = fmax(shrunk[i], 0);
    g_autofree double *matrix = veil_square_compose(vectors, size, shrunk);
    return take_pairs(matrix, size);
}

/* How much more the first way follows the noise than the second, from small random nudges. */
static double probe_divergence(const Noisy *noisy, const double *pairs, const double *by_cells,
                               const double *by_spectrum, VeilRandom *random)
{
    const double step = 0.1 * noisy->deviation;
    g_autofree double *nudged = g_new0(double, noisy->pair_count + 1);
    double divergence = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        for (size_t i = 0; i < noisy->pair_count; i++)
            nudged[i] = pairs[i] + (veil_random_below(random, 2) == 0 ? step : -step);
        g_autofree double *first = shrink_cells(noisy, nudged);
        g_autofree double *second = shrink_spectrum(noisy, nudged);
        for (size_t i = 0; i < noisy->pair_count; i++)
            divergence +=
                (nudged[i] - pairs[i]) * (first[i] - by_cells[i] - second[i] + by_spectrum[i]);
    }
    return divergence / (step * step * PROBES);
}

/* Blends the two ways by Stein's unbiased estimate of the error. */
void veil_denoise_products(double *matrix, size_t size, double deviation, VeilRandom *random)
{
    const Noisy noisy = {matrix, size, size * (size - 1) / 2, deviation};
    g_autofree double *pairs = take_pairs(matrix, size);
    g_autofree double *by_cells = shrink_cells(&noisy, pairs);
    g_autofree double *by_spectrum = shrink_spectrum(&noisy, pairs);
    double gain =
        -deviation * deviation * probe_divergence(&noisy, pairs, by_cells, by_spectrum, random);
    double distance = 1e-12;
    for (size_t i = 0; i < noisy.pair_count; i++) {
        gain += (by_cells[i] - by_spectrum[i]) * (pairs[i] - by_spectrum[i]);
        distance += pow(by_cells[i] - by_spectrum[i], 2);
    }
    const double weight = CLAMP(gain / distance, 0, 1);
    for (size_t i = 0; i < noisy.pair_count; i++)
        pairs[i] = weight * by_cells[i] + (1 - weight) * by_spectrum[i];
    put_pairs(pairs, size, matrix);
}

/* For each direction, the share of signal in the difference, averaged over the signal's size. */
static double *find_signal_shares(const double *parts, const double *spreads, size_t size,
                                  double variance)
{
    double mean = 0;
    for (size_t i = 0; i < size; i++)
        mean += pow(fabs(spreads[i]), 1.5) / (double)size;
    double *shares = g_new0(double, size);
    double sizes[SIZES];
    double fits[SIZES];
    double best = -INFINITY;
    for (int k = 0; k < SIZES; k++) {
        sizes[k] = 1e-4 * pow(3e4, k / (SIZES - 1.0)) / mean;
        fits[k] = log(sizes[k]) / 2;
        for (size_t i = 0; i < size; i++) {
            const double total = sizes[k] * pow(fabs(spreads[i]), 1.5) + variance;
            fits[k] -= (log(total) + parts[i] * parts[i] / total) / 2;
        }
        best = fmax(best, fits[k]);
    }
    double total = 0;
    for (int k = 0; k < SIZES; k++)
        total += exp(fits[k] - best);
    for (int k = 0; k < SIZES; k++) {
        for (size_t i = 0; i < size; i++) {
            const double signal = sizes[k] * pow(fabs(spreads[i]), 1.5);
            shares[i] += exp(fits[k] - best) / total * signal / (signal + variance);
        }
    }
    return shares;
}

/* The root of Wiener's factor keeps the difference about as long as the true one. */
void veil_denoise_difference(double *difference, size_t size, double variance,
                             const double *directions, const double *spreads)
{
    g_autofree double *parts = g_new0(double, size);
    for (size_t i = 0; i < size * size; i++)
        parts[i / size] += directions[i] * difference[i % size];
    g_autofree double *shares = find_signal_shares(parts, spreads, size, variance);
    memset(difference, 0, size * sizeof *difference);
    for (size_t i = 0; i < size * size; i++)
        difference[i % size] += directions[i] * parts[i / size] * sqrt(shares[i / size]);
}
