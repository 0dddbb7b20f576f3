/* A saved stand-in: its card, and when it is marked as safe to share. */
#include "cohort/export.h"
#include "cohort/open.h"
#include "picture/graph-sheet.h"
#include "project/project.h"
#include "stand-in/stand-in-release.h"
#include "support/intake.h"
#include "support/support.h"

#include <glib/gstdio.h>

static GString *read_fixture(const char *name)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL),
                                      &text, NULL, NULL));
    return g_string_new(text);
}

/* With `old` replaced by `new` once, or with `new` appended if `old` is NULL. */
static char *put_fixture(const char *name, const char *old, const char *new)
{
    g_autoptr(GString) text = read_fixture(name);
    if (old != NULL)
        g_assert_cmpuint(g_string_replace(text, old, new, 1), ==, 1);
    else
        g_string_append(text, new);
    return veil_test_write_file(name, text->str, -1);
}

static VeilCohort *open_with(const char *path, const char *options)
{
    VeilTableSettings table;
    VeilCohortSettings roles;
    veil_settings_init(veil_table_settings, &table);
    veil_settings_init(veil_cohort_settings, &roles);
    veil_test_set_options(options, &table, &roles);
    g_autoptr(GError) error = NULL;
    VeilCohort *cohort = veil_cohort_open(path, &table, &roles, NULL, &error);
    g_assert_no_error(error);
    veil_settings_clear(veil_table_settings, &table);
    veil_settings_clear(veil_cohort_settings, &roles);
    return cohort;
}

static void assert_marked(const VeilCohort *cohort, gboolean is_safe)
{
    veil_assert_contains(veil_graph_sheet_notice(cohort),
                         is_safe ? "safe to share" : "not private");
    g_assert_cmpint(strstr(cohort->name, "made up") != NULL, ==, is_safe);
}

/* The mark must also survive a project and an export, and neither may bring it back. */
static void assert_opens(const char *path, const char *options, gboolean is_safe,
                         const char *warning)
{
    g_autoptr(VeilCohort) cohort = open_with(path, options);
    assert_marked(cohort, is_safe);
    g_assert_cmpstr(cohort->table->columns[cohort->outcome_column].name, ==, "outcome");
    g_autofree char *warnings = g_strjoinv(" ", cohort->warnings);
    veil_assert_contains(warnings, warning);

    g_autofree char *saved = veil_test_scratch_path("saved.graphveil");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    g_assert_true(veil_project_save(&findings, NULL, saved, NULL, NULL));
    g_autoptr(VeilProject) project = veil_project_load(saved, NULL, NULL);
    assert_marked(project->findings.cohort, is_safe);
    g_autofree char *graph = veil_test_scratch_path("exported.graphml");
    g_assert_true(veil_cohort_export(project->findings.cohort, graph, NULL, NULL));
    g_autoptr(VeilCohort) exported = open_with(graph, "");
    assert_marked(exported, is_safe);
}

static void test_version_1(void)
{
    g_free(put_fixture("stand-in-1.card.json", NULL, ""));
    g_autofree char *csv = put_fixture("stand-in-1.csv", NULL, "");
    g_autofree char *graph = put_fixture("stand-in-1.graphml", NULL, "");
    assert_opens(csv, "", TRUE, "made up");
    assert_opens(csv, "--where age>30 --k 3", TRUE, "made up");
    assert_opens(graph, "", TRUE, "made up");
    g_autoptr(VeilCohort) one = open_with(csv, "");
    g_autoptr(VeilCohort) other = open_with(graph, "");
    g_assert_cmpfloat(one->homophily, ==, other->homophily);
}

static void test_changed_files(void)
{
    static const char *const changed = "changed or replaced";
    g_autofree char *card = put_fixture("stand-in-1.card.json", NULL, "");
    g_autofree char *csv = put_fixture("stand-in-1.csv", NULL, "71,12,north,ill\n");
    assert_opens(csv, "--label outcome", FALSE, changed);
    g_free(put_fixture("stand-in-1.csv", "north", "south"));
    assert_opens(csv, "--label outcome", FALSE, changed);
    g_free(put_fixture("stand-in-1.csv", NULL, ""));
    g_free(put_fixture("stand-in-1.card.json", "\"rows\"", "\"lines\""));
    assert_opens(csv, "--label outcome", FALSE, "damaged");
    g_assert_no_errno(g_remove(card));
    assert_opens(csv, "--label outcome", FALSE, "");

    g_autofree char *graph = put_fixture("stand-in-1.graphml", ">north<", ">south<");
    assert_opens(graph, "", FALSE, changed);
    g_free(put_fixture("stand-in-1.graphml", "</graph>",
                       "<edge source=\"made-up-1\" target=\"made-up-2\"/></graph>"));
    assert_opens(graph, "", FALSE, changed);
    g_free(put_fixture("stand-in-1.graphml", NULL, "<!-- more -->\n"));
    assert_opens(graph, "", FALSE, changed);
}

