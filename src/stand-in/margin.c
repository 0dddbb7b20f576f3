#include "stand-in/margin.h"

#include "stand-in/shapes.h"

enum {
    ROUNDS = 3,
    MOST_WAVES = 24, /* in one round */
};

static const double pile_share = 0.2; /* of a column's, where the noise lets a pile be seen */
static const double most_blank = 0.9999;
static const double least_first_pile = 0.25; /* of the patients */
static const double least_further_pile = 0.03;
static const double round_shares[ROUNDS] = {0.25, 0.3, 0.45};

void veil_margin_clear(VeilMargin *margin)
{
    g_strfreev(margin->levels);
    g_free(margin->real_cells);
    g_free(margin->shares);
    g_free(margin->piles);
}

guint16 veil_margin_find_cell(const VeilMargin *margin, double number)
{
    const double share = (number / 2 - margin->low / 2) / (margin->high / 2 - margin->low / 2);
    const double cell = fmin(fmax(share, 0) * margin->cell_count, margin->cell_count - 1);
    return (guint16)(isnan(number) ? margin->cell_count : cell);
}

static double interpolate(const VeilMargin *margin, double place)
{
    const double share = CLAMP(place / margin->cell_count, 0, 1);
    return (1 - share) * margin->low + share * margin->high;
}

/* People choose round numbers, so a pile is at the one in its cell that has the fewest digits. */
static double find_pile_number(const VeilMargin *margin, guint32 cell)
{
    const double from = interpolate(margin, cell);
    const double to = interpolate(margin, cell + 1);
    if (from <= 0 && to >= 0)
        return 0;
    const int most = (int)ceil(log10(fmax(fabs(from), fabs(to))));
    for (int exponent = most; exponent > most - 15; exponent--) {
        const double scale = pow(10, abs(exponent));
        const double middle = from / 2 + to / 2;
        const double number =
            exponent < 0 ? round(middle * scale) / scale : round(middle / scale) * scale;
        if (number >= from && number <= to)
            return number;
    }
    return from;
}

double veil_margin_find_number(const VeilMargin *margin, double place)
{
    const double number = margin->piles != NULL && margin->piles[(guint32)place] > 0
                              ? find_pile_number(margin, (guint32)place)
                              : interpolate(margin, place);
    if (margin->is_whole)
        return CLAMP(round(number), ceil(margin->low), floor(margin->high)) + 0.0;
    /* To a tenth of a cell or finer: more digits would only look precise. */
    const double digits = -floor(log10((margin->high / 2 - margin->low / 2) / 2500));
    const double scale = pow(10, fabs(digits));
    const double rounded =
        digits > 0 ? round(number * scale) / scale : round(number / scale) * scale;
    return rounded >= margin->low && rounded <= margin->high ? rounded + 0.0 : number;
}

void veil_margin_merge_ties(const VeilMargin *margin, double *values)
{
    for (guint32 first = 0, end = 0; margin->is_whole && first < margin->cell_count; first = end) {
        const double number = veil_margin_find_number(margin, first + 0.5);
        double sum = 0;
        double mass = 0;
        for (; end < margin->cell_count && veil_margin_find_number(margin, end + 0.5) == number;
             end++) {
            sum += margin->shares[end] * values[end];
            mass += margin->shares[end];
        }
        for (guint32 cell = first; cell < end && mass > 0; cell++)
            values[cell] = sum / mass;
    }
}

double veil_margin_weigh(const VeilMargin *margin)
{
    return margin->levels != NULL ? 0.6 * sqrt(margin->cell_count / 2.0) : 1;
}

/* A count that noise could have made is taken for none, be it of the blanks or of the others. */
static void set_blanks(VeilMargin *margin, double blanks, double count)
{
    const double share = count - blanks > 2 * margin->deviation ? blanks / count : 1;
    margin->blank_share = blanks > 3.2 * margin->deviation ? fmin(share, most_blank) : 0;
}

/* A term is a unit vector. Its first place is for a blank. */
static void add_blanks(VeilExactSum *sum, guint32 copies)
{
    veil_exact_sum_add_copies(sum, &(float){1}, 1, copies);
}

/* ---- Categories ---- */

