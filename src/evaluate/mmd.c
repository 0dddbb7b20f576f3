#include "evaluate/mmd.h"

#include "base/vector.h"

#include <math.h>

/* Sums that cancel leave rounding errors far below this. */
#define NEGLIGIBLE 1e-14

static const double bandwidths[VEIL_TRAIT_COUNT] = {1, 0.1, 30, 1, 1};

/* One trait's distinct vectors, each with the summed weights of the graphs that have it. */
typedef struct {
    GPtrArray *vectors;
    double bandwidth;
    size_t count;
    double *weights;
    double *terms; /* each vector's part of each comparison, so that threads keep a fixed order */
} Form;

VEIL_VECTORISED static double half_distance(const VeilTraitVector *a, const VeilTraitVector *b)
{
    const VeilTraitVector *longer = a->length > b->length ? a : b;
    const size_t shared = MIN(a->length, b->length);
    double lanes[8] = {0};
    size_t i = 0;
    for (; i + 8 <= shared; i += 8)
        for (size_t lane = 0; lane < 8; lane++)
            lanes[lane] += fabs(a->values[i + lane] - b->values[i + lane]);
    double sum = 0;
    for (; i < shared; i++)
        sum += fabs(a->values[i] - b->values[i]);
    for (; i < longer->length; i++)
        sum += fabs(longer->values[i]);
    for (size_t lane = 0; lane < 8; lane++)
        sum += lanes[lane];
    return sum / 2;
}

static guint hash_vector(gconstpointer key)
{
    const VeilTraitVector *vector = key;
    guint hash = 0;
    for (size_t i = 0; i < vector->length; i++)
        hash = 31 * hash + (guint)fmod(fabs(vector->values[i]) * 1e6, G_MAXUINT);
    return hash;
}

static gboolean vectors_equal(gconstpointer a, gconstpointer b)
{
    return half_distance(a, b) == 0;
}

static void merge_equal_vectors(Form *form, const GPtrArray *graphs, const double *weights,
                                VeilTrait trait)
{
    g_autoptr(GHashTable) places = g_hash_table_new(hash_vector, vectors_equal);
    for (size_t i = 0; i < graphs->len; i++) {
        VeilGraphProfile *profile = graphs->pdata[i];
        VeilTraitVector *vector = &profile->traits[trait];
        double *sums = g_hash_table_lookup(places, vector);
        if (sums == NULL) {
            sums = form->weights + form->vectors->len * form->count;
            g_hash_table_insert(places, vector, sums);
            g_ptr_array_add(form->vectors, vector);
        }
        for (size_t c = 0; c < form->count; c++)
            sums[c] += weights[i * form->count + c];
    }
}

static gboolean add_terms(VeilJob *job, size_t index, gpointer data, GError **error)
{
    const Form *form = data;
    const size_t count = form->count;
    double *restrict terms = form->terms + index * count;
    for (size_t other = 0; other < index; other++) {
        const double distance =
            half_distance(form->vectors->pdata[index], form->vectors->pdata[other]) /
            form->bandwidth;
        const double kernel = exp(-distance * distance / 2);
        for (size_t c = 0; c < count; c++)
            terms[c] += kernel * form->weights[other * count + c];
    }
    const double *own = form->weights + index * count;
    for (size_t c = 0; c < count; c++)
        terms[c] = own[c] * (2 * terms[c] + own[c]);
    const double length = form->vectors->len;
    veil_job_advance(job, (2 * (double)index + 1) / (length * length * VEIL_TRAIT_COUNT));
    return veil_job_check(job, error);
}

gboolean veil_mmd_weighted(const GPtrArray *graphs, const double *weights, size_t count,
                           VeilMmd *mmds, VeilJob *job, GError **error)
{
    for (VeilTrait trait = 0; trait < VEIL_TRAIT_COUNT; trait++) {
        g_autoptr(GPtrArray) vectors = g_ptr_array_new();
        g_autofree double *merged = g_new0(double, graphs->len *count);
        g_autofree double *terms = g_new0(double, graphs->len *count);
        Form form = {vectors, bandwidths[trait], count, merged, terms};
        merge_equal_vectors(&form, graphs, weights, trait);
        if (!veil_job_for_each(job, vectors->len, add_terms, &form, error))
            return FALSE;
        for (size_t c = 0; c < count; c++) {
            double sum = 0;
            for (size_t i = 0; i < vectors->len; i++)
                sum += terms[i * count + c];
            mmds[c].of[trait] = fabs(sum) < NEGLIGIBLE ? 0 : sum;
        }
    }
    return TRUE;
}

static double log_ratio(double a, double b)
{
    return fabs(log((a + 1) / (b + 1)));
}

/* Histograms differ by at most 1, and counts by the logarithm of their ratio. */
static double find_unlikeness(const VeilGraphProfile *a, const VeilGraphProfile *b)
{
    return half_distance(&a->traits[VEIL_TRAIT_DEGREE], &b->traits[VEIL_TRAIT_DEGREE]) +
           half_distance(&a->traits[VEIL_TRAIT_CLUSTERING], &b->traits[VEIL_TRAIT_CLUSTERING]) +
           half_distance(&a->traits[VEIL_TRAIT_SPECTRAL], &b->traits[VEIL_TRAIT_SPECTRAL]) / 4 +
           log_ratio(a->traits[VEIL_TRAIT_DIAMETER].values[0],
                     b->traits[VEIL_TRAIT_DIAMETER].values[0]) +
           log_ratio(a->graph->node_count, b->graph->node_count) +
           log_ratio(veil_graph_edge_count(a->graph), veil_graph_edge_count(b->graph));
}

guint veil_find_most_similar(const VeilGraphProfile *profile, const VeilProfiles *among)
{
    guint best = 0;
    double least = INFINITY;
    for (guint i = 0; i < among->count; i++) {
        const double unlikeness = find_unlikeness(profile, &among->each[i]);
        if (unlikeness < least) {
            least = unlikeness;
            best = i;
        }
    }
    return best;
}
