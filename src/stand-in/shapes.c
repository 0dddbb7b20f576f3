#include "stand-in/shapes.h"

#include "base/vector.h"
#include "privacy/gaussian.h"
#include "stand-in/square.h"

#include <math.h>

enum {
    CELLS = VEIL_RANGE_CELLS,
    SMALL_MEDIANS = 17,
    MEDIANS = SMALL_MEDIANS + 52,
    SPREADS = 17,
    PILES = 9,
    POINTS = 48, /* of equal mass, which stand for a shape when it is weighed */
    KNOTS = 81,  /* of a quantile curve, from 4 deviations below the median to 4 above */
    PICKS = 64,
    BENDS = 24,
    NEWTON_STEPS = 4,
};

static const double misfit = 0.03; /* by how much no shape is expected to match a real column */

typedef struct {
    double median;
    double spread;
    double skew;
    double log_prior;
    guint16 cells[POINTS];
} Shape;

static double find_offset(double skew, double z)
{
    return skew == 0 ? z : expm1(skew * z) / skew;
}

static double find_quantile(const Shape *shape, double z)
{
    const double quantile = shape->median + shape->spread * find_offset(shape->skew, z);
    return CLAMP(quantile, 0, 1);
}

static double find_median(double index)
{
    return index < SMALL_MEDIANS ? 0.004 * pow(25, index / SMALL_MEDIANS)
                                 : 0.1 + (index - SMALL_MEDIANS) / 60;
}

/* `usual` is the likeliest spread, and `points` are the normal quantiles of the POINTS. */
static void add_shape(GArray *shapes, Shape shape, double weight, double usual,
                      const double *points)
{
    shape.log_prior = log(weight) - pow(log(shape.spread / usual) / 0.9, 2) / 2;
    for (int k = 0; k < POINTS; k++)
        shape.cells[k] = (guint16)fmin(find_quantile(&shape, points[k]) * CELLS, CELLS - 1);
    g_array_append_val(shapes, shape);
}

static void add_shapes_of_spread(GArray *shapes, double spread, const double *points)
{
    static const double skews[][2] = {
        {-0.35, 0.07}, {0, 0.28}, {0.25, 0.28}, {0.55, 0.22}, {0.9, 0.15}};
    for (size_t i = 0; i < G_N_ELEMENTS(skews); i++) {
        const double skew = skews[i][0];
        for (int step = 0; step < MEDIANS; step++) {
            const double median = find_median(step);
            const double room = find_median(step + 0.5) - find_median(step - 0.5);
            if (spread <= 2 * median)
                add_shape(shapes, (Shape){median, spread, .skew = skew},
                          skews[i][1] * room / sqrt(median + 0.02),
                          0.3 * pow(fmin(median, 1 - median), 0.8), points);
        }
        /* In a count or a dose, anything from a third to nearly all may lie on the lower bound. */
        for (int step = 0; step < PILES; step++) {
            const double median = -spread * find_offset(skew, 0.3 * step - 0.45);
            add_shape(shapes, (Shape){median, spread, .skew = skew}, 0.02 * skews[i][1], 0.1,
                      points);
        }
    }
}

static gpointer make_shapes(G_GNUC_UNUSED gpointer data)
{
    double points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = veil_normal_tail_point((i + 0.5) / POINTS);
    GArray *shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
    for (int i = 0; i < SPREADS; i++)
        add_shapes_of_spread(shapes, 0.004 * pow(87.5, i / (SPREADS - 1.0)), points);
    return shapes;
}

/* Adds up the rows of a shape's cells. `terms` has whole lanes, so that each sum stays in a
 * register. */
VEIL_VECTORISED static void add_points(const Shape *shape, VeilMatrix terms, float *sums)
{
    for (size_t first = 0; first < terms.columns; first += VEIL_LANES) {
        VeilLanes sum = {0};
        for (int k = 0; k < POINTS; k++)
            sum += *(const VeilLanes *)(veil_matrix_row(terms, shape->cells[k]) + first);
        *(VeilLanes *)(sums + first) = sum;
    }
}

