/* A first run records its sums. A second, on a neighbouring input, is handed the first one's noisy
 * sums in place of its own, so that each of its exact sums differs by the one change alone. */
#pragma once

#include "privacy/noise.h"

#include <math.h>

enum {
    CODE_WIDTH = 16 /* of gap's sums over neighbours */
};

typedef struct {
    GPtrArray *exact; /* GBytes */
    GPtrArray *noisy;
    gboolean is_replaying;
    guint32 patient_count; /* of the first run */
    guint32 hidden_row;    /* of sums over neighbours: a node's own row is not covered */
    guint replayed;        /* sums */
    guint moved;           /* those that moved by more than rounding */
    double worst;          /* movement over sensitivity */
    double worst_hop;      /* the same, of the sums over neighbours alone */
    double strength;       /* the sum of (sensitivity / deviation)² */
} Replay;

static inline GBytes *copy_sum(const VeilNoisySum *sum)
{
    return sum->units != NULL ? g_bytes_new(sum->units, sum->length * sizeof(gint64))
                              : g_bytes_new(sum->sum, sum->length * sizeof(float));
}

/* An exact sum is held to its sensitivity here, in whole numbers and with no tolerance. */
static inline double measure_units(const VeilNoisySum *sum, GBytes *earlier)
{
    g_assert_cmpuint(g_bytes_get_size(earlier), ==, sum->length * sizeof(gint64));
    const gint64 *recorded = g_bytes_get_data(earlier, NULL);
    gint64 square = 0;
    for (size_t i = 0; i < sum->length; i++) {
        const gint64 moved = sum->units[i] - recorded[i];
        g_assert_cmpint(ABS(moved), <=, VEIL_EXACT_REACH);
        square += moved * moved;
        g_assert_cmpint(square, <=, (VEIL_EXACT_REACH)*VEIL_EXACT_REACH);
    }
    return sqrt((double)square) / VEIL_EXACT_REACH;
}

static inline double measure_floats(const VeilNoisySum *sum, GBytes *earlier, Replay *replay)
{
    gsize size = 0;
    const float *recorded = g_bytes_get_data(earlier, &size);
    const size_t length = size / sizeof(float);
    /* Only a sum over neighbours may grow, by the row of a patient added at the end. */
    const gboolean has_rows = length == (size_t)replay->patient_count * CODE_WIDTH;
    g_assert_true(sum->length == length || (has_rows && sum->length == length + CODE_WIDTH));
    double square = 0;
    for (size_t i = 0; i < length; i++)
        if (!has_rows || i / CODE_WIDTH != replay->hidden_row)
            square += pow(sum->sum[i] - recorded[i], 2);
    g_assert_true(isfinite(square));
    const double movement = sqrt(square) / sum->sensitivity;
    if (has_rows)
        replay->worst_hop = fmax(replay->worst_hop, movement);
    return movement;
}

static inline void before_noise(const VeilNoisySum *sum, gpointer data)
{
    Replay *replay = data;
    if (!replay->is_replaying) {
        g_ptr_array_add(replay->exact, copy_sum(sum));
        replay->strength += pow(sum->sensitivity / sum->deviation, 2);
        return;
    }
    g_assert_cmpuint(sum->index, <, replay->exact->len);
    GBytes *earlier = replay->exact->pdata[sum->index];
    const double movement =
        sum->units != NULL ? measure_units(sum, earlier) : measure_floats(sum, earlier, replay);
    replay->replayed++;
    replay->moved += movement > 1e-3;
    replay->worst = fmax(replay->worst, movement);
}

static inline void after_noise(const VeilNoisySum *sum, gpointer data)
{
    Replay *replay = data;
    if (!replay->is_replaying) {
        g_ptr_array_add(replay->noisy, copy_sum(sum));
        return;
    }
    GBytes *recorded = replay->noisy->pdata[sum->index];
    memcpy(sum->units != NULL ? (void *)sum->units : sum->sum, g_bytes_get_data(recorded, NULL),
           g_bytes_get_size(recorded));
}

static inline Replay new_replay(guint32 patient_count, guint32 hidden_row)
{
    return (Replay){.exact = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                    .noisy = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                    .patient_count = patient_count,
                    .hidden_row = hidden_row};
}

static inline void clear_replay(Replay *replay)
{
    g_ptr_array_unref(replay->exact);
    g_ptr_array_unref(replay->noisy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, clear_replay)
