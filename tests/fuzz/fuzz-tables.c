/* Three targets that end in an import. */
#include "fuzz.h"

#include "cohort/recipe.h"
#include "support/support.h"

#include <zip.h>

/* Delimited text, ARFF and gzip, with any options of an import. */
static void run_tables(const VeilFuzzInput *input)
{
    g_auto(VeilFuzzSettings) settings = veil_fuzz_settings_new(input);
    veil_fuzz_import(input, input->file, &settings);
}

const VeilFuzzTarget veil_fuzz_tables = {.name = "tables", .run = run_tables};

/* A changed byte in a zip archive only fails its checksum, so the parts are packed afresh. */
static GBytes *pack(const VeilFuzzInput *input)
{
    g_autofree char *path = veil_test_scratch_path("parts.zip");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    g_assert_nonnull(archive);
    for (guint i = 0; i < input->parts->len; i++) {
        const VeilFuzzPart *part = veil_fuzz_part(input, i);
        zip_source_t *source = zip_source_buffer(archive, g_bytes_get_data(part->bytes, NULL),
                                                 g_bytes_get_size(part->bytes), 0);
        const zip_int64_t index = zip_file_add(archive, part->name, source, 0);
        if (index < 0)
            zip_source_free(source);
        else
            zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
    }
    if (zip_close(archive) != 0)
        zip_discard(archive);
    char *contents = NULL;
    gsize size = 0;
    g_file_get_contents(path, &contents, &size, NULL);
    return g_bytes_new_take(contents, size);
}

/* The file as it is, be it xlsx, ods, xls, HTML, SPSS, Stata or SAS; or else a zip of the parts. */
static void run_workbooks(const VeilFuzzInput *input)
{
    g_autoptr(GBytes) file =
        g_bytes_get_size(input->file) > 0 ? g_bytes_ref(input->file) : pack(input);
    g_auto(VeilFuzzSettings) settings = veil_fuzz_settings_new(input);
    veil_fuzz_import(input, file, &settings);
}

const VeilFuzzTarget veil_fuzz_workbooks = {.name = "workbooks", .run = run_workbooks};

static void check_ranges(GBytes *file)
{
    GError *error = NULL;
    g_autoptr(VeilRanges) ranges = veil_ranges_read_bytes(file, "ranges", NULL, &error);
    if (VEIL_FUZZ_TRY(ranges, &error))
        veil_fuzz_take_text(veil_ranges_to_csv(ranges));
}

static gboolean merge_recipe(GBytes *file, VeilFuzzSettings *settings)
{
    GError *error = NULL;
    g_autofree char *path = veil_fuzz_write("recipe", file);
    return VEIL_FUZZ_TRY(veil_recipe_merge(path, &settings->table, &settings->cohort, NULL, &error),
                         &error);
}

/* The file is a recipe, or is empty. It and the part "ranges" are applied to a fixed table. */
static void run_ranges(const VeilFuzzInput *input)
{
    GBytes *ranges = veil_fuzz_find_part(input, "ranges");
    if (ranges != NULL)
        check_ranges(ranges);
    g_auto(VeilFuzzSettings) settings = veil_fuzz_settings_new(input);
    g_autoptr(GBytes) ward = veil_fuzz_load_ward();
    if (g_bytes_get_size(input->file) > 0 ? merge_recipe(input->file, &settings) : ranges != NULL)
        veil_fuzz_import(input, ward, &settings);
}

const VeilFuzzTarget veil_fuzz_ranges = {.name = "ranges", .run = run_ranges};
