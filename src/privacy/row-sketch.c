/* A Bloom filter of all the rows, and a bottom-k sample of those that occur once. One file's sample
 * is looked up in the other's filter, so their sizes may differ by any factor.
 *
 * Both are as coarse as the test allows. The filter has one hash function and a false-positive rate
 * of one in eight, so it tells little of any one row; only many rows together are evidence. */
#include "privacy/row-sketch.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARK_BITS = 24, /* all that is used of a row's hash; enough to look it up among a million */
    MAX_SAMPLE = 64,
};

/* Generous, since a false alarm can be overridden and a miss understates a total. */
#define FALSE_ALARM 1e-4

/* As it is stored, in little-endian words. The sample and the filter follow. */
typedef struct {
    guint32 rows;
    guint32 repeated; /* the rows that have a duplicate */
    guint32 digest;
    guint32 sample_count;
} Head;

struct VeilRowSketch {
    Head head;
    guint32 sample[MAX_SAMPLE];
    gsize filter_size; /* a byte for each different row */
    guint8 filter[];
};

/* The sample holds the lowest marks, so they are mixed again (SplitMix64) to spread out. */
static guint64 find_bit(const VeilRowSketch *sketch, guint64 mark)
{
    mark = (mark ^ (mark >> 30)) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
    mark = (mark ^ (mark >> 27)) * G_GUINT64_CONSTANT(0x94d049bb133111eb);
    return (mark ^ (mark >> 31)) % (8 * (guint64)sketch->filter_size);
}

/* ---- Making one ---- */

static VeilRowSketch *allocate(gsize filter_size)
{
    VeilRowSketch *sketch = g_malloc0(sizeof *sketch + filter_size);
    sketch->filter_size = filter_size;
    return sketch;
}

static int compare_hashes(const void *a, const void *b)
{
    const guint64 first = *(const guint64 *)a;
    const guint64 second = *(const guint64 *)b;
    return (first > second) - (first < second);
}

/* Not a sum, since the sums of two files would differ by the hash of a row that only one has. */
static guint32 make_digest(const guint64 *sorted, gsize count)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (gsize i = 0; i < count; i++) {
        const guint64 hash = GUINT64_TO_LE(sorted[i]);
        g_checksum_update(checksum, (const guchar *)&hash, sizeof hash);
    }
    guint32 words[8];
    gsize length = sizeof words;
    g_checksum_get_digest(checksum, (guint8 *)words, &length);
    return GUINT32_FROM_LE(words[0]);
}

VeilRowSketch *veil_row_sketch_new(const guint64 *row_hashes, gsize count)
{
    g_assert(count <= G_MAXUINT32);
    g_autofree guint64 *sorted = g_memdup2(row_hashes, count * sizeof *row_hashes);
    if (count > 0)
        qsort(sorted, count, sizeof *sorted, compare_hashes);
    gsize different = 1;
    for (gsize i = 1; i < count; i++)
        different += sorted[i] != sorted[i - 1];

    VeilRowSketch *sketch = allocate(different);
    Head *head = &sketch->head;
    *head = (Head){.rows = (guint32)count, .digest = make_digest(sorted, count)};
    for (gsize i = 0; i < count; i++) {
        const guint32 mark = (guint32)(sorted[i] >> (64 - MARK_BITS));
        const guint64 bit = find_bit(sketch, mark);
        sketch->filter[bit / 8] |= 1U << bit % 8;
        if ((i > 0 && sorted[i] == sorted[i - 1]) || (i + 1 < count && sorted[i] == sorted[i + 1]))
            head->repeated++;
        else if (head->sample_count < MAX_SAMPLE)
            sketch->sample[head->sample_count++] = mark;
    }
    return sketch;
}

void veil_row_sketch_free(VeilRowSketch *sketch)
{
    g_free(sketch);
}

/* ---- Comparing two ---- */

/* The share of a file's rows that have a duplicate is the chance that a new patient's row is
 * already there (Good–Turing). Three standard errors are added. */
static double bound_twins(const Head *head)
{
    return (head->repeated + 3 * sqrt(head->repeated + 1.0)) / head->rows;
}

