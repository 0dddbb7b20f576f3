/* Public ranges: a dictionary of what each column may hold, declared without looking at the
 * patients.
 *
 * The file is a CSV with the header column,min,max,categories, and optionally type, unit and
 * missing. */
#pragma once

#include "base/job.h"
#include "base/shared.h"
#include "table/table.h"

#include <math.h>

/* Takes a number whatever unit follows it. */
#define VEIL_ANY_UNIT "*"

/* The values of a category that lists none are hashed into buckets, so no file holds their names.
 */
enum {
    VEIL_BUCKET_BITS = 10,
    VEIL_BUCKET_COUNT = 1 << VEIL_BUCKET_BITS,
};

typedef struct {
    char *column;
    guint32 line; /* 0 if it was typed */
    guint type;   /* VEIL_COLUMN_NUMBER or VEIL_COLUMN_CATEGORY; VEIL_UNSET if nothing tells */
    double min;   /* both NaN unless they were given */
    double max;
    GStrv categories; /* NULL unless they were given */
    guint32 category_count;
    GHashTable *places;   /* from a category's key to its place, counted from 1 */
    char *unit;           /* that may follow a number; NULL for none */
    GStrv missing;        /* further codes for a missing value; never NULL */
    gboolean is_inferred; /* in a model: nobody declared the type, so a noisy count settled it */
} VeilRange;

void veil_range_clear(VeilRange *range);

/* Whether it has a min and a max, or a list of values. */
static inline gboolean veil_range_is_complete(const VeilRange *range)
{
    return range->categories != NULL || !isnan(range->min);
}

static inline gboolean veil_range_is_hashed(const VeilRange *range)
{
    return range->type == VEIL_COLUMN_CATEGORY && range->categories == NULL;
}

/* How many features a network makes of it. An open type counts as a number. */
static inline guint32 veil_range_count_features(const VeilRange *range)
{
    return veil_range_is_hashed(range) ? VEIL_BUCKET_BITS : MAX(range->category_count, 1);
}

/* Counted by reference, and never changed once it is shared. */
typedef struct {
    char *name;   /* the file's, for messages */
    GArray *rows; /* VeilRange, in the file's order */
} VeilRanges;

/* Refuses a malformed file, naming it and the line. */
VeilRanges *veil_ranges_read(const char *path, VeilJob *job, GError **error);
/* The same from memory. */
VeilRanges *veil_ranges_read_bytes(GBytes *bytes, const char *name, VeilJob *job, GError **error);

/* Empty, for veil_ranges_add(). */
VeilRanges *veil_ranges_new(const char *name);
VEIL_DECLARE_SHARED(VeilRanges, veil_ranges)

static inline const VeilRange *veil_ranges_get(const VeilRanges *ranges, guint index)
{
    return &g_array_index(ranges->rows, VeilRange, index);
}

/* One range as it was typed, with "" or NULL for what was left blank. */
typedef struct {
    const char *column;
    const char *min;
    const char *max;
    const char *categories; /* separated by |, as the missing-value codes are */
    const char *type;
    const char *unit;
    const char *missing;
} VeilTypedRange;

/* What is made of a number such as 1,000, whose mark may be a decimal one. */
typedef enum {
    VEIL_DOUBT_COMMA,
    VEIL_DOUBT_EITHER,
    VEIL_TRUST_POINT,
    VEIL_TRUST_COMMA,
} VeilMarkRule;

/* `line` is the file's. On failure nothing is added. */
gboolean veil_ranges_add_line(VeilRanges *ranges, const VeilTypedRange *typed, VeilMarkRule marks,
                              guint32 line, GError **error);

/* The same for a range that was typed: the user's locale settles a number such as 1,000. */
gboolean veil_ranges_add(VeilRanges *ranges, const VeilTypedRange *typed, GError **error);

/* Adds a copy of a range that was read before. Its count and places are worked out afresh, and its
 * `missing` may be NULL. */
gboolean veil_ranges_add_known(VeilRanges *ranges, const VeilRange *known, GError **error);

/* The text of a ranges file. The caller frees it. */
char *veil_ranges_to_csv(const VeilRanges *ranges);

/* The columns' names, ended by NULL. The caller frees the array alone. */
const char **veil_ranges_list_columns(const VeilRanges *ranges);

/* A network's features are the number columns, and then one for each listed category or each bit of
 * a bucket. Sets `number_count`. */
size_t veil_ranges_count_features(const VeilRanges *ranges, size_t *number_count);

/* For each feature, such as "age" or "sex: female". The caller frees them. */
GStrv veil_ranges_name_features(const VeilRanges *ranges);

/* The place of a cell's text among the categories, or -1; its bucket if none are listed. Case and
 * spacing do not matter, and 1.0 is 1, and True too, unless both are listed. */
gint32 veil_range_find_category(const VeilRange *range, const char *text);
