#include "support/support.h"

#include <glib/gstdio.h>

#define TABLE "synthesise ward.csv --label outcome --ranges ranges.csv --epsilon 2"
#define WARD TABLE " --id id --cohort Ward"

static void put(const char *name, const char *text)
{
    g_free(veil_test_write_file(name, text, -1));
}

static char *read_text(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* With a ledger of its own. Three of the 150 patients are "rare". */
static void enter_folder(void)
{
    g_autoptr(GString) ward = g_string_new("id,site,Age,outcome,unlisted\n");
    for (guint i = 0; i < 150; i++)
        g_string_append_printf(ward, "P%u,%s,%u,%s,1\n", i, i % 2 ? "north" : "south",
                               30 + i * 7 % 50,
                               i < 3   ? "rare"
                               : i % 3 ? "well"
                                       : "ill");
    put("ward.csv", ward->str);
    put("ranges.csv", "column,min,max,categories\nage,18,100,\noutcome,,,ill|well|rare\nsite,,,\n");
    g_autofree char *folder = veil_test_scratch_path("");
    g_assert_no_errno(g_chdir(folder));
    g_autofree char *ledger =
        g_build_filename(g_get_user_data_dir(), "graphveil", "ledger.sqlite", NULL);
    g_remove(ledger);
}

static JsonArray *list_entries(JsonObject *ledger)
{
    JsonArray *cohorts = json_object_get_array_member(ledger, "cohorts");
    return json_object_get_array_member(json_array_get_object_element(cohorts, 0), "entries");
}

static void assert_releases(guint count)
{
    g_autoptr(JsonObject) ledger = veil_test_run_cli_json("ledger --cohort Ward");
    g_assert_cmpuint(json_array_get_length(list_entries(ledger)), ==, count);
}

static void test_release(void)
{
    enter_folder();
    g_autoptr(JsonObject) card = veil_test_run_cli_json(WARD " -o a.csv");
    JsonObject *guarantee = json_object_get_object_member(card, "guarantee");
    g_assert_cmpfloat(json_object_get_double_member(guarantee, "epsilon"), <=, 2);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(card, "epsilon_total"), 2, 1e-9);
    g_assert_false(json_object_has_member(card, "warnings"));
    g_autofree char *csv = read_text("a.csv");
    g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);
    g_assert_cmpstr(lines[0], ==, "age,outcome,site");
    g_assert_cmpint(g_strv_length(lines) - 2, ==, json_object_get_int_member(card, "rows"));
    g_autofree char *stored = read_text("a.card.json");
    veil_assert_contains(stored, "THESE PATIENTS ARE MADE UP");

    g_auto(VeilCliResult) second = veil_test_run_cli(WARD " --k 3 -o b.graphml");
    veil_assert_contains(second.errors, "3 patients have the outcome “rare”");
    veil_assert_contains(second.output, "made-up patients");
    g_assert_null(strstr(second.output, "rare”"));
    g_autoptr(JsonObject) graph = veil_test_run_cli_json("graph b.graphml --csv picture.csv");
    g_assert_cmpint(json_object_get_int_member(graph, "edges"), ==,
                    3 * json_object_get_int_member(graph, "nodes"));
    g_autofree char *picture = read_text("picture.csv");
    veil_assert_contains(picture, "safe to share");

    g_autoptr(JsonObject) ledger =
        veil_test_run_cli_json("ledger --cohort Ward --release 1 -o c.csv");
    JsonObject *entry = json_array_get_object_element(list_entries(ledger), 0);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(entry, "own_delta"), 1e-7, 1e-20);
    g_autofree char *copy = read_text("c.csv");
    g_autofree char *copied_card = read_text("c.card.json");
    g_assert_cmpstr(copy, ==, csv);
    g_assert_cmpstr(copied_card, ==, stored);
    g_autoptr(JsonObject) other = veil_test_run_cli_json("ledger --release 2 -o c.csv");
    g_autofree char *different = read_text("c.csv");
    g_assert_cmpstr(different, !=, csv);
    assert_releases(2);
}

static void test_failed_save(void)
{
    enter_folder();
    g_auto(VeilCliResult) result = veil_test_run_cli(WARD " --k 1000 -o a.graphml");
    g_assert_cmpint(result.status, ==, 1);
    veil_assert_contains(result.errors, "ledger --release 1 -o FILE");
    g_autoptr(JsonObject) ledger = veil_test_run_cli_json("ledger --release 1 -o a.graphml");
    g_autofree char *graph = read_text("a.graphml");
    veil_assert_contains(graph, "THESE PATIENTS ARE MADE UP");
}

