#include "base/random.h"

#include "base/vector.h"

#include <math.h>
#include <sodium.h>

enum {
    BUFFER_WORDS = 128,
    LAYERS = 256
};

struct VeilRandom {
    unsigned char key[crypto_stream_chacha20_KEYBYTES];
    guint64 refills;
    size_t unused;
    guint64 buffer[BUFFER_WORDS];
};

/* Marsaglia and Tsang's ziggurat: layers of equal area under the normal density, the lowest of
 * which includes the tail. Layer i reaches out to layer_edge[i]. */
static const double tail_start = 3.6541528853610088;
static double layer_edge[LAYERS + 1];
static double layer_step[LAYERS + 1];  /* from one position to the next */
static double layer_floor[LAYERS + 1]; /* the density there */

static double density(double x)
{
    return exp(-0.5 * x * x);
}

static gpointer build_layers(G_GNUC_UNUSED gpointer unused)
{
    const double area =
        tail_start * density(tail_start) + sqrt(G_PI / 2) * erfc(tail_start / G_SQRT2);
    layer_edge[0] = area / density(tail_start);
    layer_edge[1] = tail_start;
    for (size_t i = 2; i < LAYERS; i++)
        layer_edge[i] = sqrt(-2 * log(area / layer_edge[i - 1] + density(layer_edge[i - 1])));
    layer_edge[LAYERS] = 0;
    for (size_t i = 0; i <= LAYERS; i++) {
        layer_step[i] = layer_edge[i] * 0x1p-53;
        layer_floor[i] = density(layer_edge[i]);
    }
    return NULL;
}

static VeilRandom *new_unkeyed(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, build_layers, NULL);
    return g_new0(VeilRandom, 1);
}

VeilRandom *veil_random_new(guint64 seed)
{
    const VeilRandom origin = {0};
    return veil_random_new_child(&origin, "seed", seed);
}

VeilRandom *veil_random_new_secret(void)
{
    VeilRandom *random = new_unkeyed();
    randombytes_buf(random->key, sizeof random->key);
    return random;
}

VeilRandom *veil_random_new_child(const VeilRandom *parent, const char *purpose, guint64 index)
{
    VeilRandom *child = new_unkeyed();
    const guint64 portable_index = GUINT64_TO_LE(index);
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, parent->key, sizeof parent->key, sizeof child->key);
    crypto_generichash_update(&hash, (const unsigned char *)&portable_index, sizeof portable_index);
    crypto_generichash_update(&hash, (const unsigned char *)purpose, strlen(purpose));
    crypto_generichash_final(&hash, child->key, sizeof child->key);
    sodium_memzero(&hash, sizeof hash);
    return child;
}

void veil_random_free(VeilRandom *random)
{
    if (random == NULL)
        return;
    sodium_memzero(random, sizeof *random);
    g_free(random);
}

static void refill(VeilRandom *random)
{
    const guint64 nonce = GUINT64_TO_LE(random->refills);
    crypto_stream_chacha20((unsigned char *)random->buffer, sizeof random->buffer,
                           (const unsigned char *)&nonce, random->key);
    random->refills++;
    random->unused = BUFFER_WORDS;
}

static inline guint64 draw_bits(VeilRandom *random)
{
    if (G_UNLIKELY(random->unused == 0))
        refill(random);
    random->unused--;
    return GUINT64_FROM_LE(random->buffer[random->unused]);
}

guint64 veil_random_bits(VeilRandom *random)
{
    return draw_bits(random);
}

double veil_random_uniform(VeilRandom *random)
{
    return (double)(draw_bits(random) >> 11) * 0x1p-53;
}

double veil_random_uniform_at(const VeilRandom *random, guint64 item, guint64 turn)
{
    const guint64 place[] = {GUINT64_TO_LE(item), GUINT64_TO_LE(turn)};
    guint64 bits = 0;
    crypto_shorthash((unsigned char *)&bits, (const unsigned char *)place, sizeof place,
                     random->key);
    return (double)(GUINT64_FROM_LE(bits) >> 11) * 0x1p-53;
}