/* Picks shapes in proportion to their posterior, by systematic resampling. */
static void pick_shapes(const VeilMeasured *measured, const Shape **picks)
{
    static GOnce once = G_ONCE_INIT;
    const GArray *shapes = g_once(&once, make_shapes, NULL);
    g_autofree double *weights = g_new(double, shapes->len);
    const size_t width = (measured->count + VEIL_LANES - 1) / VEIL_LANES * VEIL_LANES;
    g_auto(VeilMatrix) terms = veil_matrix_new(CELLS, width);
    for (size_t cell = 0; cell < CELLS && width > 0; cell++)
        veil_add_scaled(veil_matrix_row(terms, cell), veil_matrix_row(measured->features, cell),
                        1.0F / POINTS, measured->count);
    g_autofree float *sums = g_new(float, width + 1);
    double best = -INFINITY;
    for (guint i = 0; i < shapes->len; i++) {
        const Shape *shape = &g_array_index(shapes, Shape, i);
        add_points(shape, terms, sums);
        weights[i] = shape->log_prior;
        for (size_t j = 0; j < measured->count; j++) {
            const double gap = sums[j] - measured->means[j];
            const double deviation = measured->deviations[j];
            weights[i] -= gap * gap / (deviation * deviation + misfit * misfit) / 2;
        }
        best = fmax(best, weights[i]);
    }
    double total = 0;
    for (guint i = 0; i < shapes->len; i++)
        weights[i] = total += weights[i] > best - 20 ? exp(weights[i] - best) : 0;
    for (guint i = 0, pick = 0; pick < PICKS; pick++) {
        while (i + 1 < shapes->len && weights[i] < total * (pick + 0.5) / PICKS)
            i++;
        picks[pick] = &g_array_index(shapes, Shape, i);
    }
}

static double find_knot(int knot)
{
    return 8.0 * knot / (KNOTS - 1) - 4;
}

static gpointer make_masses(G_GNUC_UNUSED gpointer data)
{
    static double masses[KNOTS - 1];
    for (int knot = 0; knot + 1 < KNOTS; knot++)
        masses[knot] = veil_normal_tail(find_knot(knot)) - veil_normal_tail(find_knot(knot + 1));
    return masses;
}

/* Spreads the mass between each two knots evenly over the cells between their quantiles. */
static void add_curve(const double *quantiles, double weight, double *shares)
{
    static GOnce once = G_ONCE_INIT;
    const double *masses = g_once(&once, make_masses, NULL);
    for (int knot = 0; knot + 1 < KNOTS; knot++) {
        const double mass = weight * masses[knot];
        const double from = fmin(quantiles[knot] * CELLS, CELLS - 1e-3);
        const double to = fmax(fmin(quantiles[knot + 1] * CELLS, CELLS), from + 1e-4);
        for (int cell = (int)from; cell < to; cell++)
            shares[cell] += mass * (fmin(cell + 1, to) - fmax(cell, from)) / (to - from);
    }
}

static void normalise(double *shares)
{
    double total = 0;
    for (int cell = 0; cell < CELLS; cell++)
        total += shares[cell];
    for (int cell = 0; cell < CELLS; cell++)
        shares[cell] /= total;
}

static void mix_shapes(const Shape *const *picks, gboolean is_final, double *shares)
{
    for (int cell = 0; cell < CELLS; cell++)
        shares[cell] = is_final ? 1e-7 : 1e-5;
    double quantiles[KNOTS] = {0};
    for (int pick = 0; pick < PICKS; pick++) {
        for (int knot = 0; knot < KNOTS; knot++) {
            const double own = find_quantile(picks[pick], find_knot(knot));
            quantiles[knot] = is_final ? quantiles[knot] + own / PICKS : own;
        }
        if (!is_final || pick + 1 == PICKS)
            add_curve(quantiles, is_final ? 1 : 1.0 / PICKS, shares);
    }
    normalise(shares);
}

void veil_cosines(double u, size_t count, double *cosines)
{
    const double first = cos(G_PI * u);
    for (size_t j = 0; j < count; j++)
        cosines[j] = j == 0 ? first : 2 * first * cosines[j - 1] - (j == 1 ? 1 : cosines[j - 2]);
}

/* The logarithm of the density gains cosines of the quantile, each with a standard normal prior. */
typedef struct {
    const VeilMeasured *measured;
    double start[CELLS];
    double waves[CELLS][BENDS];
} Bending;

