#include "fidelity/fidelity.h"

#include "base/i18n.h"

enum {
    DECILES = 10,
    MOST_PLACES = 4,
    MOST_CORRELATED_ROWS = 20000, /* so many show a correlation to within 0.01 */
    MOST_FEATURES = 2500,
};

const char *veil_twin_get_key(VeilTwin side)
{
    return side == VEIL_TWIN_REAL ? "real" : "stand_in";
}

const char *veil_twin_get_title(VeilTwin side)
{
    return side == VEIL_TWIN_REAL ? _("Real patients") : _("Stand-in");
}

static void clear_fidelity(VeilFidelity *fidelity)
{
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++) {
        for (guint32 column = 0; column < fidelity->column_count; column++)
            g_free(fidelity->columns[column].shares[side]);
        veil_matrix_clear(&fidelity->correlations[side]);
    }
    g_free(fidelity->columns);
    g_array_unref(fidelity->aligned_columns);
}

VEIL_DEFINE_SHARED(VeilFidelity, veil_fidelity, clear_fidelity)

/* ---- One column ---- */

/* The share of rows in each of the `count` + 1 cells between ascending `cuts`, and then of blanks.
 */
static double *share_out(VeilAligned table, guint32 column, const double *cuts, guint32 count)
{
    double *shares = g_new0(double, count + 2);
    for (guint32 row = 0; row < table.count; row++) {
        const double cell = veil_aligned_get(table, row, column);
        shares[isnan(cell) ? count + 1 : veil_count_below(cuts, count, cell)]++;
    }
    for (guint32 i = 0; i < count + 2; i++)
        shares[i] /= MAX(table.count, 1);
    return shares;
}

static double measure_distance(const double *real, const double *made, guint32 count)
{
    double distance = 0;
    for (guint32 i = 0; i < count; i++)
        distance += fabs(real[i] - made[i]) / 2;
    return distance;
}

/* Each cut lies halfway between a decile and the next real value, so rounding changes little. */
static double measure_by_deciles(const VeilAligned *tables, guint32 column, const GArray *sorted)
{
    const double *values = (gpointer)sorted->data;
    const guint32 top = veil_count_below(values, sorted->len, values[sorted->len - 1]);
    double cuts[DECILES - 1];
    for (guint32 i = 0; i < DECILES - 1; i++) {
        const double decile = values[(size_t)(i + 1) * sorted->len / DECILES];
        const guint32 next = veil_count_below(values, top, nextafter(decile, INFINITY));
        cuts[i] = values[next - 1] / 2 + values[next] / 2;
    }
    g_autofree double *real = share_out(tables[VEIL_TWIN_REAL], column, cuts, DECILES - 1);
    g_autofree double *made = share_out(tables[VEIL_TWIN_MADE], column, cuts, DECILES - 1);
    return measure_distance(real, made, DECILES + 1);
}

/* The last decimal place to which the values are written, such as 0.1; 0 if it is too fine to see.
 */
static double find_grain(const GArray *sorted)
{
    for (int places = 0; places <= MOST_PLACES; places++) {
        const double scale = pow(10, places);
        guint i = 0;
        while (i < sorted->len &&
               fabs(remainder(g_array_index(sorted, double, i) * scale, 1)) < 1e-6)
            i++;
        if (i == sorted->len)
            return 1 / scale;
    }
    return 0;
}

/* The bins cover nearly all real values, and each holds as many possible ones as the next. */
static void choose_bins(const GArray *sorted, VeilComparedColumn *compared)
{
    const double *values = (gpointer)sorted->data;
    guint32 tail = sorted->len / 100;
    tail = values[tail] < values[sorted->len - 1 - tail] ? tail : 0;
    const double span = values[sorted->len - 1 - tail] - values[tail];
    const double wanted = CLAMP(round(1.8 * cbrt(sorted->len)), 8, 24);
    const double written = find_grain(sorted);
    const double grain = written > 0 && written < span ? written : span / wanted / 1000;
    compared->bin_width = grain * ceil(span / grain / wanted);
    compared->bin_count = (guint32)fmin(round(span / compared->bin_width), wanted) + 3;
    compared->low = values[tail] - compared->bin_width - grain / 2;
}

static VeilComparedColumn compare_column(const VeilAligned *tables, guint32 column)
{
    const VeilAlignedColumn *aligned = &tables->columns[column];
    VeilComparedColumn compared = {
        .column = aligned, .bin_count = aligned->level_count + 1, .low = -0.5, .bin_width = 1};
    if (aligned->levels == NULL) {
        g_autoptr(GArray) sorted = veil_aligned_sort(tables[VEIL_TWIN_REAL], column);
        choose_bins(sorted, &compared);
        compared.distance = measure_by_deciles(tables, column, sorted);
    }
    g_autofree double *cuts = g_new0(double, compared.bin_count);
    for (guint32 bin = 0; bin < compared.bin_count; bin++)
        cuts[bin] = compared.low + (bin + 1) * compared.bin_width;
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++)
        compared.shares[side] = share_out(tables[side], column, cuts, compared.bin_count - 1);
    if (aligned->levels != NULL)
        compared.distance =
            measure_distance(compared.shares[VEIL_TWIN_REAL], compared.shares[VEIL_TWIN_MADE],
                             compared.bin_count + 1);
    return compared;
}

/* ---- Correlations ---- */

typedef struct {
    guint32 column;
    guint32 level;
    double share; /* of the real patients who have that level */
} Feature;

