/* A stand-in's rehearsal: its measures against figures worked out by hand, and its figures. */
#include "base/number.h"
#include "fidelity/rehearsal-figures.h"
#include "fidelity/sheet.h"
#include "support/intake.h"
#include "support/support.h"

static VeilRows *take_in(const char *table, const char *lines)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilIntake) intake = veil_test_take_in(table, lines, "--label outcome", &error);
    g_assert_no_error(error);
    return veil_rows_ref(intake->rows);
}

/* Ages 1 to 20. The older half is ill, and every other patient is in ward a. */
static VeilRows *take_in_twenty(void)
{
    g_autoptr(GString) table = g_string_new("age,outcome,ward\n");
    for (int age = 1; age <= 20; age++)
        g_string_append_printf(table, "%d,%s,%s\n", age, age > 10 ? "ill" : "well",
                               age % 2 ? "a" : "b");
    return take_in(table->str, "age,0,99,,,,\noutcome,,,well|ill,,,\nward,,,,,,\n");
}

static VeilAligned align_all(const GArray *columns, const VeilRows *rows)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autofree guint32 *order = veil_random_permutation(random, rows->count);
    return veil_align_real(columns, rows, order, rows->count);
}

static void test_measures(void)
{
    g_autoptr(VeilRows) rows = take_in_twenty();
    g_autoptr(GArray) columns = veil_aligned_columns_new(rows);
    g_auto(VeilAligned) real = align_all(columns, rows);

    /* The ages run the other way, and the wards are spelt and ordered otherwise. */
    VeilMadeColumn made_columns[] = {{(char *)"age", NULL},
                                     {(char *)"outcome", rows->class_names},
                                     {(char *)"ward", (char *[]){(char *)"B", (char *)"A", NULL}}};
    double cells[20][3];
    for (int i = 0; i < 20; i++)
        memcpy(cells[i], (double[]){20 - i, i >= 10, i % 2 == 0}, sizeof cells[i]);
    const VeilStandIn stand_in = {3, made_columns, 1, 20, .cells = cells[0]};
    g_autoptr(VeilRandom) random = veil_random_new(2);
    g_auto(VeilAligned) made = veil_align_made(columns, &stand_in, random);
    g_autoptr(VeilFidelity) mirrored =
        veil_fidelity_new(columns, (VeilAligned[]){real, made}, NULL, NULL);
    g_assert_cmpfloat_with_epsilon(mirrored->distance, 0, 1e-12);
    /* Age has the deviation √33.25, and differs by 10 between outcomes and by 1 between wards. */
    const double with_outcome = 5 / sqrt(33.25);
    const double with_ward = 0.5 / sqrt(33.25);
    g_assert_cmpfloat_with_epsilon(mirrored->error_of_none, (with_outcome + with_ward) / 3, 1e-6);
    g_assert_cmpfloat_with_epsilon(mirrored->correlation_error, 2 * mirrored->error_of_none, 1e-6);
    g_assert_cmpfloat_with_epsilon(veil_matrix_row(mirrored->correlations[VEIL_TWIN_MADE], 0)[2],
                                   -with_outcome, 1e-6);

    /* Four ages go blank, one moves far within its decile, and a ward gets an unknown name. */
    for (int i = 4; i < 8; i++)
        cells[i][0] = NAN;
    cells[0][0] = 90;
    made_columns[2].levels[0] = (char *)"c";
    g_auto(VeilAligned) spoilt = veil_align_made(columns, &stand_in, random);
    g_autoptr(VeilFidelity) fidelity =
        veil_fidelity_new(columns, (VeilAligned[]){real, spoilt}, NULL, NULL);
    g_assert_cmpfloat_with_epsilon(fidelity->columns[0].distance, 0.2, 1e-12);
    g_assert_cmpfloat_with_epsilon(fidelity->columns[1].distance, 0.5, 1e-12);
    g_assert_cmpfloat_with_epsilon(fidelity->distance, 0.7 / 3, 1e-12);
}

