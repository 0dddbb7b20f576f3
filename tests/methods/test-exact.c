/* Exact fits, on cohorts that hold nothing but declared rows. */
#include "learn/scores.h"
#include "methods/list.h"
#include "methods/method.h"
#include "replay.h"
#include "support/support.h"

enum {
    PATIENTS = 600,
    NUMBERS = 7,
    LEVELS = 70,           /* of one category: so many zeros that a study would pack them */
    COLUMNS = NUMBERS + 3, /* then a listed, a hashed and an undeclared column */
    CLASSES = 3,           /* nobody is in the last */
    ODD_ROWS = 4,
};

static const char *const methods[] = {"mlp", "anchor", "additive"};

static VeilRanges *new_dictionary(void)
{
    g_autoptr(GString) levels = g_string_new("first");
    for (int level = 1; level < LEVELS; level++)
        g_string_append_printf(levels, "|level %d", level);
    VeilRanges *ranges = veil_ranges_new("ranges");
    for (int i = 0; i < NUMBERS; i++)
        veil_ranges_add(ranges, &(VeilTypedRange){"measure", .type = "number"}, NULL);
    veil_ranges_add(ranges, &(VeilTypedRange){"listed", .categories = levels->str}, NULL);
    veil_ranges_add(ranges, &(VeilTypedRange){"hashed", .type = "category"}, NULL);
    veil_ranges_add(ranges, &(VeilTypedRange){.column = "open"}, NULL);
    g_assert_cmpuint(ranges->rows->len, ==, COLUMNS);
    return ranges;
}

/* The odd rows follow the patients. No reader would let the last through. */
static VeilCohort *new_cohort(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autoptr(VeilRows) rows = veil_rows_new();
    const guint32 count = PATIENTS + ODD_ROWS;
    *rows = (VeilRows){.dictionary = new_dictionary(),
                       .class_count = CLASSES,
                       .count = count,
                       .numbers = g_new(double, (size_t)count *COLUMNS),
                       .codes = g_new(gint16, (size_t)count * COLUMNS),
                       .labels = g_new(gint32, count),
                       .keys = g_new0(guint64, count)};
    const double odd[ODD_ROWS] = {0, NAN, -G_MAXDOUBLE, INFINITY};
    for (size_t cell = 0; cell < (size_t)count * COLUMNS; cell++) {
        const size_t patient = cell / COLUMNS;
        const gboolean is_number = cell % COLUMNS < NUMBERS;
        rows->labels[patient] = (gint32)(patient % 2);
        rows->numbers[cell] = patient >= PATIENTS ? odd[patient - PATIENTS]
                              : is_number
                                  ? veil_random_uniform(random) - 0.4 * (double)(patient % 2)
                                  : NAN;
        rows->codes[cell] =
            (gint16)(is_number ? -1 : (int)veil_random_below(random, LEVELS + 1) - 1);
    }
    return veil_cohort_new_from_rows(rows);
}

static VeilModel *fit(const char *name, const VeilCohort *cohort, VeilGroup train, guint steps,
                      Replay *replay)
{
    g_autoptr(VeilRandom) random = veil_random_new(2);
    const VeilMethod *method = veil_method_find(name);
    const VeilNoiseTap tap = {before_noise, after_noise, replay};
    VeilFit run = {.cohort = cohort,
                   .split = &(VeilSplit){.train = train},
                   .recipe = veil_method_default_recipe(method, cohort),
                   .random = random,
                   .tap = &tap,
                   .is_exact = TRUE};
    run.recipe.epsilon = 5;
    run.recipe.delta = 1.0 / PATIENTS; /* where a study's warning about delta begins */
    run.recipe.steps = steps;
    VeilModel *model = veil_method_fit(method, &run, NULL);
    g_assert_nonnull(model);
    replay->is_replaying = TRUE;
    return model;
}

