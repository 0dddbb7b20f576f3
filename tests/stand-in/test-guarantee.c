/* The stand-in's promise: from the text of two tables that differ by one row, to its cells. */
#include "base/number.h"
#include "learn/scores.h"
#include "methods/replay.h"
#include "privacy/gaussian.h"
#include "stand-in/common-words.h"
#include "stand-in/synthesis.h"
#include "support/intake.h"
#include "support/support.h"

#define OUTCOME "outcome,,,well|ill|absent\n"

static const char *const dictionaries[] = {
    "age,0,110,\ndose,-2,9,\nflag,0,1,\nward,,,east|west|north\n" OUTCOME,
    "age,,,\ndose,,,\nflag,,,\nward,,,\n" OUTCOME,
};

static VeilIntake *read_patients(guint count, const char *added_row, const char *lines)
{
    g_autoptr(GString) csv = g_string_new("age,dose,flag,ward,outcome\n");
    g_string_append(csv, added_row);
    g_autoptr(VeilRandom) random = veil_random_new(3);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(csv, "%u,%s,%d,%s,%s\n", 30 + veil_random_below(random, 50),
                               i % 4 == 0 ? "" : veil_number_print(veil_random_normal(random)).text,
                               i % 5 == 0, i % 3 == 0 ? "east" : "west",
                               i % 2 == 0 ? "well" : "ill");
    g_autoptr(GError) error = NULL;
    VeilIntake *intake = veil_test_take_in(csv->str, lines, "--label outcome", &error);
    g_assert_no_error(error);
    return intake;
}

/* A word that only the added patient has makes one sum longer. It is sorted last, and so takes the
 * place of the spare cell. */
static VeilNoisySum match_length(const VeilNoisySum *sum, const Replay *replay)
{
    VeilNoisySum matched = *sum;
    g_assert_nonnull(sum->units);
    if (replay->is_replaying) {
        matched.length = g_bytes_get_size(replay->exact->pdata[sum->index]) / sizeof(gint64);
        g_assert_true(sum->length == matched.length ||
                      (sum->length == matched.length + 1 && sum->units[matched.length] == 0));
    }
    return matched;
}

static void check_sum(const VeilNoisySum *sum, gpointer replay)
{
    const VeilNoisySum matched = match_length(sum, replay);
    before_noise(&matched, replay);
}

static char *replay_to_csv(const VeilIntake *intake, Replay *replay)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    const VeilNoiseTap tap = {check_sum, after_noise, replay};
    const VeilSynthesis synthesis = {5, 1e-5, random, .tap = &tap};
    replay->replayed = 0;
    g_autoptr(VeilStandIn) stand_in = veil_synthesise(intake->rows, &synthesis, NULL, NULL);
    replay->is_replaying = TRUE;
    g_assert_cmpfloat(stand_in->guarantee.epsilon, <=, 5);
    return veil_stand_in_to_csv(stand_in);
}

/* The replay itself holds every sum to its sensitivity, in whole numbers. */
static void test_replay(void)
{
    static const char *const odd_rows[] = {
        "1e308,-1e308,7,west,ill\n", ",,,,well\n",         "0,0,0,east,absent\n",
        "old,high,yes,zzz,ill\n",    "55.5,1,0.5,west,\n", "-3,1e-300,1,zzz,unknown\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(dictionaries); i++) {
        g_autoptr(VeilIntake) without = read_patients(300, "", dictionaries[i]);
        g_auto(Replay) replay = new_replay(0, 0);
        g_autofree char *first = replay_to_csv(without, &replay);
        const double own_delta = veil_synthesis_find_own_delta(without->rows->dictionary, 1e-5);
        g_assert_cmpfloat(own_delta, ==, i == 0 ? 0 : 1e-5 / 100);
        const double allowed = veil_gaussian_strength(5, 1e-5 - own_delta);
        g_assert_cmpfloat(sqrt(replay.strength), <=, allowed);
        g_assert_cmpfloat(sqrt(replay.strength), >, 0.9999 * allowed);
        for (size_t j = 0; j < G_N_ELEMENTS(odd_rows); j++) {
            g_autoptr(VeilIntake) with = read_patients(300, odd_rows[j], dictionaries[i]);
            g_autofree char *second = replay_to_csv(with, &replay);
            g_assert_cmpuint(replay.replayed, ==, replay.exact->len);
            g_assert_cmpstr(second, ==, first);
        }
        g_assert_cmpuint(replay.moved, >, 2ULL * replay.replayed);
    }
}

