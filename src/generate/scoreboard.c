#include "generate/scoreboard.h"

#include "base/i18n.h"
#include "evaluate/contrastive-training.h"
#include "evaluate/vector-scores.h"

#include <math.h>

#define DRAWS 20
#define GNN_DRAWS 10

/* Comparisons of one row: all its graphs, then draws without replacement, then draws with. */
enum {
    WHOLE,
    FIRST_DRAW,
    FIRST_RESAMPLE = FIRST_DRAW + DRAWS,
    COMPARISONS = FIRST_RESAMPLE + DRAWS
};

typedef struct {
    VeilScoreboard *board;
    GPtrArray *reference;
    const VeilRandom *random;
    VeilJob *job;
} Scoring;

static VeilSpread spread_of(const double *values, size_t count)
{
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i];
    mean /= (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    /* Draws of the same graphs in another order differ by rounding alone. */
    const double sd = sqrt(squares / (double)(count - 1));
    return (VeilSpread){mean, sd < 1e-9 ? 0 : sd};
}

static VeilSpread spread_of_draws(const VeilMmd *mmds, VeilTrait trait)
{
    double values[DRAWS];
    for (size_t i = 0; i < DRAWS; i++)
        values[i] = mmds[i].of[trait];
    return spread_of(values, DRAWS);
}

/* The reference comes first among the weights, and the `pool` of samples after it. */
static void weigh_samples(double *weights, guint reference, guint pool, guint count,
                          VeilRandom *random)
{
    for (size_t i = 0; i < (size_t)reference * COMPARISONS; i++)
        weights[i] = 1.0 / reference;
    double *samples = weights + (size_t)reference * COMPARISONS;
    for (size_t i = 0; i < pool; i++)
        samples[i * COMPARISONS + WHOLE] = -1.0 / pool;
    for (size_t draw = 0; draw < DRAWS; draw++) {
        g_autofree guint32 *order = veil_random_permutation(random, pool);
        for (size_t i = 0; i < count; i++) {
            const size_t again = veil_random_below(random, pool);
            samples[(size_t)order[i] * COMPARISONS + FIRST_DRAW + draw] = -1.0 / count;
            samples[again * COMPARISONS + FIRST_RESAMPLE + draw] -= 1.0 / count;
        }
    }
}

/* Every split is a fresh draw, so the same splits give the mean and the spread. */
static void weigh_halves(double *weights, guint size, guint count, VeilRandom *random)
{
    for (size_t draw = 0; draw < DRAWS; draw++) {
        g_autofree guint32 *order = veil_random_permutation(random, size);
        for (size_t i = 0; i < size; i++) {
            double *own = weights + (size_t)order[i] * COMPARISONS + draw;
            own[FIRST_DRAW] = own[FIRST_RESAMPLE] = i < count ? -1.0 / count : 1.0 / (size - count);
        }
    }
}

/* A NULL `pool` means that the reference is split. */
static gboolean score_mmds(const Scoring *scoring, const GPtrArray *pool, VeilScoreboardRow *row,
                           GError **error)
{
    g_autoptr(GPtrArray) graphs = g_ptr_array_copy(scoring->reference, NULL, NULL);
    if (pool != NULL)
        g_ptr_array_extend(graphs, (GPtrArray *)pool, NULL, NULL);
    g_autofree double *weights = g_new0(double, (size_t)COMPARISONS * graphs->len);
    g_autoptr(VeilRandom) random = veil_random_new_child(scoring->random, "mmd", 0);
    if (pool != NULL)
        weigh_samples(weights, scoring->reference->len, pool->len, row->count, random);
    else
        weigh_halves(weights, graphs->len, row->count, random);
    VeilMmd mmds[COMPARISONS];
    if (!veil_mmd_weighted(graphs, weights, COMPARISONS, mmds, scoring->job, error))
        return FALSE;
    for (VeilTrait trait = 0; trait < VEIL_TRAIT_COUNT; trait++) {
        row->whole_mmd.of[trait] = pool != NULL ? mmds[WHOLE].of[trait] : NAN;
        row->scores[trait] = (VeilSpread){spread_of_draws(mmds + FIRST_DRAW, trait).mean,
                                          spread_of_draws(mmds + FIRST_RESAMPLE, trait).sd};
    }
    return TRUE;
}