static void assert_same(const VeilModel *a, const VeilModel *b)
{
    g_assert_cmpmem(a->parameters, a->parameter_count * sizeof(float), b->parameters,
                    b->parameter_count * sizeof(float));
    g_assert_cmpfloat(a->guarantee.epsilon, ==, b->guarantee.epsilon);
    g_assert_cmpuint(a->guarantee.caveats, ==, b->guarantee.caveats);
}

static void test_order_changes_nothing(gconstpointer name)
{
    g_autoptr(VeilCohort) cohort = new_cohort();
    g_autoptr(VeilRandom) random = veil_random_new(3);
    g_autofree guint32 *order = veil_random_permutation(random, cohort->patient_count);
    const VeilGroup everybody = {order, cohort->patient_count};
    g_auto(Replay) replay = new_replay(0, 0);
    g_autoptr(VeilModel) first = fit(name, cohort, everybody, 5, &replay);
    veil_random_choose(random, order, everybody.count, everybody.count);
    g_autoptr(VeilModel) second = fit(name, cohort, everybody, 5, &replay);
    g_assert_cmpuint(replay.replayed, ==, replay.exact->len);
    g_assert_cmpfloat(replay.worst, ==, 0);
}

/* The replay itself holds every exact sum to its sensitivity. The added row comes first, so that it
 * shifts all the others. */
static void test_one_row(gconstpointer name)
{
    g_autoptr(VeilCohort) cohort = new_cohort();
    guint32 rows[PATIENTS];
    for (guint32 i = 1; i < PATIENTS; i++)
        rows[i] = i - 1;
    const guint32 counts[] = {0, 1, PATIENTS - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_auto(Replay) replay = new_replay(0, 0);
        g_autoptr(VeilModel) without =
            fit(name, cohort, (VeilGroup){rows + 1, counts[i]}, 5, &replay);
        for (rows[0] = PATIENTS - 1; rows[0] < cohort->patient_count; rows[0]++) {
            g_autoptr(VeilModel) with =
                fit(name, cohort, (VeilGroup){rows, counts[i] + 1}, 5, &replay);
            assert_same(without, with);
        }
        g_assert_cmpuint(replay.moved, >, replay.replayed / 3);
    }
}

static void test_no_rows_at_all(gconstpointer name)
{
    g_autoptr(VeilCohort) full = new_cohort();
    g_autoptr(VeilCohort) empty = new_cohort();
    empty->patient_count = 0;
    empty->declared.rows->count = 0;
    g_auto(Replay) replay = new_replay(0, 0);
    g_autoptr(VeilModel) first = fit(name, empty, (VeilGroup){0}, 5, &replay);
    g_autoptr(VeilModel) second = fit(name, full, (VeilGroup){0}, 5, &replay);
    assert_same(first, second);
    for (size_t i = 0; i < first->parameter_count; i++)
        g_assert_true(isfinite(first->parameters[i]));
}

static void test_learns(gconstpointer name)
{
    g_autoptr(VeilCohort) cohort = new_cohort();
    g_autoptr(VeilRandom) random = veil_random_new(3);
    g_autofree guint32 *order = veil_random_permutation(random, PATIENTS);
    g_auto(VeilMatrix) logits = veil_matrix_new(PATIENTS / 4, CLASSES);
    g_auto(Replay) replay = new_replay(0, 0);
    g_autoptr(VeilModel) model =
        fit(name, cohort, (VeilGroup){order + logits.rows, PATIENTS - logits.rows}, 60, &replay);
    g_assert_true(veil_model_predict(model, order, logits, NULL, NULL));
    g_assert_cmpfloat(veil_accuracy(logits, order, cohort->labels), >, 0.88);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    const struct {
        const char *name;
        GTestDataFunc run;
    } tests[] = {{"order", test_order_changes_nothing},
                 {"one-row", test_one_row},
                 {"no-rows", test_no_rows_at_all},
                 {"learns", test_learns}};
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(methods); j++) {
            g_autofree char *path = g_strdup_printf("/exact/%s/%s", tests[i].name, methods[j]);
            g_test_add_data_func(path, methods[j], tests[i].run);
        }
    }
    return g_test_run();
}
