#include "networks.h"
#include "support/support.h"

#include <float.h>
#include <math.h>

enum {
    ROWS = 700, /* more than one piece of work */
    COLUMNS = 83,
    CLASSES = 3,
    ODD_ROWS = 6,
};

typedef struct {
    VeilMatrix inputs;
    gint32 labels[ROWS];
    guint32 *order;
    VeilNetwork *network;
    float *parameters;
} Fixture;

/* The widths take every kind of band and leave remainders. They are also large enough for BLAS to
 * treat one row differently from many. */
static VeilNetwork *new_stack(VeilMatrix inputs)
{
    static const VeilStage stages[] = {{VEIL_STAGE_DENSE, 43},
                                       {VEIL_STAGE_TANH, 0},
                                       {VEIL_STAGE_DENSE, 75},
                                       {VEIL_STAGE_TANH, 0},
                                       {VEIL_STAGE_DENSE, CLASSES}};
    return veil_stack_new(inputs, 1, stages, G_N_ELEMENTS(stages));
}

static void set_up(Fixture *fixture, gconstpointer has_odd_rows)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    fixture->inputs = veil_toy_matrix(ROWS, COLUMNS, random);
    const float odd[ODD_ROWS] = {NAN, INFINITY, -INFINITY, FLT_MAX, -1e20F, 1e5F};
    for (size_t row = 0; has_odd_rows != NULL && row < ODD_ROWS; row++)
        veil_matrix_row(fixture->inputs, row)[3 * row] = odd[row];
    for (size_t row = 0; row < ROWS; row++)
        fixture->labels[row] = (gint32)(row % CLASSES);
    fixture->order = veil_random_permutation(random, ROWS);
    fixture->network = new_stack(fixture->inputs);
    veil_stack_isolate_rows(fixture->network);
    fixture->parameters = veil_network_new_parameters(fixture->network, random);
}

static void tear_down(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    veil_matrix_clear(&fixture->inputs);
    g_free(fixture->order);
    veil_network_free(fixture->network);
    g_free(fixture->parameters);
}

static VeilExactSum sum_exactly(const Fixture *fixture, const guint32 *rows, size_t count,
                                double clip)
{
    VeilExactSum sum = veil_exact_sum_new(fixture->network->parameter_count, clip);
    g_assert_true(veil_network_add_exact_gradients(fixture->network, fixture->parameters, rows,
                                                   count, fixture->labels, &sum, NULL, NULL));
    return sum;
}

/* So taking any row away, in any order of the rest, moves the sum by at most the reach. */
static void test_sum_is_of_bounded_rows(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const double clips[] = {1e-6, 1, 3, 1e6};
    for (size_t c = 0; c < G_N_ELEMENTS(clips); c++) {
        g_auto(VeilExactSum) rest = sum_exactly(fixture, fixture->order, ROWS, clips[c]);
        for (guint32 row = 0; row < ROWS; row++) {
            g_auto(VeilExactSum) alone = sum_exactly(fixture, &row, 1, clips[c]);
            gint64 room = G_GINT64_CONSTANT(1) << 60;
            for (size_t i = 0; i < alone.length; i++) {
                g_assert_cmpint(ABS(alone.units[i]), <=, 1 << 30);
                room -= alone.units[i] * alone.units[i];
                g_assert_cmpint(room, >=, 0);
                rest.units[i] -= alone.units[i];
            }
            if (row < 3)
                g_assert_cmpint(room, ==, G_GINT64_CONSTANT(1) << 60);
            else if (row >= ODD_ROWS && c == 0)
                g_assert_cmpfloat(room, <, 0.005 * 0x1p60);
        }
        for (size_t i = 0; i < rest.length; i++)
            g_assert_cmpint(rest.units[i], ==, 0);
    }
}

static void test_outputs_ignore_company(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_auto(VeilMatrix) together = veil_matrix_new(ROWS, CLASSES);
    veil_network_apply(fixture->network, fixture->parameters, fixture->order, together, NULL, NULL);
    for (size_t i = 0; i < ROWS; i++) {
        float alone[CLASSES];
        veil_network_apply(fixture->network, fixture->parameters, &fixture->order[i],
                           (VeilMatrix){1, CLASSES, alone}, NULL, NULL);
        g_assert_cmpmem(alone, sizeof alone, veil_matrix_row(together, i), sizeof alone);
    }
}

static void test_close_to_floats(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(VeilNetwork) plain = new_stack(fixture->inputs);
    const double clips[] = {0.1, 2, 20};
    for (size_t c = 0; c < G_N_ELEMENTS(clips); c++) {
        g_auto(VeilMatrix) wanted = sum_gradients(plain, fixture->parameters, fixture->order, ROWS,
                                                  fixture->labels, clips[c]);
        g_auto(VeilExactSum) sum = sum_exactly(fixture, fixture->order, ROWS, clips[c]);
        g_autofree float *error = g_new(float, sum.length);
        veil_exact_sum_read(&sum, error);
        veil_add_scaled(error, wanted.cells, -1, sum.length);
        g_assert_cmpfloat(sqrt(veil_sum_squares(error, sum.length)), <,
                          0.002 * sqrt(veil_sum_squares(wanted.cells, sum.length)));
    }
}

/* Two layers whose factors round to 2^15 × 2^15 and 1 × 1: too long, by less than a double can
 * tell. Without the second, the gradient is just as long as it may be. */
static void test_whole_numbers_decide(void)
{
    float gradients[] = {1, 0x1p-30F};
    VeilTape tape = {.example_count = 1};
    g_auto(VeilExactSum) sum = veil_exact_sum_new(2, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(gradients); i++) {
        veil_tape_record(&tape, (VeilLayerUse){.layer = {0, 1, i},
                                               .inputs = {1, 0, gradients},
                                               .gradients = {1, 1, &gradients[i]}});
        veil_tape_add_rounded(&tape, &sum);
        g_assert_cmpint(sum.units[0], ==, VEIL_EXACT_REACH);
        g_assert_cmpint(sum.units[1], ==, 0);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add("/rounding/bounded-rows", Fixture, "odd", set_up, test_sum_is_of_bounded_rows,
               tear_down);
    g_test_add("/rounding/outputs", Fixture, NULL, set_up, test_outputs_ignore_company, tear_down);
    g_test_add("/rounding/close-to-floats", Fixture, NULL, set_up, test_close_to_floats, tear_down);
    g_test_add_func("/rounding/whole-numbers-decide", test_whole_numbers_decide);
    return g_test_run();
}
