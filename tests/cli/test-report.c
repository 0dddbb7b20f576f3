#include "support/pdf.h"
#include "support/support.h"

#include <glib/gstdio.h>

static char *save_project(void)
{
    char *project = veil_test_scratch_path("study.graphveil");
    g_autoptr(JsonObject) trained = veil_test_run_cli_json(
        "train sample:breast-cancer --method mlp --epsilon 5,inf --repeats 1 --steps 10 --save %s",
        project);
    return project;
}

static void test_pages_are_as_listed(void)
{
    g_autofree char *project = save_project();
    g_autofree char *path = veil_test_scratch_path("report.pdf");
    g_autoptr(JsonObject) audit = veil_test_run_cli_json(
        "audit canary sample:breast-cancer --method mlp --epsilon 1 --steps 5 --save %s", project);
    g_autoptr(JsonObject) report = veil_test_run_cli_json("report %s -o %s", project, path);
    g_auto(GStrv) pages = veil_test_read_pdf(path);
    const guint exact = json_array_get_length(json_object_get_array_member(report, "exact_pages"));
    g_assert_cmpint(json_object_get_int_member(report, "pages"), ==, g_strv_length(pages));
    g_assert_cmpuint(exact, <, g_strv_length(pages));
    for (guint i = 0; pages[i] != NULL; i++) {
        g_assert_cmpint(strstr(pages[i], "Not private: exact") != NULL, ==, i < exact);
        g_assert_true(i < exact || strstr(pages[i], "569") == NULL);
    }
    g_autofree char *all = g_strjoinv(" ", pages);
    veil_assert_contains(all, "malignant: 212 (37.3%)");
    veil_assert_contains(all, "is the noise really there?");
    veil_assert_contains(all, "Steinke");
    g_assert_null(strstr(all, "Who resembles whom"));

    g_auto(VeilCliResult) card =
        veil_test_run_cli("report %s -o %s --card-only --cohort Typo", project, path);
    g_assert_cmpint(card.status, ==, 0);
    g_assert_cmpstr(card.output, ==, "Wrote 1 page.\n");
    veil_assert_contains(card.errors, "no release under that name");
}

/* Every cell but the numbers and the outcome holds “zq”. */
static char *write_marked_table(void)
{
    g_autoptr(GString) table = g_string_new("mrn,visit,age,weight,ward,marker,giveaway,outcome\n");
    for (guint row = 0; row < 240; row++) {
        const guint patient = row / 2;
        g_string_append_printf(table, "zq%u,%u,%u,", patient, row % 2, 30 + patient * 7 % 53);
        if (patient == 5 || patient == 9)
            g_string_append(table, patient == 5 ? "zq left the ward" : "zqnone");
        else
            g_string_append_printf(table, "%u", 50 + patient * 11 % 47);
        g_string_append_printf(table, ",zq%c,%s\n", 'a' + patient % 5,
                               patient % 3 == 0 ? "zqv,zqx,died" : "zqw,zqy,alive");
    }
    return veil_test_write_file("marked.csv", table->str, -1);
}

static void test_no_cell_is_quoted(void)
{
    static const char *const commands[] = {"train --repeats 1", "audit membership --shadows 8",
                                           "audit links", "audit canary"};
    g_autofree char *table = write_marked_table();
    g_autofree char *project = veil_test_scratch_path("marked.graphveil");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(VeilCliResult) result = veil_test_run_cli(
            "%s %s --label outcome --id mrn --missing weight=zqnone --where \"mrn!=zq7|zq's 8\" "
            "--group 'zqa:ward=zqb|zqc' --per-patient mrn --order-by visit "
            "--outcome-from any:giveaway=zqx --method gcn --epsilon inf --steps 3 --save %s",
            commands[i], table, project);
        g_assert_cmpint(result.status, ==, 0);
        veil_assert_contains(result.errors, "zq left the ward");
    }
    g_autofree char *path = veil_test_scratch_path("marked.pdf");
    g_autoptr(JsonObject) report = veil_test_run_cli_json(
        "report %s -o %s --sections dictionary,studies,graph,methods", project, path);
    g_auto(GStrv) pages = veil_test_read_pdf(path);
    g_autofree char *all = g_strjoinv(" ", pages);
    g_assert_null(strstr(all, "zq"));
    veil_assert_contains(all, "Warnings and notes");
    veil_assert_contains(all, "May give the outcome marker; giveaway");
    veil_assert_contains(all, "shows the patients one by one");
    g_assert_null(strstr(all, "Table 1"));
    veil_assert_contains(all, "Rows chosen by mrn");
    veil_assert_contains(all, "Values grouped in ward");
    veil_assert_contains(all, "--per-patient mrn");
    veil_assert_contains(all, "who is linked to whom?");
}

