/* A stand-in against the known distribution that its real table was drawn from. */
#include "base/number.h"
#include "stand-in/purse.h"
#include "stand-in/synthesis.h"
#include "support/intake.h"
#include "support/support.h"

enum {
    PATIENTS = 4000
};

enum {
    AGE,
    OUTCOME,
    MARKER,
    STAYS,
    SMOKES,
    WARD,
};

static const char ranges[] = "age,0,120,\noutcome,,,well|ill|hurt\nmarker,0,20,\nstays,0,60,\n"
                             "smokes,0,1,\nward,,,North|South|East\n";
static const char names_alone[] =
    "age,,,\noutcome,,,well|ill|hurt\nmarker,,,\nstays,,,\nsmokes,,,\nward,,,\nnote,,,\n";

/* Age rises by 10 with each class. The marker is log-normal, rises with age, and is blank for a
 * third of the well. Most have no stays. The ill favour South. One outcome in ten is blank. */
static char *write_table(void)
{
    static const char *const outcomes[] = {"well", "well", "well", "well", "well",
                                           "ill",  "ill",  "ill",  "hurt", ""};
    static const int classes[] = {0, 0, 0, 0, 0, 1, 1, 1, 2, 0};
    g_autoptr(VeilRandom) random = veil_random_new(1);
    GString *csv = g_string_new("note,ward,smokes,stays,marker,age,outcome\n");
    for (guint i = 0; i < PATIENTS; i++) {
        const int label = classes[i % 10];
        const double older = veil_random_normal(random);
        const double marker = exp(0.4 * older + 0.3 * veil_random_normal(random));
        const double coin = veil_random_uniform(random);
        const gboolean is_blank = i % 10 < 5 && veil_random_below(random, 3) == 0;
        g_string_append_printf(csv, "seen by %u,%s,%d,%u,%s,%d,%s\n", i,
                               coin < (label == 1 ? 0.7 : 0.2) ? "South"
                               : coin < 0.9                    ? "North"
                                                               : "East",
                               veil_random_below(random, 4) == 0,
                               veil_random_below(random, 4) == 0 ? 1 + veil_random_below(random, 19)
                                                                 : 0,
                               is_blank ? "" : veil_number_print(marker).text,
                               (int)round(50 + 10 * label + 8 * older), outcomes[i % 10]);
    }
    return g_string_free(csv, FALSE);
}

typedef double (*Measure)(const VeilStandIn *stand_in, const double *row);

/* Over the rows of one class, or of all if `label` is -1. NaN is passed over. */
static double find_mean(const VeilStandIn *stand_in, int label, Measure measure, guint column)
{
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < stand_in->row_count; i++) {
        const double *row = stand_in->cells + i * stand_in->column_count;
        const double value = measure != NULL ? measure(stand_in, row) : row[column];
        if ((label < 0 || row[OUTCOME] == label) && !isnan(value)) {
            sum += value;
            count++;
        }
    }
    return sum / count;
}

static double lacks_marker(G_GNUC_UNUSED const VeilStandIn *stand_in, const double *row)
{
    return isnan(row[MARKER]) != 0;
}

static double lacks_outcome(G_GNUC_UNUSED const VeilStandIn *stand_in, const double *row)
{
    return isnan(row[OUTCOME]) != 0;
}

static double is_in_south(const VeilStandIn *stand_in, const double *row)
{
    return !isnan(row[WARD]) &&
           g_str_equal(stand_in->columns[WARD].levels[(int)row[WARD]], "South");
}

static double multiply_age_by_marker(G_GNUC_UNUSED const VeilStandIn *stand_in, const double *row)
{
    return (row[AGE] - 50) / 8 * log(row[MARKER] + 0.01) / 0.5;
}

