#include "table/layout.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

enum {
    MAX_TITLE_ROWS = 300,
};

/* 0 unless the name is a column's number. */
static guint32 read_position(const char *name)
{
    guint64 position = 0;
    g_ascii_string_to_unsigned(name, 10, 1, VEIL_MAX_ENCODED_COLUMNS + VEIL_GRID_SPARE, &position,
                               NULL);
    return position;
}

/* The name as the file has it, before any renaming. The caller frees it. */
static char *undo_renaming(const VeilTable *table, const char *name)
{
    g_autofree char *key = veil_column_name_key(name);
    for (char **text = table->settings.rename; text != NULL && *text != NULL; text++) {
        g_autofree char *valid = g_utf8_make_valid(*text, -1);
        for (const char *sign = strchr(valid, '='); sign != NULL; sign = strchr(sign + 1, '=')) {
            g_autofree char *new_key = veil_column_name_key(sign + 1);
            if (g_str_equal(new_key, key))
                return g_strstrip(g_strndup(valid, sign - valid));
        }
    }
    return g_strdup(name);
}

/* The keys of the names that are words. `last_position` is the highest of the others, or 0. */
static GHashTable *collect_keys(const VeilTable *table, guint32 *last_position)
{
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    *last_position = 0;
    for (const char *const *name = table->layout->names; *name != NULL; name++) {
        g_autofree char *valid = g_utf8_make_valid(*name, -1);
        g_autofree char *own = undo_renaming(table, valid);
        *last_position = MAX(*last_position, read_position(own));
        if (read_position(own) == 0)
            g_hash_table_add(keys, veil_column_name_key(own));
    }
    return keys;
}

gboolean veil_layout_is_headless(const VeilTable *table)
{
    guint32 last_position = 0;
    g_autoptr(GHashTable) keys = collect_keys(table, &last_position);
    return table->settings.header == 0 || (table->settings.header == VEIL_UNSET &&
                                           last_position > 0 && g_hash_table_size(keys) == 0);
}

static VeilHeading examine_row(const VeilGrid *grid, guint32 row, GHashTable *keys)
{
    const VeilGridRow *cells = veil_grid_row(grid, row);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (guint32 column = 0; column < cells->width; column++) {
        g_autofree char *key = veil_column_name_key(veil_grid_cell(grid, row, column));
        gpointer name = g_hash_table_lookup(keys, key);
        if (name != NULL)
            g_hash_table_add(shown, name);
    }
    const guint32 count = g_hash_table_size(shown);
    return (VeilHeading){.row = row,
                         .line = cells->line,
                         .shown = count,
                         .filled = cells->filled,
                         .shows_most = 2 * count > g_hash_table_size(keys),
                         .shows_all = count == g_hash_table_size(keys)};
}

VeilHeading veil_layout_find_heading(const VeilTable *table, const VeilGrid *grid)
{
    guint32 last_position = 0;
    g_autoptr(GHashTable) keys = collect_keys(table, &last_position);
    const guint line = table->settings.header;
    const guint32 end = MIN(grid->rows->len, line == VEIL_UNSET ? MAX_TITLE_ROWS : line);
    for (guint32 row = 0; row < end; row++) {
        if (line != VEIL_UNSET && veil_grid_row(grid, row)->line != line)
            continue;
        const VeilHeading heading = examine_row(grid, row, keys);
        if (line != VEIL_UNSET || heading.shows_most)
            return heading;
    }
    return (VeilHeading){.row = VEIL_NO_ROW};
}

gboolean veil_table_refuse_header_line(const VeilTable *table, GError **error)
{
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("Line %u of “%s” is blank or past the end, so it cannot be the header. "
                       "Give another line, or 0 for no header."),
                     table->settings.header, table->name);
}

gboolean veil_table_refuse_no_rows(const VeilTable *table, GError **error)
{
    return veil_fail(error, VEIL_ERROR_INPUT,
                     _("“%s” has only a header and no rows of patients. Choose a table with one "
                       "row for each patient."),
                     table->name);
}

gboolean veil_table_refuse_ragged(const VeilTable *table, const VeilGridRow *row, guint32 expected,
                                  GError **error)
{
    return veil_fail(
        error, VEIL_ERROR_INPUT,
        ngettext("Line %u of “%s” has %u cell, where %u are expected. Look there for a missing or "
                 "extra separator, or give the right one (--separator) or the header (--header).",
                 "Line %u of “%s” has %u cells, where %u are expected. Look there for a missing or "
                 "extra separator, or give the right one (--separator) or the header (--header).",
                 row->cell_count),
        row->line, table->name, row->cell_count, expected);
}

