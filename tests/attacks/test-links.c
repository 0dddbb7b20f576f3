#include "attacks/links.h"
#include "attacks/pairs.h"
#include "cohort/open.h"
#include "cohort/similarity.h"
#include "graph/simple.h"
#include "methods/list.h"
#include "support/support.h"
#include "support/toy.h"

#include <math.h>

static void test_pairs_match_a_full_sort(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    for (guint32 nodes = 5; nodes < 40; nodes += 3) {
        g_autoptr(VeilGraph) links = veil_toy_graph(nodes, 1 + nodes % 3, random);
        g_auto(VeilMatrix) scores = veil_matrix_new(nodes, nodes);
        g_autofree VeilRanked *items = g_new(VeilRanked, (size_t)nodes * nodes);
        size_t count = 0;
        for (guint32 cell = 0; cell < nodes * nodes; cell++) {
            const VeilEdge pair = {cell % nodes, cell / nodes};
            scores.cells[cell] = (float)veil_random_below(random, nodes);
            if (pair.reader != pair.read)
                items[count++] = (VeilRanked){scores.cells[cell], veil_graph_has_edge(links, pair)};
        }
        g_auto(VeilRoc) roc = {0};
        g_assert_true(veil_pairs_trace_roc(scores, links, FALSE, &roc, NULL, NULL));
        g_assert_cmpfloat_with_epsilon(roc.auc, veil_auc(items, count), 1e-12);

        g_autoptr(GArray) picks = veil_pairs_pick_highest(scores, FALSE, nodes, random);
        double surplus = 0;
        for (guint i = 0; i < nodes; i++) {
            const VeilEdge pick = g_array_index(picks, VeilEdge, i);
            surplus += veil_matrix_row(scores, pick.read)[pick.reader] - items[i].score;
        }
        g_assert_cmpfloat(surplus, ==, 0);
    }
}

static VeilFit make_fit(const VeilMethod *method, const VeilCohort *cohort, const VeilSplit *split,
                        const VeilRandom *random)
{
    VeilFit fit = {cohort, split, veil_method_default_recipe(method, cohort), random, .work = 0};
    fit.recipe.steps = 20;
    return fit;
}

/* The attack asks only about patients within the model's reach, so nobody else may move. */
static void check_reach(VeilModel *model, const VeilRandom *random)
{
    const VeilCohort *cohort = model->cohort;
    const guint32 nudged = 9;
    g_autofree guint32 *everybody = g_new(guint32, cohort->patient_count);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++)
        everybody[patient] = patient;
    g_autoptr(VeilNoise) noise = veil_noise_new_continuing(&model->spent, 0, 1e-5, random, NULL);
    g_auto(VeilMatrix) before = veil_matrix_new(cohort->patient_count, 3);
    g_auto(VeilMatrix) after = veil_matrix_new(cohort->patient_count, 3);
    g_assert_true(veil_model_predict(model, NULL, before, NULL, NULL));
    g_assert_true(model->method->query(model, &(VeilQuery){{nudged, 0.5F}, everybody, after, noise},
                                       NULL, NULL));

    g_autoptr(VeilGraph) readers = veil_graph_new_reversed(cohort->graph);
    g_autoptr(GArray) within = veil_graph_list_within(readers, &nudged, 1, model->reach);
    g_auto(VeilMatrix) few = veil_matrix_new(within->len, 3);
    const guint32 *asked = &g_array_index(within, guint32, 0);
    g_assert_true(
        model->method->query(model, &(VeilQuery){{nudged, 0.5F}, asked, few, noise}, NULL, NULL));
    g_assert_cmpuint(within->len, <, cohort->patient_count);
    g_assert_cmpfloat(fabsf(few.cells[0] - veil_matrix_row(before, nudged)[0]), >, 1e-4);
    for (guint i = 0; i < within->len; i++)
        memcpy(veil_matrix_row(before, asked[i]), veil_matrix_row(few, i), 3 * sizeof(float));
    for (size_t i = 0; i < before.rows * 3; i++)
        g_assert_cmpfloat_with_epsilon(after.cells[i], before.cells[i], 1e-5);
}

static void test_queries_change_nothing_beyond_reach(void)
{
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(200, VEIL_GRAPH_DIRECTED);
    g_autoptr(VeilRandom) random = veil_random_new(2);
    g_auto(VeilSplit) split = veil_split_new(cohort, random);
    for (guint index = 0; veil_method_at(index) != NULL; index++) {
        const VeilMethod *method = veil_method_at(index);
        for (guint hops = MIN(method->max_hops, 1);
             method->query != NULL && hops <= MIN(method->max_hops, 2); hops++) {
            VeilFit fit = make_fit(method, cohort, &split, random);
            fit.recipe.hops = hops;
            g_autoptr(VeilModel) model = veil_method_fit(method, &fit, NULL);
            check_reach(model, random);
        }
    }
}

