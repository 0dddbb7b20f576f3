#include "generators/genstat-bins.h"
#include "generators/genstat-histogram.h"
#include "generators/genstat-soft.h"
#include "generators/genstat-training.h"
#include "generators/measure.h"
#include "graph/simple.h"
#include "learn/denormals.h"
#include "support/support.h"

#include <float.h>
#include <math.h>

#define NODES 10
#define PAIRS (NODES * (NODES - 1) / 2)
#define GRAPHS 6

/* Random graphs of 5 to 10 nodes, some with isolated nodes and most with triangles. */
typedef struct {
    VeilRandom *random;
    VeilMatrix logits; /* each graph's edges, beyond doubt */
    VeilTargets *targets;
    VeilSoftGraph *soft;
    VeilMatrix rows; /* to work in */
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    fixture->random = veil_random_new(1);
    fixture->logits = veil_matrix_new(GRAPHS, PAIRS);
    g_autoptr(VeilCollection) collection = veil_collection_new("random");
    for (guint32 graph = 0; graph < GRAPHS; graph++) {
        VeilEdge edges[PAIRS];
        size_t count = 0;
        float *logit = veil_matrix_row(fixture->logits, graph);
        for (guint32 i = 1; i < NODES; i++) {
            for (guint32 j = 0; j < i; j++) {
                const gboolean joined =
                    i < NODES - graph && veil_random_below(fixture->random, 3) == 0;
                *logit++ = joined ? 40 : -40;
                if (joined)
                    edges[count++] = (VeilEdge){i, j};
            }
        }
        veil_collection_add(collection, veil_graph_new_simple(NODES - graph, edges, count));
    }
    g_autoptr(VeilStatistics) statistics = veil_statistics_measure(collection, NULL, NULL);
    fixture->targets = veil_targets_new(statistics, NODES, NULL, NULL);
    fixture->soft = veil_soft_graph_new(fixture->targets);
    fixture->rows = veil_matrix_copy(fixture->targets->rows);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    veil_random_free(fixture->random);
    veil_matrix_clear(&fixture->logits);
    veil_soft_graph_free(fixture->soft);
    veil_targets_free(fixture->targets);
    veil_matrix_clear(&fixture->rows);
}