static void test_homophily_and_model(void)
{
    g_autoptr(VeilRows) rows = take_in_twenty();
    g_autoptr(GArray) columns = veil_aligned_columns_new(rows);
    g_auto(VeilAligned) real = align_all(columns, rows);
    g_auto(VeilAligned) swapped = align_all(columns, rows);
    g_auto(VeilAligned) by_ward = align_all(columns, rows);
    for (size_t row = 0; row < 20; row++) {
        swapped.cells[3 * row + 2] = 1 - real.cells[3 * row + 2];
        by_ward.cells[3 * row + 2] = real.cells[3 * row + 1];
    }
    /* Each reads the two nearest in age of their own ward, and four of those 40 links cross. */
    g_autoptr(VeilTwinGraphs) graphs =
        veil_twin_graphs_new((VeilAligned[]){real, by_ward}, 2, NULL, NULL);
    g_assert_cmpfloat_with_epsilon(graphs->homophily[VEIL_TWIN_REAL], 0.9, 1e-12);
    g_assert_cmpfloat_with_epsilon(graphs->homophily[VEIL_TWIN_MADE], 1, 1e-12);
    g_autoptr(VeilTwinGraphs) unequal =
        veil_twin_graphs_new((VeilAligned[]){real, veil_aligned_head(real, 12)}, 2, NULL, NULL);
    g_assert_cmpuint(unequal->measured, ==, 12);
    g_assert_cmpfloat(unequal->homophily[VEIL_TWIN_REAL], ==, unequal->homophily[VEIL_TWIN_MADE]);

    VeilTrialScores scores;
    g_assert_true(veil_model_trial_score(real, real, 1, &scores, NULL, NULL));
    g_assert_cmpfloat(scores.auc, ==, 1);
    g_assert_cmpfloat(scores.found[0], ==, 1);
    g_assert_true(veil_model_trial_score(swapped, real, 1, &scores, NULL, NULL));
    g_assert_cmpfloat(scores.auc, ==, 0);
    g_assert_cmpfloat(scores.found[VEIL_TRIAL_STEPS - 1], ==, 0);
}

/* Each column is `signal` times the class, plus noise. */
static VeilRows *take_in_noisy(guint count, guint columns, guint classes, double signal)
{
    g_autoptr(VeilRandom) random = veil_random_new(3);
    g_autoptr(GString) table = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint column = 0; column < columns; column++) {
        g_string_append_printf(table, "c%u,", column);
        g_string_append_printf(lines, "c%u,-5,12,,,,\n", column);
    }
    g_string_append(table, "outcome\n");
    g_string_append_printf(lines, "outcome,,,%.*s,,,\n", (int)(2 * classes - 1), "0|1|2");
    for (guint row = 0; row < count; row++) {
        for (guint column = 0; column < columns; column++)
            g_string_append_printf(
                table, "%s,",
                veil_number_print(signal * (row % classes) + veil_random_normal(random)).text);
        g_string_append_printf(table, "%u\n", row % classes);
    }
    return take_in(table->str, lines->str);
}

static VeilStandInRehearsal *rehearse(const VeilRows *rows, double epsilon)
{
    return veil_stand_in_rehearse(rows, &(VeilStandInRehearsalSettings){epsilon, .delta = 1e-5},
                                  NULL, NULL);
}

/* With so many columns, a model that had seen its test patients would know them by heart. */
static void test_tested_patients_are_unseen(void)
{
    g_autoptr(VeilRows) rows = take_in_noisy(80, 40, 2, 0);
    g_autoptr(VeilStandInRehearsal) rehearsal = rehearse(rows, 1000);
    g_assert_cmpuint(rehearsal->trial.tested, ==, 20);
    g_assert_cmpuint(rehearsal->trial.trained, ==, 60);
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++)
        g_assert_cmpfloat(rehearsal->trial.scores[side].auc, <, 0.7);
    g_autofree char *text = veil_stand_in_rehearsal_describe(rehearsal);
    veil_assert_contains(text, "no better than chance");
}

