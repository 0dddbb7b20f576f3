/* Small tables written out in a test. */
#pragma once

#include "base/error.h"
#include "import/read.h"
#include "support/support.h"
#include "table/table.h"

/* Reads `length` bytes, or a whole string if it is -1. `setting` and `value` may be NULL. */
static inline VeilTable *try_table(const char *contents, gssize length, const char *setting,
                                   const char *value, GError **error)
{
    VeilTableSettings settings;
    veil_settings_init(veil_table_settings, &settings);
    if (setting != NULL)
        g_assert_true(veil_setting_parse(veil_settings_find(veil_table_settings, setting),
                                         &settings, value, NULL));
    g_autoptr(GBytes) bytes = g_bytes_new(contents, length < 0 ? strlen(contents) : (gsize)length);
    VeilTable *table = veil_table_read_bytes(bytes, "fixture.csv", &settings, NULL, error);
    veil_settings_clear(veil_table_settings, &settings);
    return table;
}

static inline VeilTable *read_table(const char *text, const char *setting, const char *value)
{
    g_autoptr(GError) error = NULL;
    VeilTable *table = try_table(text, -1, setting, value, &error);
    g_assert_no_error(error);
    return table;
}

static inline void assert_refused(const char *text, const char *setting, const char *value,
                                  const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(try_table(text, -1, setting, value, &error));
    veil_assert_contains(error->message, cause);
}

/* Some sentence among `notes` must hold `part`. */
static inline void assert_noted(GStrv notes, const char *part)
{
    g_autofree char *all = g_strjoinv("\n", notes);
    veil_assert_contains(all, part);
}

static inline VeilTable *try_bytes(GBytes *bytes, const char *setting, const char *value,
                                   GError **error)
{
    return try_table(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), setting, value,
                     error);
}

static inline VeilTable *read_bytes(GBytes *bytes, const char *setting, const char *value)
{
    g_autoptr(GError) error = NULL;
    VeilTable *table = try_bytes(bytes, setting, value, &error);
    g_assert_no_error(error);
    return table;
}

static inline void assert_bytes_refused(GBytes *bytes, int code, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(try_bytes(bytes, NULL, NULL, &error));
    g_assert_error(error, VEIL_ERROR, code);
    veil_assert_contains(error->message, cause);
}

static inline GBytes *load_fixture(const char *name)
{
    char *contents = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL),
                                      &contents, &length, NULL));
    return g_bytes_new_take(contents, length);
}

/* `expected` has a line of names and then one for each row, with bars between the cells. */
static inline void assert_cells(const VeilTable *table, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint32 row = 0; row <= table->row_count; row++)
        for (guint32 i = 0; i < table->column_count; i++)
            g_string_append_printf(text, "%s%c",
                                   row == 0 ? table->columns[i].name
                                            : veil_table_cell(table, row - 1, i),
                                   i + 1 < table->column_count ? '|' : '\n');
    g_assert_cmpstr(text->str, ==, expected);
}

/* With a byte changed or its end cut off, a file gives either a table or a message. */
static inline void assert_survives_damage(GBytes *bytes)
{
    const gsize length = g_bytes_get_size(bytes);
    for (gsize at = 1; at < length; at += length / 100 + 1) {
        g_autofree char *copy = g_memdup2(g_bytes_get_data(bytes, NULL), length);
        copy[at] = (char)~copy[at];
        for (guint is_cut = 0; is_cut < 2; is_cut++) {
            g_autoptr(GError) error = NULL;
            g_autoptr(VeilTable) table =
                try_table(copy, (gssize)(is_cut ? at : length), NULL, NULL, &error);
            g_assert_true(table != NULL ? error == NULL
                                        : g_utf8_validate(error->message, -1, NULL));
        }
    }
}
