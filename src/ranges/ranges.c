#include "ranges/ranges.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "table/cell.h"

#include <locale.h>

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

static void clear_ranges(VeilRanges *ranges)
{
    g_free(ranges->name);
    g_array_unref(ranges->rows);
}

VEIL_DEFINE_SHARED(VeilRanges, veil_ranges, clear_ranges)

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

/* Lehmer's generator, whose products fit a double, so that any language can repeat it. The two
 * extra turns spread the last byte. */
static gint32 find_bucket(const char *key)
{
    const size_t length = strlen(key);
    guint64 hash = 0;
    for (size_t i = 0; i < length + 2; i++)
        hash = (hash + (i < length ? (guchar)key[i] : 0)) * 48271 % G_MAXINT32;
    return (gint32)(hash % VEIL_BUCKET_COUNT);
}

gint32 veil_range_find_category(const VeilRange *range, const char *text)
{
    g_autofree char *key = veil_cell_fold(text);
    if (range->categories == NULL)
        return find_bucket(shorten_key(key));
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

static gboolean read_bound(VeilMarkRule marks, const char *text, double *bound, GError **error)
{
    g_autofree char *quoted = veil_cell_abridge(text);
    VeilCellNumber number;
    if (!veil_cell_read_number(text, &number) || number.is_bound || *number.unit != '\0')
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("“%s” is not a number. Give min and max as plain, finite numbers."),
                         quoted);
    const gboolean is_ambiguous =
        !isnan(number.with_point + number.with_comma) && number.with_point != number.with_comma &&
        (marks == VEIL_DOUBT_EITHER || (marks == VEIL_DOUBT_COMMA && strchr(text, ',') != NULL));
    if (is_ambiguous)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The mark in “%s” may be a decimal mark or may separate thousands. "
                           "Leave the separator out, or add a zero after the decimals."),
                         quoted);
    const gboolean prefers_comma = marks == VEIL_TRUST_COMMA && !isnan(number.with_comma);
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

static gboolean read_bounds(const VeilTypedRange *typed, VeilMarkRule marks, VeilRange *range,
                            GError **error)
{
    return read_bound(marks, typed->min, &range->min, error) &&
           read_bound(marks, typed->max, &range->max, error) &&
           (range->min < range->max ||
            veil_fail(error, VEIL_ERROR_INPUT, _("Min must be less than max.")));
}

static gboolean parse_range(const VeilTypedRange *typed, VeilMarkRule marks, VeilRange *range,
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

gboolean veil_ranges_add_line(VeilRanges *ranges, const VeilTypedRange *typed, VeilMarkRule marks,
                              guint32 line, GError **error)
{
    VeilRange range = {.column = g_strdup(typed->column), .line = line, .min = NAN, .max = NAN};
    return keep_if(parse_range(typed, marks, &range, error), ranges, &range);
}

gboolean veil_ranges_add(VeilRanges *ranges, const VeilTypedRange *typed, GError **error)
{
    const VeilMarkRule marks =
        *localeconv()->decimal_point == ',' ? VEIL_TRUST_COMMA : VEIL_TRUST_POINT;
    return veil_ranges_add_line(ranges, typed, marks, 0, error);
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
        .is_inferred = known->is_inferred,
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
    size_t count = 0;
    *number_count = 0;
    for (guint i = 0; i < ranges->rows->len; i++) {
        *number_count += veil_ranges_get(ranges, i)->type != VEIL_COLUMN_CATEGORY;
        count += veil_range_count_features(veil_ranges_get(ranges, i));
    }
    return count;
}

GStrv veil_ranges_name_features(const VeilRanges *ranges)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < ranges->rows->len; i++)
        if (veil_ranges_get(ranges, i)->type != VEIL_COLUMN_CATEGORY)
            g_ptr_array_add(names, g_strdup(veil_ranges_get(ranges, i)->column));
    for (guint i = 0; i < ranges->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(ranges, i);
        for (char **value = range->categories; value != NULL && *value != NULL; value++)
            g_ptr_array_add(names, g_strdup_printf("%s: %s", range->column, *value));
        for (guint bit = 0; veil_range_is_hashed(range) && bit < VEIL_BUCKET_BITS; bit++)
            g_ptr_array_add(names, g_strdup_printf("%s #%u", range->column, bit + 1));
    }
    return (GStrv)g_ptr_array_free(names, FALSE);
}