static void test_a_patient_is_no_header(void)
{
    g_autoptr(GString) text = g_string_new("zqname,zqunknown,zqrefused,zqdied\n");
    for (guint row = 0; row < 120; row++)
        g_string_append_printf(text, "p%u,%u,%u,%s\n", row, 30 + row * 7 % 53, 50 + row * 11 % 47,
                               row % 3 == 0 ? "died" : "alive");
    g_autofree char *table = veil_test_write_file("bare.csv", text->str, -1);
    g_autofree char *path = veil_test_scratch_path("bare.pdf");
    static const char *const options[] = {"--label 4", "--label 4 --header 1", "--label zqdied"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *name = g_strdup_printf("bare-%zu.graphveil", i);
        g_autofree char *project = veil_test_scratch_path(name);
        g_autoptr(JsonObject) trained = veil_test_run_cli_json(
            "train %s %s --method mlp --epsilon inf --repeats 1 --steps 3 --save %s", table,
            options[i], project);
        g_auto(VeilCliResult) report = veil_test_run_cli("report %s -o %s", project, path);
        g_assert_cmpint(report.status, ==, i == 0);
        g_assert_cmpint(g_file_test(path, G_FILE_TEST_EXISTS), ==, i > 0);
        g_assert_cmpint(strstr(report.errors, "--header") != NULL, ==, i == 0);
    }

    /* A name that is one of the outcome's own values vouches for nothing. */
    g_string_replace(text, "zqdied", "died", 1);
    g_autofree char *other = veil_test_write_file("died.csv", text->str, -1);
    g_autofree char *project = veil_test_scratch_path("died.graphveil");
    json_object_unref(veil_test_run_cli_json(
        "train %s --label died --method mlp --epsilon inf --repeats 1 --steps 3 --save %s", other,
        project));
    g_auto(VeilCliResult) refused = veil_test_run_cli("report %s -o %s", project, path);
    veil_assert_contains(refused.errors, "may be a patient's row");
}

/* 200 patients, of whom every fourth died. Three are on a rare ward, one has no age, and one scan
 * has thirteen rows. */
static char *write_ward(void)
{
    g_autoptr(GString) text = g_string_new("mrn,age,ward,flat,empty,outcome,scan\n");
    for (guint row = 0; row < 200; row++) {
        g_string_append_printf(text, "p%u,", row);
        if (row != 1)
            g_string_append_printf(text, "%u", row == 198 ? 777777 : 301 + row);
        g_string_append_printf(text, ",%s,5,,%s,zq%c%c\n",
                               row < 3    ? "zqrare"
                               : row < 80 ? "east"
                                          : "west",
                               row % 4 == 0 ? "died" : "alive", 'a' + MAX(row, 12) % 26,
                               'a' + row / 26);
    }
    return veil_test_write_file("ward.csv", text->str, -1);
}

static char *read_report(const char *project, const char *options, const char *warning)
{
    g_autofree char *path = veil_test_scratch_path("ward.pdf");
    g_auto(VeilCliResult) result = veil_test_run_cli("report %s -o %s %s", project, path, options);
    g_assert_cmpint(result.status, ==, 0);
    g_assert_true(warning != NULL ? strstr(result.errors, warning) != NULL : *result.errors == 0);
    g_auto(GStrv) pages = veil_test_read_pdf(path);
    return g_strjoinv(" ", pages);
}

