#include "stand-in/latents.h"

#include "privacy/gaussian.h"

enum {
    MOST_DECIDED_LEVELS = 4
};

static double find_density(double z)
{
    return exp(-z * z / 2) / sqrt(2 * G_PI);
}

/* The point that a normal number exceeds with this chance. Neighbouring cells have points so near
 * each other that Newton's method needs a step or two from `start`. */
static double find_point(double chance, double start)
{
    double point = start;
    for (double step = 1; fabs(step) > 1e-6;) {
        step = (veil_normal_tail(point) - chance) / find_density(point);
        point += CLAMP(step, -0.5, 0.5);
    }
    return point;
}

/* The mean of a normal number, given that it falls in each cell. */
static void find_normal_scores(const double *shares, guint32 count, double *scores)
{
    double above = 1;
    double lower = -6;
    for (guint32 cell = 0; cell < count; cell++) {
        above -= shares[cell];
        const double upper = find_point(fmin(fmax(above, 1e-9), 1 - 1e-9), lower);
        const double score = shares[cell] > 1e-6
                                 ? (find_density(lower) - find_density(upper)) / shares[cell]
                                 : upper;
        scores[cell] = CLAMP(score, -2.5, 2.5);
        lower = upper;
    }
}

/* A score that hardly varies is not stretched all the way, since that would stretch its noise. */
static void standardise(const double *shares, guint32 count, double *scores)
{
    double mean = 0;
    double squares = 0;
    for (guint32 cell = 0; cell < count; cell++) {
        mean += shares[cell] * scores[cell];
        squares += shares[cell] * scores[cell] * scores[cell];
    }
    for (guint32 cell = 0; cell < count; cell++)
        scores[cell] = (scores[cell] - mean) / sqrt(fmax(squares - mean * mean, 0.09));
}

static void add_latent(VeilLatents *latents, VeilLatent latent, const double *scores)
{
    const VeilMargin *margin = &latents->margins[latent.column];
    latent.scores = g_new(float, margin->cell_count + 1);
    for (guint32 cell = 0; cell <= margin->cell_count; cell++) {
        const double share = cell < margin->cell_count
                                 ? margin->shares[cell] * (1 - margin->blank_share)
                                 : margin->blank_share;
        latent.scores[cell] = (float)scores[cell];
        latent.variance += share * scores[cell] * scores[cell];
    }
    latent.variance = fmax(latent.variance, 1e-3);
    g_array_append_val(latents->list, latent);
}

/* Cells that are decided already show nothing of it. Marks this one as decided. */
static void add_decision(VeilLatents *latents, VeilLatent latent, gboolean *is_decided)
{
    const guint32 count = latents->margins[latent.column].cell_count;
    const double shares[] = {1 - latent.share, latent.share};
    double answers[2];
    find_normal_scores(shares, 2, answers);
    standardise(shares, 2, answers);
    g_autofree double *scores = g_new0(double, count + 1);
    for (guint32 cell = 0; cell <= count; cell++)
        scores[cell] = is_decided[cell] ? 0 : answers[cell == latent.cell];
    is_decided[latent.cell] = TRUE;
    add_latent(latents, latent, scores);
}

static void add_order(VeilLatents *latents, guint column)
{
    const VeilMargin *margin = &latents->margins[column];
    g_autofree double *scores = g_new0(double, margin->cell_count + 1);
    find_normal_scores(margin->shares, margin->cell_count, scores);
    veil_margin_merge_ties(margin, scores);
    standardise(margin->shares, margin->cell_count, scores);
    add_latent(latents, (VeilLatent){column, .is_order = TRUE}, scores);
}

static void add_column(VeilLatents *latents, guint column, double count)
{
    const VeilMargin *margin = &latents->margins[column];
    g_autofree gboolean *is_decided = g_new0(gboolean, margin->cell_count + 1);
    if (margin->blank_share > 0)
        add_decision(latents, (VeilLatent){column, .cell = margin->cell_count, margin->blank_share},
                     is_decided);
    is_decided[margin->cell_count] = TRUE;
    if (margin->is_ordered) {
        add_order(latents, column);
        return;
    }
    double left = 1;
    for (guint32 turn = 0; turn < MIN(MOST_DECIDED_LEVELS, MAX(margin->cell_count, 2) - 1);
         turn++) {
        guint32 best = margin->cell_count;
        for (guint32 cell = 0; cell < margin->cell_count; cell++)
            if (!is_decided[cell] &&
                (is_decided[best] || margin->shares[cell] > margin->shares[best]))
                best = cell;
        const double share = margin->shares[best];
        if (turn > 0 && fmin(share, left - share) * count < 1.5 * margin->deviation)
            return;
        add_decision(latents, (VeilLatent){column, .cell = best, fmin(share / left, 1)},
                     is_decided);
        left -= share;
    }
}

