#include "cohort/ranges.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/text.h"
#include "table/bytes.h"
#include "table/cell.h"
#include "table/decode.h"
#include "table/delimited.h"

#include <locale.h>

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

/* What is made of a number such as 1,000, whose mark may be a decimal one. */
typedef enum {
    DOUBT_COMMA,
    DOUBT_EITHER,
    TRUST_POINT,
    TRUST_COMMA,
} Marks;

void veil_range_clear(VeilRange *range)
{
    g_free(range->column);
    g_strfreev(range->categories);
    g_clear_pointer(&range->places, g_hash_table_unref);
    g_free(range->unit);
    g_strfreev(range->missing);
}

VeilRanges *veil_ranges_new(const char *name)
{
    VeilRanges *ranges = g_atomic_rc_box_new(VeilRanges);
    *ranges = (VeilRanges){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(VeilRange))};
    g_array_set_clear_func(ranges->rows, (GDestroyNotify)veil_range_clear);
    return ranges;
}

static void clear_ranges(gpointer data)
{
    VeilRanges *ranges = data;
    g_free(ranges->name);
    g_array_unref(ranges->rows);
}

VeilRanges *veil_ranges_ref(const VeilRanges *ranges)
{
    return g_atomic_rc_box_acquire((VeilRanges *)ranges);
}

void veil_ranges_unref(VeilRanges *ranges)
{
    g_atomic_rc_box_release_full(ranges, clear_ranges);
}

/* Spreadsheets turn 1 into 1.0, programs turn it into True, and people end a word with a full stop.
 */
static char *shorten_key(char *key)
{
    const double truth = veil_cell_read_truth(key);
    if (!isnan(truth))
        g_strlcpy(key, truth > 0 ? "1" : "0", 2);
    char *mark = strpbrk(key, ".,");
    if (mark != NULL && mark > key && mark[1 + strspn(mark + 1, "0")] == '\0')
        *mark = '\0';
    return key;
}

gint32 veil_range_find_category(const VeilRange *range, const char *text)
{
    g_autofree char *key = veil_cell_fold(text);
    gpointer place = g_hash_table_lookup(range->places, key);
    if (place == NULL)
        place = g_hash_table_lookup(range->places, shorten_key(key));
    return GPOINTER_TO_INT(place) - 1;
}

static gboolean read_categories(VeilRange *range, const char *list, GError **error)
{
    range->categories = g_strsplit(list, "|", VEIL_MAX_ENCODED_COLUMNS + 1);
    range->category_count = g_strv_length(range->categories);
    range->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (range->category_count > VEIL_MAX_ENCODED_COLUMNS)
        return veil_fail(error, VEIL_ERROR_LIMIT, _("List at most %u categories."),
                         VEIL_MAX_ENCODED_COLUMNS);
    for (guint32 i = 0; i < range->category_count; i++) {
        const char *category = g_strstrip(range->categories[i]);
        if (*category == '\0')
            return veil_fail(error, VEIL_ERROR_INPUT,
                             _("One of the categories is blank. Remove the extra “|”."));
        if (!g_hash_table_insert(range->places, veil_cell_fold(category), GUINT_TO_POINTER(i + 1)))
            return veil_fail(error, VEIL_ERROR_INPUT,
                             _("The category “%s” is listed twice. Remove one."), category);
    }
    for (guint32 i = 0; i < range->category_count; i++) {
        g_autofree char *key = shorten_key(veil_cell_fold(range->categories[i]));
        if (!g_hash_table_contains(range->places, key))
            g_hash_table_insert(range->places, g_steal_pointer(&key), GUINT_TO_POINTER(i + 1));
    }
    return TRUE;
}

static gboolean read_bound(Marks marks, const char *text, double *bound, GError **error)
{
    g_autofree char *quoted = veil_cell_abridge(text);
    VeilCellNumber number;
    if (!veil_cell_read_number(text, &number) || number.is_bound || *number.unit != '\0')
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("“%s” is not a number. Give min and max as plain, finite numbers."),
                         quoted);
    const gboolean is_ambiguous =
        !isnan(number.with_point + number.with_comma) && number.with_point != number.with_comma &&
        (marks == DOUBT_EITHER || (marks == DOUBT_COMMA && strchr(text, ',') != NULL));
    if (is_ambiguous)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The mark in “%s” may be a decimal mark or may separate thousands. "
                           "Leave the separator out, or add a zero after the decimals."),
                         quoted);
    const gboolean prefers_comma = marks == TRUST_COMMA && !isnan(number.with_comma);
    *bound = prefers_comma || isnan(number.with_point) ? number.with_comma : number.with_point;
    return TRUE;
}

static gboolean is_given(const char *text)
{
    return text != NULL && !veil_cell_is_missing(text);
}

static GStrv split_codes(const char *list)
{
    g_auto(GStrv) codes = g_strsplit(list != NULL ? list : "", "|", -1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **code = codes; *code != NULL; code++)
        if (*g_strstrip(*code) != '\0')
            g_strv_builder_add(kept, *code);
    return g_strv_builder_end(kept);
}

