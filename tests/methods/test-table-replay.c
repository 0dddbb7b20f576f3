/* The guarantees from the raw table on: two CSV texts that differ by one row go through reading,
 * encoding, linking, splitting and training. */
#include "base/number.h"
#include "cohort/open.h"
#include "methods/list.h"
#include "methods/method.h"
#include "replay.h"
#include "support/support.h"

enum {
    PATIENTS = 301,
    MEASURES = 20,
    STEPS = 6,
    BATCH = 90,
};

static const char *const ranged_methods[] = {"mlp", "propagate", "anchor", "additive"};

typedef enum {
    ROW_NONE,
    ROW_ALL_MEAN,
    ROW_DUPLICATE,
    ROW_EXTREME,
    ROW_MISSING,
    ROW_NEW_CATEGORY,
    ROW_ODD_CELLS, /* these change how the reader would guess whole columns */
    ROW_NEW_OUTCOME,
    ROW_KINDS
} RowKind;

static const struct {
    const char *measure;
    const char *rest; /* dose, constant, ward, outcome */
} added_rows[ROW_KINDS] = {
    [ROW_ALL_MEAN] = {"0", "105,1,east,ill"},
    [ROW_EXTREME] = {"1e30", "-1e300,2,west,ill"},
    [ROW_MISSING] = {"", "NA,,,well"},
    [ROW_NEW_CATEGORY] = {"0.5", "101,1,annexe,well"},
    [ROW_ODD_CELLS] = {"0.5", "V57,007,east,ill"},
    [ROW_NEW_OUTCOME] = {"0.5", "101,1,east,unknown"},
};

static void append_patient(GString *csv, guint patient)
{
    g_autoptr(VeilRandom) random = veil_random_new(patient);
    for (int i = 0; i < MEASURES; i++)
        g_string_append_printf(csv, "%s,", veil_number_print(veil_random_normal(random)).text);
    if (patient % 3 != 0)
        g_string_append_printf(csv, "%u", 100 + veil_random_below(random, 11));
    g_string_append_printf(csv, ",1,%s,%s\n", patient % 5 < 2 ? "east" : "west",
                           patient % 2 == 0 ? "ill" : "well");
}

static void append_added(GString *csv, RowKind kind)
{
    if (kind == ROW_DUPLICATE)
        append_patient(csv, 200);
    if (added_rows[kind].measure == NULL)
        return;
    for (int i = 0; i < MEASURES; i++)
        g_string_append_printf(csv, "%s,", added_rows[kind].measure);
    g_string_append_printf(csv, "%s\n", added_rows[kind].rest);
}

/* The added row follows `place` others. Half the measures have no range, and no range is symmetric
 * about zero or about its values. */
static VeilCohort *open_cohort(RowKind kind, guint place, gboolean has_ranges)
{
    g_autoptr(GString) csv = g_string_new(NULL);
    g_autoptr(GString) ranges = g_string_new("column,min,max,categories\n");
    for (int i = 0; i < MEASURES; i++) {
        g_string_append_printf(csv, "m%d,", i);
        g_string_append_printf(ranges, i % 2 == 0 ? "m%d,-2,9,\n" : "m%d,,,\n", i);
    }
    g_string_append(csv, "dose,constant,ward,outcome\n");
    g_string_append(ranges, "dose,90,1000,\nconstant,0,5,\nward,,,east|west|north\n"
                            "outcome,,,well|ill|absent\n");
    for (guint patient = 0; patient < PATIENTS; patient++) {
        append_patient(csv, patient);
        if (patient + 1 == place)
            append_added(csv, kind);
    }
    g_autofree char *table_path = veil_test_write_file("table.csv", csv->str, -1);
    g_autofree char *ranges_path = veil_test_write_file("ranges.csv", ranges->str, -1);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)"outcome";
    settings.ranges = has_ranges ? ranges_path : NULL;
    g_autoptr(GError) error = NULL;
    VeilCohort *cohort = veil_cohort_open(table_path, NULL, &settings, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(cohort->patient_count, ==, PATIENTS + (kind != ROW_NONE));
    return cohort;
}

static VeilSplit make_split(const VeilCohort *cohort, guint64 seed)
{
    g_autoptr(VeilRandom) random = veil_random_new(seed);
    return veil_split_new(cohort, random);
}

