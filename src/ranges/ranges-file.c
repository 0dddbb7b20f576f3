/* The ranges file, read and written. */
#include "base/error.h"
#include "base/i18n.h"
#include "base/text.h"
#include "import/delimited.h"
#include "io/bytes.h"
#include "io/decode.h"
#include "ranges/ranges.h"
#include "table/cell.h"

enum {
    FIELD_COLUMN,
    FIELD_MIN,
    FIELD_MAX,
    FIELD_CATEGORIES,
    FIELD_TYPE, /* this and the rest may be absent */
    FIELD_UNIT,
    FIELD_MISSING,
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {"column", "min",  "max",    "categories",
                                                     "type",   "unit", "missing"};

typedef struct {
    const char *name;
    VeilGrid *grid;
    guint32 header;
    guint32 places[FIELD_COUNT]; /* in a row; past its end for a field that is absent */
} Sheet;

/* Without the apostrophe that keeps a spreadsheet from taking text for a formula. */
static const char *get_cell(const Sheet *sheet, guint32 row, int field)
{
    const char *cell = veil_grid_cell(sheet->grid, row, sheet->places[field]);
    return cell[0] == '\'' && cell[1] != '\0' && strchr("=+-@", cell[1]) != NULL ? cell + 1 : cell;
}

static gboolean read_range(const Sheet *sheet, guint32 row, VeilRanges *ranges, GError **error)
{
    const VeilTypedRange typed = {
        get_cell(sheet, row, FIELD_COLUMN), get_cell(sheet, row, FIELD_MIN),
        get_cell(sheet, row, FIELD_MAX),    get_cell(sheet, row, FIELD_CATEGORIES),
        get_cell(sheet, row, FIELD_TYPE),   get_cell(sheet, row, FIELD_UNIT),
        get_cell(sheet, row, FIELD_MISSING)};
    const VeilGridRow *cells = veil_grid_row(sheet->grid, row);
    if (cells->width > veil_grid_row(sheet->grid, sheet->header)->width)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("It has more cells than the header. Separate categories with “|”."));
    if (*typed.column == '\0')
        return veil_fail(error, VEIL_ERROR_INPUT, _("The column’s name is missing. Add it."));
    return veil_ranges_add_line(
        ranges, &typed, sheet->grid->separator == ';' ? VEIL_DOUBT_EITHER : VEIL_DOUBT_COMMA,
        cells->line, error);
}

static gboolean is_header(Sheet *sheet, guint32 row)
{
    const guint required = (1U << FIELD_TYPE) - 1;
    guint found = 0;
    for (int field = 0; field < FIELD_COUNT; field++)
        sheet->places[field] = G_MAXUINT32;
    for (guint32 place = 0; place < veil_grid_row(sheet->grid, row)->width; place++) {
        for (int field = 0; field < FIELD_COUNT; field++) {
            if (g_ascii_strcasecmp(veil_grid_cell(sheet->grid, row, place), field_names[field]) !=
                0)
                continue;
            if (found & (1U << field))
                return FALSE;
            found |= 1U << field;
            sheet->places[field] = place;
        }
    }
    return (found & required) == required;
}

static gboolean refuse_header(const char *name, GError **error)
{
    return veil_fail(error, VEIL_ERROR_INPUT,
                     _("Line 1 of the ranges file “%s” must be the header "
                       "column,min,max,categories."),
                     name);
}

/* The header settles the separator: a guess could take the “|” between categories for it. */
static gboolean find_header(Sheet *sheet, GBytes *text, VeilJob *job, GError **error)
{
    static const char *const separators[] = {",", ";", "tab", "|"};
    g_autoptr(GError) first_error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        g_autoptr(VeilGrid) grid = veil_delimited_read(text, sheet->name, separators[i], job,
                                                       i == 0 ? &first_error : NULL);
        sheet->grid = grid;
        for (sheet->header = 0; grid != NULL && sheet->header < grid->rows->len; sheet->header++)
            if (is_header(sheet, sheet->header))
                return g_steal_pointer(&grid) != NULL;
    }
    if (first_error != NULL) {
        g_propagate_error(error, g_steal_pointer(&first_error));
        return FALSE;
    }
    return veil_job_check(job, error) && refuse_header(sheet->name, error);
}

static gboolean is_comment(const Sheet *sheet, guint32 row)
{
    return veil_grid_row(sheet->grid, row)->filled == 1 &&
           *veil_grid_cell(sheet->grid, row, 0) == '#';
}

static gboolean read_rows(const Sheet *sheet, VeilRanges *ranges, GError **error)
{
    for (guint32 row = sheet->header + 1; row < sheet->grid->rows->len; row++) {
        if (is_comment(sheet, row) || read_range(sheet, row, ranges, error))
            continue;
        g_autofree char *quoted = veil_cell_abridge(get_cell(sheet, row, FIELD_COLUMN));
        g_prefix_error(error, _("Line %u (“%s”) of the ranges file “%s” cannot be used. "),
                       veil_grid_row(sheet->grid, row)->line, quoted, sheet->name);
        return FALSE;
    }
    return TRUE;
}

VeilRanges *veil_ranges_read_bytes(GBytes *bytes, const char *name, VeilJob *job, GError **error)
{
    g_autoptr(VeilRanges) ranges = veil_ranges_new(name);
    if (g_bytes_get_size(bytes) == 0) {
        refuse_header(ranges->name, error);
        return NULL;
    }
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *used = NULL;
    g_autoptr(GBytes) text = veil_decode_text(bytes, ranges->name, NULL, &used, notes, job, error);
    Sheet sheet = {.name = ranges->name};
    if (text == NULL || !veil_decode_check_plain(text, ranges->name, error) ||
        !find_header(&sheet, text, job, error))
        return NULL;
    const gboolean is_read = read_rows(&sheet, ranges, error);
    veil_grid_free(sheet.grid);
    return is_read ? g_steal_pointer(&ranges) : NULL;
}

VeilRanges *veil_ranges_read(const char *path, VeilJob *job, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(GBytes) bytes = veil_bytes_read(path, job, error);
    return bytes != NULL ? veil_ranges_read_bytes(bytes, name, job, error) : NULL;
}

/* ---- Writing ---- */

static void append_list(GString *csv, GStrv texts)
{
    g_autofree char *list = texts != NULL ? g_strjoinv("|", texts) : NULL;
    veil_csv_append_text(csv, list != NULL ? list : "");
}

static void append_range(GString *csv, const VeilRange *range)
{
    veil_csv_append_text(csv, range->column);
    veil_csv_append_number(csv, range->min);
    veil_csv_append_number(csv, range->max);
    append_list(csv, range->categories);
    veil_csv_append_text(csv, range->type != VEIL_UNSET ? veil_column_type_name(range->type) : "");
    veil_csv_append_text(csv, range->unit != NULL ? range->unit : "");
    append_list(csv, range->missing);
    g_string_append_c(csv, '\n');
}

char *veil_ranges_to_csv(const VeilRanges *ranges)
{
    GString *csv = g_string_new(NULL);
    for (int field = 0; field < FIELD_COUNT; field++)
        veil_csv_append_text(csv, field_names[field]);
    g_string_append_c(csv, '\n');
    for (guint i = 0; i < ranges->rows->len; i++)
        append_range(csv, veil_ranges_get(ranges, i));
    return g_string_free(csv, FALSE);
}