static void test_follows_epsilon_and_repeats(void)
{
    g_autoptr(VeilRows) rows = take_in_noisy(600, 3, 3, 1.5);
    g_autoptr(VeilStandInRehearsal) rough = rehearse(rows, 0.1);
    g_autoptr(VeilStandInRehearsal) fine = rehearse(rows, 10);
    g_autoptr(VeilStandInRehearsal) again = rehearse(rows, 10);
    g_assert_cmpfloat(fine->fidelity->distance, <, rough->fidelity->distance / 2);
    g_assert_cmpfloat(fine->trial.scores[VEIL_TWIN_MADE].auc_low, >, 0.85);
    g_assert_cmpfloat(fine->fidelity->distance, ==, again->fidelity->distance);
    /* The real picture stands still. */
    g_assert_cmpmem(fine->graphs->drawn[VEIL_TWIN_REAL]->labels, 600 * sizeof(gint32),
                    rough->graphs->drawn[VEIL_TWIN_REAL]->labels, 600 * sizeof(gint32));
}

static void check_figures(const VeilRows *rows)
{
    g_autoptr(VeilStandInRehearsal) rehearsal = rehearse(rows, 1);
    const VeilTwinGraphs *graphs = rehearsal->graphs;
    g_autoptr(VeilPositions) real = veil_twin_graphs_lay_out(graphs, NULL, 0, NULL, NULL);
    g_autoptr(VeilPositions) made = veil_twin_graphs_lay_out(graphs, real, 0, NULL, NULL);
    VeilFigure *figures[] = {veil_stand_in_graphs_figure_new(rehearsal, real, made),
                             veil_stand_in_columns_figure_new(rehearsal, 2),
                             veil_stand_in_correlations_figure_new(rehearsal),
                             veil_stand_in_homophily_figure_new(rehearsal),
                             veil_stand_in_model_figure_new(rehearsal)};
    g_autofree char *csv = veil_figure_to_csv(figures[0]);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(csv), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 1 + VEIL_TWIN_COUNT);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autoptr(VeilFigure) figure = figures[i];
        g_autoptr(GBytes) picture = veil_figure_render(figure, VEIL_FIGURE_PDF, NULL, NULL);
        g_autoptr(GBytes) numbers = veil_figure_render(figure, VEIL_FIGURE_CSV, NULL, NULL);
        g_assert_true(picture != NULL && numbers != NULL);
        g_assert_true(veil_figure_holds_patient_data(figure));
    }
}

static void test_figures(void)
{
    g_autoptr(VeilRows) twenty = take_in_twenty();
    check_figures(twenty);
    g_autoptr(VeilRows) odd = take_in("same,empty,outcome\n1,,a\n1,,a\n1,,a\n1,,\n",
                                      "same,,,,,,\nempty,,,,,,\noutcome,,,a|b,,,\n");
    check_figures(odd);
}

static void test_read_out(void)
{
    g_autoptr(VeilRows) rows = take_in_twenty();
    g_autoptr(VeilStandInRehearsal) rehearsal = rehearse(rows, 1);
    g_autoptr(VeilFigure) figure = veil_stand_in_correlations_figure_new(rehearsal);
    const VeilTheme theme = veil_theme_make(VEIL_THEME_LIGHT, 10);
    const VeilSize size = {600, 300};
    g_autoptr(GString) all = g_string_new(NULL);
    for (int x = 0; x < 600; x += 20) {
        g_autofree char *text = veil_rehearsal_figure_read_out(figure, size, &theme, x, 100);
        g_string_append(all, text != NULL ? text : "");
    }
    veil_assert_contains(all->str, "“age” with “outcome: ill”: real 0.87");
    g_assert_null(veil_rehearsal_figure_read_out(figure, size, &theme, 300, 290));
}

static void test_no_outcomes(void)
{
    g_autoptr(VeilRows) rows =
        take_in("age,outcome\n1,\n2,a\n3,\n", "age,0,9,,,,\noutcome,,,a|b,,,\n");
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_stand_in_rehearse(rows, &(VeilStandInRehearsalSettings){1, .delta = 1e-5},
                                         NULL, &error));
    veil_assert_contains(error->message, "Too few patients");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/fidelity/measures", test_measures);
    g_test_add_func("/fidelity/homophily-and-model", test_homophily_and_model);
    g_test_add_func("/fidelity/tested-patients-are-unseen", test_tested_patients_are_unseen);
    g_test_add_func("/fidelity/follows-epsilon-and-repeats", test_follows_epsilon_and_repeats);
    g_test_add_func("/fidelity/figures", test_figures);
    g_test_add_func("/fidelity/read-out", test_read_out);
    g_test_add_func("/fidelity/no-outcomes", test_no_outcomes);
    return g_test_run();
}
