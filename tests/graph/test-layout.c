#include "base/error.h"
#include "graph/layout.h"
#include "graph/nearest.h"
#include "graph/pca.h"
#include "support/support.h"

#include <math.h>

#define GROUPS 4

/* Row i belongs to group i % GROUPS, which stands out in a column of its own. */
static VeilMatrix new_groups(size_t rows)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    VeilMatrix features = veil_matrix_new(rows, GROUPS);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < GROUPS; j++)
            veil_matrix_row(features, i)[j] =
                (float)veil_random_normal(random) + 9.0F * (i % GROUPS == j);
    return features;
}

static double distance(VeilPoint a, VeilPoint b)
{
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

static void assert_within_reach(const VeilPositions *positions)
{
    g_assert_true(isnormal(positions->reach.x) && isnormal(positions->reach.y));
    for (guint32 i = 0; i < positions->count; i++) {
        g_assert_cmpfloat(fabsf(positions->points[i].x), <=, positions->reach.x);
        g_assert_cmpfloat(fabsf(positions->points[i].y), <=, positions->reach.y);
    }
}

/* Nearly every node's closest in the picture is of its group, and is not on top of it. */
static void assert_readable(const VeilPositions *positions)
{
    guint32 strays = 0;
    guint32 covered = 0;
    for (guint32 i = 0; i < positions->count; i++) {
        double least = INFINITY;
        guint32 closest = 0;
        for (guint32 j = 0; j < positions->count; j++)
            if (j != i && distance(positions->points[i], positions->points[j]) < least) {
                least = distance(positions->points[i], positions->points[j]);
                closest = j;
            }
        strays += closest % GROUPS != i % GROUPS;
        covered += least < 0.3 * positions->spacing;
    }
    g_assert_cmpuint(strays, <=, positions->count / 50);
    g_assert_cmpuint(covered, <=, positions->count / 50);
}

static void test_groups_come_apart(void)
{
    g_auto(VeilMatrix) features = new_groups(300);
    g_autoptr(VeilGraph) graph = veil_graph_new_nearest(features, 5, NULL, NULL);
    /* No features, so the edges alone must do it. */
    g_autoptr(VeilPositions) first = veil_lay_out(&(VeilLayoutRequest){.graph = graph}, NULL, NULL);
    assert_within_reach(first);
    assert_readable(first);

    g_autoptr(VeilGraph) denser = veil_graph_new_nearest(features, 8, NULL, NULL);
    g_autoptr(VeilPositions) second = veil_lay_out(
        &(VeilLayoutRequest){.graph = denser, .earlier = first, .seed = 9}, NULL, NULL);
    assert_readable(second);
    double moved = 0;
    for (guint32 i = 0; i < first->count; i++)
        moved += distance(first->points[i], second->points[i]) / first->count;
    g_assert_cmpfloat(moved, <, 0.35 * first->reach.x);
}

static void test_same_on_any_thread_count(void)
{
    g_auto(VeilMatrix) features = new_groups(2100);
    g_autoptr(VeilGraph) graph = veil_graph_new_nearest(features, 3, NULL, NULL);
    g_autoptr(VeilJob) job = veil_job_new(2);
    VeilLayoutRequest request = {.graph = graph, .features = features, .seed = 3};
    g_autoptr(VeilPositions) alone = veil_lay_out(&request, NULL, NULL);
    g_autoptr(VeilPositions) shared = veil_lay_out(&request, job, NULL);
    g_assert_cmpmem(alone->points, alone->count * sizeof(VeilPoint), shared->points,
                    shared->count * sizeof(VeilPoint));
    g_autoptr(VeilPositions) published = veil_job_take_snapshot(job);
    g_assert_true(published == shared);

    g_autoptr(GError) error = NULL;
    veil_job_stop(job);
    g_assert_null(veil_lay_out(&request, job, &error));
    g_assert_error(error, VEIL_ERROR, VEIL_ERROR_STOPPED);
}

static void test_degenerate_graphs(void)
{
    const guint32 counts[] = {1, 2, 3, 70};
    const float values[] = {0, 1e-42F, 3e38F};
    for (size_t i = 0; i < G_N_ELEMENTS(counts) * G_N_ELEMENTS(values); i++) {
        guint32 count = counts[i / G_N_ELEMENTS(values)];
        g_auto(VeilMatrix) features = veil_matrix_new(count, 2);
        features.cells[0] = values[i % G_N_ELEMENTS(values)];
        g_autoptr(VeilGraph) graph = count > 1 && i % 2
                                         ? veil_graph_new_nearest(features, count - 1, NULL, NULL)
                                         : veil_graph_new(count, 0);
        g_autoptr(VeilPositions) positions =
            veil_lay_out(&(VeilLayoutRequest){.graph = graph, .features = features}, NULL, NULL);
        assert_within_reach(positions);
    }
}

static void test_repulsion_matches_all_pairs(void)
{
    enum {
        COUNT = 900
    };
    const float spacing = 1.5F;
    g_autoptr(VeilRandom) random = veil_random_new(2);
    VeilPoint points[COUNT];
    VeilPush pushes[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        points[i] = (VeilPoint){(float)(12 * veil_random_normal(random)),
                                (float)(7 * veil_random_normal(random))};
    g_autoptr(VeilRepulsion) repulsion = veil_repulsion_new(COUNT);
    g_assert_true(veil_repulsion_measure(repulsion, points, spacing, pushes, NULL, NULL));

    for (size_t i = 0; i < COUNT; i++) {
        double closeness = -1;
        double far_x = 0;
        double near_y = 0;
        for (size_t j = 0; j < COUNT; j++) {
            double square = pow(distance(points[i], points[j]), 2);
            closeness += 1 / (1 + square);
            far_x += (points[i].x - points[j].x) / pow(1 + square, 2);
            near_y += (points[i].y - points[j].y) * pow(MAX(1 - square / spacing / spacing, 0), 2);
        }
        g_assert_cmpfloat_with_epsilon(pushes[i].closeness, closeness, 0.05 * closeness);
        g_assert_cmpfloat_with_epsilon(pushes[i].far.x, far_x, 0.05);
        g_assert_cmpfloat_with_epsilon(pushes[i].near.y, near_y, 1e-4);
    }
}

/* A grid whose sides run along (3, 4, 0) / 5 and (0, 0, 1), far from the origin. */
static void test_principal_components(void)
{
    g_auto(VeilMatrix) features = veil_matrix_new(27, 3);
    g_auto(VeilMatrix) scores = veil_matrix_new(27, 2);
    for (int i = 0; i < 27; i++) {
        div_t place = div(i, 3);
        const float row[] = {50 + 3.0F * place.quot, 4.0F * place.quot, (float)place.rem};
        memcpy(veil_matrix_row(features, i), row, sizeof row);
    }
    g_autoptr(VeilRandom) random = veil_random_new(0);
    g_assert_true(veil_principal_components(features, scores, random, NULL, NULL));
    for (int i = 0; i < 27; i++) {
        g_assert_cmpfloat_with_epsilon(fabsf(veil_matrix_row(scores, i)[0]), 5 * abs(i / 3 - 4),
                                       0.01);
        g_assert_cmpfloat_with_epsilon(fabsf(veil_matrix_row(scores, i)[1]), abs(i % 3 - 1), 0.01);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/layout/groups-come-apart", test_groups_come_apart);
    g_test_add_func("/layout/threads", test_same_on_any_thread_count);
    g_test_add_func("/layout/degenerate", test_degenerate_graphs);
    g_test_add_func("/layout/repulsion", test_repulsion_matches_all_pairs);
    g_test_add_func("/layout/principal-components", test_principal_components);
    return g_test_run();
}
