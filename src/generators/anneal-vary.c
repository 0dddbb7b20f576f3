#include "generators/anneal-vary.h"

#include <math.h>
#include <stdlib.h>

#define CLUSTERING_BINS 100
#define KIND_BINS 256

/* Against one node too many or too few of some degree. */
#define CLUSTERING_COST 25.0
#define DIAMETER_COST 6.0
#define RING_COST 3.0
#define KIND_COST 0.1

#define MOST_STEPS 3
#define TRIES_PER_NODE 100
#define MOST_WORK 1e8

static const VeilDescriptor telling[] = {VEIL_DESCRIPTOR_DEGREE, VEIL_DESCRIPTOR_TRIANGLES,
                                         VEIL_DESCRIPTOR_WALKS_2, VEIL_DESCRIPTOR_WALKS_3,
                                         VEIL_DESCRIPTOR_WALKS_4};

struct VeilKnownGraphs {
    guint64 *fingerprints;
    GHashTable *counts; /* keys point into `fingerprints` */
};

static guint64 fingerprint_target(const VeilGraphStatistics *target)
{
    guint64 sum = 0;
    for (guint32 node = 0; node < target->node_count; node++) {
        guint64 hash = 0;
        for (guint i = 0; i < G_N_ELEMENTS(telling); i++)
            hash = veil_scramble(hash + (guint64)llround(target->values[telling[i]][node]));
        sum += hash;
    }
    return sum;
}

static guint count_known(const VeilKnownGraphs *known, guint64 fingerprint)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(known->counts, &fingerprint));
}

VeilKnownGraphs *veil_known_graphs_new(const VeilStatistics *statistics)
{
    for (guint i = 0; i < G_N_ELEMENTS(telling); i++)
        if (veil_statistics_get(statistics, 0)->values[telling[i]] == NULL)
            return NULL;
    VeilKnownGraphs *known = g_new(VeilKnownGraphs, 1);
    known->fingerprints = g_new(guint64, veil_statistics_size(statistics));
    known->counts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < veil_statistics_size(statistics); index++) {
        guint64 *fingerprint = &known->fingerprints[index];
        *fingerprint = fingerprint_target(veil_statistics_get(statistics, index));
        const guint count = count_known(known, *fingerprint) + 1;
        g_hash_table_insert(known->counts, fingerprint, GUINT_TO_POINTER(count));
    }
    return known;
}

void veil_known_graphs_free(VeilKnownGraphs *known)
{
    if (known == NULL)
        return;
    g_hash_table_unref(known->counts);
    g_free(known->fingerprints);
    g_free(known);
}

/* What a change should disturb as little as it can. */
typedef struct {
    gint32 *degree_counts;
    gint32 clustering_counts[CLUSTERING_BINS + 1];
    gint32 kind_counts[KIND_BINS]; /* nodes, by a hash of their degree and walks */
    double walks;                  /* of up to three steps */
} Shape;

typedef struct {
    VeilAnnealGraph *graph;
    const VeilKnownGraphs *known;
    VeilGraphStatistics *measured; /* the identifying descriptors, by the graph's node numbers */
    Shape original;
    Shape changed;
    guint32 piece_count;
    guint32 diameter;
    GArray *change; /* of VeilEdge: pairs to switch, in order */
    guint32 *hops;
    guint32 *queue;
} Variation;

static void switch_pair(Variation *variation, VeilEdge pair)
{
    VeilAnnealGraph *graph = variation->graph;
    double *triangles = variation->measured->values[VEIL_DESCRIPTOR_TRIANGLES];
    const guint8 *beside = veil_anneal_graph_row(graph, pair.read);
    const double sign = beside[pair.reader] ? -1 : 1;
    for (guint32 i = 0; i < graph->degrees[pair.reader]; i++) {
        const guint32 third = veil_anneal_graph_neighbours(graph, pair.reader)[i];
        if (beside[third]) {
            triangles[third] += sign;
            triangles[pair.reader] += sign;
            triangles[pair.read] += sign;
        }
    }
    veil_anneal_graph_switch(graph, pair.reader, pair.read);
}