static int compare_shares(gconstpointer a, gconstpointer b)
{
    const double first = ((const Feature *)a)->share;
    const double second = ((const Feature *)b)->share;
    return (first < second) - (first > second);
}

/* The levels that real patients have, the commonest first. Of two, the later says it all. */
static void add_features(VeilFidelity *fidelity, guint32 column, GArray *features)
{
    VeilComparedColumn *compared = &fidelity->columns[column];
    g_autoptr(GArray) own = g_array_new(FALSE, TRUE, sizeof(Feature));
    for (guint32 level = 0; level < compared->column->level_count; level++) {
        const Feature feature = {column, level, compared->shares[VEIL_TWIN_REAL][level]};
        if (feature.share > 0)
            g_array_append_val(own, feature);
    }
    if (own->len == 2)
        g_array_remove_index(own, 0);
    if (own->len == 0)
        g_array_append_vals(own, &(Feature){.column = column}, 1);
    g_array_sort(own, compare_shares);
    compared->shown_level = g_array_index(own, Feature, 0).level;
    g_array_append_vals(features, own->data, MIN(own->len, MOST_FEATURES / fidelity->column_count));
}

/* Centred and of length 1, or all zeros. A blank number takes the middle rank. */
static void score_feature(VeilAligned table, Feature feature, float *scores)
{
    g_autoptr(GArray) sorted = table.columns[feature.column].levels == NULL
                                   ? veil_aligned_sort(table, feature.column)
                                   : NULL;
    double mean = 0;
    for (guint32 row = 0; row < table.count; row++) {
        const double cell = veil_aligned_get(table, row, feature.column);
        if (sorted == NULL)
            scores[row] = cell == feature.level ? 1 : 0;
        else if (isnan(cell))
            scores[row] = (float)sorted->len;
        else
            scores[row] = (float)(veil_count_below((gpointer)sorted->data, sorted->len, cell) +
                                  veil_count_below((gpointer)sorted->data, sorted->len,
                                                   nextafter(cell, INFINITY)));
        mean += scores[row];
    }
    for (guint32 row = 0; row < table.count; row++)
        scores[row] -= (float)(mean / table.count);
    const double length = sqrt(veil_sum_squares(scores, table.count));
    for (guint32 row = 0; row < table.count && length > 0; row++)
        scores[row] /= (float)length;
}

static gboolean correlate(VeilAligned whole, const GArray *features, VeilMatrix correlations,
                          VeilJob *job, GError **error)
{
    const VeilAligned table = veil_aligned_head(whole, MOST_CORRELATED_ROWS);
    g_auto(VeilMatrix) scores = veil_matrix_new(features->len, MAX(table.count, 1));
    for (guint i = 0; i < features->len; i++) {
        if (!veil_job_check(job, error))
            return FALSE;
        score_feature(table, g_array_index(features, Feature, i), veil_matrix_row(scores, i));
    }
    veil_matrix_multiply(VEIL_PRODUCT_ABT, scores, scores, 0, correlations);
    return TRUE;
}

static gboolean compare_correlations(VeilFidelity *fidelity, const VeilAligned *tables,
                                     VeilJob *job, GError **error)
{
    const guint32 count = fidelity->column_count;
    g_autoptr(GArray) features = g_array_new(FALSE, FALSE, sizeof(Feature));
    g_autofree guint32 *firsts = g_new0(guint32, count + 1);
    for (guint32 column = 0; column < count; column++) {
        add_features(fidelity, column, features);
        firsts[column + 1] = features->len;
    }
    g_auto(VeilMatrix) real = veil_matrix_new(features->len, features->len);
    g_auto(VeilMatrix) made = veil_matrix_new(features->len, features->len);
    if (!correlate(tables[VEIL_TWIN_REAL], features, real, job, error) ||
        !correlate(tables[VEIL_TWIN_MADE], features, made, job, error))
        return FALSE;
    double pairs = 0;
    for (guint i = 0; i < features->len; i++)
        for (guint j = 0; j < firsts[g_array_index(features, Feature, i).column]; j++) {
            fidelity->correlation_error +=
                fabsf(veil_matrix_row(real, i)[j] - veil_matrix_row(made, i)[j]);
            fidelity->error_of_none += fabsf(veil_matrix_row(real, i)[j]);
            pairs++;
        }
    fidelity->correlation_error /= pairs;
    fidelity->error_of_none /= pairs;
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++) {
        const VeilMatrix shown = fidelity->correlations[side] = veil_matrix_new(count, count);
        for (size_t i = 0; i < (size_t)count * count; i++)
            shown.cells[i] = veil_matrix_row(side == VEIL_TWIN_REAL ? real : made,
                                             firsts[i / count])[firsts[i % count]];
    }
    return TRUE;
}

VeilFidelity *veil_fidelity_new(GArray *columns, const VeilAligned tables[VEIL_TWIN_COUNT],
                                VeilJob *job, GError **error)
{
    g_autoptr(VeilFidelity) fidelity = g_atomic_rc_box_new0(VeilFidelity);
    fidelity->aligned_columns = g_array_ref(columns);
    fidelity->column_count = columns->len;
    fidelity->columns = g_new0(VeilComparedColumn, columns->len);
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++)
        fidelity->counts[side] = tables[side].count;
    for (guint32 column = 0; column < columns->len; column++) {
        if (!veil_job_check(job, error))
            return NULL;
        fidelity->columns[column] = compare_column(tables, column);
        fidelity->distance += fidelity->columns[column].distance / columns->len;
    }
    return compare_correlations(fidelity, tables, job, error) ? g_steal_pointer(&fidelity) : NULL;
}