static gboolean read_type(const char *text, guint *type, GError **error)
{
    *type = VEIL_UNSET;
    if (!is_given(text))
        return TRUE;
    for (*type = VEIL_COLUMN_NUMBER; *type <= VEIL_COLUMN_CATEGORY; ++*type)
        if (g_ascii_strcasecmp(text, veil_column_type_name(*type)) == 0)
            return TRUE;
    return veil_fail(error, VEIL_ERROR_INPUT, _("The type must be “number” or “category”."));
}

static gboolean settle_type(VeilRange *range, GError **error)
{
    const gboolean is_number = range->type == VEIL_COLUMN_NUMBER || !isnan(range->min);
    const gboolean is_category = range->type == VEIL_COLUMN_CATEGORY || range->categories != NULL;
    if (is_number && is_category)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("A number has a min and a max, and a category has a list of values. "
                           "Give the type and the range of one or the other."));
    range->type = is_number ? VEIL_COLUMN_NUMBER : is_category ? VEIL_COLUMN_CATEGORY : VEIL_UNSET;
    return TRUE;
}

static gboolean read_bounds(const VeilTypedRange *typed, Marks marks, VeilRange *range,
                            GError **error)
{
    return read_bound(marks, typed->min, &range->min, error) &&
           read_bound(marks, typed->max, &range->max, error) &&
           (range->min < range->max ||
            veil_fail(error, VEIL_ERROR_INPUT, _("Min must be less than max.")));
}

static gboolean parse_range(const VeilTypedRange *typed, Marks marks, VeilRange *range,
                            GError **error)
{
    const gboolean has_bounds = is_given(typed->min);
    const gboolean has_categories = is_given(typed->categories);
    range->unit = is_given(typed->unit) ? g_strstrip(g_strdup(typed->unit)) : NULL;
    range->missing = split_codes(typed->missing);
    if (has_bounds != is_given(typed->max) || (has_bounds && has_categories))
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("Give either both min and max, or categories separated by “|”."));
    return read_type(typed->type, &range->type, error) &&
           (!has_categories || read_categories(range, typed->categories, error)) &&
           (!has_bounds || read_bounds(typed, marks, range, error)) && settle_type(range, error);
}

/* Takes what `range` holds. */
static gboolean keep_if(gboolean is_sound, VeilRanges *ranges, VeilRange *range)
{
    if (is_sound)
        g_array_append_vals(ranges->rows, range, 1);
    else
        veil_range_clear(range);
    return is_sound;
}

static gboolean add_typed(VeilRanges *ranges, const VeilTypedRange *typed, Marks marks,
                          guint32 line, GError **error)
{
    VeilRange range = {.column = g_strdup(typed->column), .line = line, .min = NAN, .max = NAN};
    return keep_if(parse_range(typed, marks, &range, error), ranges, &range);
}

gboolean veil_ranges_add(VeilRanges *ranges, const VeilTypedRange *typed, GError **error)
{
    const Marks marks = *localeconv()->decimal_point == ',' ? TRUST_COMMA : TRUST_POINT;
    return add_typed(ranges, typed, marks, 0, error);
}

gboolean veil_ranges_add_known(VeilRanges *ranges, const VeilRange *known, GError **error)
{
    VeilRange range = {
        .column = g_strdup(known->column),
        .line = known->line,
        .type = veil_range_is_complete(known) ? VEIL_UNSET : known->type,
        .min = known->categories == NULL ? known->min : NAN,
        .max = known->categories == NULL ? known->max : NAN,
        .unit = g_strdup(known->unit),
        .missing = known->missing != NULL ? g_strdupv(known->missing) : g_new0(char *, 1),
    };
    g_autofree char *list = known->categories != NULL ? g_strjoinv("|", known->categories) : NULL;
    return keep_if((list == NULL || read_categories(&range, list, error)) &&
                       settle_type(&range, error),
                   ranges, &range);
}

const char **veil_ranges_list_columns(const VeilRanges *ranges)
{
    const char **names = g_new0(const char *, ranges->rows->len + 1);
    for (guint i = 0; i < ranges->rows->len; i++)
        names[i] = veil_ranges_get(ranges, i)->column;
    return names;
}

size_t veil_ranges_count_features(const VeilRanges *ranges, size_t *number_count)
{
    size_t category_count = 0;
    *number_count = 0;
    for (guint i = 0; i < ranges->rows->len; i++) {
        *number_count += veil_ranges_get(ranges, i)->categories == NULL;
        category_count += veil_ranges_get(ranges, i)->category_count;
    }
    return *number_count + category_count;
}

GStrv veil_ranges_name_features(const VeilRanges *ranges)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < ranges->rows->len; i++)
        if (veil_ranges_get(ranges, i)->categories == NULL)
            g_ptr_array_add(names, g_strdup(veil_ranges_get(ranges, i)->column));
    for (guint i = 0; i < ranges->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(ranges, i);
        for (guint32 j = 0; j < range->category_count; j++)
            g_ptr_array_add(names, g_strdup_printf("%s: %s", range->column, range->categories[j]));
    }
    return (GStrv)g_ptr_array_free(names, FALSE);
}

/* ---- Reading a file ---- */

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
    return add_typed(ranges, &typed, sheet->grid->separator == ';' ? DOUBT_EITHER : DOUBT_COMMA,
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
    g_autoptr(GBytes) text = veil_decode_text(bytes, ranges->name, NULL, notes, job, error);
    Sheet sheet = {.name = ranges->name};
    if (text == NULL || !find_header(&sheet, text, job, error))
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
