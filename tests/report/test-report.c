#include "base/text.h"
#include "cohort/open.h"
#include "privacy/ledger-file.h"
#include "release/release.h"
#include "report/report-parts.h"
#include "report/report.h"
#include "report/small-counts.h"
#include "stand-in/stand-in-release.h"
#include "study/run.h"
#include "support/pdf.h"
#include "support/support.h"

#include <glib/gstdio.h>

#define MARK "Not private: exact patient-derived figures"

/* A third of the patients are ill, and the first column tells who, roughly. */
static VeilCohort *make_cohort(guint patients, guint columns, const char *prefix)
{
    g_autoptr(GString) table = g_string_new("status");
    g_autoptr(GString) ranges = g_string_new("column,min,max,categories\nstatus,,,ill|well\n");
    for (guint column = 0; column < columns; column++) {
        g_string_append_printf(table, ",%s%u", prefix, column);
        g_string_append_printf(ranges, "%s%u,0,200,\n", prefix, column);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(patients);
    for (guint row = 0; row < patients; row++) {
        g_string_append(table, row % 3 == 0 ? "\nill" : "\nwell");
        for (guint column = 0; column < columns; column++)
            g_string_append_printf(table, ",%d",
                                   g_rand_int_range(random, 0, 100) + 70 * (row % 3 + column == 0));
    }
    g_autofree char *path = veil_test_write_file("ward.csv", table->str, -1);
    g_autofree char *ranges_path = veil_test_write_file("ranges.csv", ranges->str, -1);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = g_strdup("status");
    settings.ranges = g_strdup(ranges_path);
    g_autoptr(GError) error = NULL;
    VeilCohort *cohort = veil_cohort_open(path, NULL, &settings, NULL, &error);
    g_assert_no_error(error);
    veil_settings_clear(veil_cohort_settings, &settings);
    return cohort;
}

static void set(const VeilSetting *table, gpointer values, const char *name, const char *text)
{
    g_assert_true(veil_setting_parse(veil_settings_find(table, name), values, text, NULL));
}

static VeilStudy *run_study(const VeilCohort *cohort)
{
    VeilStudySettings settings;
    veil_settings_init(veil_study_settings, &settings);
    set(veil_study_settings, &settings, "method", "mlp");
    set(veil_study_settings, &settings, "epsilon", "1,inf");
    settings.repeats = 2;
    settings.steps = 17;
    return veil_study_run(cohort, &settings, NULL, NULL);
}

static void release_by(const char *method, const VeilCohort *cohort, const char *name)
{
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    set(veil_release_settings, &settings, "cohort", name);
    set(veil_release_settings, &settings, "method", method);
    settings.epsilon = 5;
    settings.are_other_patients = TRUE;
    g_autoptr(GError) error = NULL;
    const VeilIntakeRequest request = {cohort->table->source, &cohort->table->settings,
                                       &cohort->settings, cohort->declared.ranges, TRUE};
    g_autoptr(VeilIntake) intake = veil_intake_read(&request, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(VeilReleased) released = veil_release_run(intake, &settings, NULL, &error);
    g_assert_no_error(error);
    veil_settings_clear(veil_release_settings, &settings);
}

static void release(const VeilCohort *cohort, const char *name)
{
    release_by("anchor", cohort, name);
}

static GStrv write_report(VeilReportRequest request, VeilReportContents *contents)
{
    g_autofree char *path = veil_test_scratch_path("report.pdf");
    g_autoptr(GError) error = NULL;
    g_assert_true(veil_report_write(&request, path, contents, NULL, &error));
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
    GStrv pages = veil_test_read_pdf(path);
    g_assert_cmpuint(g_strv_length(pages), ==, contents->pages);
    for (guint page = 1; page <= contents->pages; page++)
        g_assert_cmpint(strstr(pages[page - 1], MARK) != NULL, ==,
                        page >= contents->first_exact && page <= contents->last_exact);
    return pages;
}

static char *read_card(GStrv pages, const VeilReportContents *contents)
{
    return g_strjoinv(" ", pages + contents->first_card - 1);
}

static void test_unmarked_pages_hold_nothing_exact(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort(1437, 3, "x");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    g_autoptr(VeilStudy) trade_off = run_study(cohort);
    veil_findings_set(&findings, &veil_trade_off_analysis, trade_off);
    release(cohort, "Ward");
    VeilReportContents contents;
    g_auto(GStrv) pages = write_report((VeilReportRequest){.findings = &findings}, &contents);
    g_assert_cmpuint(contents.first_card, ==, contents.last_exact + 1);
    g_autofree char *list = g_strdup_printf("Pages 1 to %u,", contents.last_exact);
    veil_assert_contains(pages[0], list);
    veil_assert_contains(pages[0], "1437");
    veil_assert_contains(pages[0], "did not try the released method");
    g_autofree char *all = g_strjoinv(" ", pages);
    veil_assert_contains(all, "ill: 479 (33.3%)");
    veil_assert_contains(pages[0], "status = well"); /* the release's class, not the rarest */
    g_autofree char *card = read_card(pages, &contents);
    g_assert_null(strstr(card, "1437"));
    g_assert_null(strstr(card, "ward.csv"));

    /* Other patients altogether give the very same card, so it cannot depend on any. */
    g_autoptr(VeilCohort) other = make_cohort(90, 2, "y");
    g_auto(VeilFindings) others = veil_findings_new(other);
    g_auto(GStrv) other_pages =
        write_report((VeilReportRequest){.findings = &others, .ledger_name = "Ward"}, &contents);
    g_autofree char *other_card = read_card(other_pages, &contents);
    g_assert_cmpstr(card, ==, other_card);
    veil_assert_contains(other_pages[0], "not made from this exact table");

    g_auto(GStrv) alone = write_report((VeilReportRequest){.is_card_only = TRUE}, &contents);
    g_assert_cmpuint(contents.last_exact, ==, 0);
    g_autofree char *card_alone = read_card(alone, &contents);
    g_assert_cmpstr(card, ==, card_alone);
}

static void test_the_card_totals_every_release(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort(300, 3, "x");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    const VeilReportRequest request = {.ledger_name = "Ward", .is_card_only = TRUE};
    VeilReportContents contents;
    g_assert_true(veil_ledger_set_budget("Ward", 9, 1e-5, NULL));
    release(cohort, "Ward");
    g_auto(GStrv) one = write_report(request, &contents);
    g_autofree char *card = read_card(one, &contents);
    veil_assert_contains(card, "Total so far ε = 5 at δ = 0.00001, from 1 release");
    veil_assert_contains(card, "Budget ε = 9");
    /* Phi(-2.3263 + 1.1212) is 0.114. */
    veil_assert_contains(card, "1 in 100 outsiders (false alarms), can pick out at most 12 of 100");
    veil_assert_contains(card, "settings chosen by looking at the table or at studies");
    g_assert_null(strstr(card, "ideal arithmetic"));

    /* Only the first page tells of another name, which is known from the table. */
    release(cohort, "Another name");
    g_auto(GStrv) again = write_report(request, &contents);
    g_assert_cmpstrv(again, one);
    g_auto(GStrv) whole =
        write_report((VeilReportRequest){.findings = &findings, .ledger_name = "Ward"}, &contents);
    g_assert_cmpstrv(whole + contents.first_card - 1, one);
    veil_assert_contains(whole[0], "also released as “Another name”");
    veil_assert_contains(whole[0], "the total is ε = 7.5");

    g_autofree char *path = veil_test_scratch_path("unnamed.pdf");
    g_autoptr(GError) error = NULL;
    g_assert_false(
        veil_report_write(&(VeilReportRequest){.findings = &findings, .is_card_only = TRUE}, path,
                          NULL, NULL, &error));
    veil_assert_contains(error->message, "--cohort");

    /* With the strength 1.1212 √2, that is 0.2295. */
    release(cohort, "Ward");
    g_auto(GStrv) two = write_report(request, &contents);
    g_assert_cmpuint(contents.releases, ==, 2);
    veil_assert_contains(two[0], "at most 23 of 100");
}

static void test_a_study_alone_claims_nothing(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort(120, 3, "x");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    g_autoptr(VeilStudy) trade_off = run_study(cohort);
    veil_findings_set(&findings, &veil_trade_off_analysis, trade_off);
    VeilReportContents contents;
    g_auto(GStrv) pages = write_report((VeilReportRequest){.findings = &findings}, &contents);
    veil_assert_contains(pages[0], "Nothing has been released");
    g_autofree char *card = read_card(pages, &contents);
    veil_assert_contains(card, "Nothing has been released");
    veil_assert_contains(card, "only what one such run would cost");
    g_assert_null(strstr(card, "ε ="));

    g_autofree char *all = g_strjoinv(" ", pages);
    veil_assert_contains(all, "mlp 32 17 all 0.01 1");
    veil_assert_contains(all, "SGD). [4]");
    veil_assert_contains(all, "[4] Abadi");
    g_assert_null(strstr(all, "Sajadmanesh"));

    /* Each page that the summary names has that heading. */
    g_autoptr(GRegex) entry = g_regex_new("([A-Z][a-z1 ]+), page (\\d+)\\.", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint count = 0;
    for (g_regex_match(entry, pages[0], 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), count++) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        veil_assert_contains(pages[g_ascii_strtoull(parts[2], NULL, 10) - 1], parts[1]);
    }
    g_assert_cmpuint(count, ==, 7);
}

static void test_nothing_and_made_up_patients(void)
{
    g_auto(VeilFindings) findings = veil_findings_new(NULL);
    VeilReportContents contents;
    g_auto(GStrv) empty = write_report((VeilReportRequest){.findings = &findings}, &contents);
    veil_assert_contains(empty[0], "No table of patients was opened");

    g_autoptr(VeilCohort) cohort = veil_cohort_open("synthetic", NULL, NULL, NULL, NULL);
    g_autoptr(VeilStudy) homophily = run_study(cohort);
    veil_findings_set(&findings, &veil_homophily_analysis, homophily);
    g_auto(GStrv) pages = write_report((VeilReportRequest){.findings = &findings}, &contents);
    g_assert_cmpuint(contents.last_exact, ==, 0);
    g_autofree char *all = g_strjoinv(" ", pages);
    veil_assert_contains(all, "results are from made-up patients");
}

static void test_many_awkward_columns(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort(40, 450, "<b>%s&amp;");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    VeilReportContents contents;
    veil_test_enter_comma_locale();
    g_auto(GStrv) pages = write_report((VeilReportRequest){.findings = &findings}, &contents);
    veil_test_leave_comma_locale();
    g_autofree char *all = g_strjoinv(" ", pages);
    veil_assert_contains(all, "and 100 more");
    veil_assert_contains(all, "<b>%s&amp;0");
    g_assert_cmpuint(contents.pages, <, 10);
}

static void test_a_damaged_ledger_is_not_taken_for_an_empty_one(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort(60, 2, "x");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    release(cohort, "Ward");
    g_autofree char *ledger = veil_ledger_dup_path();
    g_autofree char *rubbish = g_strnfill(5000, 'x');
    g_assert_true(g_file_set_contents(ledger, rubbish, -1, NULL));
    g_autofree char *path = veil_test_scratch_path("report.pdf");
    g_autoptr(GError) error = NULL;
    g_assert_false(
        veil_report_write(&(VeilReportRequest){.findings = &findings}, path, NULL, NULL, &error));
    g_assert_nonnull(error);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_folded_commands_still_run(void)
{
    for (gsize length = 70; length < 100; length++) {
        g_autofree char *plain = g_strnfill(length, 'a');
        g_autofree char *awkward = g_strconcat(plain, "'s é\\ ", plain, NULL);
        g_autoptr(GString) command = g_string_new("printf %s,");
        veil_command_append(command, awkward);
        veil_command_append(command, plain);
        g_autofree char *shown = veil_report_withhold_cells(command->str);
        g_autofree char *folded = veil_report_fold_command(shown);
        g_auto(GStrv) lines = g_strsplit(folded, "\n", -1);
        for (char **line = lines; *line != NULL; line++)
            g_assert_cmpint(g_utf8_strlen(*line, -1), <=, VEIL_DOCUMENT_CODE_WIDTH);
        const char *arguments[] = {"/bin/sh", "-c", folded, NULL};
        g_autofree char *output = NULL;
        g_assert_true(
            g_spawn_sync(NULL, (char **)arguments, NULL, 0, NULL, NULL, &output, NULL, NULL, NULL));
        g_autofree char *expected = g_strconcat(awkward, ",", plain, ",", NULL);
        g_assert_cmpstr(output, ==, expected);
    }
}

static void test_small_counts_cannot_be_worked_out(void)
{
    VeilShownCount first[4];
    VeilShownCount shown[4];
    veil_hide_small_counts((guint32[]){0, 10, 90, 25}, 4, shown);
    g_assert_cmpmem(shown, sizeof shown, ((VeilShownCount[]){{0, 0}, {10, 10}, {90, 90}, {25, 25}}),
                    sizeof shown);

    /* Every way to share 125 patients out like this looks the same, and is truthful. */
    veil_hide_small_counts((guint32[]){1, 0, 99, 25}, 4, first);
    for (guint32 both = 1; both < 100; both++) {
        const guint32 counts[] = {both % 10, both / 10, 100 - both % 10 - both / 10, 25};
        veil_hide_small_counts(counts, 4, shown);
        g_assert_cmpmem(shown, sizeof shown, first, sizeof first);
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            g_assert_true(shown[i].low <= counts[i] && counts[i] <= shown[i].high);
    }
    g_assert_cmpstr(veil_shown_count_print(first[0]).text, ==, "<10");
    g_assert_cmpstr(veil_shown_count_print(first[2]).text, ==, "82–100");
}

static void test_a_report_covers_what_it_is_given(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort(240, 3, "x");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    release(cohort, "Ward");
    const VeilIntakeRequest reading = {cohort->table->source, &cohort->table->settings,
                                       &cohort->settings, cohort->declared.ranges, TRUE};
    g_autoptr(VeilIntake) intake = veil_intake_read(&reading, NULL, NULL);
    g_autoptr(VeilReleasedStandIn) stand_in = veil_stand_in_release_run(
        intake, &(VeilStandInSettings){(char *)"Ward", FALSE, 5, 1e-5}, NULL, NULL);
    VeilReportContents contents;
    g_auto(GStrv) pages = write_report(
        (VeilReportRequest){&findings, .shared = {.intake = intake, .stand_in = stand_in}},
        &contents);
    g_autofree char *all = g_strjoinv(" ", pages);
    g_autofree char *card = read_card(pages, &contents);
    veil_assert_contains(all, "a model trained on a stand-in");
    veil_assert_contains(all, "x2 Number 0 to 200");
    veil_assert_contains(card, "This stand-in costs ε = 5");
    veil_assert_contains(card, "not for significance tests");
    veil_assert_contains(card, "from 2 releases");
    g_assert_null(strstr(all, "This model costs"));

    g_auto(GStrv) both = write_report((VeilReportRequest){.findings = &findings}, &contents);
    g_autofree char *cards = read_card(both, &contents);
    veil_assert_contains(cards, "This model costs");
    veil_assert_contains(cards, "This stand-in costs");
}

typedef struct {
    const char *path;
    GTestFunc run;
} Test;

static void run_with_empty_ledger(gconstpointer test)
{
    g_autofree char *ledger = veil_ledger_dup_path();
    ((const Test *)test)->run();
    g_remove(ledger);
}

static void test_who_was_counted(void)
{
    g_autoptr(VeilCohort) cohort = make_cohort(301, 2, "z");
    g_auto(VeilFindings) findings = veil_findings_new(cohort);
    const VeilReportRequest request = {.findings = &findings, .ledger_name = "Counted"};
    VeilReportContents contents;
    release_by("additive", cohort, "Counted");
    g_auto(GStrv) pages = write_report(request, &contents);
    g_autofree char *all = g_strjoinv(" ", pages);
    g_autofree char *card = read_card(pages, &contents);
    veil_assert_contains(pages[0], "in its rehearsal: It beats a coin toss");
    veil_assert_contains(all, "Every patient trained");
    veil_assert_contains(card, "learnt from these same patients");
    veil_assert_contains(card, "flags “well” from a risk of");
    veil_assert_contains(card, "had “ill”");
    veil_assert_contains(card, "What the model learnt");
    g_assert_null(strstr(all, "kept out of training"));

    release_by("mlp", cohort, "Counted");
    g_auto(GStrv) tested = write_report(request, &contents);
    g_autofree char *other = g_strjoinv(" ", tested);
    veil_assert_contains(other, "could not be rehearsed");
    veil_assert_contains(other, "kept out of training");
    g_assert_null(strstr(other, "flatter"));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    static const Test tests[] = {
        {"/report/unmarked-pages", test_unmarked_pages_hold_nothing_exact},
        {"/report/totals", test_the_card_totals_every_release},
        {"/report/study-alone", test_a_study_alone_claims_nothing},
        {"/report/nothing", test_nothing_and_made_up_patients},
        {"/report/many-columns", test_many_awkward_columns},
        {"/report/damaged-ledger", test_a_damaged_ledger_is_not_taken_for_an_empty_one},
        {"/report/small-counts", test_small_counts_cannot_be_worked_out},
        {"/report/given", test_a_report_covers_what_it_is_given},
        {"/report/folded-commands", test_folded_commands_still_run},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add_data_func(tests[i].path, &tests[i], run_with_empty_ledger);
    g_test_add_func("/report/who-was-counted", test_who_was_counted);
    return g_test_run();
}