static VeilRecipe make_recipe(const char *name, const VeilCohort *cohort, guint batch)
{
    VeilRecipe recipe = veil_method_default_recipe(veil_method_find(name), cohort);
    recipe.epsilon = 5;
    recipe.steps = STEPS;
    recipe.batch = batch;
    return recipe;
}

static VeilModel *fit(const char *name, const VeilCohort *cohort, const VeilSplit *split,
                      VeilRecipe recipe, Replay *replay)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    const VeilNoiseTap tap = {before_noise, after_noise, replay};
    const VeilFit run = {cohort, split, recipe, random, replay != NULL ? &tap : NULL, .work = 0};
    VeilModel *model = veil_method_fit(veil_method_find(name), &run, NULL);
    if (replay != NULL)
        replay->is_replaying = TRUE;
    return model;
}

static void assert_same_weights(const VeilModel *a, const VeilModel *b)
{
    g_assert_cmpmem(a->parameters, a->parameter_count * sizeof(float), b->parameters,
                    b->parameter_count * sizeof(float));
    g_assert_cmpmem(a->calibration.cells, a->calibration.columns * sizeof(float),
                    b->calibration.cells, b->calibration.columns * sizeof(float));
}

/* A seed whose coin makes the added row train, or else one whose coin does not. */
static guint64 find_seed(const VeilCohort *without, const VeilCohort *with, gboolean trains)
{
    for (guint64 seed = 0; seed < 100; seed++) {
        g_auto(VeilSplit) before = make_split(without, seed);
        g_auto(VeilSplit) after = make_split(with, seed);
        if (after.train.count == before.train.count + trains)
            return seed;
    }
    g_assert_not_reached();
}

static void check_neighbours(const VeilCohort *without, const VeilCohort *with, gboolean trains)
{
    const guint64 seed = find_seed(without, with, trains);
    g_auto(VeilSplit) before = make_split(without, seed);
    g_auto(VeilSplit) after = make_split(with, seed);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(ranged_methods); i++) {
        const char *name = ranged_methods[i / 2];
        const VeilRecipe recipe = make_recipe(name, without, i % 2 == 0 ? G_MAXUINT : BATCH);
        g_auto(Replay) replay = new_replay(0, 0);
        g_autoptr(VeilModel) first = fit(name, without, &before, recipe, &replay);
        g_autoptr(VeilModel) second = fit(name, with, &after, recipe, &replay);
        g_assert_cmpuint(replay.replayed, ==, replay.exact->len);
        g_assert_cmpfloat(replay.worst, <=, trains ? 1 + 1e-4 : 1e-4);
        g_assert_cmpuint(replay.moved, >=, trains ? 2 : 0);
        /* So nothing but the noisy sums reaches the weights or the noise. */
        assert_same_weights(first, second);
        g_assert_cmpfloat(first->noise, ==, second->noise);
        g_assert_cmpfloat(first->guarantee.epsilon, ==, second->guarantee.epsilon);
    }
}

static void test_one_row_stays_within_sensitivity(void)
{
    g_autoptr(VeilCohort) without = open_cohort(ROW_NONE, 0, TRUE);
    const guint places[] = {PATIENTS / 2, PATIENTS};
    for (int kind = ROW_ALL_MEAN; kind < ROW_KINDS; kind++) {
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
            g_autoptr(VeilCohort) with = open_cohort(kind, places[i], TRUE);
            check_neighbours(without, with, FALSE);
            if (kind != ROW_NEW_OUTCOME)
                check_neighbours(without, with, TRUE);
        }
    }
}

/* Everybody trains, so that no shift of the split can be what is detected. */
static void replay_everybody(const char *name, const VeilCohort *without, const VeilCohort *with,
                             VeilRecipe recipe, Replay *replay)
{
    guint32 patients[PATIENTS + 1];
    for (guint32 i = 0; i < G_N_ELEMENTS(patients); i++)
        patients[i] = i;
    veil_model_free(
        fit(name, without, &(VeilSplit){.train = {patients, PATIENTS}}, recipe, replay));
    veil_model_free(
        fit(name, with, &(VeilSplit){.train = {patients, PATIENTS + 1}}, recipe, replay));
}

