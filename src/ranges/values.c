#include "ranges/values.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "table/grid.h"

static gboolean is_within(const VeilRange *range, double number)
{
    return range != NULL && number >= range->min && number <= range->max;
}

/* A point is a decimal mark, except between semicolons, which come from countries that group
 * thousands with it. There, and for a comma, the range decides. If it cannot, a lone mark is a
 * decimal mark, except a comma between commas. */
static void choose_number(const VeilColumnValues *values, const VeilCellNumber *number,
                          VeilCellValue *value)
{
    const char separator = values->tally->table->grid->separator;
    const gboolean has_comma = strchr(value->spelling->text, ',') != NULL;
    VeilDecimal mark = VEIL_DECIMAL_POINT;
    if (isnan(number->with_point) || isnan(number->with_comma)) {
        mark = value->proved_mark =
            isnan(number->with_point) ? VEIL_DECIMAL_COMMA : VEIL_DECIMAL_POINT;
    } else if (number->with_point != number->with_comma) {
        const gboolean point_fits = is_within(values->range, number->with_point);
        const gboolean comma_fits = is_within(values->range, number->with_comma);
        value->is_mark_by_range = point_fits != comma_fits;
        const gboolean is_comma = value->is_mark_by_range
                                      ? comma_fits && (has_comma || separator == ';')
                                      : has_comma && separator != ',';
        mark = value->assumed_mark = is_comma ? VEIL_DECIMAL_COMMA : VEIL_DECIMAL_POINT;
    }
    value->number = mark == VEIL_DECIMAL_COMMA ? number->with_comma : number->with_point;
}

static gboolean is_same_unit(const char *typed, const char *declared)
{
    g_autofree char *first = veil_column_name_key(typed);
    g_autofree char *second = veil_column_name_key(declared);
    return g_str_equal(first, second);
}

/* A declared unit may be one that no cell alone would show to be a unit, such as mL/min/1.73m2. */
static gboolean read_before_unit(const char *text, const char *unit, VeilDecimal marks,
                                 VeilCellNumber *number)
{
    const size_t length = strlen(text) - MIN(strlen(text), strlen(unit));
    if (length == 0 || g_ascii_strcasecmp(text + length, unit) != 0)
        return FALSE;
    g_autofree char *start = g_strchomp(g_strndup(text, length));
    if (!veil_cell_read_number(start, number) || *number->unit != '\0')
        return FALSE;
    number->with_point = marks & VEIL_DECIMAL_POINT ? number->with_point : NAN;
    number->with_comma = marks & VEIL_DECIMAL_COMMA ? number->with_comma : NAN;
    number->unit = text + length;
    return !isnan(number->with_point) || !isnan(number->with_comma);
}

static void read_number(const VeilColumnValues *values, VeilDecimal marks, VeilCellValue *value)
{
    const VeilSpelling *spelling = value->spelling;
    const char *unit = values->range != NULL ? values->range->unit : NULL;
    VeilCellNumber number = spelling->number;
    if (spelling->kind != VEIL_SPELLING_NUMBER && !spelling->is_label &&
        (unit == NULL || !read_before_unit(spelling->text, unit, marks, &number))) {
        value->number = veil_cell_read_truth(spelling->text);
        return;
    }
    value->unit = number.unit;
    /* A condition on a column that nobody has declared a number takes any unit. */
    value->has_other_unit =
        *number.unit != '\0' && values->range != NULL &&
        (unit != NULL ? !g_str_equal(unit, VEIL_ANY_UNIT) && !is_same_unit(number.unit, unit)
                      : values->range->type == VEIL_COLUMN_NUMBER);
    if (!value->has_other_unit)
        choose_number(values, &number, value);
}

GStrv veil_spelling_list_names(const VeilSpelling *spelling)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add(names, spelling->text);
    if (spelling->alias == NULL)
        return g_strv_builder_end(names);
    g_autofree char *both = g_strdup_printf("%s (%s)", spelling->alias, spelling->text);
    g_strv_builder_add_many(names, both, spelling->alias, NULL);
    /* A table that shows labels adds the code to one that two codes share. */
    g_autofree char *ending = g_strdup_printf(" (%s)", spelling->alias);
    if (g_str_has_suffix(spelling->text, ending)) {
        g_autofree char *label = g_strndup(spelling->text, strlen(spelling->text) - strlen(ending));
        double number = 0;
        if (!veil_number_parse(label, &number))
            g_strv_builder_add(names, label);
    }
    return g_strv_builder_end(names);
}

