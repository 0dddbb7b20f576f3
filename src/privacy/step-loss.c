/* The "plain" loss is that of the Gaussian without sampling. It is normal with standard deviation
 * `strength`, around strength^2 / 2 when the row is in the sum and around minus that when not. */
#include "privacy/step-loss.h"

#include "privacy/gaussian.h"
#include "privacy/log-sum.h"

typedef struct {
    double low;
    double high;
} Range;

/* A point of a standard normal, with the smaller of its tails: the larger would lose digits. */
typedef struct {
    double x;
    double tail;
} Cut;

/* Where a loss falls with the row in the sum, and with it out. */
typedef struct {
    Cut in;
    Cut out;
} Edge;

/* The chance of a range of losses under each of the two neighbouring inputs, or "worlds". */
typedef struct {
    double first;
    double second;
} Cell;

static double loss_from_plain(const VeilStepKind *kind, double plain)
{
    const double loss = veil_log_add(log1p(-kind->rate), log(kind->rate) + plain);
    return kind->row_is_added ? -loss : loss;
}

static double plain_from_loss(const VeilStepKind *kind, double loss)
{
    const double removal = kind->row_is_added ? -loss : loss;
    if (kind->rate == 1)
        return removal;
    if (removal > 1)
        return removal - log(kind->rate) + log1p((kind->rate - 1) * exp(-removal));
    const double excess = expm1(removal) / kind->rate;
    return excess > -1 ? log1p(excess) : -INFINITY;
}

static Edge edge_at(const VeilStepKind *kind, double loss)
{
    const double middle = plain_from_loss(kind, loss) / kind->strength;
    const double in = middle - kind->strength / 2;
    const double out = middle + kind->strength / 2;
    return (Edge){{in, veil_normal_tail(fabs(in))}, {out, veil_normal_tail(fabs(out))}};
}

static double chance_between(Cut a, Cut b)
{
    return (a.x < 0) == (b.x < 0) ? fabs(a.tail - b.tail) : 1 - a.tail - b.tail;
}

static Cell cell_between(const VeilStepKind *kind, Edge a, Edge b)
{
    const double without = chance_between(a.out, b.out);
    const double with = (1 - kind->rate) * without + kind->rate * chance_between(a.in, b.in);
    return kind->row_is_added ? (Cell){without, with} : (Cell){with, without};
}

static Range range_of_kind(const VeilStepKind *kind, double tail)
{
    const double centre = kind->strength * kind->strength / 2;
    const double reach = kind->strength * sqrt(2 * log(kind->chance / tail));
    const double a = loss_from_plain(kind, (kind->rate == 1 ? centre : -centre) - reach);
    const double b = loss_from_plain(kind, (kind->row_is_added ? -centre : centre) + reach);
    return (Range){fmin(a, b), fmax(a, b)};
}

static Range range_of_step(const GArray *kinds, double tail)
{
    Range whole = {INFINITY, -INFINITY};
    for (guint i = 0; i < kinds->len; i++) {
        const VeilStepKind *kind = &g_array_index(kinds, VeilStepKind, i);
        if (kind->chance > tail) {
            const Range range = range_of_kind(kind, tail);
            whole = (Range){fmin(whole.low, range.low), fmax(whole.high, range.high)};
        }
    }
    return whole;
}

/* The part of a cell that goes to its upper end: all of it, once the second world underflows. */
static double upper_part(Cell cell, double lower_loss, double gap)
{
    if (cell.second < 1e-290)
        return cell.first;
    const double part = (cell.first - cell.second * exp(lower_loss)) / gap;
    return fmax(0, fmin(part, cell.first));
}

static void add_kind(VeilStepLoss *loss, const VeilStepKind *kind, double tail)
{
    if (kind->chance <= tail) {
        loss->unbounded += kind->chance;
        return;
    }
    if (kind->strength == 0) {
        loss->chances[-loss->first] += kind->chance;
        return;
    }
    const Range range = range_of_kind(kind, tail);
    const gint64 first = (gint64)floor(range.low / loss->spacing);
    const gint64 last = (gint64)floor(range.high / loss->spacing) + 1;
    const double gap = -expm1(-loss->spacing);

    double *chance = &loss->chances[first - loss->first];
    Edge lower = edge_at(kind, first * loss->spacing);
    *chance += kind->chance * cell_between(kind, edge_at(kind, -INFINITY), lower).first;
    for (gint64 i = first; i < last; i++, chance++) {
        const Edge upper = edge_at(kind, (i + 1) * loss->spacing);
        const Cell cell = cell_between(kind, lower, upper);
        const double raised = upper_part(cell, i * loss->spacing, gap);
        chance[0] += kind->chance * (cell.first - raised);
        chance[1] += kind->chance * raised;
        lower = upper;
    }
    loss->unbounded += kind->chance * cell_between(kind, lower, edge_at(kind, INFINITY)).first;
}

gboolean veil_step_loss_init(VeilStepLoss *loss, const GArray *kinds, double tail, double spacing,
                             VeilJob *job)
{
    const double tail_of_kind = tail / kinds->len;
    const Range range = range_of_step(kinds, tail_of_kind);
    *loss = (VeilStepLoss){.spacing = spacing, .first = (gint64)floor(range.low / spacing)};
    loss->length = (size_t)((gint64)floor(range.high / spacing) + 2 - loss->first);
    loss->chances = g_new0(double, loss->length);
    for (guint i = 0; i < kinds->len; i++) {
        if (!veil_job_check(job, NULL))
            return FALSE;
        add_kind(loss, &g_array_index(kinds, VeilStepKind, i), tail_of_kind);
    }
    return TRUE;
}

void veil_step_loss_clear(VeilStepLoss *loss)
{
    g_clear_pointer(&loss->chances, g_free);
}

double veil_step_loss_width(const GArray *kinds, double tail)
{
    const Range range = range_of_step(kinds, tail / kinds->len);
    return range.high - range.low;
}

double veil_step_loss_moment(const VeilStepLoss *loss, double slope)
{
    /* Horner's rule, ending where the exponential is largest so that nothing overflows. The small
     * constant keeps the sum from underflowing, and can only raise it. Taking a few terms at a time
     * spares the processor from waiting on each in turn. */
    const double decay = exp(-fabs(slope) * loss->spacing);
    const double decay_2 = decay * decay;
    const double decay_4 = decay_2 * decay_2;
    const size_t last = loss->length - 1;
    const ptrdiff_t step = slope > 0 ? 1 : -1;
    const double *first = loss->chances + (slope > 0 ? 0 : last);
    double sum = 0;
    size_t i = 0;
    for (; i + 3 <= last; i += 4) {
        const double *chance = first + (ptrdiff_t)i * step;
        sum = sum * decay_4 + ((chance[0] * decay + chance[step]) * decay_2 +
                               (chance[2 * step] * decay + chance[3 * step] + 1e-200));
    }
    for (; i <= last; i++)
        sum = sum * decay + (first[(ptrdiff_t)i * step] + 1e-200);
    const gint64 end = loss->first + (slope > 0 ? (gint64)last : 0);
    return log(sum) + slope * loss->spacing * end;
}