/* Writes the bent shares and each measurement's gap in deviations, and returns the loss. */
static double try_bends(const Bending *self, const double *bends, double *shares, double *gaps)
{
    const VeilMeasured *measured = self->measured;
    double loss = 0;
    for (int k = 0; k < BENDS; k++)
        loss += bends[k] * bends[k];
    for (int cell = 0; cell < CELLS; cell++) {
        double exponent = 0;
        for (int k = 0; k < BENDS; k++)
            exponent += self->waves[cell][k] * bends[k];
        shares[cell] = self->start[cell] * exp(CLAMP(exponent, -200, 200));
    }
    normalise(shares);
    memcpy(gaps, measured->means, measured->count * sizeof *gaps);
    for (size_t cell = 0; cell < CELLS; cell++)
        for (size_t j = 0; j < measured->count; j++)
            gaps[j] -= shares[cell] * veil_matrix_row(measured->features, cell)[j];
    for (size_t j = 0; j < measured->count; j++) {
        gaps[j] /= measured->deviations[j];
        loss += gaps[j] * gaps[j];
    }
    return loss;
}

static void find_newton_step(const Bending *self, const double *bends, const double *shares,
                             const double *gaps, double *step)
{
    const VeilMeasured *measured = self->measured;
    double means[BENDS] = {0};
    for (int cell = 0; cell < CELLS; cell++)
        for (int k = 0; k < BENDS; k++)
            means[k] += shares[cell] * self->waves[cell][k];
    double curvature[BENDS * BENDS] = {0};
    for (int k = 0; k < BENDS; k++) {
        curvature[k * BENDS + k] = 1;
        step[k] = -bends[k];
    }
    for (size_t j = 0; j < measured->count; j++) {
        double slopes[BENDS] = {0};
        for (size_t cell = 0; cell < CELLS; cell++) {
            const double factor = shares[cell] * veil_matrix_row(measured->features, cell)[j] /
                                  measured->deviations[j];
            for (int k = 0; k < BENDS; k++)
                slopes[k] += factor * (self->waves[cell][k] - means[k]);
        }
        for (int k = 0; k < BENDS * BENDS; k++)
            curvature[k] += slopes[k / BENDS] * slopes[k % BENDS];
        for (int k = 0; k < BENDS; k++)
            step[k] += slopes[k] * gaps[j];
    }
    /* With hardly any noise, rounding must not undo the prior's curvature. */
    for (int k = 0; k < BENDS; k++)
        curvature[k * BENDS + k] *= 1 + 1e-9;
    veil_square_solve(curvature, BENDS, step);
}

static void bend(const VeilMeasured *measured, double *shares)
{
    g_autofree Bending *self = g_new(Bending, 1);
    self->measured = measured;
    double below = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        self->start[cell] = shares[cell];
        veil_cosines(below + shares[cell] / 2, BENDS, self->waves[cell]);
        for (int k = 0; k < BENDS; k++)
            self->waves[cell][k] *= 0.4 / sqrt(k + 1);
        below += shares[cell];
    }
    g_autofree double *gaps = g_new(double, measured->count);
    double bends[BENDS] = {0};
    double loss = try_bends(self, bends, shares, gaps);
    for (int i = 0; i < NEWTON_STEPS; i++) {
        double step[BENDS];
        double tried[BENDS];
        find_newton_step(self, bends, shares, gaps, step);
        const double earlier = loss;
        for (int halvings = 0; halvings == 0 || (halvings < 8 && loss > earlier); halvings++) {
            for (int k = 0; k < BENDS; k++)
                tried[k] = bends[k] + ldexp(step[k], -halvings);
            loss = try_bends(self, tried, shares, gaps);
        }
        memcpy(bends, tried, sizeof bends);
    }
}

void veil_shapes_fit(const VeilMeasured *measured, gboolean is_final, double *shares)
{
    const Shape *picks[PICKS];
    pick_shapes(measured, picks);
    mix_shapes(picks, is_final, shares);
    bend(measured, shares);
}

static gpointer mix_prior(G_GNUC_UNUSED gpointer data)
{
    const Shape *picks[PICKS];
    pick_shapes(&(VeilMeasured){.count = 0}, picks);
    double *shares = g_new(double, CELLS);
    mix_shapes(picks, FALSE, shares);
    return shares;
}

const double *veil_shapes_get_prior(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, mix_prior, NULL);
}