static void test_exact_scaling_is_detected(void)
{
    g_autoptr(VeilCohort) without = open_cohort(ROW_NONE, 0, FALSE);
    g_autoptr(VeilCohort) with = open_cohort(ROW_EXTREME, PATIENTS, FALSE);
    /* The extreme row also makes the constant column a feature: not even the shapes agree. */
    g_assert_cmpuint(with->features.columns, ==, without->features.columns + 1);
    VeilCohortSettings settings = with->settings;
    settings.label = (char *)"outcome";
    settings.drop = (char *[]){(char *)"constant", NULL};
    g_autoptr(VeilCohort) narrowed = veil_cohort_new(with->table, &settings, NULL, NULL);
    g_auto(Replay) replay = new_replay(0, 0);
    replay_everybody("mlp", without, narrowed, make_recipe("mlp", without, G_MAXUINT), &replay);
    g_assert_cmpfloat(replay.worst, >, 5);
}

static VeilGraph *add_lone_node(const VeilGraph *old)
{
    VeilGraph *graph = veil_graph_new(old->node_count + 1, veil_graph_edge_count(old));
    memcpy(graph->starts, old->starts, graph->node_count * sizeof(guint32));
    memcpy(graph->neighbours, old->neighbours, veil_graph_edge_count(old) * sizeof(guint32));
    graph->starts[graph->node_count] = veil_graph_edge_count(old);
    return graph;
}

static void test_a_rebuilt_graph_is_detected(void)
{
    g_autoptr(VeilCohort) without = open_cohort(ROW_NONE, 0, FALSE);
    g_autoptr(VeilCohort) rebuilt = open_cohort(ROW_ALL_MEAN, PATIENTS, FALSE);
    g_autoptr(VeilCohort) kept = veil_cohort_new_with_graph(rebuilt, add_lone_node(without->graph));
    /* A cap that no old patient reaches, so that no random choice of links is what is detected. */
    VeilRecipe recipe = make_recipe("gap", without, G_MAXUINT);
    recipe.hops = 1;
    g_autoptr(VeilGraph) readers = veil_graph_new_reversed(without->graph);
    for (guint32 patient = 0; patient < PATIENTS; patient++)
        recipe.max_degree = MAX(recipe.max_degree, veil_graph_degree(readers, patient));

    g_auto(Replay) control = new_replay(PATIENTS, PATIENTS);
    replay_everybody("gap", without, kept, recipe, &control);
    g_assert_cmpfloat(control.worst_hop, <, 0.1);
    g_auto(Replay) replay = new_replay(PATIENTS, PATIENTS);
    replay_everybody("gap", without, rebuilt, recipe, &replay);
    g_test_message("The sum over neighbours moved %g sensitivities", replay.worst_hop);
    g_assert_cmpfloat(replay.worst_hop, >, 1.5);
}

static void test_shares_add_to_one(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort(ROW_EXTREME, PATIENTS, TRUE);
    g_auto(VeilSplit) split = make_split(cohort, 0);
    const double targets[] = {0.01, 0.7, 5, 50};
    for (size_t i = 0; i < G_N_ELEMENTS(ranged_methods); i++) {
        const char *name = ranged_methods[i];
        g_auto(Replay) replay = new_replay(0, 0);
        veil_model_free(fit(name, cohort, &split, make_recipe(name, cohort, G_MAXUINT), &replay));
        /* Gaussians compose to (5, 1e-5) at strength 1.121242. */
        g_assert_cmpfloat_with_epsilon(sqrt(replay.strength), 1.121242, 1e-6);

        for (size_t j = 0; j < 2 * G_N_ELEMENTS(targets); j++) {
            VeilRecipe recipe = make_recipe(name, cohort, j % 2 == 0 ? G_MAXUINT : BATCH);
            recipe.epsilon = targets[j / 2];
            g_autoptr(VeilModel) model = fit(name, cohort, &split, recipe, NULL);
            g_assert_cmpfloat(model->guarantee.epsilon, <=, recipe.epsilon);
            g_assert_cmpfloat(model->guarantee.epsilon, >=, 0.999 * recipe.epsilon);
            g_assert_cmpfloat(model->guarantee.delta, ==, recipe.delta);
        }
    }
}