/* The total is known, so each indicator is centred, which lets it be longer. */
static void measure_levels(VeilMargin *margin, const guint32 *histogram, double count, double share,
                           VeilPurse *purse)
{
    const guint32 levels = margin->cell_count;
    const double length = levels > 1 ? sqrt(1 - 1.0 / levels) : 1;
    g_auto(VeilExactSum) sum = veil_exact_sum_new(levels + 1, 1);
    g_autofree float *term = g_new0(float, levels + 1);
    add_blanks(&sum, histogram[levels]);
    for (guint32 level = 0; level < levels; level++) {
        for (guint32 i = 0; i < levels && histogram[level] > 0; i++)
            term[i + 1] = (float)(((i == level) - 1.0 / levels) / length);
        if (histogram[level] > 0)
            veil_exact_sum_add_copies(&sum, term, levels + 1, histogram[level]);
    }
    margin->deviation = veil_purse_release(purse, share, &sum, term);
    set_blanks(margin, term[0], count);
    const double present = count * (1 - margin->blank_share);
    double *counts = margin->shares;
    double most = 0;
    for (guint32 level = 0; level < levels; level++)
        counts[level] = term[level + 1] * length + present / levels;
    veil_project_counts(counts, levels, present);
    for (guint32 level = 0; level < levels; level++)
        most = fmax(most, counts[level]);
    double total = 0;
    for (guint32 level = 0; level < levels; level++) {
        if (!margin->has_unsure_levels)
            counts[level] += fmin(0.15 * margin->deviation, 0.1 * present / levels);
        else if (counts[level] < fmin(2 * margin->deviation, most))
            counts[level] = 0;
        total += counts[level];
    }
    for (guint32 level = 0; level < levels; level++)
        counts[level] = total > 0 ? counts[level] / total : 1.0 / levels;
}

/* ---- Numbers ---- */

/* Cosines of each cell's quantile under the estimate so far, so that they are finest where the
 * patients are. */
static void add_features(const VeilMargin *margin, size_t first, size_t waves, VeilMatrix features)
{
    double quantiles[VEIL_RANGE_CELLS];
    double below = 0;
    for (size_t cell = 0; cell < VEIL_RANGE_CELLS; cell++) {
        quantiles[cell] = below + margin->shares[cell] / 2;
        below += margin->shares[cell];
    }
    veil_margin_merge_ties(margin, quantiles);
    double weights[MOST_WAVES];
    for (size_t j = 0; j < waves; j++)
        weights[j] = pow((double)j + 1, -0.3);
    for (size_t cell = 0; cell < VEIL_RANGE_CELLS; cell++) {
        double cosines[MOST_WAVES];
        veil_cosines(quantiles[cell], waves, cosines);
        double squares = 0;
        for (size_t j = 0; j < waves; j++)
            squares += pow(cosines[j] * weights[j], 2);
        for (size_t j = 0; j < waves; j++)
            veil_matrix_row(features, cell)[first + j] =
                (float)(cosines[j] * weights[j] / sqrt(squares));
    }
}

/* No smooth shape fits a column in which many share one value, such as 0 or a full score. Where
 * there is one such pile, there may be more. Returns the noisy number of the patients in them, whom
 * it takes out of the histogram. */
static double find_piles(VeilMargin *margin, guint32 *histogram, double count, double share,
                         VeilPurse *purse)
{
    g_auto(VeilExactSum) sum = veil_exact_sum_new(VEIL_RANGE_CELLS, 1);
    float counts[VEIL_RANGE_CELLS];
    for (size_t cell = 0; cell < VEIL_RANGE_CELLS; cell++)
        for (guint32 left = histogram[cell]; left > 0; left--)
            veil_exact_sum_count(&sum, cell);
    const double deviation = veil_purse_release(purse, share, &sum, counts);
    double most = 0;
    for (size_t cell = 0; cell < VEIL_RANGE_CELLS; cell++)
        most = fmax(most, counts[cell]);
    double total = 0;
    for (size_t cell = 0; cell < VEIL_RANGE_CELLS && most > least_first_pile * count; cell++) {
        if (counts[cell] > fmax(4.5 * deviation, least_further_pile * count)) {
            total += margin->piles[cell] = counts[cell];
            histogram[cell] = 0;
        }
    }
    return total;
}