/* At a delta that is large enough to be seen. */
static void test_own_word_passes_as_rarely_as_promised(void)
{
    enum {
        TRIALS = 3000
    };
    g_autoptr(VeilIntake) intake = read_patients(0, "50,1,1,Ann Lee,ill\n", dictionaries[1]);
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autoptr(VeilNoise) noise =
        veil_noise_new_continuing(&(VeilMechanism){0}, 2, 0.5, random, NULL);
    guint passed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        VeilMargin margin = {.real_cells = g_new(guint16, 1)};
        veil_margin_find_words(&margin, intake->rows, 3, &(VeilGroup){&(guint32){0}, 1}, 0.25, 0.05,
                               &(VeilPurse){noise, TRUE, 1});
        passed += g_strv_contains((const char *const *)margin.levels, "Ann Lee");
        veil_margin_clear(&margin);
    }
    g_assert_cmpfloat_with_epsilon((double)passed / TRIALS, 0.05, 0.012);
}

/* An attacker sees only the stand-in, and counts what nobody but the canary has. */
static double find_attack_auc(double epsilon)
{
    enum {
        TRIALS = 300
    };
    static const char lines[] = "flag,,,0|1|9\nward,,,east|west|north\n" OUTCOME;
    g_autoptr(VeilIntake) without = read_patients(40, "", lines);
    g_autoptr(VeilIntake) with = read_patients(40, ",,9,north,absent\n", lines);
    VeilRanked guesses[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(VeilRandom) random = veil_random_new(trial);
        const gboolean is_in = trial % 2;
        const VeilSynthesis synthesis = {epsilon, 1e-5, .random = random};
        g_autoptr(VeilStandIn) stand_in =
            veil_synthesise((is_in ? with : without)->rows, &synthesis, NULL, NULL);
        guesses[trial] = (VeilRanked){.is_positive = is_in};
        for (size_t i = 0; i < (size_t)stand_in->row_count * stand_in->column_count; i++)
            guesses[trial].score += stand_in->cells[i] == 2;
    }
    return veil_auc(guesses, TRIALS);
}

static void test_canary(void)
{
    const double sampling_error = 0.07;
    const double ceiling = 1 - veil_normal_tail(veil_gaussian_strength(1, 1e-5) / G_SQRT2);
    g_assert_cmpfloat(find_attack_auc(1), <, ceiling + sampling_error);
    g_assert_cmpfloat(find_attack_auc(1000), >, 0.95);
}

/* A failure after the charge would cost the budget, and could give a row away. */
static void test_no_table_fails(void)
{
    static const char *const rows[] = {"", "1e308,-1e308,1e-320,east,\n", "5,5,5,5,ill\n"};
    static const char edges[] =
        "age,-1e308,1e308,\ndose,0,1e-300,\nflag,0.2,0.8,\nward,,,east\n" OUTCOME;
    const char *const lines[] = {dictionaries[1], edges};
    const double epsilons[] = {0.001, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(rows) * 4; i++) {
        g_autoptr(GString) added = g_string_new(NULL);
        for (int copy = 0; copy < 50; copy++)
            g_string_append(added, rows[i / 4]);
        g_autoptr(VeilIntake) intake = read_patients(i / 4 == 0, added->str, lines[i % 2]);
        g_autoptr(VeilRandom) random = veil_random_new(i);
        const VeilSynthesis synthesis = {epsilons[i / 2 % 2], 1e-3, .random = random};
        g_autoptr(VeilStandIn) stand_in = veil_synthesise(intake->rows, &synthesis, NULL, NULL);
        g_assert_cmpuint(stand_in->row_count, >, 0);
        for (size_t cell = 0; cell < (size_t)stand_in->row_count * stand_in->column_count; cell++)
            g_assert_false(isinf(stand_in->cells[cell]));
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/guarantee/replay", test_replay);
    g_test_add_func("/guarantee/own-word", test_own_word_passes_as_rarely_as_promised);
    g_test_add_func("/guarantee/canary", test_canary);
    g_test_add_func("/guarantee/no-table-fails", test_no_table_fails);
    return g_test_run();
}
