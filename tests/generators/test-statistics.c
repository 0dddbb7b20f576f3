#include "base/error.h"
#include "generators/measure.h"
#include "generators/statistics.h"
#include "graph/simple.h"
#include "support/support.h"

#define NODES 14

typedef struct {
    double walks[5][NODES][NODES]; /* powers of the adjacency matrix */
} Powers;

/* The sparser ones fall into several components. */
static VeilGraph *random_graph(guint seed)
{
    g_autoptr(VeilRandom) random = veil_random_new(seed);
    VeilEdge edges[64];
    for (guint i = 0; i < G_N_ELEMENTS(edges); i++)
        edges[i] = (VeilEdge){veil_random_below(random, NODES), veil_random_below(random, NODES)};
    return veil_graph_new_simple(NODES, edges, seed % G_N_ELEMENTS(edges));
}

static Powers *raise_powers(const VeilGraph *graph)
{
    Powers *powers = g_new0(Powers, 1);
    for (guint32 from = 0; from < NODES; from++) {
        powers->walks[0][from][from] = 1;
        for (guint steps = 1; steps <= 4; steps++)
            for (guint32 to = 0; to < NODES; to++)
                for (guint32 i = graph->starts[to]; i < graph->starts[to + 1]; i++)
                    powers->walks[steps][from][to] +=
                        powers->walks[steps - 1][from][graph->neighbours[i]];
    }
    return powers;
}

static VeilGraphStatistics *describe_by_matrices(const Powers *powers)
{
    VeilGraphStatistics *expected = veil_graph_statistics_new(NODES);
    double **values = expected->values;
    for (guint descriptor = 0; descriptor <= VEIL_DESCRIPTOR_WALKS_4; descriptor++)
        values[descriptor] = g_new0(double, NODES);
    for (guint node = 0; node < NODES; node++) {
        const double degree = powers->walks[2][node][node];
        double closed = powers->walks[4][node][node] - degree * degree;
        for (guint other = 0; other < NODES; other++) {
            double walks = powers->walks[1][node][other];
            closed -= walks * (powers->walks[2][other][other] - 1);
            for (guint steps = 2; steps <= 4; steps++) {
                walks += powers->walks[steps][node][other];
                values[VEIL_DESCRIPTOR_WALKS_2 + steps - 2][node] += walks;
                values[VEIL_DESCRIPTOR_REACH_2 + steps - 2][node] += other != node && walks > 0;
            }
        }
        values[VEIL_DESCRIPTOR_DEGREE][node] = degree;
        values[VEIL_DESCRIPTOR_TRIANGLES][node] = powers->walks[3][node][node] / 2;
        values[VEIL_DESCRIPTOR_SQUARES][node] = closed / 2;
    }
    veil_graph_statistics_sort(expected);
    return expected;
}

static void assert_same_values(const VeilGraphStatistics *expected,
                               const VeilGraphStatistics *found)
{
    for (guint descriptor = 0; descriptor < VEIL_DESCRIPTOR_COUNT; descriptor++)
        for (guint node = 0; expected->values[descriptor] != NULL && node < NODES; node++)
            g_assert_cmpfloat(found->values[descriptor][node], ==,
                              expected->values[descriptor][node]);
}

static void assert_tally(const GArray *tally, const Powers *powers, guint steps)
{
    guint total = 0;
    for (guint i = 0; i < tally->len; i++) {
        const VeilStatisticCount entry = g_array_index(tally, VeilStatisticCount, i);
        guint count = 0;
        for (guint a = 0; a < NODES; a++)
            for (guint b = 0; b < a; b++)
                count += powers->walks[steps][a][b] == entry.value;
        g_assert_cmpuint(entry.count, ==, count);
        total += count;
    }
    g_assert_cmpuint(total, ==, NODES * (NODES - 1) / 2);
}

static void test_against_matrix_powers(void)
{
    for (guint seed = 0; seed < 64; seed++) {
        g_autoptr(VeilGraph) graph = random_graph(seed);
        g_autofree Powers *powers = raise_powers(graph);
        g_autoptr(VeilGraphStatistics) expected = describe_by_matrices(powers);
        g_autoptr(VeilGraphStatistics) found = veil_graph_statistics_measure(graph, NULL, NULL);
        assert_same_values(expected, found);
        assert_tally(found->tallies[VEIL_TALLY_WALKS_2], powers, 2);
        assert_tally(found->tallies[VEIL_TALLY_WALKS_3], powers, 3);
    }
}

static void test_node_numbers_are_hidden(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    for (guint seed = 0; seed < 256; seed++) {
        g_autoptr(VeilGraph) graph = random_graph(seed);
        g_autoptr(VeilGraph) shuffled = veil_graph_new_shuffled(graph, random);
        g_autoptr(VeilGraphStatistics) first = veil_graph_statistics_measure(graph, NULL, NULL);
        g_autoptr(VeilGraphStatistics) second = veil_graph_statistics_measure(shuffled, NULL, NULL);
        assert_same_values(first, second);
    }
}

static void test_landmarks_of_a_path_and_a_pair(void)
{
    const VeilEdge edges[] = {{0, 1}, {4, 2}, {2, 6}, {6, 3}, {3, 5}};
    g_autoptr(VeilGraph) graph = veil_graph_new_simple(7, edges, G_N_ELEMENTS(edges));
    g_autoptr(VeilGraphStatistics) found = veil_graph_statistics_measure(graph, NULL, NULL);
    guint on_path = 0;
    for (guint node = 0; node < 7; node++) {
        const gboolean largest = found->values[VEIL_DESCRIPTOR_COMPONENT][node] == 0;
        on_path += largest;
        g_assert_cmpfloat(found->values[VEIL_DESCRIPTOR_LANDMARK_1][node] +
                              found->values[VEIL_DESCRIPTOR_LANDMARK_2][node],
                          ==, largest ? 4 : 1);
    }
    g_assert_cmpuint(on_path, ==, 5);
}

static void test_stop(void)
{
    g_autoptr(VeilCollection) collection = veil_collection_new("one");
    veil_collection_add(collection, random_graph(20));
    g_autoptr(VeilJob) job = veil_job_new(2);
    g_autoptr(GError) error = NULL;
    veil_job_stop(job);
    g_assert_null(veil_statistics_measure(collection, job, &error));
    g_assert_error(error, VEIL_ERROR, VEIL_ERROR_STOPPED);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/statistics/against-matrix-powers", test_against_matrix_powers);
    g_test_add_func("/statistics/node-numbers-are-hidden", test_node_numbers_are_hidden);
    g_test_add_func("/statistics/landmarks", test_landmarks_of_a_path_and_a_pair);
    g_test_add_func("/statistics/stop", test_stop);
    return g_test_run();
}