/* `count` is the noisy number of the patients in the histogram. */
static void measure_shape(VeilMargin *margin, const guint32 *histogram, double count, double share,
                          VeilPurse *purse)
{
    double sums[ROUNDS * MOST_WAVES];
    double sum_noise[ROUNDS * MOST_WAVES];
    double means[ROUNDS * MOST_WAVES];
    double deviations[ROUNDS * MOST_WAVES];
    g_auto(VeilMatrix) features = veil_matrix_new(VEIL_RANGE_CELLS, G_N_ELEMENTS(sums));
    VeilMeasured measured = {features, 0, means, deviations};
    memcpy(margin->shares, veil_shapes_get_prior(), VEIL_RANGE_CELLS * sizeof *margin->shares);
    double blanks = 0;
    double precision = 0;
    for (int turn = 0; turn < ROUNDS; turn++) {
        const gboolean is_last = turn + 1 == ROUNDS;
        const double deviation = veil_purse_get_deviation(purse, share * round_shares[turn], 1);
        const size_t waves =
            (size_t)CLAMP(round(sqrt(count / deviation) * (is_last ? 1 : 0.7)), 2, MOST_WAVES);
        add_features(margin, measured.count, waves, features);
        g_auto(VeilExactSum) sum = veil_exact_sum_new(waves + 1, 1);
        float term[MOST_WAVES + 1] = {0};
        add_blanks(&sum, histogram[VEIL_RANGE_CELLS]);
        for (size_t cell = 0; cell < VEIL_RANGE_CELLS; cell++) {
            memcpy(term + 1, veil_matrix_row(features, cell) + measured.count,
                   waves * sizeof *term);
            veil_exact_sum_add_copies(&sum, term, waves + 1, histogram[cell]);
        }
        veil_purse_release(purse, share * round_shares[turn], &sum, term);
        blanks += term[0] / (deviation * deviation);
        precision += 1 / (deviation * deviation);
        margin->deviation = 1 / sqrt(precision);
        set_blanks(margin, blanks / precision, count);
        for (size_t j = 0; j < waves; j++) {
            sums[measured.count] = term[j + 1];
            sum_noise[measured.count++] = deviation;
        }
        for (size_t j = 0; j < measured.count; j++) {
            means[j] = sums[j] / (count * (1 - margin->blank_share));
            deviations[j] = sum_noise[j] / (count * (1 - margin->blank_share));
        }
        veil_shapes_fit(&measured, is_last, margin->shares);
    }
}

/* From the first quartile to the third. */
static double find_middle_width(const VeilMargin *margin)
{
    double below = 0;
    guint cells = 0;
    for (guint32 cell = 0; cell < margin->cell_count; cell++) {
        cells += below > 0.25 && below < 0.75;
        below += margin->shares[cell];
    }
    return interpolate(margin, cells) - margin->low;
}

static void measure_numbers(VeilMargin *margin, guint32 *histogram, double count, double share,
                            VeilPurse *purse)
{
    margin->piles = g_new0(double, VEIL_RANGE_CELLS);
    double piled = 0;
    if (count > 10 * veil_purse_get_deviation(purse, pile_share * share, 1)) {
        piled = find_piles(margin, histogram, count, pile_share * share, purse);
        share *= 1 - pile_share;
    }
    /* What the piles leave may be no more than their noise. */
    const double left = fmax(count - piled, 1);
    measure_shape(margin, histogram, left, share, purse);
    margin->is_whole |= margin->seems_whole && piled == 0 && find_middle_width(margin) >= 8;
    const gboolean is_left_unclear = piled > 0 && left < 4 * margin->deviation;
    const double smooth = is_left_unclear ? 1e-3 : left * (1 - margin->blank_share);
    margin->blank_share *= left / (left + piled);
    for (size_t cell = 0; cell < VEIL_RANGE_CELLS; cell++)
        margin->shares[cell] =
            (smooth * margin->shares[cell] + margin->piles[cell]) / (smooth + piled);
    /* A shape that is cut off at the lower bound has a pile there. */
    if (margin->shares[0] > fmax(0.02, 3 * margin->shares[1]))
        margin->piles[0] = margin->shares[0] * count;
}

void veil_margin_measure(VeilMargin *margin, guint32 patient_count, double count, double share,
                         VeilPurse *purse)
{
    g_autofree guint32 *histogram = g_new0(guint32, margin->cell_count + 1);
    for (guint32 patient = 0; patient < patient_count; patient++)
        histogram[margin->real_cells[patient]]++;
    margin->shares = g_new0(double, margin->cell_count);
    if (margin->levels != NULL)
        measure_levels(margin, histogram, count, share, purse);
    else
        measure_numbers(margin, histogram, count, share, purse);
    if (margin->blank_share >= most_blank)
        margin->blank_share = 1;
}
