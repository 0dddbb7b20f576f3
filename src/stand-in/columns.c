#include "stand-in/columns.h"

#include "base/number.h"
#include "methods/scaling.h"
#include "stand-in/common-words.h"
#include "stand-in/shapes.h"

enum {
    MOST_CODES = 16 /* whole numbers in a range that is treated as a list of them */
};

static const double scaling_share = 0.16; /* if no column has a range; less if some do */
static const double words_share = 0.13;
static const double kinds_shares[] = {0.02, 0.05}; /* with a range, and without */

typedef enum {
    UP_TO_1,
    UP_TO_4,
    UP_TO_9,
    OTHER_WHOLE,
    NEGATIVE_WHOLE,
    FRACTION,
    NEGATIVE_FRACTION,
    KIND_COUNT
} Kind;

static const double highest_codes[] = {[UP_TO_1] = 1, [UP_TO_4] = 4, [UP_TO_9] = 9};

typedef struct {
    guint type;
    double low;
    double high;
    VeilColumnScale scale; /* of a number without a range */
    gboolean is_whole;
    gboolean seems_whole;
} Finding;

static double get_number(const VeilSurvey *survey, guint32 member, guint column)
{
    return veil_rows_get_numbers(survey->rows, survey->group->patients[member])[column];
}

static gboolean needs_scaling(const VeilRange *range)
{
    return range->type != VEIL_COLUMN_CATEGORY && isnan(range->min);
}

/* The columns that need it alone, since each adds to the noise of all. */
static VeilRows *keep_unscaled(const VeilRows *whole)
{
    const guint width = whole->dictionary->rows->len;
    VeilRows *rows = veil_rows_new();
    rows->dictionary = veil_ranges_new(whole->dictionary->name);
    for (guint column = 0; column < width; column++)
        if (needs_scaling(veil_ranges_get(whole->dictionary, column)))
            veil_ranges_add_known(rows->dictionary, veil_ranges_get(whole->dictionary, column),
                                  NULL);
    const size_t cells = (size_t)whole->count * rows->dictionary->rows->len;
    rows->count = whole->count;
    rows->numbers = g_new(double, cells + 1);
    rows->codes = g_new(gint16, cells + 1);
    for (size_t from = 0, to = 0; width > 0 && to < cells; from++) {
        if (!needs_scaling(veil_ranges_get(whole->dictionary, from % width)))
            continue;
        rows->numbers[to] = whole->numbers[from];
        rows->codes[to++] = whole->codes[from];
    }
    return rows;
}

static gboolean find_scales(const VeilSurvey *survey, Finding *findings, GError **error)
{
    const VeilRanges *dictionary = survey->rows->dictionary;
    g_autoptr(VeilRows) rows = keep_unscaled(survey->rows);
    const double part = (double)rows->dictionary->rows->len / dictionary->rows->len;
    if (part == 0)
        return TRUE;
    const VeilBudget budget =
        veil_purse_lend(survey->purse, scaling_share * sqrt(part), veil_scaling_count_shares(rows));
    g_auto(VeilScaler) scaler = {0};
    if (!veil_scaler_fit(rows, survey->group, &budget, survey->count, &scaler, survey->job, error))
        return FALSE;
    for (guint column = 0, kept = 0, number = 0; column < dictionary->rows->len; column++) {
        if (!needs_scaling(veil_ranges_get(dictionary, column)))
            continue;
        findings[column].type = veil_ranges_get(scaler.dictionary, kept++)->type;
        if (findings[column].type == VEIL_COLUMN_NUMBER)
            findings[column].scale = scaler.columns[number++];
    }
    return TRUE;
}

static Kind classify(double number)
{
    if (number != round(number))
        return number < 0 ? NEGATIVE_FRACTION : FRACTION;
    Kind kind = UP_TO_1;
    while (kind < OTHER_WHOLE && number > highest_codes[kind])
        kind++;
    return number < 0 ? NEGATIVE_WHOLE : kind;
}

/* Wide enough for a long tail. If the centre is in doubt, it tells only the order of magnitude. */
static void choose_bounds(gboolean has_negatives, Finding *finding)
{
    const VeilColumnScale scale = finding->scale;
    const double doubt = fmin(3 * scale.centre_noise, 3 * fabs(scale.centre) + 10 * scale.spread);
    const double spread = fmax(scale.spread, 1e-9 * fabs(scale.centre));
    /* Further out, the cells would be too coarse for most patients. */
    const double reach = fmin(scale.reach, 64 * spread);
    finding->low = scale.centre - fmax(doubt + (has_negatives ? 16 : 8) * spread, reach);
    finding->high = scale.centre + fmax(doubt + 16 * spread, reach);
    if (!has_negatives && scale.centre > -spread)
        finding->low = fmax(finding->low, 0);
}

/* A cell beyond the range was clamped, and a bound need not be whole, so such a cell tells nothing.
 */
static double release_kinds(const VeilSurvey *survey, guint column, const Finding *finding,
                            float counts[KIND_COUNT])
{
    g_auto(VeilExactSum) sum = veil_exact_sum_new(KIND_COUNT, 1);
    const gboolean has_range = !isnan(finding->low);
    for (guint32 i = 0; i < survey->group->count; i++) {
        const double number = get_number(survey, i, column);
        const gboolean is_whole = number == round(number);
        if (is_whole || (!isnan(number) && number != finding->low && number != finding->high))
            veil_exact_sum_count(&sum, !has_range ? classify(number)
                                       : is_whole ? OTHER_WHOLE
                                                  : FRACTION);
    }
    const double share = kinds_shares[!has_range] / survey->rows->dictionary->rows->len;
    return veil_purse_release(survey->purse, share, &sum, counts);
}

