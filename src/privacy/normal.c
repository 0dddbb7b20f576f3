/* A normal's size is k + x, with k whole and x in (0, 1). Uniform numbers such as x are never held
 * in full: a digit is drawn only when a comparison needs it. The digits are in base twice the
 * deviation, so the first digit of x says how the deviation times x rounds. */
#include "privacy/normal.h"

typedef struct {
    guint64 *digits;
    size_t count; /* 0 makes it a fresh number */
    size_t room;
} Uniform;

typedef struct {
    VeilRandom *random;
    guint64 base;
    guint64 mask; /* of the bits that a digit needs */
    Uniform fraction;
    Uniform falling[2]; /* the latest two of a run */
    Uniform coin;
} Sampler;

static guint64 get_digit(const Sampler *sampler, Uniform *number, size_t place)
{
    while (number->count <= place) {
        if (number->count == number->room) {
            number->room = 2 * number->room + 1;
            number->digits = g_renew(guint64, number->digits, number->room);
        }
        const guint64 digit = veil_random_bits(sampler->random) & sampler->mask;
        if (digit < sampler->base)
            number->digits[number->count++] = digit;
    }
    return number->digits[place];
}

/* Makes `fresh` a new uniform number, and says whether it is below `bound`. */
static gboolean draw_below(const Sampler *sampler, Uniform *fresh, Uniform *bound)
{
    fresh->count = 0;
    for (size_t place = 0;; place++) {
        const guint64 own = get_digit(sampler, fresh, place);
        const guint64 other = get_digit(sampler, bound, place);
        if (own != other)
            return own < other;
    }
}

/* Both trials below make a run that reaches length n with the chance tⁿ / n!. Its length is then
 * even with the chance exp(-t). Here t is 1/2. */
static gboolean pass_half(VeilRandom *random)
{
    guint32 length = 0;
    while (veil_random_below(random, 2 * (length + 1)) == 0)
        length++;
    return length % 2 == 0;
}

/* Here t is x (2k + x) / (2k + 2): numbers fall from x, and each must also win a coin. */
static gboolean pass_fraction(Sampler *sampler, guint32 k)
{
    Uniform *bound = &sampler->fraction;
    for (guint32 length = 0;; length++) {
        Uniform *next = &sampler->falling[length % 2];
        if (!draw_below(sampler, next, bound))
            return length % 2 == 0;
        const guint32 face = veil_random_below(sampler->random, 2 * k + 2);
        if (face == 0 || (face == 1 && !draw_below(sampler, &sampler->coin, &sampler->fraction)))
            return length % 2 == 0;
        bound = next;
    }
}

/* Proposes k with a chance in proportion to exp(-k / 2), and keeps k and x with the chance
 * exp(-k (k - 1) / 2) exp(-x (2k + x) / 2). The product is exp(-(k + x)² / 2). */
static gboolean try_size(Sampler *sampler, guint32 *whole)
{
    guint32 k = 0;
    while (pass_half(sampler->random))
        k++;
    for (guint64 trial = k; trial < (guint64)k * k; trial++)
        if (!pass_half(sampler->random))
            return FALSE;
    sampler->fraction.count = 0;
    for (guint32 trial = 0; trial <= k; trial++)
        if (!pass_fraction(sampler, k))
            return FALSE;
    *whole = k;
    return TRUE;
}

void veil_add_rounded_normals(VeilRandom *random, guint64 deviation, gint64 *values, size_t count)
{
    g_assert(deviation >= 1 && deviation <= VEIL_MAX_EXACT_DEVIATION);
    Sampler sampler = {.random = random, .base = 2 * deviation};
    while (sampler.mask < sampler.base - 1)
        sampler.mask = 2 * sampler.mask + 1;
    for (size_t i = 0; i < count; i++) {
        guint32 k = 0;
        while (!try_size(&sampler, &k))
            continue;
        const guint64 size = deviation * k + (get_digit(&sampler, &sampler.fraction, 0) + 1) / 2;
        values[i] = (gint64)((guint64)values[i] + (veil_random_bits(random) & 1 ? size : -size));
    }
    g_free(sampler.fraction.digits);
    g_free(sampler.falling[0].digits);
    g_free(sampler.falling[1].digits);
    g_free(sampler.coin.digits);
}
