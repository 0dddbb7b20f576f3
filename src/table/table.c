#include "table/table.h"

#include "base/error.h"
#include "base/i18n.h"
#include "table/cell.h"

enum {
    MAX_LISTED_COLUMNS = 12
};

const char *veil_column_type_name(guint type)
{
    static const char *const names[] = {N_("number"), N_("category"), N_("text")};
    return type < G_N_ELEMENTS(names) ? names[type] : NULL;
}

#define FREE_UNLESS_SHARED(own, shared, field, free)                                               \
    ((own)->field != (shared)->field ? free((own)->field) : (void)0)

static void free_graph_file(VeilGraphFile *file)
{
    g_array_unref(file->ends);
    g_hash_table_unref(file->facts);
    g_free(file);
}

void veil_levels_clear(VeilLevels *levels)
{
    g_strfreev(levels->names);
    g_free(levels->sizes);
    g_free(levels->of_rows);
    *levels = (VeilLevels){0};
}

void veil_column_clear_unshared(VeilColumn *column, const VeilColumn *shared)
{
    FREE_UNLESS_SHARED(column, shared, numbers, g_free);
    if (column->levels.of_rows != shared->levels.of_rows)
        veil_levels_clear(&column->levels);
    g_free((gpointer)column->cells);
}

static void clear_reshaped(VeilTable *table)
{
    for (guint32 i = 0; i < table->column_count; i++) {
        veil_column_clear_unshared(&table->columns[i], &table->file->columns[i]);
        g_free(table->columns[i].note);
    }
    g_free(table->columns);
    veil_settings_clear(veil_table_settings, &table->settings);
    g_strfreev(table->notes);
    FREE_UNLESS_SHARED(table, table->file, grid_rows, g_free);
    g_string_chunk_free(table->words);
    veil_table_unref(table->file);
}

static void clear_table(VeilTable *table)
{
    if (table->file != NULL) {
        clear_reshaped(table);
        return;
    }
    for (guint32 i = 0; i < table->column_count; i++) {
        VeilColumn *column = &table->columns[i];
        g_free(column->name);
        g_free(column->file_name);
        g_strfreev(column->missing_codes);
        g_free(column->numbers);
        veil_levels_clear(&column->levels);
        g_free(column->note);
    }
    g_free(table->columns);
    g_free(table->source);
    g_free(table->stand_in_card);
    g_free(table->stated_outcome);
    g_clear_pointer(&table->stated_types, g_array_unref);
    g_free(table->name);
    veil_settings_clear(veil_table_settings, &table->settings);
    g_strfreev(table->reading.sheets);
    g_free(table->reading.sheet);
    g_free(table->reading.encoding);
    g_strfreev(table->notes);
    g_clear_pointer(&table->grid, veil_grid_free);
    g_free(table->grid_rows);
    g_clear_pointer(&table->graph_file, free_graph_file);
}

VEIL_DEFINE_SHARED(VeilTable, veil_table, clear_table)

const char *veil_table_cell(const VeilTable *table, guint32 row, guint32 column)
{
    if (column < table->column_count && table->columns[column].cells != NULL)
        return table->columns[column].cells[row];
    return veil_grid_cell(table->grid, table->grid_rows[row], column);
}

const char *veil_table_code_of(const VeilTable *table, guint32 column, const char *cell)
{
    const VeilDeclaredColumn *declared = veil_grid_declared(table->grid, column);
    const char *code = declared != NULL ? g_hash_table_lookup(declared->codes, cell) : NULL;
    return code != NULL ? code : cell;
}

char *veil_column_name_key(const char *name)
{
    char *key = veil_cell_fold(name);
    char *end = key;
    for (const char *at = key; *at != '\0'; at++)
        if (!g_ascii_isspace(*at) && *at != '_')
            *end++ = *at;
    *end = '\0';
    return key;
}

static gboolean find_loosely(const VeilTable *table, const char *wanted, gboolean is_old,
                             guint32 *column)
{
    g_autofree char *wanted_key = veil_column_name_key(wanted);
    guint matches = 0;
    for (guint32 i = 0; i < table->column_count; i++) {
        const VeilColumn *other = &table->columns[i];
        g_autofree char *key =
            veil_column_name_key(is_old ? veil_column_get_file_name(other) : other->name);
        if (g_str_equal(key, wanted_key)) {
            *column = i;
            matches++;
        }
    }
    return matches == 1;
}

static gboolean refuse_column(const VeilTable *table, const char *wanted, GError **error)
{
    if (!table->has_header)
        return veil_fail(error, VEIL_ERROR_SETTING,
                         _("“%s” has no column “%s”. It seems to have no header, so give a number "
                           "from 1 to %u, or the header’s line with --header."),
                         table->name, wanted, table->column_count);
    g_autoptr(GString) names = g_string_new(table->columns[0].name);
    for (guint32 i = 1; i < MIN(table->column_count, MAX_LISTED_COLUMNS); i++)
        g_string_append_printf(names, ", %s", table->columns[i].name);
    if (table->column_count > MAX_LISTED_COLUMNS)
        g_string_append(names, ", …");
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("“%s” has no column “%s”. Give a number from 1 to %u, or a name: %s"),
                     table->name, wanted, table->column_count, names->str);
}

gboolean veil_table_find_column(const VeilTable *table, const char *wanted, guint32 *column,
                                GError **error)
{
    g_autofree char *name = g_strstrip(g_utf8_make_valid(wanted, -1));
    for (*column = 0; *column < table->column_count; ++*column)
        if (g_str_equal(table->columns[*column].name, name) ||
            g_strcmp0(table->columns[*column].file_name, name) == 0)
            return TRUE;
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(name, 10, 1, table->column_count, &number, NULL)) {
        *column = number - 1;
        return TRUE;
    }
    return find_loosely(table, name, FALSE, column) || find_loosely(table, name, TRUE, column) ||
           refuse_column(table, name, error);
}

const char *veil_table_get_fact(const VeilTable *table, const char *name)
{
    return table->graph_file != NULL ? g_hash_table_lookup(table->graph_file->facts, name) : NULL;
}

void veil_column_add_note(VeilColumn *column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *before = column->note;
    column->note = before != NULL ? g_strjoin(" ", before, sentence, NULL) : g_strdup(sentence);
}
