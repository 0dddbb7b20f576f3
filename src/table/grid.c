#include "table/grid.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "io/bytes.h"

#include <math.h>

VeilGrid *veil_grid_new(void)
{
    VeilGrid *grid = g_new0(VeilGrid, 1);
    /* Every blank cell starts at this first byte. */
    grid->text = g_string_new_len("", 1);
    grid->starts = g_array_new(FALSE, FALSE, sizeof(guint32));
    grid->rows = g_array_new(FALSE, FALSE, sizeof(VeilGridRow));
    return grid;
}

void veil_grid_free(VeilGrid *grid)
{
    g_string_free(grid->text, TRUE);
    g_array_unref(grid->starts);
    g_array_unref(grid->rows);
    g_clear_pointer(&grid->declared, g_ptr_array_unref);
    g_free(grid);
}

static gboolean is_padding(const char *at)
{
    if ((guchar)*at < 0x80)
        return g_ascii_isspace(*at) || *at == VEIL_GRID_EXACT_MARK;
    const gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || character == 0x200B || character == 0xFEFF;
}

guint32 veil_grid_store_text(VeilGrid *grid, const char *text, size_t length)
{
    const char *end = text + length;
    while (text < end && is_padding(text))
        text = g_utf8_next_char(text);
    while (text < end) {
        const char *last = (guchar)end[-1] < 0x80 ? end - 1 : g_utf8_prev_char(end);
        if (!is_padding(last))
            break;
        end = last;
    }
    if (text >= end)
        return 0;
    const guint32 start = grid->text->len;
    g_string_append_len(grid->text, text, end - text);
    g_string_append_c(grid->text, '\0');
    return start;
}

static guint32 store_exact(VeilGrid *grid, const char *text)
{
    g_string_append_c(grid->text, VEIL_GRID_EXACT_MARK);
    return veil_grid_store_text(grid, text, strlen(text));
}

guint32 veil_grid_store_number(VeilGrid *grid, double value)
{
    if (!isfinite(value))
        return 0;
    if (value != floor(value) || fabs(value) >= 1e18)
        return store_exact(grid, veil_number_print(value).text);
    /* A long identifier keeps its digits. */
    char digits[24];
    g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, (gint64)value);
    return store_exact(grid, digits);
}

void veil_grid_add_cell(VeilGrid *grid, const char *text, size_t length)
{
    veil_grid_add_stored(grid, veil_grid_store_text(grid, text, length));
}

static void free_declared(gpointer data)
{
    VeilDeclaredColumn *column = data;
    g_free(column->description);
    g_hash_table_unref(column->codes);
    g_hash_table_unref(column->labels);
    g_hash_table_unref(column->missing);
    g_hash_table_unref(column->values);
    g_ptr_array_unref(column->categories);
    g_ptr_array_unref(column->missing_codes);
    g_free(column);
}

VeilDeclaredColumn *veil_grid_declare_column(VeilGrid *grid)
{
    VeilDeclaredColumn *column = g_new(VeilDeclaredColumn, 1);
    *column = (VeilDeclaredColumn){
        .type = VEIL_UNSET,
        .codes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .missing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .categories = g_ptr_array_new_null_terminated(1, g_free, TRUE),
        .missing_codes = g_ptr_array_new_null_terminated(1, g_free, TRUE),
    };
    if (grid->declared == NULL)
        grid->declared = g_ptr_array_new_with_free_func(free_declared);
    g_ptr_array_add(grid->declared, column);
    return column;
}

void veil_grid_end_row(VeilGrid *grid, guint32 line)
{
    VeilGridRow row = {.line = line};
    if (grid->rows->len > 0) {
        const VeilGridRow *previous = veil_grid_row(grid, grid->rows->len - 1);
        row.first_cell = previous->first_cell + previous->width;
    }
    row.cell_count = grid->starts->len - row.first_cell;
    for (guint32 i = 0; i < row.cell_count; i++) {
        if (g_array_index(grid->starts, guint32, row.first_cell + i) != 0) {
            row.filled++;
            row.width = i + 1;
        }
    }
    g_array_set_size(grid->starts, row.first_cell + row.width);
    if (row.filled > 0)
        g_array_append_val(grid->rows, row);
}

guint32 veil_grid_usual_cell_count(const VeilGrid *grid, guint32 *row_count)
{
    guint32 longest = 1;
    for (guint32 row = 0; row < grid->rows->len; row++)
        longest = MAX(longest, veil_grid_row(grid, row)->cell_count);
    g_autofree guint32 *rows_with = g_new0(guint32, longest + 1);
    guint32 usual = 1;
    for (guint32 row = 0; row < grid->rows->len; row++) {
        const guint32 count = veil_grid_row(grid, row)->cell_count;
        if (count == 1)
            continue;
        rows_with[count]++;
        if (rows_with[count] > rows_with[usual] ||
            (rows_with[count] == rows_with[usual] && count > usual))
            usual = count;
    }
    *row_count = rows_with[usual];
    return usual;
}

gboolean veil_check_patient_limit(guint32 count, const char *name, GError **error)
{
    return count <= VEIL_MAX_PATIENTS ||
           veil_fail(error, VEIL_ERROR_LIMIT,
                     _("“%s” has more than %s patients, which is the limit. Save fewer rows."),
                     name, veil_number_show_count(VEIL_MAX_PATIENTS).text);
}

gboolean veil_check_table_size(guint64 rows, guint64 columns, guint64 text_size, const char *name,
                               GError **error)
{
    if (columns > VEIL_MAX_ENCODED_COLUMNS + VEIL_GRID_SPARE)
        return veil_fail(
            error, VEIL_ERROR_LIMIT,
            _("“%s” has more than %s columns, which is the limit. Save fewer columns."), name,
            veil_number_show_count(VEIL_MAX_ENCODED_COLUMNS).text);
    /* As in delimited text, even a blank cell counts as a byte. */
    return veil_check_patient_limit(MIN(rows - MIN(rows, VEIL_GRID_SPARE), G_MAXUINT32), name,
                                    error) &&
           veil_bytes_check_size(text_size + rows * columns, name, error) &&
           veil_check_memory(2.0 * (double)text_size + 16.0 * (double)(rows * columns),
                             _("Reading this table"), error);
}