static gboolean score_copies(const Scoring *scoring, const GPtrArray *pool, VeilScoreboardRow *row,
                             GError **error)
{
    const VeilScoreboard *board = scoring->board;
    row->twins = veil_find_twins(row->profiles, board->training, scoring->job, error);
    if (row->twins == NULL)
        return FALSE;
    if (board->training != NULL)
        row->scores[VEIL_COLUMN_NOVELTY].mean = veil_novelty(row->profiles, row->twins, pool);
    row->whole_uniqueness = veil_uniqueness(row->profiles, row->twins, pool);
    g_autoptr(VeilRandom) random = veil_random_new_child(scoring->random, "uniqueness", 0);
    double shares[DRAWS];
    for (size_t draw = 0; draw < DRAWS; draw++) {
        g_autoptr(GPtrArray) drawn = veil_profile_list_draw(pool, board->count, random);
        shares[draw] = veil_uniqueness(row->profiles, row->twins, drawn);
    }
    row->scores[VEIL_COLUMN_UNIQUENESS] = spread_of(shares, DRAWS);
    return TRUE;
}

/* What a row draws from; NULL for a floor that splits the reference. */
static GPtrArray *new_pool(const VeilScoreboard *board, const VeilScoreboardRow *row)
{
    const VeilProfiles *profiles = row == &board->floor ? board->training : row->profiles;
    return profiles != NULL ? veil_profiles_list_with_edges(profiles) : NULL;
}

static gboolean score_row(const Scoring *scoring, VeilScoreboardRow *row, GError **error)
{
    g_autoptr(GPtrArray) pool = new_pool(scoring->board, row);
    const gboolean is_floor = row == &scoring->board->floor;
    return score_copies(scoring, is_floor ? scoring->reference : pool, row, error) &&
           (row->count == 0 || score_mmds(scoring, pool, row, error));
}

static VeilScoreboardRow new_row(const VeilSampleSet *set, guint count)
{
    VeilScoreboardRow row = {
        .name = g_utf8_make_valid(set->name, -1),
        .label = veil_sample_set_label(set),
        .generator = set->generator,
        .profiles = veil_profiles_ref(set->profiles),
        .count = count,
        .kept = set->profiles->count - set->profiles->edgeless,
        .discarded = set->discarded + set->profiles->edgeless,
    };
    for (size_t column = 0; column < VEIL_SCOREBOARD_COLUMN_COUNT; column++)
        row.scores[column] = (VeilSpread){NAN, NAN};
    for (size_t trait = 0; trait < VEIL_TRAIT_COUNT; trait++)
        row.whole_mmd.of[trait] = NAN;
    return row;
}

static guint find_equal_count(const VeilScoreboardRequest *request)
{
    guint count = request->reference->count;
    if (request->training != NULL)
        count = MIN(count, request->training->count - request->training->edgeless);
    for (guint i = 0; i < request->set_count; i++) {
        const VeilProfiles *profiles = request->sets[i].profiles;
        count = MIN(count, profiles->count - profiles->edgeless);
    }
    return count;
}

static void lay_out_floor(VeilScoreboard *board)
{
    const guint size = board->reference->count;
    const VeilProfiles *training = board->training;
    board->floor_kind = training != NULL ? VEIL_FLOOR_TRAINING
                        : size > 1       ? VEIL_FLOOR_HALVES
                                         : VEIL_FLOOR_NONE;
    const VeilSampleSet real = {.name = _(VEIL_FLOOR_NAME), .profiles = board->reference};
    board->floor = new_row(&real, training != NULL ? board->count : MIN(board->count, size / 2));
    board->floor.discarded = training != NULL ? training->edgeless : 0;
    board->floor.kept = training != NULL ? training->count - training->edgeless : size;
}

static VeilScoreboard *new_empty_board(const VeilScoreboardRequest *request)
{
    VeilScoreboard *board = g_atomic_rc_box_new0(VeilScoreboard);
    board->reference = veil_profiles_ref(request->reference);
    board->training = request->training != NULL ? veil_profiles_ref(request->training) : NULL;
    board->count = find_equal_count(request);
    board->draws = DRAWS;
    board->gnn_draws = GNN_DRAWS;
    for (size_t column = 0; column < VEIL_SCOREBOARD_COLUMN_COUNT; column++)
        board->has_column[column] = column < VEIL_TRAIT_COUNT || column >= VEIL_COLUMN_NOVELTY;
    lay_out_floor(board);
    board->row_count = request->set_count;
    board->rows = g_new(VeilScoreboardRow, request->set_count);
    for (guint i = 0; i < request->set_count; i++)
        board->rows[i] = new_row(&request->sets[i], board->count);
    return board;
}

static VeilScoreboardRow *row_at(VeilScoreboard *board, guint index)
{
    return (VeilScoreboardRow *)veil_scoreboard_row(board, index);
}

typedef struct {
    const Scoring *scoring;
    const VeilGin *pretrained; /* NULL for a new random network in each draw */
    const GPtrArray *pool;
    guint count;
    double mmd_rbf[GNN_DRAWS];
    double f1_pr[GNN_DRAWS];
} GnnDraws;