/* Lemire's multiply-and-reject method. */
static inline guint32 draw_below(VeilRandom *random, guint32 bound)
{
    for (;;) {
        const guint64 product = (draw_bits(random) >> 32) * bound;
        const guint32 low = (guint32)product;
        if (low >= bound || low >= (0U - bound) % bound)
            return (guint32)(product >> 32);
    }
}

guint32 veil_random_below(VeilRandom *random, guint32 bound)
{
    g_assert(bound > 0);
    return draw_below(random, bound);
}

size_t veil_random_toss(VeilRandom *random, guint32 count, guint32 expected, guint32 *chosen)
{
    size_t found = 0;
    for (guint32 item = 0; item < count; item++) {
        chosen[found] = item;
        found += draw_below(random, count) < expected;
    }
    return found;
}

static double draw_tail(VeilRandom *random)
{
    for (;;) {
        const double beyond = -log1p(-veil_random_uniform(random)) / tail_start;
        if (-2 * log1p(-veil_random_uniform(random)) >= beyond * beyond)
            return tail_start + beyond;
    }
}

/* For a point outside the part of its layer that lies wholly under the curve. */
static gboolean accept_at_edge(VeilRandom *random, size_t layer, double *x)
{
    if (layer == 0) {
        *x = copysign(draw_tail(random), *x);
        return TRUE;
    }
    const double bottom = layer_floor[layer];
    const double top = layer_floor[layer + 1];
    return bottom + veil_random_uniform(random) * (top - bottom) < density(*x);
}

/* The low bits pick the layer; the top 53, which do not overlap them, the position in it. Returns
 * whether the point lies where the layer is wholly under the curve. */
static inline gboolean place_point(guint64 bits, double *x)
{
    const size_t layer = bits % LAYERS;
    const gint64 position = (gint64)((bits >> 10) | 1) - ((gint64)1 << 53);
    *x = (double)position * layer_step[layer];
    return fabs(*x) < layer_edge[layer + 1];
}

double veil_random_normal(VeilRandom *random)
{
    for (;;) {
        const guint64 bits = draw_bits(random);
        double x = 0;
        if (place_point(bits, &x) || accept_at_edge(random, bits % LAYERS, &x))
            return x;
    }
}

/* Just what veil_random_normal() would draw, in runs that need neither a refill nor an edge. */
static void draw_normals(VeilRandom *random, double *normals, size_t count)
{
    const double *const end = normals + count;
    while (normals < end) {
        const guint64 *word = random->buffer + random->unused;
        const double *const run_end = normals + MIN(random->unused, (size_t)(end - normals));
        for (; normals < run_end && place_point(GUINT64_FROM_LE(word[-1]), normals); word--)
            normals++;
        random->unused = (size_t)(word - random->buffer);
        if (normals < end)
            *normals++ = veil_random_normal(random);
    }
}

VEIL_VECTORISED void veil_random_add_normals(VeilRandom *random, double deviation, float *values,
                                             size_t count)
{
    double normals[4 * BUFFER_WORDS];
    for (size_t done = 0; done < count; done += G_N_ELEMENTS(normals)) {
        const size_t run = MIN(G_N_ELEMENTS(normals), count - done);
        draw_normals(random, normals, run);
        for (size_t i = 0; i < run; i++)
            values[done + i] = (float)(values[done + i] + deviation * normals[i]);
    }
}

void veil_random_choose(VeilRandom *random, guint32 *items, size_t length, size_t count)
{
    g_assert(count <= length);
    for (size_t i = 0; i < count; i++) {
        const size_t other = i + veil_random_below(random, (guint32)(length - i));
        const guint32 chosen = items[other];
        items[other] = items[i];
        items[i] = chosen;
    }
}

guint32 *veil_random_permutation(VeilRandom *random, size_t length)
{
    guint32 *order = g_new(guint32, length);
    for (size_t i = 0; i < length; i++)
        order[i] = (guint32)i;
    veil_random_choose(random, order, length, length);
    return order;
}