/* The card's advice must come from the noisy count, and the warning from the exact one. */
static void test_small_cohort(void)
{
    enter_folder();
    g_auto(VeilCliResult) result = veil_test_run_cli(WARD " --epsilon 0.2 -o a.csv");
    veil_assert_contains(result.errors, "A cohort of 150 is too small for 2 columns");
    g_autofree char *csv = read_text("a.csv");
    g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);
    g_autofree char *noisy = g_strdup_printf("A cohort of %u is", g_strv_length(lines) - 2);
    veil_assert_contains(result.output, noisy);
}

static void test_refusals_charge_nothing(void)
{
    static const struct {
        const char *line;
        int status;
        const char *cause;
    } cases[] = {
        {WARD " -o b.csv --seed 1", 2, "--seed"},
        {TABLE " --cohort Ward -o b.csv", 2, "--one-row-each"},
        {WARD " -o b.xlsx", 2, ".graphml"},
        {WARD " -o b.csv --plot b.png", 2, "Only a rehearsal"},
        {WARD " -o b.csv --edges ward.csv", 2, "--edges"},
        {WARD " -o b.csv --epsilon 9.9", 1, "past its budget"},
        {WARD " -o b.csv --delta 0.001", 1, "more than half"},
        {WARD " -o b.csv --cohort Renamed", 1, "released before, as “Ward”"},
        {WARD " -o ward.csv", 1, "an input"},
        {WARD " -o a.csv", 1, "another kind"},
        {WARD " -o notes.csv", 1, "notes.card.json"},
        {WARD " -o no/b.csv", 1, "no/b.csv"},
        {"synthesise wide.csv --label y --ranges wide-ranges.csv --epsilon 1 --one-row-each "
         "--cohort Ward -o b.csv",
         1, "at most 250 columns"},
    };
    enter_folder();
    g_autoptr(JsonObject) first = veil_test_run_cli_json(WARD " -o a.csv");
    put("a.csv", "age,outcome,site\n50,ill,north\n");
    put("notes.card.json", "{}");
    g_autoptr(GString) wide = g_string_new("y");
    g_autoptr(GString) ranges = g_string_new("column,min,max,categories\ny,,,0|1\n");
    for (guint column = 0; column < 251; column++) {
        g_string_append_printf(wide, ",x%u", column);
        g_string_append_printf(ranges, "x%u,0,1,\n", column);
    }
    for (guint cell = 0; cell < 2 * 252; cell++)
        g_string_append(wide, cell % 252 == 0 ? "\n1" : ",0");
    put("wide.csv", wide->str);
    put("wide-ranges.csv", ranges->str);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(VeilCliResult) result = veil_test_run_cli("%s", cases[i].line);
        veil_assert_contains(result.errors, cases[i].cause);
        g_assert_cmpint(result.status, ==, cases[i].status);
        g_assert_cmpstr(result.output, ==, "");
    }
    g_assert_false(g_file_test("b.csv", G_FILE_TEST_EXISTS));
    assert_releases(1);
}

static void test_rehearsal(void)
{
    enter_folder();
    g_auto(VeilCliResult) one = veil_test_run_cli(WARD " --rehearse --json --threads 1 -o a.csv");
    g_auto(VeilCliResult) same = veil_test_run_cli(WARD " --rehearse --json --threads 2");
    g_auto(VeilCliResult) other = veil_test_run_cli(WARD " --rehearse --json --seed 1");
    g_assert_cmpint(one.status, ==, 0);
    g_assert_cmpint(other.status, ==, 0);
    g_assert_cmpstr(one.output, ==, same.output);
    g_assert_cmpstr(one.output, !=, other.output);
    veil_assert_contains(one.errors, "never saved");
    g_assert_false(g_file_test("a.csv", G_FILE_TEST_EXISTS));
    g_assert_false(g_file_test("a.card.json", G_FILE_TEST_EXISTS));
    assert_releases(0);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/cli/synthesise/release", test_release);
    g_test_add_func("/cli/synthesise/failed-save", test_failed_save);
    g_test_add_func("/cli/synthesise/small-cohort", test_small_cohort);
    g_test_add_func("/cli/synthesise/refusals-charge-nothing", test_refusals_charge_nothing);
    g_test_add_func("/cli/synthesise/rehearsal", test_rehearsal);
    return g_test_run();
}