/* A second call undoes the first. */
static void switch_all(Variation *variation, const GArray *change)
{
    for (guint i = 0; i < change->len; i++)
        switch_pair(variation, g_array_index(change, VeilEdge, i));
}

static void count_walks(Variation *variation, VeilDescriptor shorter, VeilDescriptor longer)
{
    const VeilAnnealGraph *graph = variation->graph;
    double **values = variation->measured->values;
    for (guint32 node = 0; node < graph->node_count; node++) {
        double sum = graph->degrees[node];
        for (guint32 i = 0; i < graph->degrees[node]; i++)
            sum += values[shorter][veil_anneal_graph_neighbours(graph, node)[i]];
        values[longer][node] = sum;
    }
}

static void measure_shape(Variation *variation, Shape *shape)
{
    const VeilAnnealGraph *graph = variation->graph;
    double **values = variation->measured->values;
    memset(shape->degree_counts, 0, graph->node_count * sizeof(gint32));
    memset(shape->clustering_counts, 0, sizeof shape->clustering_counts);
    for (guint32 node = 0; node < graph->node_count; node++) {
        const double degree = values[VEIL_DESCRIPTOR_DEGREE][node] = graph->degrees[node];
        const double closed = 2 * values[VEIL_DESCRIPTOR_TRIANGLES][node];
        shape->degree_counts[graph->degrees[node]]++;
        shape->clustering_counts[(int)(CLUSTERING_BINS * closed / MAX(degree * (degree - 1), 1))]++;
    }
}

/* Also completes `shape`, which measure_shape() must have begun on the current graph. */
static gboolean looks_known(Variation *variation, Shape *shape)
{
    count_walks(variation, VEIL_DESCRIPTOR_DEGREE, VEIL_DESCRIPTOR_WALKS_2);
    count_walks(variation, VEIL_DESCRIPTOR_WALKS_2, VEIL_DESCRIPTOR_WALKS_3);
    count_walks(variation, VEIL_DESCRIPTOR_WALKS_3, VEIL_DESCRIPTOR_WALKS_4);
    double **values = variation->measured->values;
    shape->walks = 0;
    memset(shape->kind_counts, 0, sizeof shape->kind_counts);
    for (guint32 node = 0; node < variation->graph->node_count; node++) {
        const guint64 kind =
            (guint64)values[VEIL_DESCRIPTOR_WALKS_4][node] << 16 | variation->graph->degrees[node];
        shape->kind_counts[veil_scramble(kind) % KIND_BINS]++;
        shape->walks += values[VEIL_DESCRIPTOR_WALKS_3][node];
    }
    return count_known(variation->known, fingerprint_target(variation->measured)) > 0;
}

/* Numbers from 1 the nodes that `start` reaches without stepping straight to `barred`, leaving
 * other nodes' numbers alone, and returns the farthest. */
static guint32 spread(Variation *variation, guint32 start, guint32 barred)
{
    const VeilAnnealGraph *graph = variation->graph;
    guint32 size = 0;
    variation->queue[size++] = start;
    variation->hops[start] = 1;
    for (guint32 next = 0; next < size; next++) {
        const guint32 node = variation->queue[next];
        for (guint32 i = 0; i < graph->degrees[node]; i++) {
            const guint32 other = veil_anneal_graph_neighbours(graph, node)[i];
            if (variation->hops[other] == 0 && (node != start || other != barred)) {
                variation->hops[other] = variation->hops[node] + 1;
                variation->queue[size++] = other;
            }
        }
    }
    return variation->queue[size - 1];
}

static void forget_hops(Variation *variation)
{
    memset(variation->hops, 0, variation->graph->node_count * sizeof(guint32));
}

