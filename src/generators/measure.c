#include "generators/measure.h"

#include "base/capacity.h"
#include "base/i18n.h"
#include "generators/landmarks.h"
#include "generators/scramble.h"

#define LONGEST_WALK 4

/* The graph as one node sees it. Each array has a place for every node. */
typedef struct {
    guint32 node;
    guint32 *hops;
    guint32 *order;
    guint32 reached;
    guint32 *walks[LONGEST_WALK]; /* [k]: walks of k steps that end at each node */
} View;

static void look_from(const VeilGraph *graph, guint32 node, View *view)
{
    view->node = node;
    view->reached = veil_count_hops(graph, node, view->hops, view->order);
    for (guint steps = 0; steps < LONGEST_WALK; steps++)
        memset(view->walks[steps], 0, graph->node_count * sizeof(guint32));
    view->walks[0][node] = 1;
    for (guint steps = 1; steps < LONGEST_WALK; steps++) {
        for (guint32 place = 0; place < view->reached; place++) {
            const guint32 from = view->order[place];
            if (view->hops[from] >= steps)
                break;
            const guint32 walks = view->walks[steps - 1][from];
            const guint32 *neighbours = veil_graph_neighbours(graph, from);
            for (guint32 i = veil_graph_degree(graph, from); i-- > 0;)
                view->walks[steps][neighbours[i]] += walks;
        }
    }
}

/* Returns a hash of the view that does not depend on node numbers. */
static guint64 describe_node(const VeilGraph *graph, const View *view, double **values)
{
    const guint32 node = view->node;
    values[VEIL_DESCRIPTOR_DEGREE][node] = veil_graph_degree(graph, node);
    values[VEIL_DESCRIPTOR_TRIANGLES][node] = view->walks[3][node] / 2.0;
    guint64 key = 0;
    for (guint32 place = 0; place < view->reached; place++) {
        const guint32 other = view->order[place];
        const double shared = view->walks[2][other];
        if (other != node)
            values[VEIL_DESCRIPTOR_SQUARES][node] += shared * (shared - 1) / 2;
        const double degree = veil_graph_degree(graph, other);
        double walks = view->walks[1][other];
        for (guint steps = 2; steps <= LONGEST_WALK; steps++) {
            walks += view->walks[steps - 1][other] * degree;
            values[VEIL_DESCRIPTOR_WALKS_2 + steps - 2][node] += walks;
            values[VEIL_DESCRIPTOR_REACH_2 + steps - 2][node] +=
                other != node && view->hops[other] <= steps;
        }
        key += veil_scramble((guint64)view->hops[other] << 32 | view->walks[3][other]);
    }
    return key;
}

static guint32 pair_value(const View *view, VeilStatisticCounts tally, guint32 other)
{
    return view->walks[tally == VEIL_TALLY_WALKS_2 ? 2 : 3][other];
}

/* `counts` holds how often each value has occurred, and grows as needed. */
static void count_pairs(const View *view, VeilStatisticCounts tally, GArray *counts)
{
    for (guint32 other = 0; other < view->node; other++) {
        const guint32 value = pair_value(view, tally, other);
        if (value >= counts->len)
            g_array_set_size(counts, value + 1);
        g_array_index(counts, guint32, value)++;
    }
}

static GArray *list_entries(const GArray *counts)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(VeilStatisticCount));
    for (guint value = 0; value < counts->len; value++) {
        const VeilStatisticCount entry = {value, g_array_index(counts, guint32, value)};
        if (entry.count > 0)
            g_array_append_val(entries, entry);
    }
    return entries;
}

VeilGraphStatistics *veil_graph_statistics_measure(const VeilGraph *graph, VeilJob *job,
                                                   GError **error)
{
    const size_t room = MAX(graph->node_count, 1);
    g_autoptr(VeilGraphStatistics) measured = veil_graph_statistics_new(graph->node_count);
    for (guint descriptor = 0; descriptor < VEIL_DESCRIPTOR_COUNT; descriptor++)
        measured->values[descriptor] = g_new0(double, room);
    g_autoptr(GPtrArray) counts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint tally = 0; tally < VEIL_TALLY_COUNT; tally++)
        g_ptr_array_add(counts, g_array_new(FALSE, TRUE, sizeof(guint32)));

    g_autofree guint32 *scratch = g_new0(guint32, (LONGEST_WALK + 2) * room);
    View view = {.hops = scratch, .order = scratch + room};
    for (guint steps = 0; steps < LONGEST_WALK; steps++)
        view.walks[steps] = scratch + (steps + 2) * room;
    g_autofree guint32 *eccentricities = g_new(guint32, room);
    g_autofree guint64 *keys = g_new(guint64, room);
    for (guint32 node = 0; node < graph->node_count; node++) {
        if (!veil_job_check(job, error))
            return NULL;
        look_from(graph, node, &view);
        keys[node] = describe_node(graph, &view, measured->values);
        eccentricities[node] = view.hops[view.order[view.reached - 1]];
        for (guint tally = 0; tally < VEIL_TALLY_COUNT; tally++)
            count_pairs(&view, tally, counts->pdata[tally]);
    }
    if (!veil_place_landmarks(graph, eccentricities, keys, measured, job, error))
        return NULL;
    for (guint tally = 0; tally < VEIL_TALLY_COUNT; tally++)
        measured->tallies[tally] = list_entries(counts->pdata[tally]);
    veil_graph_statistics_sort(measured);
    return g_steal_pointer(&measured);
}

typedef struct {
    const VeilCollection *collection;
    GPtrArray *measured;
} Measuring;

static gboolean measure_one(VeilJob *job, size_t index, gpointer data, GError **error)
{
    Measuring *measuring = data;
    measuring->measured->pdata[index] = veil_graph_statistics_measure(
        veil_collection_get(measuring->collection, index), job, error);
    veil_job_advance(job, 1);
    return measuring->measured->pdata[index] != NULL;
}

gboolean veil_statistics_check_memory(const VeilCollection *collection, guint descriptor_count,
                                      GError **error)
{
    const double overhead = 8; /* of a graph's arrays, as so many nodes */
    double nodes = 0;
    for (guint i = 0; i < veil_collection_size(collection); i++)
        nodes += veil_collection_get(collection, i)->node_count + overhead;
    return veil_check_memory(nodes * descriptor_count * sizeof(double), _("Measuring these graphs"),
                             error);
}

VeilStatistics *veil_statistics_measure(const VeilCollection *collection, VeilJob *job,
                                        GError **error)
{
    const guint size = veil_collection_size(collection);
    if (!veil_statistics_check_memory(collection, VEIL_DESCRIPTOR_COUNT, error))
        return NULL;
    g_autoptr(VeilStatistics) statistics = veil_statistics_new(collection->name);
    g_ptr_array_set_size(statistics->graphs, (int)size);
    Measuring measuring = {collection, statistics->graphs};
    veil_job_begin_stage(job, _("Measuring the graphs"), size);
    if (!veil_job_for_each(job, size, measure_one, &measuring, error))
        return NULL;
    return g_steal_pointer(&statistics);
}