static VeilMatrix draw_matrix(VeilRandom *random, size_t rows, size_t columns, double mean)
{
    const VeilMatrix matrix = veil_matrix_new(rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        matrix.cells[i] = (float)(mean + veil_random_normal(random));
    return matrix;
}

static double inner_product(VeilMatrix a, VeilMatrix b)
{
    double sum = 0;
    for (size_t i = 0; i < a.rows * a.columns; i++)
        sum += (double)a.cells[i] * b.cells[i];
    return sum;
}

/* How far `gradient` is from central differences of `score`, as a share of their length. */
static double compare_gradient(double (*score)(gpointer), gpointer data, float *values,
                               const float *gradient, size_t length, float step)
{
    double gap = 0;
    double size = 0;
    for (size_t i = 0; i < length; i += 1 + length / 200) {
        const float kept = values[i];
        values[i] = kept + step;
        const double above = score(data);
        values[i] = kept - step;
        const double slope = (above - score(data)) / (2 * step);
        values[i] = kept;
        gap += (slope - gradient[i]) * (slope - gradient[i]);
        size += slope * slope;
    }
    g_assert_cmpfloat(size, >, 0);
    return sqrt(gap / size);
}

static void assert_bins(const GArray *bins, const VeilBin *expected, size_t length)
{
    g_assert_cmpuint(bins->len, ==, length);
    for (guint i = 0; i < length; i++) {
        const VeilBin bin = g_array_index(bins, VeilBin, i);
        g_assert_cmpfloat_with_epsilon(bin.centre, expected[i].centre, 1e-3);
        g_assert_cmpfloat_with_epsilon(bin.width, expected[i].width, 1e-3);
    }
}

/* The degrees of MUTAG's training graphs, and the bins that GenStat's authors get from them. */
static void test_bins_equal_the_authors(void)
{
    const VeilValueCount degrees[] = {{0, 1303}, {1, 460}, {2, 956}, {3, 948}, {4, 1}};
    const VeilBin expected[] = {{0, 1},     {1, 1},   {2, 1},         {3, 1},
                                {4, 1},     {0, 0.5}, {1.027, 0.641}, {2.564, 0.743},
                                {4, 0.718}, {0, 14},  {28, 14}};
    g_autoptr(GArray) bins = veil_bins_fit(degrees, G_N_ELEMENTS(degrees), 28, 28);
    assert_bins(bins, expected, G_N_ELEMENTS(expected));
}

static void test_bins_of_few_values(void)
{
    const VeilValueCount values[] = {{0, 7}, {2, 1}};
    const VeilBin of_one[] = {{0, 1}, {0, 0.25}, {0, 5}, {10, 5}};
    g_autoptr(GArray) one = veil_bins_fit(values, 1, 16, 10);
    assert_bins(one, of_one, G_N_ELEMENTS(of_one));
    const VeilBin of_two[] = {{0, 1}, {1, 1}, {2, 1}, {0, 1}, {2, 1}, {0, 5}, {10, 5}};
    g_autoptr(GArray) two = veil_bins_fit(values, 2, 16, 10);
    assert_bins(two, of_two, G_N_ELEMENTS(of_two));
}

static void test_histogram_follows_the_formula(void)
{
    const VeilBin list[] = {{0, 0.5}, {2.5, 0.7}, {40, 9}, {9000, 4000}};
    const float values[] = {0, 0.3F, 1.99F, 2.71F, 33.3F, 47, 7777.7F, 12345};
    g_autoptr(GArray) bins = g_array_new(FALSE, FALSE, sizeof(VeilBin));
    g_array_append_vals(bins, list, G_N_ELEMENTS(list));
    g_auto(VeilMatrix) curves = veil_histogram_new(bins, 10000);
    VeilHistogramGrid grid = {0};
    veil_histogram_grid_add(&grid, values, G_N_ELEMENTS(values), 3);
    float entries[G_N_ELEMENTS(list) + 1];
    veil_histogram_read(curves, &grid, entries);
    for (size_t bin = 0; bin < G_N_ELEMENTS(list); bin++) {
        double expected = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
            expected += 3 * exp(-pow((values[i] - list[bin].centre) / list[bin].width, 2));
        g_assert_cmpfloat_with_epsilon(entries[bin], expected, 0.01);
    }
    g_assert_cmpfloat_with_epsilon(entries[G_N_ELEMENTS(list)], 3 * 2345, 0.01);
}

static void assert_rows_close(const float *a, const float *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        g_assert_cmpfloat_with_epsilon(a[i], b[i], 1e-3);
}

/* One side multiplies matrices, and the other counts walks along neighbour lists. */
static void test_certain_edges_give_the_targets(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    const VeilMatrix wanted = fixture->targets->rows;
    g_assert_cmpuint(wanted.columns, <=, veil_targets_most_columns(NODES));
    veil_matrix_zero(fixture->rows);
    for (size_t graph = 0; graph < GRAPHS; graph++)
        veil_soft_graph_forward(fixture->soft, veil_matrix_row(fixture->logits, graph),
                                veil_matrix_row(fixture->rows, graph));
    assert_rows_close(fixture->rows.cells, wanted.cells, GRAPHS * wanted.columns);
}

static void test_node_order_changes_nothing(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    g_auto(VeilMatrix) logits = draw_matrix(fixture->random, 2, PAIRS, -1);
    g_autofree guint32 *order = veil_random_permutation(fixture->random, NODES);
    for (size_t i = 1; i < NODES; i++) {
        for (size_t j = 0; j < i; j++) {
            const size_t moved = veil_pair_count(MAX(order[i], order[j])) + MIN(order[i], order[j]);
            veil_matrix_row(logits, 1)[moved] = logits.cells[veil_pair_count(i) + j];
        }
    }
    for (size_t row = 0; row < 2; row++)
        veil_soft_graph_forward(fixture->soft, veil_matrix_row(logits, row),
                                veil_matrix_row(fixture->rows, row));
    assert_rows_close(fixture->rows.cells, veil_matrix_row(fixture->rows, 1),
                      fixture->rows.columns);
}

typedef struct {
    Fixture *fixture;
    VeilMatrix values;
    VeilMatrix weights;
} Probe;

static double score_soft_graph(gpointer data)
{
    const Probe *probe = data;
    veil_soft_graph_forward(probe->fixture->soft, probe->values.cells, probe->fixture->rows.cells);
    return inner_product(probe->weights, probe->fixture->rows);
}

/* Block by block, so that a large gradient cannot hide a wrong one. */
static void test_soft_graph_gradient(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    g_auto(VeilMatrix) logits = draw_matrix(fixture->random, 1, PAIRS, -1.3);
    for (VeilBlockKind kind = 0; kind < VEIL_BLOCK_COUNT; kind++) {
        const VeilBlock *block = &fixture->targets->blocks[kind];
        g_auto(VeilMatrix) weights = veil_matrix_new(1, fixture->rows.columns);
        g_auto(VeilMatrix) part = draw_matrix(fixture->random, 1, block->curves.rows, 0);
        veil_matrix_put_columns(part, weights, block->first);
        Probe probe = {fixture, logits, weights};
        score_soft_graph(&probe);
        float gradient[PAIRS];
        veil_soft_graph_backward(fixture->soft, weights.cells, gradient);
        const double gap =
            compare_gradient(score_soft_graph, &probe, logits.cells, gradient, PAIRS, 0.005F);
        g_test_message("%u: %g", kind, gap);
        g_assert_cmpfloat(gap, <, 0.02);
    }
}

static double score_loss(gpointer data)
{
    const Probe *probe = data;
    g_auto(VeilMatrix) decoded = veil_matrix_copy(probe->values);
    return veil_genstat_loss(probe->fixture->targets, probe->fixture->rows, decoded);
}

/* Small errors are where the variance's soft floor, and so its own gradient, matters. */
static void test_loss_gradient(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    fixture->targets->blocks[VEIL_BLOCK_TRIANGLES].weight = 0.3;
    veil_matrix_zero(fixture->rows);
    const size_t length = GRAPHS * fixture->rows.columns;
    g_auto(VeilMatrix) decoded = draw_matrix(fixture->random, GRAPHS, fixture->rows.columns, 0);
    for (size_t i = 0; i < length; i++)
        decoded.cells[i] /= 200;
    g_auto(VeilMatrix) gradient = veil_matrix_copy(decoded);
    veil_genstat_loss(fixture->targets, fixture->rows, gradient);
    Probe probe = {.fixture = fixture, .values = decoded};
    g_assert_cmpfloat(
        compare_gradient(score_loss, &probe, decoded.cells, gradient.cells, length, 1e-5F), <,
        1e-3);
}

typedef struct {
    VeilAutoencoder *network;
    VeilMatrix inputs;
    VeilMatrix noise;
    VeilMatrix codes;
    VeilMatrix logits;
    VeilMatrix weights;
    double beta;
} NetworkProbe;

static double score_network(gpointer data)
{
    const NetworkProbe *probe = data;
    const double divergence =
        veil_autoencoder_encode(probe->network, probe->inputs, probe->noise, probe->codes);
    g_assert_true(veil_autoencoder_decode(probe->network, probe->codes, probe->logits, NULL));
    return inner_product(probe->logits, probe->weights) + probe->beta * divergence;
}

static void test_network_gradient(void)
{
    const VeilAutoencoderShape shape = {7, {12, 9}, 4, 13, 3, 600, 3};
    g_autoptr(VeilRandom) random = veil_random_new(2);
    g_auto(VeilMatrix) biases = veil_matrix_new(1, shape.outputs);
    g_autoptr(VeilAutoencoder) network =
        veil_autoencoder_new(shape, biases.cells, random, NULL, NULL);
    g_auto(VeilMatrix) inputs = draw_matrix(random, shape.batch, shape.inputs, 0);
    g_auto(VeilMatrix) noise = draw_matrix(random, shape.batch, shape.latent, 0);
    g_auto(VeilMatrix) codes = veil_matrix_copy(noise);
    g_auto(VeilMatrix) weights = draw_matrix(random, shape.batch, shape.outputs, 0);
    g_auto(VeilMatrix) logits = veil_matrix_copy(weights);
    NetworkProbe probe = {network, inputs, noise, codes, logits, weights, 30};
    score_network(&probe);
    g_assert_true(veil_autoencoder_backward(network, weights, probe.beta, NULL));

    size_t total = 0;
    for (size_t layer = 0;; layer++) {
        float *parameters = NULL;
        const float *gradient = NULL;
        const size_t length = veil_autoencoder_peek(network, layer, &parameters, &gradient);
        if (length == 0)
            break;
        const double gap =
            compare_gradient(score_network, &probe, parameters, gradient, length, 3e-4F);
        g_test_message("%zu: %g", layer, gap);
        g_assert_cmpfloat(gap, <, 0.02);
        total += length;
    }
    g_assert_cmpuint(total, ==, 8 * 12 + 13 * 9 + 10 * 8 + 5 * 13 + 2 * 14 * 13 + 14 * 600);
}

static void test_schedule(void)
{
    const double points[][3] = {
        {0, 0.04, 0.95}, {0.125, 0.52, 0.9}, {0.25, 1, 0.85}, {0.625, 0.505, 0.9}, {1, 0.01, 0.95}};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        double rate = 0;
        double beta1 = 0;
        veil_genstat_schedule(points[i][0], &rate, &beta1);
        g_assert_cmpfloat_with_epsilon(rate, points[i][1], 1e-9);
        g_assert_cmpfloat_with_epsilon(beta1, points[i][2], 1e-9);
    }
}