static char *read_name(const VeilGrid *grid, guint32 header, guint32 unnamed, guint32 column)
{
    const char *cell = header != VEIL_NO_ROW && column >= unnamed
                           ? veil_grid_cell(grid, header, column - unnamed)
                           : "";
    if (*cell == '\0')
        return g_strdup_printf("%u", column + 1);
    GString *name = g_string_new(cell);
    g_string_replace(name, "\r\n", " ", 0);
    return g_strdelimit(g_string_free(name, FALSE), "\t\r\n", ' ');
}

void veil_table_name_columns(VeilTable *table, guint32 header, guint32 unnamed, GPtrArray *notes)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean has_noted = FALSE;
    for (guint32 i = 0; i < table->column_count; i++) {
        char *name = read_name(table->grid, header, unnamed, i);
        while (g_hash_table_contains(taken, name)) {
            g_autofree char *repeated = name;
            name = g_strdup_printf("%s (%u)", repeated, i + 1);
            if (!has_noted)
                veil_add_note(notes,
                              _("Columns that repeat a name have their number "
                                "added to it, as in “%s”."),
                              name);
            has_noted = TRUE;
        }
        g_hash_table_add(taken, name);
        table->columns[i].name = name;
    }
}

static gboolean refuse_heading(const VeilTable *table, GError **error)
{
    if (table->settings.header != VEIL_UNSET)
        return veil_table_refuse_header_line(table, error);
    if (table->layout->names[0] == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Say which line of “%s” holds the column names (--header 1), or that "
                           "none does (--header 0). A guess could take a patient’s row for them."),
                         table->name);
    return veil_fail(error, VEIL_ERROR_INPUT,
                     _("No line of “%s” shows most of the declared names, such as “%s”. Spell them "
                       "as the table does, or give the line that holds them (--header)."),
                     table->name, table->layout->names[0]);
}

/* Columns beyond the declared ones are there only for options to name. */
static guint32 count_unnamed_columns(const VeilTable *table)
{
    guint32 count = 0;
    g_hash_table_unref(collect_keys(table, &count));
    for (guint32 row = 0; row < table->grid->rows->len; row++)
        count = MAX(count, veil_grid_count_cells(table->grid, row));
    return count;
}

/* Only separators can push a cell into another column: in a workbook it has an address. */
static gboolean check_widths(const VeilTable *table, GPtrArray *notes, GError **error)
{
    guint32 short_count = 0;
    guint32 first_short = 0;
    const guint32 named = veil_grid_row(table->grid, table->grid_rows[0] - 1)->width;
    for (guint32 i = 0; i < table->row_count; i++) {
        const VeilGridRow *row = veil_grid_row(table->grid, table->grid_rows[i]);
        if (row->width > table->column_count)
            return veil_table_refuse_ragged(table, row, table->column_count, error);
        if (row->cell_count < named && short_count++ == 0)
            first_short = row->line;
    }
    if (short_count > 0)
        veil_add_note(notes,
                      ngettext("%s row has fewer cells than the header, on line %u. "
                               "Its last columns count as missing.",
                               "%s rows have fewer cells than the header, first on "
                               "line %u. Their last columns count as missing.",
                               short_count),
                      veil_number_show_count(short_count).text, first_short);
    return TRUE;
}

gboolean veil_layout_take_rows(VeilTable *table, GPtrArray *notes, GError **error)
{
    const VeilGrid *grid = table->grid;
    guint32 header = grid->declared != NULL ? 0 : VEIL_NO_ROW;
    if (grid->declared == NULL && !veil_layout_is_headless(table)) {
        const VeilHeading heading = veil_layout_find_heading(table, grid);
        if (heading.row == VEIL_NO_ROW)
            return refuse_heading(table, error);
        header = heading.row;
        table->reading.header = heading.line;
    }
    table->has_header = header != VEIL_NO_ROW;
    const guint32 first = table->has_header ? header + 1 : 0;
    if (first >= grid->rows->len)
        return veil_table_refuse_no_rows(table, error);
    table->row_count = grid->rows->len - first;
    table->grid_rows = g_new(guint32, table->row_count);
    for (guint32 i = 0; i < table->row_count; i++)
        table->grid_rows[i] = first + i;

    table->column_count =
        table->has_header ? veil_grid_count_cells(grid, header) : count_unnamed_columns(table);
    table->columns = g_new0(VeilColumn, table->column_count);
    veil_table_name_columns(table, header, 0, notes);
    return veil_check_patient_limit(table->row_count, table->name, error) &&
           (grid->separator == '\0' || !table->has_header || check_widths(table, notes, error));
}