static VeilCellValue judge(const VeilColumnValues *values, const VeilSpelling *spelling,
                           VeilDecimal marks)
{
    VeilCellValue value = {.spelling = spelling, .category = -1, .number = NAN, .unit = ""};
    const gboolean is_listed = values->range != NULL && values->range->categories != NULL;
    g_auto(GStrv) names = is_listed ? veil_spelling_list_names(spelling) : NULL;
    for (char **name = names; name != NULL && *name != NULL && value.category < 0; name++)
        value.category = veil_range_find_category(values->range, *name);
    const gboolean takes_any_word = values->type == VEIL_COLUMN_CATEGORY && !is_listed;
    const gboolean is_dash =
        !takes_any_word && !spelling->is_kept && veil_cell_is_missing_number(spelling->text);
    value.is_missing = value.category < 0 && (spelling->kind == VEIL_SPELLING_MISSING || is_dash);
    if (!value.is_missing)
        read_number(values, marks, &value);
    if (values->range != NULL && !is_listed && values->type != VEIL_COLUMN_NUMBER &&
        spelling->kind != VEIL_SPELLING_MISSING)
        value.category = veil_range_find_category(values->range, veil_spelling_get_word(spelling));
    return value;
}

static void add_codes(GPtrArray *codes, char *const *added, guint count)
{
    for (guint i = 0; i < count; i++) {
        /* The last of a code's mentions decides. */
        guint earlier = 0;
        if (g_ptr_array_find_with_equal_func(codes, added[i], g_str_equal, &earlier))
            g_ptr_array_remove_index(codes, earlier);
        g_ptr_array_add(codes, g_strdup(added[i]));
    }
}

VeilColumnValues *veil_values_read(const VeilTable *table, const VeilRules *rules, guint32 column,
                                   const VeilRange *range, VeilJob *job, GError **error)
{
    const VeilColumnRules *own = &rules->of_columns[column];
    const VeilDeclaredColumn *stated = veil_grid_declared(table->grid, column);
    g_autoptr(VeilColumnValues) values = g_new(VeilColumnValues, 1);
    *values = (VeilColumnValues){
        .range = range,
        .type = range != NULL && range->type != VEIL_UNSET ? range->type : own->type,
        .codes = g_ptr_array_new_null_terminated(1, g_free, TRUE),
    };
    if (stated != NULL)
        add_codes(values->codes, (GStrv)stated->missing_codes->pdata, stated->missing_codes->len);
    if (range != NULL)
        add_codes(values->codes, range->missing, g_strv_length(range->missing));
    if (own->missing != NULL)
        add_codes(values->codes, (GStrv)own->missing->pdata, own->missing->len);
    values->tally = veil_tally_new(table, column, values->codes, own->marks, job, error);
    if (values->tally == NULL)
        return NULL;
    values->of_spellings = g_new(VeilCellValue, values->tally->count);
    for (guint32 i = 0; i < values->tally->count; i++)
        values->of_spellings[i] = judge(values, &values->tally->spellings[i], own->marks);
    return g_steal_pointer(&values);
}

void veil_values_free(VeilColumnValues *values)
{
    g_clear_pointer(&values->tally, veil_tally_free);
    g_ptr_array_unref(values->codes);
    g_free(values->of_spellings);
    g_free(values);
}

const VeilRange **veil_ranges_match_columns(const VeilRanges *ranges, const VeilTable *table,
                                            GPtrArray *warnings, GError **error)
{
    g_autofree const VeilRange **matches = g_new0(const VeilRange *, table->column_count + 1);
    for (guint i = 0; i < ranges->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(ranges, i);
        guint32 column = 0;
        if (!veil_table_find_column(table, range->column, &column, NULL)) {
            if (warnings != NULL)
                veil_add_note(warnings,
                              _("Line %u of the ranges file “%s” is not used: "
                                "the table has no column “%s”."),
                              range->line, ranges->name, range->column);
        } else if (matches[column] != NULL) {
            return veil_fail_null(
                error, VEIL_ERROR_INPUT,
                _("Line %u of the ranges file “%s” lists “%s” again, after line %u. Remove "
                  "one of them."),
                range->line, ranges->name, range->column, matches[column]->line);
        } else {
            matches[column] = range;
        }
    }
    return g_steal_pointer(&matches);
}