static void find_kinds(const VeilSurvey *survey, guint column, Finding *finding)
{
    float counts[KIND_COUNT];
    const double least = 2.5 * release_kinds(survey, column, finding, counts);
    finding->seems_whole = counts[OTHER_WHOLE] > fmax(2 * counts[FRACTION], 0);
    double wholes = 0;
    Kind highest = UP_TO_1;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        counts[kind] = counts[kind] > least ? counts[kind] : 0;
        wholes += kind < FRACTION ? counts[kind] : 0;
        highest = kind < FRACTION && counts[kind] > 0 ? kind : highest;
    }
    finding->is_whole = 0.02 * wholes > counts[FRACTION] + counts[NEGATIVE_FRACTION];
    if (!isnan(finding->low)) {
        finding->is_whole &= floor(finding->high) > ceil(finding->low);
        return;
    }
    choose_bounds(counts[NEGATIVE_WHOLE] + counts[NEGATIVE_FRACTION] > 0, finding);
    if (finding->is_whole) {
        finding->low = highest < OTHER_WHOLE ? 0 : floor(finding->low);
        finding->high = highest < OTHER_WHOLE ? highest_codes[highest] : ceil(finding->high);
    }
}

static void cut_numbers(const VeilSurvey *survey, guint column, const Finding *finding,
                        VeilMargin *margin)
{
    const double codes = floor(finding->high) - ceil(finding->low) + 1;
    const gboolean is_coded = finding->is_whole && codes <= MOST_CODES;
    margin->low = finding->is_whole ? ceil(finding->low) - 0.5 : finding->low;
    margin->high = finding->is_whole ? floor(finding->high) + 0.5 : finding->high;
    margin->cell_count = is_coded ? (guint32)codes : VEIL_RANGE_CELLS;
    margin->is_whole = finding->is_whole;
    margin->seems_whole = finding->seems_whole;
    margin->is_ordered = TRUE;
    margin->has_unsure_levels = is_coded;
    margin->levels = is_coded ? g_new0(char *, margin->cell_count + 1) : NULL;
    for (guint32 cell = 0; is_coded && cell < margin->cell_count; cell++)
        margin->levels[cell] = g_strdup(veil_number_print(ceil(finding->low) + cell + 0.0).text);
    for (guint32 i = 0; i < survey->group->count; i++)
        margin->real_cells[i] = veil_margin_find_cell(margin, get_number(survey, i, column));
}

/* Levels that are numbers, listed up or down, are taken to be in order. */
static gboolean are_ordered(char *const *levels, guint32 count)
{
    guint32 rises = 0;
    double earlier = NAN;
    for (guint32 i = 0; i < count && count > 2; i++) {
        double number = 0;
        if (!veil_number_parse(levels[i], &number))
            return FALSE;
        rises += number > earlier;
        earlier = number;
    }
    return rises == 0 || rises == count - 1;
}

static void take_listed(const VeilSurvey *survey, guint column, VeilMargin *margin)
{
    const VeilRange *range = veil_ranges_get(survey->rows->dictionary, column);
    margin->levels = g_strdupv(range->categories);
    margin->cell_count = range->category_count;
    margin->is_ordered = are_ordered(range->categories, range->category_count);
    for (guint32 i = 0; i < survey->group->count; i++) {
        const gint16 code = veil_rows_get_codes(survey->rows, survey->group->patients[i])[column];
        margin->real_cells[i] = (guint16)(code >= 0 ? (guint32)code : margin->cell_count);
    }
}

gboolean veil_survey_columns(const VeilSurvey *survey, VeilMargin *margins, GError **error)
{
    const VeilRanges *dictionary = survey->rows->dictionary;
    const guint count = dictionary->rows->len;
    g_autofree Finding *findings = g_new(Finding, count);
    for (guint column = 0; column < count; column++) {
        const VeilRange *range = veil_ranges_get(dictionary, column);
        findings[column] = (Finding){range->type, range->min, .high = range->max};
    }
    if (!find_scales(survey, findings, error))
        return FALSE;
    guint unlisted = 0;
    for (guint column = 0; column < count; column++)
        unlisted += findings[column].type == VEIL_COLUMN_CATEGORY &&
                    veil_ranges_get(dictionary, column)->categories == NULL;
    for (guint column = 0; column < count && veil_job_check(survey->job, NULL); column++) {
        Finding *finding = &findings[column];
        VeilMargin *margin = &margins[column];
        margin->real_cells = g_new(guint16, survey->group->count + 1);
        if (veil_ranges_get(dictionary, column)->categories != NULL) {
            take_listed(survey, column, margin);
        } else if (finding->type == VEIL_COLUMN_CATEGORY) {
            veil_margin_find_words(margin, survey->rows, column, survey->group,
                                   words_share / unlisted, survey->delta / unlisted, survey->purse);
        } else {
            find_kinds(survey, column, finding);
            cut_numbers(survey, column, finding, margin);
        }
    }
    return veil_job_check(survey->job, error);
}