static void test_only_ranged_methods_claim_the_table(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort(ROW_NONE, 0, TRUE);
    g_auto(VeilSplit) split = make_split(cohort, 0);
    const guint32 holes = VEIL_ASPECT(SCALING) | VEIL_ASPECT(PATIENT_COUNT);
    const guint32 claims = VEIL_ASPECT(PRIVATE_SCALING) | VEIL_ASPECT(NOISY_COUNT);
    for (guint index = 0; veil_method_at(index) != NULL; index++) {
        const char *name = veil_method_name_at(index);
        VeilRecipe recipe = make_recipe(name, cohort, G_MAXUINT);
        g_autoptr(VeilModel) model = fit(name, cohort, &split, recipe, NULL);
        const gboolean is_ranged = model->guarantee.unit == VEIL_UNIT_PATIENT;
        g_assert_cmpuint(model->guarantee.not_covered & holes, ==, is_ranged ? 0 : holes);
        g_assert_cmpuint(model->guarantee.covers & claims, ==, is_ranged ? claims : 0);
        recipe.epsilon = INFINITY;
        recipe.batch = BATCH;
        g_autoptr(VeilModel) exact = fit(name, cohort, &split, recipe, NULL);
        g_assert_cmpuint(exact->guarantee.covers, ==, 0);
    }
}

/* With a secret key the coins must be fair and independent, for equal rows too. */
static void test_coins_are_fair(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort(ROW_DUPLICATE, PATIENTS, TRUE);
    const guint32 copies[] = {200, PATIENTS};
    const VeilSampling sampling = {VEIL_SAMPLING_POISSON,       2,     3, 1, 10,
                                   cohort->declared.rows->keys, copies};
    g_autoptr(VeilRandom) random = veil_random_new(3);
    double sizes[3] = {0};
    for (int draw = 0; draw < 20000; draw++)
        sizes[veil_sampling_draw(&sampling, random, (guint32[2]){0})] += 1.0 / 20000;
    g_assert_cmpfloat_with_epsilon(sizes[0], 0.7 * 0.7, 0.015);
    g_assert_cmpfloat_with_epsilon(sizes[2], 0.3 * 0.3, 0.01);

    double trained = 0;
    for (guint64 seed = 0; seed < 100; seed++) {
        g_auto(VeilSplit) split = make_split(cohort, seed);
        trained += split.train.count / (100.0 * cohort->patient_count);
    }
    g_assert_cmpfloat_with_epsilon(trained, 0.6, 0.01);
}

/* A third of the doses are missing; dividing by everybody would put the others far off centre. */
static void test_missing_cells_do_not_bias_the_centre(void)
{
    g_autoptr(VeilCohort) cohort = open_cohort(ROW_NONE, 0, TRUE);
    g_auto(VeilSplit) split = make_split(cohort, 0);
    VeilRecipe recipe = make_recipe("mlp", cohort, G_MAXUINT);
    recipe.epsilon = INFINITY;
    g_autoptr(VeilModel) model = fit("mlp", cohort, &split, recipe, NULL);
    double sum = 0;
    double distance = 0;
    double observed = 0;
    for (guint32 i = 0; i < split.train.count; i++) {
        const float dose = veil_matrix_row(model->inputs, split.train.patients[i])[MEASURES];
        sum += dose;
        distance += fabsf(dose);
        observed += split.train.patients[i] % 3 != 0;
    }
    g_assert_cmpfloat_with_epsilon(sum / observed, 0, 0.1);
    g_assert_cmpfloat_with_epsilon(distance / observed, 0.75, 0.1);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/table-replay/one-row", test_one_row_stays_within_sensitivity);
    g_test_add_func("/table-replay/exact-scaling", test_exact_scaling_is_detected);
    g_test_add_func("/table-replay/rebuilt-graph", test_a_rebuilt_graph_is_detected);
    g_test_add_func("/table-replay/shares", test_shares_add_to_one);
    g_test_add_func("/table-replay/claims", test_only_ranged_methods_claim_the_table);
    g_test_add_func("/table-replay/coins", test_coins_are_fair);
    g_test_add_func("/table-replay/missing", test_missing_cells_do_not_bias_the_centre);
    return g_test_run();
}