static gboolean score_gnn_draw(VeilJob *job, size_t draw, gpointer data, GError **error)
{
    GnnDraws *draws = data;
    const GPtrArray *whole = draws->scoring->reference;
    g_autoptr(VeilRandom) random = veil_random_new_child(draws->scoring->random, "gnn", draw);
    g_autoptr(VeilGin) untrained =
        draws->pretrained == NULL ? veil_gin_new(VEIL_GIN_RANDOM, random) : NULL;
    const VeilGin *gin = draws->pretrained != NULL ? draws->pretrained : untrained;
    g_autoptr(GPtrArray) reference = veil_profile_list_draw(whole, whole->len, random);
    g_autoptr(GPtrArray) samples = draws->pool != NULL
                                       ? veil_profile_list_draw(draws->pool, draws->count, random)
                                       : g_ptr_array_new();
    while (samples->len < draws->count)
        g_ptr_array_add(samples, g_ptr_array_steal_index(reference, reference->len - 1));
    g_ptr_array_set_size(reference, (int)MIN(reference->len, VEIL_MAX_SCORED_VECTORS));

    g_auto(VeilMatrix) reference_vectors = {0};
    g_auto(VeilMatrix) sample_vectors = {0};
    if (!veil_gin_embed(gin, reference, &reference_vectors, job, error) ||
        !veil_gin_embed(gin, samples, &sample_vectors, job, error))
        return FALSE;
    const VeilVectorScores scores = veil_score_vectors(reference_vectors, sample_vectors);
    draws->mmd_rbf[draw] = scores.mmd_rbf;
    draws->f1_pr[draw] = scores.f1_pr;
    veil_job_advance(job, 1.0 / GNN_DRAWS);
    return TRUE;
}

static gboolean score_gnn(const Scoring *scoring, const VeilGin *pretrained, GError **error)
{
    VeilScoreboard *board = scoring->board;
    const guint column =
        pretrained != NULL ? VEIL_COLUMN_PRETRAINED_MMD_RBF : VEIL_COLUMN_RANDOM_MMD_RBF;
    board->has_column[column] = board->has_column[column + 1] = TRUE;
    veil_job_begin_stage(scoring->job, _("Comparing graphs through a network"),
                         board->row_count + 1);
    for (guint i = 0; i <= board->row_count; i++) {
        VeilScoreboardRow *row = row_at(board, i);
        if (row->count == 0)
            continue;
        g_autoptr(GPtrArray) pool = new_pool(board, row);
        GnnDraws draws = {.scoring = scoring,
                          .pretrained = pretrained,
                          .pool = pool,
                          .count = MIN(row->count, VEIL_MAX_SCORED_VECTORS)};
        if (!veil_job_for_each(scoring->job, GNN_DRAWS, score_gnn_draw, &draws, error))
            return FALSE;
        row->scores[column] = spread_of(draws.mmd_rbf, GNN_DRAWS);
        row->scores[column + 1] = spread_of(draws.f1_pr, GNN_DRAWS);
    }
    return TRUE;
}

static gboolean score_pretrained_gnn(const Scoring *scoring, GError **error)
{
    g_autoptr(VeilRandom) random = veil_random_new_child(scoring->random, "pretraining", 0);
    g_autoptr(VeilGin) gin =
        veil_gin_new_pretrained(scoring->reference, random, scoring->job, error);
    return gin != NULL && score_gnn(scoring, gin, error);
}

VeilScoreboard *veil_scoreboard_new(const VeilScoreboardRequest *request, VeilJob *job,
                                    GError **error)
{
    g_autoptr(VeilScoreboard) board = new_empty_board(request);
    g_autoptr(GPtrArray) reference = veil_profiles_list_all(request->reference);
    g_autoptr(VeilRandom) random = veil_random_new(request->seed);
    const Scoring scoring = {board, reference, random, job};
    veil_job_begin_stage(job, _("Comparing graphs"), board->row_count + 1);
    for (guint i = 0; i <= board->row_count; i++)
        if (!score_row(&scoring, row_at(board, i), error))
            return NULL;
    if ((request->random_gnn && !score_gnn(&scoring, NULL, error)) ||
        (request->pretrained_gnn && !score_pretrained_gnn(&scoring, error)))
        return NULL;
    return g_steal_pointer(&board);
}

static void clear(VeilScoreboard *board)
{
    for (guint i = 0; i <= board->row_count; i++) {
        VeilScoreboardRow *row = row_at(board, i);
        g_free(row->name);
        g_free(row->label);
        g_free(row->twins);
        veil_profiles_unref(row->profiles);
    }
    g_free(board->rows);
    veil_profiles_unref(board->reference);
    veil_profiles_unref(board->training);
}

VEIL_DEFINE_SHARED(VeilScoreboard, veil_scoreboard, clear)
