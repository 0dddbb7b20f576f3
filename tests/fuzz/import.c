/* From a file to a cohort and out again: the end of every target that reads a table. */
#include "fuzz.h"

#include "cohort/export.h"
#include "cohort/open.h"
#include "cohort/preview.h"
#include "release/intake.h"
#include "release/template.h"

#include <math.h>

enum {
    /* Larger tables are read and reviewed, but their graphs would take up the fuzzer's time. */
    MAX_BUILT_CELLS = 20000
};

VeilFuzzSettings veil_fuzz_settings_new(const VeilFuzzInput *input)
{
    VeilFuzzSettings settings;
    veil_settings_init(veil_table_settings, &settings.table);
    veil_settings_init(veil_cohort_settings, &settings.cohort);
    settings.cohort.k = 2;
    g_autofree char *text = veil_fuzz_dup_text(veil_fuzz_find_part(input, "options"));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) pair = g_strsplit(*line, "=", 2);
        if (g_strv_length(pair) != 2)
            continue;
        const VeilSetting *setting = veil_settings_find(veil_table_settings, pair[0]);
        if (setting != NULL)
            veil_setting_parse(setting, &settings.table, pair[1], NULL);
        else if ((setting = veil_settings_find(veil_cohort_settings, pair[0])) != NULL)
            veil_setting_parse(setting, &settings.cohort, pair[1], NULL);
    }
    return settings;
}

void veil_fuzz_settings_clear(VeilFuzzSettings *settings)
{
    veil_settings_clear(veil_table_settings, &settings->table);
    veil_settings_clear(veil_cohort_settings, &settings->cohort);
}

GBytes *veil_fuzz_load_ward(void)
{
    char *text = NULL;
    gsize size = 0;
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "fuzz", "ward.csv", NULL);
    g_assert_true(g_file_get_contents(path, &text, &size, NULL));
    return g_bytes_new_take(text, size);
}

static void point_at_part(char **path, const VeilFuzzInput *input, const char *name)
{
    GBytes *part = veil_fuzz_find_part(input, name);
    g_free(*path);
    *path = part != NULL ? veil_fuzz_write(name, part) : NULL;
}

static void check_texts(GStrv texts)
{
    for (char **text = texts; text != NULL && *text != NULL; text++)
        veil_fuzz_take_text(g_strdup(*text));
}

static void check_table(const VeilTable *table)
{
    check_texts(table->notes);
    for (guint32 i = 0; i < table->column_count; i++) {
        veil_fuzz_take_text(g_strdup(table->columns[i].name));
        veil_fuzz_take_text(g_strdup(table->columns[i].note));
        for (guint32 row = 0; row < table->row_count; row++)
            g_assert_true(g_utf8_validate(veil_table_cell(table, row, i), -1, NULL));
    }
}

static void check_cohort(const VeilCohort *cohort)
{
    check_texts(cohort->warnings);
    for (size_t i = 0; i < cohort->features.rows * cohort->features.columns; i++)
        g_assert_true(isfinite(cohort->features.cells[i]));
    for (guint32 i = 0; i < veil_graph_edge_count(cohort->graph); i++)
        g_assert_cmpuint(cohort->graph->neighbours[i], <, cohort->patient_count);

    GString *(*const exports[])(const VeilCohort *, VeilJob *,
                                GError **) = {veil_cohort_to_graphml, veil_cohort_to_edge_csv};
    for (size_t i = 0; i < G_N_ELEMENTS(exports); i++) {
        GError *error = NULL;
        GString *text = exports[i](cohort, NULL, &error);
        if (VEIL_FUZZ_TRY(text, &error))
            veil_fuzz_take_text(g_string_free(text, FALSE));
    }
}

/* As a release reads it: by the part "ranges", or else by its own template. */
static void check_intake(const VeilFuzzInput *input, GBytes *file, const VeilFuzzSettings *settings)
{
    GError *error = NULL;
    GBytes *part = veil_fuzz_find_part(input, "ranges");
    g_autoptr(VeilRanges) ranges = part != NULL
                                       ? veil_ranges_read_bytes(part, "ranges", NULL, &error)
                                       : veil_ranges_new_template(file, "table", &settings->table,
                                                                  &settings->cohort, NULL, &error);
    if (!VEIL_FUZZ_TRY(ranges, &error))
        return;
    const VeilIntakeRequest request = {"table", &settings->table, &settings->cohort, ranges, TRUE};
    g_autoptr(VeilIntake) intake = veil_intake_read_bytes(file, &request, NULL, &error);
    if (!VEIL_FUZZ_TRY(intake, &error))
        return;
    check_texts(intake->warnings);
    const VeilRows *rows = intake->rows;
    const guint width = rows->dictionary->rows->len;
    for (size_t i = 0; i < (size_t)rows->count * width; i++) {
        const VeilRange *range = veil_ranges_get(rows->dictionary, i % width);
        const double number = rows->numbers[i];
        g_assert_false(isinf(number) || number < range->min || number > range->max);
        g_assert_cmpint(rows->codes[i], <,
                        range->categories != NULL ? range->category_count : VEIL_BUCKET_COUNT);
    }
}

void veil_fuzz_import(const VeilFuzzInput *input, GBytes *file, VeilFuzzSettings *settings)
{
    check_intake(input, file, settings);
    point_at_part(&settings->cohort.ranges, input, "ranges");
    point_at_part(&settings->cohort.edges, input, "edges");
    g_autofree char *path = veil_fuzz_write("table", file);
    GError *error = NULL;
    g_autoptr(VeilPreview) preview =
        veil_preview_new(path, &settings->table, &settings->cohort, NULL, TRUE, NULL, &error);
    if (!VEIL_FUZZ_TRY(preview, &error))
        return;
    veil_fuzz_accepted++;
    const VeilTable *table = preview->table;
    check_table(table);
    veil_fuzz_take_text(preview->problem != NULL ? g_strdup(preview->problem->message)
                                                 : veil_preview_summarise(preview));
    if (preview->outcome != VEIL_UNSET) {
        g_free(settings->cohort.label);
        settings->cohort.label = g_strdup(table->columns[preview->outcome].name);
    }
    g_auto(GStrv) warnings = veil_cohort_review_table(table, &settings->cohort, NULL, &error);
    if (!VEIL_FUZZ_TRY(warnings, &error))
        return;
    check_texts(warnings);
    if ((guint64)table->row_count * table->column_count > MAX_BUILT_CELLS)
        return;
    g_autoptr(VeilCohort) cohort = veil_cohort_new(table, &settings->cohort, NULL, &error);
    if (VEIL_FUZZ_TRY(cohort, &error))
        check_cohort(cohort);
}