/* Counts the components. The diameter is found in two sweeps, which is exact for a tree. */
static guint32 measure_extent(Variation *variation, guint32 *diameter)
{
    guint32 pieces = 0;
    guint32 end = 0;
    forget_hops(variation);
    for (guint32 node = 0; node < variation->graph->node_count; node++) {
        if (variation->hops[node] != 0)
            continue;
        const guint32 farthest = spread(variation, node, node);
        if (variation->hops[farthest] > variation->hops[end])
            end = farthest;
        pieces++;
    }
    forget_hops(variation);
    *diameter = variation->hops[spread(variation, end, end)];
    return pieces;
}

/* Over the first few pairs of the change that are now edges, adds up the length of the shortest
 * ring through each. It is squared, so that rings of 5 and 7 do not pass for two of 6. */
static double measure_rings(Variation *variation)
{
    double sum = 0;
    for (guint i = 0; i < MIN(variation->change->len, VEIL_MOVE_PAIRS); i++) {
        const VeilEdge pair = g_array_index(variation->change, VeilEdge, i);
        if (!veil_anneal_graph_row(variation->graph, pair.reader)[pair.read])
            continue;
        forget_hops(variation);
        spread(variation, pair.reader, pair.read);
        sum += (double)variation->hops[pair.read] * variation->hops[pair.read];
    }
    return sum;
}

static double count_differences(const gint32 *a, const gint32 *b, guint32 length)
{
    gint32 sum = 0;
    for (guint32 i = 0; i < length; i++)
        sum += abs(a[i] - b[i]);
    return sum;
}

/* The cost of the change, which has been made: infinite if it leads to a known graph, or splits or
 * merges components. Cheap parts come first, and the rest is left out once `bound` is reached. */
static double cost_of_change(Variation *variation, double bound)
{
    const Shape *original = &variation->original;
    Shape *changed = &variation->changed;
    measure_shape(variation, changed);
    double cost =
        count_differences(original->degree_counts, changed->degree_counts,
                          variation->graph->node_count) +
        CLUSTERING_COST * count_differences(original->clustering_counts, changed->clustering_counts,
                                            CLUSTERING_BINS + 1);
    if (cost >= bound || looks_known(variation, changed))
        return INFINITY;
    cost += variation->graph->node_count * fabs(changed->walks / original->walks - 1);
    cost += KIND_COST * count_differences(original->kind_counts, changed->kind_counts, KIND_BINS);
    guint32 diameter = 0;
    if (cost >= bound || measure_extent(variation, &diameter) != variation->piece_count)
        return INFINITY;
    cost += DIAMETER_COST * fabs((double)diameter - variation->diameter);
    if (cost >= bound)
        return INFINITY;
    const double rings = measure_rings(variation);
    switch_all(variation, variation->change);
    cost += RING_COST * (rings != measure_rings(variation));
    switch_all(variation, variation->change);
    return cost;
}

/* Takes `node` from where it is and puts it beside `host` and `shared` of the host's neighbours.
 * This keeps cliques whole, which no change of an edge or two does. */
static void propose_relocation(Variation *variation, guint32 node, guint32 host, guint32 shared)
{
    VeilAnnealGraph *graph = variation->graph;
    for (guint32 i = 0; i < graph->degrees[node]; i++) {
        const VeilEdge pair = {node, veil_anneal_graph_neighbours(graph, node)[i]};
        g_array_append_val(variation->change, pair);
    }
    const guint32 degree = graph->degrees[host];
    const guint32 first = veil_anneal_graph_below(graph, degree);
    for (guint32 i = 0; i <= MIN(shared, degree); i++) {
        const VeilEdge pair = {
            node, i == 0 ? host : veil_anneal_graph_neighbours(graph, host)[(first + i) % degree]};
        if (pair.read != node)
            g_array_append_val(variation->change, pair);
    }
}

static void propose_change(Variation *variation)
{
    VeilAnnealGraph *graph = variation->graph;
    const guint32 node = veil_anneal_graph_below(graph, graph->node_count);
    const guint32 kind = veil_anneal_graph_below(graph, 4);
    const guint32 other = kind == 0
                              ? veil_anneal_graph_step(graph, veil_anneal_graph_step(graph, node))
                              : veil_anneal_graph_below(graph, graph->node_count);
    g_array_set_size(variation->change, 0);
    if (kind == 1 && other != node) {
        const gboolean as_twin = veil_anneal_graph_below(graph, 2);
        propose_relocation(variation, node, other,
                           as_twin ? graph->node_count : MAX(graph->degrees[node], 1) - 1);
        return;
    }
    const VeilMove move = veil_anneal_graph_propose(graph, node, other);
    g_array_append_vals(variation->change, move.pairs, move.count);
}