/* Noise can leave a class with one patient, which in any other table is refused as a slip. */
static void test_lone_class(void)
{
    g_autoptr(GString) text = read_fixture("stand-in-1.card.json");
    g_autoptr(GString) csv = read_fixture("stand-in-1.csv");
    g_string_append(csv, "71,12,north,rare\n");
    g_autoptr(VeilReleasedStandIn) released =
        veil_released_stand_in_new(veil_stand_in_card_from_text(text->str, text->len, "card", NULL),
                                   g_bytes_new(csv->str, csv->len));
    g_autoptr(VeilCohort) cohort = veil_released_stand_in_open(released, NULL, NULL);
    g_assert_cmpuint(cohort->class_count, ==, 3);
}

static void test_supplied_links(void)
{
    g_autofree char *graph = put_fixture("stand-in-1.graphml", NULL, "");
    g_autofree char *links = veil_test_write_file(
        "links.csv", "source,target\nmade-up-1,made-up-2\nmade-up-2,made-up-3\n", -1);
    g_autofree char *options = g_strconcat("--edges ", links, NULL);
    assert_opens(graph, options, FALSE, "may be real");
}

static void test_damaged_card(void)
{
    static const char *const harms[][3] = {
        {"\"version\" : 1", "\"version\" : 2", "newer"},
        {"graphveil-stand-in", "graphveil-model", "not a stand-in’s card"},
        {"\"epsilon\" : ", "\"epsilon\" : 1", "“guarantee”"},
        {"\"refusals\"", "\"unheard-of\"", "“guarantee”"},
        {"\"epsilon_total\" : ", "\"epsilon_total\" : -", "“epsilon_total”"},
        {"\"caught\" : ", "\"caught\" : -", "“odds”"},
        {"\"outcome\" : \"", "\"outcome\" : \"no ", "“outcome”"},
        {"\"rows\" : ", "\"rows\" : 0.", "“rows”"},
        {"\"sha256\" : \"", "\"sha256\" : \"0", "“sha256”"},
    };
    g_autoptr(GString) whole = read_fixture("stand-in-1.card.json");
    for (size_t i = 0; i < G_N_ELEMENTS(harms); i++) {
        g_autoptr(GString) text = g_string_new(whole->str);
        g_assert_cmpuint(g_string_replace(text, harms[i][0], harms[i][1], 1), ==, 1);
        g_autoptr(GError) error = NULL;
        g_assert_null(veil_stand_in_card_from_text(text->str, text->len, "card", &error));
        veil_assert_contains(error->message, harms[i][2]);
    }
    for (gsize length = 0; length < whole->len - 1; length += 13)
        g_assert_null(veil_stand_in_card_from_text(whole->str, length, "card", NULL));
    g_autoptr(VeilStandInCard) card =
        veil_stand_in_card_from_text(whole->str, whole->len, "card", NULL);
    g_autofree char *again = veil_stand_in_card_to_text(card);
    g_autoptr(VeilStandInCard) twice =
        veil_stand_in_card_from_text(again, strlen(again), "card", NULL);
    g_assert_cmpfloat(twice->guarantee.epsilon, ==, card->guarantee.epsilon);
    g_assert_cmpfloat_with_epsilon(card->guarantee.epsilon, 5, 1e-6);
}

/* Names and values that guesses, a spreadsheet or XML would each take for something else. */
static void test_awkward_names(void)
{
    static const char *const words[] = {"=1+1", "<b>&", "01"};
    g_autoptr(GString) csv = g_string_new("2020,\"a;b\",+ve\n");
    for (guint i = 0; i < 600; i++)
        g_string_append_printf(csv, "%u,%s,%u\n", i, words[i % 3], i % 2);
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilIntake) intake =
        veil_test_take_in(csv->str, "2020,0,600,,,,\n\"a;b\",,,=1+1|<b>&|01,,,\n+ve,,,0|1,,,\n",
                          "--label +ve", &error);
    g_assert_no_error(error);
    char name[] = "awkward";
    g_autoptr(VeilReleasedStandIn) released =
        veil_stand_in_release_run(intake, &(VeilStandInSettings){name, FALSE, 9, 1e-5}, NULL, NULL);
    static const char *const files[] = {"awkward.csv", "awkward.graphml"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = veil_test_scratch_path(files[i]);
        g_assert_true(veil_released_stand_in_save(released, path, NULL, NULL));
        g_autoptr(VeilCohort) cohort = open_with(path, "");
        assert_marked(cohort, TRUE);
        g_assert_cmpuint(cohort->patient_count, ==, released->card->rows);
        g_assert_cmpuint(cohort->outcome_column, ==, cohort->table->column_count - 1);
        g_assert_cmpuint(cohort->used_column_count, ==, 2);
        g_assert_cmpuint(cohort->table->columns[cohort->outcome_column - 1].levels.count, ==, 3);
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/saved/version-1", test_version_1);
    g_test_add_func("/saved/changed-files", test_changed_files);
    g_test_add_func("/saved/lone-class", test_lone_class);
    g_test_add_func("/saved/supplied-links", test_supplied_links);
    g_test_add_func("/saved/damaged-card", test_damaged_card);
    g_test_add_func("/saved/awkward-names", test_awkward_names);
    return g_test_run();
}