static void test_large_cohort_is_attacked_in_part(void)
{
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(2500, VEIL_GRAPH_DIRECTED);
    g_autoptr(VeilRandom) random = veil_random_new(3);
    g_auto(VeilSplit) split = veil_split_new(cohort, random);
    const VeilFit fit = make_fit(veil_method_find("gcn"), cohort, &split, random);
    g_auto(VeilLinkOutcome) outcome = {0};
    g_assert_true(veil_audit_links(veil_method_find("gcn"), &fit, (VeilLinkAttacker){0.01, 0.5},
                                   &outcome, NULL));
    g_assert_cmpuint(outcome.candidate_count, ==, VEIL_MAX_LINK_CANDIDATES);
    g_assert_cmpfloat(outcome.attacks[VEIL_LINK_ATTACK_QUERIES].precision, >, 0.99);
    g_assert_cmpfloat_with_epsilon(outcome.attacks[VEIL_LINK_ATTACK_QUERIES].recall, 0.5, 0.01);
    for (guint32 reader = 0; reader < cohort->patient_count; reader++)
        for (guint32 i = outcome.right->starts[reader]; i < outcome.right->starts[reader + 1]; i++)
            g_assert_true(veil_graph_has_edge(cohort->graph,
                                              (VeilEdge){reader, outcome.right->neighbours[i]}));
}

static VeilLinkOutcome attack(const char *name, const VeilCohort *cohort, double epsilon)
{
    g_autoptr(VeilRandom) random = veil_random_new(4);
    g_auto(VeilSplit) split = veil_split_new(cohort, random);
    VeilFit fit = make_fit(veil_method_find(name), cohort, &split, random);
    fit.recipe.epsilon = epsilon;
    fit.recipe.hops = 1;
    VeilLinkOutcome outcome = {0};
    g_assert_true(veil_audit_links(veil_method_find(name), &fit, (VeilLinkAttacker){0.01, 1},
                                   &outcome, NULL));
    return outcome;
}

static void test_undirected_pair_is_one_guess(void)
{
    const guint32 count = 300;
    g_autoptr(VeilCohort) toy = veil_toy_cohort(count, VEIL_GRAPH_DIRECTED);
    g_autofree VeilEdge *edges = g_new(VeilEdge, 4 * count);
    for (guint32 i = 0; i < 4 * count; i++)
        edges[i] = (VeilEdge){i / 4, (i / 4 + 1 + 7 * (i % 4)) % count};
    g_autoptr(VeilGraph) graph = veil_graph_new_simple(count, edges, 4 * (size_t)count);
    g_autoptr(VeilCohort) cohort =
        veil_cohort_new_from_parts(toy->features, toy->labels, 3, graph, VEIL_GRAPH_UNDIRECTED, 5);

    g_auto(VeilLinkOutcome) open = attack("gcn", cohort, INFINITY);
    const double pairs = count * (count - 1.0) / 2;
    const VeilLinkScores *queries = &open.attacks[VEIL_LINK_ATTACK_QUERIES];
    g_assert_cmpuint(open.link_count, ==, 4UL * count);
    g_assert_cmpfloat(open.chance, ==, 4 * count / pairs);
    g_assert_cmpfloat(queries->roc.positives + queries->roc.negatives, ==, pairs);
    g_assert_cmpfloat(queries->precision, >, 0.99);

    /* One Gaussian at (5, 1e-5) has strength 1.121242, and no test of it has a higher AUC than
     * Phi(strength / sqrt 2). It takes the sums of both ends to reach that. */
    g_auto(VeilLinkOutcome) noisy = attack("gap-edge", cohort, 5);
    g_assert_cmpfloat_with_epsilon(noisy.attacks[VEIL_LINK_ATTACK_ONE_SHOT].roc.auc,
                                   erfc(-1.121242 / 2) / 2, 0.025);
}

static void test_features_rebuild_links_under_any_similarity(void)
{
    g_autoptr(VeilCohort) sample = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    const char *const columns[] = {"3,4,5,6,7", NULL};
    for (guint distance = 0; veil_distance_name(distance) != NULL; distance++) {
        g_autoptr(VeilCohort) cohort =
            veil_cohort_new_with_similarity(sample, 3, distance, columns, NULL, NULL);
        g_auto(VeilLinkOutcome) outcome = attack("gcn", cohort, INFINITY);
        g_assert_cmpfloat(outcome.attacks[VEIL_LINK_ATTACK_FEATURES].precision, >, 0.995);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/links/pairs", test_pairs_match_a_full_sort);
    g_test_add_func("/links/reach", test_queries_change_nothing_beyond_reach);
    g_test_add_func("/links/large", test_large_cohort_is_attacked_in_part);
    g_test_add_func("/links/undirected", test_undirected_pair_is_one_guess);
    g_test_add_func("/links/similarity", test_features_rebuild_links_under_any_similarity);
    return g_test_run();
}