/* Makes the cheapest of many random changes that lead to an unknown graph, if it costs less than
 * `*cost`, which it then replaces. */
static gboolean take_step(Variation *variation, guint tries, double *cost, VeilJob *job,
                          GError **error)
{
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    for (guint attempt = 0; attempt<tries && * cost> 0; attempt++) {
        if (!veil_job_check(job, error))
            return FALSE;
        propose_change(variation);
        switch_all(variation, variation->change);
        const double found = cost_of_change(variation, *cost);
        switch_all(variation, variation->change);
        if (found < *cost) {
            *cost = found;
            g_array_set_size(best, 0);
            g_array_append_vals(best, variation->change->data, variation->change->len);
        }
    }
    switch_all(variation, best);
    return TRUE;
}

static gboolean count_triangles(Variation *variation, VeilJob *job, GError **error)
{
    const VeilAnnealGraph *graph = variation->graph;
    for (guint32 node = 0; node < graph->node_count; node++) {
        if (!veil_job_check(job, error))
            return FALSE;
        const guint16 *neighbours = veil_anneal_graph_neighbours(graph, node);
        guint32 count = 0;
        for (guint32 i = 0; i < graph->degrees[node]; i++)
            for (guint32 j = 0; j < i; j++)
                count += veil_anneal_graph_row(graph, neighbours[i])[neighbours[j]];
        variation->measured->values[VEIL_DESCRIPTOR_TRIANGLES][node] = count;
    }
    return TRUE;
}

static gboolean vary(Variation *variation, VeilJob *job, GError **error)
{
    const VeilAnnealGraph *graph = variation->graph;
    if (!count_triangles(variation, job, error))
        return FALSE;
    measure_shape(variation, &variation->original);
    if (!looks_known(variation, &variation->original) || variation->original.walks == 0)
        return TRUE;
    variation->piece_count = measure_extent(variation, &variation->diameter);
    double size = graph->node_count;
    for (guint32 node = 0; node < graph->node_count; node++)
        size += graph->degrees[node];
    const guint tries = (guint)fmin(TRIES_PER_NODE * graph->node_count, MOST_WORK / size);

    /* After the first step, others are taken only if they lead no farther from the original. */
    double cost = INFINITY;
    for (guint step = 0; step < MOST_STEPS; step++) {
        if (!take_step(variation, step == 0 ? tries : tries / 8, &cost, job, error))
            return FALSE;
        cost = nextafter(cost, INFINITY);
    }
    return TRUE;
}

gboolean veil_vary_copy(VeilAnnealGraph *graph, const VeilGraphStatistics *target,
                        const VeilKnownGraphs *known, VeilJob *job, GError **error)
{
    if (known == NULL || graph->node_count == 0 ||
        count_known(known, fingerprint_target(target)) > 1)
        return TRUE;
    const size_t room = graph->node_count;
    g_autoptr(VeilGraphStatistics) measured = veil_graph_statistics_new(graph->node_count);
    for (guint i = 0; i < G_N_ELEMENTS(telling); i++)
        measured->values[telling[i]] = g_new0(double, room);
    g_autofree gint32 *degree_counts = g_new(gint32, 2 * room);
    g_autofree guint32 *scratch = g_new(guint32, 2 * room);
    g_autoptr(GArray) change = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    Variation variation = {
        .graph = graph,
        .known = known,
        .measured = measured,
        .original.degree_counts = degree_counts,
        .changed.degree_counts = degree_counts + room,
        .change = change,
        .hops = scratch,
        .queue = scratch + room,
    };
    return vary(&variation, job, error);
}
