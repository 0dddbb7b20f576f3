/* ChaCha20 random streams. A stream belongs to one thread; give each piece of work a child. */
#pragma once

#include <glib.h>

typedef struct VeilRandom VeilRandom;

/* The same seed always gives the same stream, so whoever knows it can remove any noise drawn. */
VeilRandom *veil_random_new(guint64 seed);

/* Keyed by the operating system. Nothing can repeat it. */
VeilRandom *veil_random_new_secret(void);

/* An independent stream that depends only on the parent's key, `purpose` and `index`: not on how
 * much the parent has drawn, so several threads may derive children at once. */
VeilRandom *veil_random_new_child(const VeilRandom *parent, const char *purpose, guint64 index);

void veil_random_free(VeilRandom *random);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilRandom, veil_random_free)

guint64 veil_random_bits(VeilRandom *random);

/* Uniform in [0, 1). */
double veil_random_uniform(VeilRandom *random);

/* Uniform in [0, 1), and independent for each pair of numbers. It draws nothing from the stream, so
 * one item's coin does not depend on which other items there are. */
double veil_random_uniform_at(const VeilRandom *random, guint64 item, guint64 turn);

/* Exactly uniform among 0 .. bound - 1. */
guint32 veil_random_below(VeilRandom *random, guint32 bound);

/* Takes each number below `count` with a chance of exactly `expected` / `count`, and returns how
 * many it took. `chosen` needs room for all. */
size_t veil_random_toss(VeilRandom *random, guint32 count, guint32 expected, guint32 *chosen);

/* Standard normal. */
double veil_random_normal(VeilRandom *random);

/* Adds normal noise to each value. Draws and sums are in double precision. */
void veil_random_add_normals(VeilRandom *random, double deviation, float *values, size_t count);

/* Moves a uniform sample of `count` items, in random order, to the front. */
void veil_random_choose(VeilRandom *random, guint32 *items, size_t length, size_t count);

/* 0 .. length - 1 in random order. The caller frees it. */
guint32 *veil_random_permutation(VeilRandom *random, size_t length);