static void test_likeness(gconstpointer lines)
{
    g_autofree char *csv = write_table();
    g_autoptr(VeilIntake) intake = veil_test_take_in(csv, lines, "--label outcome", NULL);
    g_autoptr(VeilRandom) random = veil_random_new(2);
    g_autoptr(VeilStandIn) made =
        veil_synthesise(intake->rows, &(VeilSynthesis){5, 1e-5, .random = random}, NULL, NULL);
    g_assert_cmpfloat_with_epsilon(made->row_count, PATIENTS, 40);
    g_assert_cmpuint(made->outcome_column, ==, OUTCOME);
    for (int label = 0; label < 3; label++)
        g_assert_cmpfloat_with_epsilon(find_mean(made, label, NULL, AGE), 50 + 10 * label, 1.5);
    g_assert_cmpfloat_with_epsilon(find_mean(made, -1, lacks_outcome, 0), 0.1, 0.01);
    g_assert_cmpfloat_with_epsilon(find_mean(made, 0, lacks_marker, 0), 1.0 / 3, 0.05);
    g_assert_cmpfloat(find_mean(made, 1, lacks_marker, 0), <, 0.05);
    g_assert_cmpfloat_with_epsilon(find_mean(made, -1, NULL, MARKER), exp(0.125), 0.08);
    g_assert_cmpfloat_with_epsilon(find_mean(made, -1, NULL, STAYS), 2.5, 0.5);
    g_assert_cmpfloat_with_epsilon(find_mean(made, -1, NULL, SMOKES), 0.25, 0.03);
    g_assert_cmpfloat_with_epsilon(find_mean(made, 0, is_in_south, 0), 0.2, 0.05);
    g_assert_cmpfloat_with_epsilon(find_mean(made, 1, is_in_south, 0), 0.7, 0.05);
    g_assert_cmpfloat_with_epsilon(find_mean(made, 0, multiply_age_by_marker, 0), 0.8, 0.12);
    for (guint32 row = 0; row < made->row_count; row++) {
        const double *cells = made->cells + (size_t)row * made->column_count;
        g_assert_true(cells[AGE] == round(cells[AGE]) && cells[STAYS] == round(cells[STAYS]));
        g_assert_true(cells[STAYS] >= 0 && (cells[SMOKES] == 0 || cells[SMOKES] == 1));
    }
    g_autofree char *text = veil_stand_in_to_csv(made);
    g_assert_true(g_str_has_prefix(text, "age,outcome,marker,stays,smokes,ward"));
    g_assert_null(strstr(text, "seen by"));
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Columns in which most share one value: a trace that is mostly 0, a full score, a usual dose, a
 * rating in halves, and one that nobody has. Each is given at its tenths. */
static void test_piles(gconstpointer lines)
{
    static const double tenths[][10] = {
        {0, 0, 0, 0, 0, 0, 0.05, 0.15, 0.25, 0.35},
        {20, 50, 80, 100, 100, 100, 100, 100, 100, 100},
        {250, 500, 500, 500, 500, 500, 500, 500, 1000, 2000},
        {0, 0, 0, 0, 0.5, 0.5, 0.5, 1, 1, 2},
    };
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autoptr(GString) csv = g_string_new("trace,score,dose,rating,none,outcome\n");
    for (guint i = 0; i < PATIENTS; i++) {
        for (size_t column = 0; column < G_N_ELEMENTS(tenths); column++)
            g_string_append_printf(
                csv, "%s,", veil_number_print(tenths[column][veil_random_below(random, 10)]).text);
        g_string_append(csv, i % 2 == 0 ? ",well\n" : ",ill\n");
    }
    g_autoptr(VeilIntake) intake = veil_test_take_in(csv->str, lines, "--label outcome", NULL);
    g_autoptr(VeilStandIn) made =
        veil_synthesise(intake->rows, &(VeilSynthesis){3, 1e-5, .random = random}, NULL, NULL);
    g_autofree double *sorted = g_new(double, made->row_count);
    for (guint32 column = 0; column < G_N_ELEMENTS(tenths); column++) {
        for (guint32 row = 0; row < made->row_count; row++)
            sorted[row] = veil_stand_in_get_cell(made, row, column);
        qsort(sorted, made->row_count, sizeof *sorted, compare_doubles);
        for (guint32 tenth = 0; tenth < 10; tenth++)
            g_assert_cmpfloat(
                fabs(sorted[(2 * tenth + 1) * made->row_count / 20] - tenths[column][tenth]), <=,
                0.2 * tenths[column][tenth]);
    }
    g_assert_true(isnan(find_mean(made, -1, NULL, G_N_ELEMENTS(tenths))));
}

/* No other valid counts lie nearer. */
static void test_projection(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(4);
    for (int trial = 0; trial < 50; trial++) {
        double noisy[3];
        double counts[3];
        double distance = 0;
        for (int i = 0; i < 3; i++)
            noisy[i] = counts[i] = 3 + 8 * veil_random_normal(random);
        veil_project_counts(counts, 3, 10);
        g_assert_cmpfloat_with_epsilon(counts[0] + counts[1] + counts[2], 10, 1e-9);
        for (int i = 0; i < 3; i++)
            distance += counts[i] >= 0 ? pow(counts[i] - noisy[i], 2) : INFINITY;
        for (int a = 0; a <= 40; a++)
            for (int b = 0; a + b <= 40; b++)
                g_assert_cmpfloat(pow(a / 4.0 - noisy[0], 2) + pow(b / 4.0 - noisy[1], 2) +
                                      pow(10 - (a + b) / 4.0 - noisy[2], 2),
                                  >=, distance - 1e-9);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_data_func("/likeness/ranges", ranges, test_likeness);
    g_test_add_data_func("/likeness/names-alone", names_alone, test_likeness);
    g_test_add_data_func("/likeness/piles/ranges",
                         "trace,0,5,\nscore,0,100,\ndose,0,4000,\nrating,0,3,\nnone,0,9,\n"
                         "outcome,,,well|ill\n",
                         test_piles);
    g_test_add_data_func("/likeness/piles/names-alone",
                         "trace,,,\nscore,,,\ndose,,,\nrating,,,\nnone,,,\noutcome,,,well|ill\n",
                         test_piles);
    g_test_add_func("/likeness/projection", test_projection);
    return g_test_run();
}