static void test_it_agrees_with_the_release(void)
{
    g_autofree char *table = write_ward();
    g_autofree char *ranges = veil_test_write_file(
        "ward-ranges.csv",
        "column,min,max,categories\nage\nward\nflat\nempty\nscan\noutcome,,,alive|died\n", -1);
    g_autofree char *model = veil_test_scratch_path("ward.veilmodel");
    g_autofree char *whole = veil_test_scratch_path("whole.graphveil");
    g_autofree char *part = veil_test_scratch_path("part.graphveil");
    const char *study = "--label outcome --id mrn --method mlp --epsilon inf --repeats 1 --steps 3";
    json_object_unref(veil_test_run_cli_json("train %s %s --save %s", table, study, whole));
    json_object_unref(
        veil_test_run_cli_json("train %s %s --where 'age>320' --save %s", table, study, part));
    json_object_unref(veil_test_run_cli_json(
        "release %s --label outcome --id mrn --cohort Ward --epsilon 5 --ranges %s -o %s", table,
        ranges, model));

    g_autofree char *all = read_report(whole, "--title '<b>R&D</b> 100%s' --protocol 7/26", NULL);
    veil_assert_contains(all, "Study title <b>R&D</b> 100%s Investigator Purpose");
    veil_assert_contains(all, "Protocol number 7/26");
    veil_assert_contains(all, "Rows: 200. Columns used to predict: 5.");
    veil_assert_contains(all, "as the release read them");
    veil_assert_contains(all, "2 of them are constant or empty");
    /* By NumPy, the quartiles are 351.5, 401, 450.5; 352, 402, 451; and 350, 399, 448. */
    veil_assert_contains(all, "age 401 [352; 450] 402 [352; 451] 399 [350; 448] <10");
    veil_assert_contains(all, "ward: east 77 (38.5%) 58 (38.7%) 19 (38.0%) 0");
    veil_assert_contains(all, "ward: (rarer values) <10 <10 <10");
    veil_assert_contains(all, "83–92 (55–");
    veil_assert_contains(all, "Calibration slope");
    veil_assert_contains(all, "By signing");
    g_assert_null(strstr(all, "zq"));
    g_assert_null(strstr(all, "777777"));

    g_autofree char *other = read_report(part, "--sections performance", "not the release’s");
    veil_assert_contains(other, "not those of the release, which read 5 columns");
    g_assert_null(strstr(other, "Calibration slope"));
    g_assert_null(strstr(other, "By signing"));

    g_assert_cmpint(g_remove(table), ==, 0);
    g_autofree char *copy = read_report(whole, "--sections table-1", NULL);
    veil_assert_contains(copy, "Rows: 200. Columns used to predict: 5.");
    veil_assert_contains(copy, "could not be read again");
}

static void test_refusals(void)
{
    g_autofree char *path = veil_test_write_file("old.pdf", "%PDF-, not a project", -1);
    g_autofree char *other = veil_test_write_file("other.graphveil", "%PDF-, nor this", -1);
    const struct {
        const char *project;
        const char *option;
        const char *output;
        int status;
        const char *message;
    } cases[] = {
        {other, "", "", 2, "-o FILE.pdf"},
        {path, "-o", path, 1, "an input"},
        {path, "-o", other, 1, "in .pdf"},
        {other, "-o", path, 1, "other.graphveil"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(VeilCliResult) result = veil_test_run_cli("report %s %s %s", cases[i].project,
                                                         cases[i].option, cases[i].output);
        g_assert_cmpint(result.status, ==, cases[i].status);
        veil_assert_contains(result.errors, cases[i].message);
    }
    g_autofree char *kept = NULL;
    g_assert_true(g_file_get_contents(path, &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "%PDF-, not a project");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/cli/report/pages", test_pages_are_as_listed);
    g_test_add_func("/cli/report/no-cell", test_no_cell_is_quoted);
    g_test_add_func("/cli/report/guessed-header", test_a_patient_is_no_header);
    g_test_add_func("/cli/report/agrees", test_it_agrees_with_the_release);
    g_test_add_func("/cli/report/refusals", test_refusals);
    return g_test_run();
}
