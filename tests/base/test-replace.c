#include "base/file.h"
#include "base/replace.h"
#include "base/temp-file.h"
#include "support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const char *const no_inputs[] = {NULL};

/* A NULL `cause` means that it must pass. */
static void expect(const char *path, const char *start, const char *const *inputs,
                   const char *cause)
{
    g_autoptr(GError) error = NULL;
    const gboolean passes = veil_check_replaceable(path, start, inputs, &error);
    if (cause == NULL)
        g_assert_no_error(error);
    g_assert_cmpint(passes, ==, cause == NULL);
    if (cause != NULL)
        veil_assert_contains(error->message, cause);
}

static void test_stored_kinds(void)
{
    static const struct {
        const char *fixture;
        const char *start;
        const char *cause;
        gboolean is_always_kept;
    } kinds[] = {
        {"project-1.graphveil", VEIL_PROJECT_START, "project", TRUE},
        {"ledger-1.sqlite", VEIL_LEDGER_START, "ledger of", TRUE},
        {"model-1.veilmodel", VEIL_MODEL_START, "released model", FALSE},
        {"visits-1.recipe.json", VEIL_RECIPE_START, "a recipe", FALSE},
        {"exact-1.stats", VEIL_STATISTICS_START, "statistics", FALSE},
        {"small-1.lesson", VEIL_LESSON_START, "another kind", FALSE},
        {"visits.csv", "none of ours", "another kind", FALSE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(
            g_test_get_filename(G_TEST_DIST, "fixtures", kinds[i].fixture, NULL), &bytes, &size,
            NULL));
        g_autofree char *path = veil_test_write_file("unnamed", bytes, (gssize)size);
        for (size_t j = 0; j + 1 < G_N_ELEMENTS(kinds); j++)
            expect(path, kinds[j].start, no_inputs, i == j ? NULL : kinds[i].cause);
        expect(path, NULL, no_inputs, kinds[i].is_always_kept ? kinds[i].cause : NULL);
    }
}

static void test_tables(void)
{
    static const struct {
        const char *start;
        const char *text;
        gboolean is_own;
    } cases[] = {
        {VEIL_PREDICTIONS_START, "", TRUE},
        {VEIL_PREDICTIONS_START, "row,prediction,probability_a,probability_b\n1,a,1,0\n", TRUE},
        {VEIL_PREDICTIONS_START, "row,\"no, \"\"x\"\"\",prediction,\"probability_a,b\"\n", TRUE},
        {VEIL_PREDICTIONS_START, "row,prediction,probability_a,checked_by\n", FALSE},
        {VEIL_PREDICTIONS_START, "row,age,prediction\n1,50,a\n", FALSE},
        {VEIL_PREDICTIONS_START, "notes\nrow,prediction,probability_a\n", FALSE},
        {VEIL_TEMPLATE_START, "column,min,max,categories\nage,,,\n\"a, b\",,,\n", TRUE},
        {VEIL_TEMPLATE_START, "column,min,max,categories\nage,,,\ncrp,0,99,\n", FALSE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = veil_test_write_file("table.csv", cases[i].text, -1);
        expect(path, cases[i].start, no_inputs, cases[i].is_own ? NULL : "another kind");
    }
}

static void test_inputs(void)
{
    g_autofree char *input = veil_test_write_file("input", "%PDF-", -1);
    g_autofree char *soft = veil_test_scratch_path("soft");
    g_autofree char *hard = veil_test_scratch_path("hard");
    g_autofree char *absent = veil_test_scratch_path("absent");
    g_assert_no_errno(symlink(input, soft));
    g_assert_no_errno(link(input, hard));
    const char *const inputs[] = {"/dev/null", absent, input, NULL};
    const char *const names[] = {input, soft, hard, absent};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        expect(names[i], VEIL_PDF_START, no_inputs, NULL);
        expect(names[i], VEIL_PDF_START, inputs, "an input");
        expect(names[i], NULL, inputs, "an input");
    }
    expect("/dev/null", VEIL_PDF_START, inputs, NULL);
}

static void test_write_protection(void)
{
    g_autofree char *path = veil_test_write_file("kept", "%PDF-", -1);
    g_assert_no_errno(g_chmod(path, 0464));
    expect(path, VEIL_PDF_START, no_inputs, "write-protected");
    expect(path, NULL, no_inputs, "write-protected");
    g_assert_false(veil_file_write(path, "new", 3, VEIL_FILE_ORDINARY, NULL));
    g_assert_null(veil_temp_file_new(path, NULL));
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/replace/stored-kinds", test_stored_kinds);
    g_test_add_func("/replace/tables", test_tables);
    g_test_add_func("/replace/inputs", test_inputs);
    g_test_add_func("/replace/write-protection", test_write_protection);
    return g_test_run();
}