/* On MUTAG the authors' network has 13.7 million parameters and takes 80,000 steps. */
static void test_plans(void)
{
    const VeilGenstatPlan authors = veil_genstat_plan(131, 28, 1, TRUE);
    g_assert_cmpuint(authors.steps, ==, 80000);
    g_assert_cmpfloat_with_epsilon(veil_autoencoder_count_parameters(authors.shape), 13.7e6, 1e5);
    const VeilGenstatPlan largest = veil_genstat_plan(642, 500, 1, FALSE);
    g_assert_cmpfloat(veil_genstat_estimate_memory(&largest, 642, 500), <, 1e9);
    g_assert_cmpfloat_with_epsilon(veil_genstat_plan(642, 500, 2, FALSE).steps, 2 * largest.steps,
                                   2);
    g_assert_cmpuint(veil_genstat_plan(642, 500, 1e-9, FALSE).steps, ==, 1);
}

static void test_denormals_come_back(void)
{
    volatile float smallest = FLT_MIN;
    volatile float half = 0;
    {
        g_auto(VeilFloatMode) mode = veil_flush_denormals();
        half = smallest / 2;
    }
#if defined(__x86_64__) || defined(__aarch64__)
    g_assert_cmpfloat(half, ==, 0);
#endif
    half = smallest / 2;
    g_assert_cmpfloat(half, >, 0);
}

static void add_with_graphs(const char *path, void (*test)(Fixture *, gconstpointer))
{
    g_test_add(path, Fixture, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/genstat/bins/authors", test_bins_equal_the_authors);
    g_test_add_func("/genstat/bins/few-values", test_bins_of_few_values);
    g_test_add_func("/genstat/histogram", test_histogram_follows_the_formula);
    add_with_graphs("/genstat/soft/targets", test_certain_edges_give_the_targets);
    add_with_graphs("/genstat/soft/node-order", test_node_order_changes_nothing);
    add_with_graphs("/genstat/gradient/soft", test_soft_graph_gradient);
    add_with_graphs("/genstat/gradient/loss", test_loss_gradient);
    g_test_add_func("/genstat/gradient/network", test_network_gradient);
    g_test_add_func("/genstat/schedule", test_schedule);
    g_test_add_func("/genstat/plans", test_plans);
    g_test_add_func("/genstat/denormals", test_denormals_come_back);
    return g_test_run();
}