/* The chance that the filter of `whole` says yes to a row of `part`, if their patients differ. */
static double find_chance(const VeilRowSketch *part, const VeilRowSketch *whole)
{
    gsize set = 0;
    for (gsize i = 0; i < whole->filter_size; i++)
        set += (gsize)__builtin_popcount(whole->filter[i]);
    const double size = (double)whole->filter_size;
    const double blur = (double)set / (8 * size) + ldexp(size, -MARK_BITS);

    /* Either file shows how often rows coincide, and one may have copies for another reason. */
    const double growth = fmax((double)whole->head.rows / part->head.rows, 1);
    const double twins = fmin(bound_twins(&whole->head), growth * bound_twins(&part->head));
    return 1 - fmax(1 - blur, 0) * fmax(1 - twins, 0);
}

/* The chance of at least `hits` in `trials`. */
static double binomial_tail(guint hits, guint trials, double chance)
{
    double tail = 0;
    double ways = 1;
    for (guint misses = 0; misses <= trials - hits; misses++) {
        tail += ways * pow(chance, trials - misses) * pow(1 - chance, misses);
        ways *= (double)(trials - misses) / (misses + 1);
    }
    return tail;
}

static gboolean is_within(const VeilRowSketch *part, const VeilRowSketch *whole)
{
    const guint trials = part->head.sample_count;
    if (trials == 0 || whole->head.rows == 0)
        return FALSE;
    guint hits = 0;
    for (guint i = 0; i < trials; i++) {
        const guint64 bit = find_bit(whole, part->sample[i]);
        hits += whole->filter[bit / 8] >> bit % 8 & 1;
    }
    /* Half must match: unrelated files that both number their rows from 1 share many by chance. */
    const double chance = find_chance(part, whole);
    return hits >= trials * (1 + chance) / 2 && binomial_tail(hits, trials, chance) <= FALSE_ALARM;
}

gboolean veil_row_sketch_equal(const VeilRowSketch *a, const VeilRowSketch *b)
{
    return a->head.rows == b->head.rows && a->head.digest == b->head.digest;
}

gboolean veil_row_sketch_matches(const VeilRowSketch *a, const VeilRowSketch *b)
{
    return veil_row_sketch_equal(a, b) || is_within(a, b) || is_within(b, a);
}

/* ---- Storing one ---- */

static void put_word(GByteArray *bytes, guint32 word)
{
    const guint32 stored = GUINT32_TO_LE(word);
    g_byte_array_append(bytes, (const guint8 *)&stored, sizeof stored);
}

static guint32 get_word(const guint8 *bytes, gsize index)
{
    guint32 stored = 0;
    memcpy(&stored, bytes + index * sizeof stored, sizeof stored);
    return GUINT32_FROM_LE(stored);
}

GBytes *veil_row_sketch_to_bytes(const VeilRowSketch *sketch)
{
    GByteArray *bytes = g_byte_array_new();
    put_word(bytes, sketch->head.rows);
    put_word(bytes, sketch->head.repeated);
    put_word(bytes, sketch->head.digest);
    put_word(bytes, sketch->head.sample_count);
    for (guint i = 0; i < sketch->head.sample_count; i++)
        put_word(bytes, sketch->sample[i]);
    g_byte_array_append(bytes, sketch->filter, (guint)sketch->filter_size);
    return g_byte_array_free_to_bytes(bytes);
}

VeilRowSketch *veil_row_sketch_from_bytes(GBytes *bytes)
{
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (size < sizeof(Head))
        return NULL;
    const Head head = {get_word(data, 0), get_word(data, 1), get_word(data, 2), get_word(data, 3)};
    if (head.repeated > head.rows ||
        head.sample_count != MIN(head.rows - head.repeated, MAX_SAMPLE))
        return NULL;
    const gsize start = sizeof head + head.sample_count * sizeof(guint32);
    if (size <= start || size - start < head.rows - head.repeated ||
        size - start > MAX(head.rows, 1))
        return NULL;
    VeilRowSketch *sketch = allocate(size - start);
    sketch->head = head;
    for (guint i = 0; i < head.sample_count; i++)
        sketch->sample[i] = get_word(data + sizeof head, i);
    memcpy(sketch->filter, data + start, sketch->filter_size);
    return sketch;
}