static void clear_latent(gpointer latent)
{
    g_free(((VeilLatent *)latent)->scores);
}

VeilLatents veil_latents_new(const VeilMargin *margins, guint column_count, double count)
{
    VeilLatents latents = {margins, column_count, g_array_new(FALSE, FALSE, sizeof(VeilLatent))};
    g_array_set_clear_func(latents.list, clear_latent);
    for (guint column = 0; column < column_count; column++)
        add_column(&latents, column, count);
    return latents;
}

void veil_latents_clear(VeilLatents *latents)
{
    g_clear_pointer(&latents->list, g_array_unref);
}

/* ---- From hidden numbers to cells ---- */

typedef struct {
    float key;
    guint32 row;
} Ranked;

static int compare_ranked(const void *a, const void *b)
{
    const Ranked *first = a;
    const Ranked *second = b;
    return first->key != second->key ? (first->key > second->key) - (first->key < second->key)
                                     : (first->row > second->row) - (first->row < second->row);
}

/* Deals cells to the rows in their order, in proportion to `shares`. */
static void deal(const Ranked *rows, size_t count, const double *shares, guint32 cell_count,
                 guint column, VeilMatrix places)
{
    double total = 0;
    for (guint32 cell = 0; cell < cell_count; cell++)
        total += shares[cell];
    guint32 cell = 0;
    double below = 0;
    for (size_t i = 0; i < count; i++) {
        const double point = total * ((double)i + 0.5) / (double)count;
        while (cell + 1 < cell_count && below + shares[cell] < point)
            below += shares[cell++];
        const double fraction = shares[cell] > 0 ? (point - below) / shares[cell] : 0;
        veil_matrix_row(places, rows[i].row)[column] = (float)(cell + CLAMP(fraction, 0, 0.99));
    }
}

/* `next` is the column's first latent. Returns the next column's. */
static size_t place_column(const VeilLatents *latents, size_t next, VeilMatrix hidden,
                           const VeilRandom *random, Ranked *rows, VeilMatrix places)
{
    const guint column = veil_latents_get(latents, next)->column;
    const VeilMargin *margin = &latents->margins[column];
    g_autofree double *shares = g_new0(double, margin->cell_count + 1);
    memcpy(shares, margin->shares, margin->cell_count * sizeof *shares);
    size_t undecided = hidden.rows;
    for (guint32 row = 0; row < hidden.rows; row++)
        rows[row].row = row;
    for (; next < latents->list->len && veil_latents_get(latents, next)->column == column; next++) {
        const VeilLatent *latent = veil_latents_get(latents, next);
        for (size_t i = 0; i < undecided; i++)
            rows[i].key = veil_matrix_row(hidden, rows[i].row)[next];
        qsort(rows, undecided, sizeof *rows, compare_ranked);
        if (latent->is_order)
            continue;
        shares[latent->cell] = 0;
        for (size_t taken = (size_t)round(latent->share * (double)undecided); taken > 0; taken--)
            veil_matrix_row(places, rows[--undecided].row)[column] = (float)latent->cell;
    }
    if (!margin->is_ordered) {
        for (size_t i = 0; i < undecided; i++)
            rows[i].key = (float)veil_random_uniform_at(random, rows[i].row, column);
        qsort(rows, undecided, sizeof *rows, compare_ranked);
    }
    deal(rows, undecided, shares, margin->cell_count, column, places);
    return next;
}

gboolean veil_latents_place(const VeilLatents *latents, VeilMatrix hidden, const VeilRandom *random,
                            VeilMatrix places, VeilJob *job, GError **error)
{
    g_autofree Ranked *rows = g_new0(Ranked, hidden.rows + 1);
    for (size_t next = 0; next < latents->list->len;) {
        if (!veil_job_check(job, error))
            return FALSE;
        next = place_column(latents, next, hidden, random, rows, places);
    }
    return TRUE;
}

VeilMatrix veil_latents_score(const VeilLatents *latents, VeilMatrix places)
{
    const VeilMatrix scores = veil_matrix_new(places.rows, latents->list->len);
    for (size_t row = 0; row < scores.rows; row++) {
        for (size_t i = 0; i < scores.columns; i++) {
            const VeilLatent *latent = veil_latents_get(latents, i);
            veil_matrix_row(scores, row)[i] =
                latent->scores[(size_t)veil_matrix_row(places, row)[latent->column]];
        }
    }
    return scores;
}
