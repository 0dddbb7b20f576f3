#include "base/i18n.h"
#include "base/number.h"
#include "evaluate/vector-scores.h"
#include "generate/scoreboard.h"

#include <math.h>

/* With fewer graphs, the spread over draws says too little to call anything. */
#define FEWEST_TO_CALL 5
/* A set is said to copy when its novelty is below this part of the reference's own. */
#define FAIR_NOVELTY 0.75

static const struct {
    const char *name;
    const char *title;
} later_columns[VEIL_SCOREBOARD_COLUMN_COUNT - VEIL_TRAIT_COUNT] = {
    {"random_gnn_mmd_rbf", N_("Random GNN MMD RBF")},
    {"random_gnn_f1_pr", N_("Random GNN F1 PR")},
    {"pretrained_gnn_mmd_rbf", N_("Pretrained GNN MMD RBF")},
    {"pretrained_gnn_f1_pr", N_("Pretrained GNN F1 PR")},
    {"novelty", N_("Novelty")},
    {"uniqueness", N_("Uniqueness")},
};

char *veil_sample_set_label(const VeilSampleSet *set)
{
    g_autofree char *name = g_utf8_make_valid(set->name, -1);
    return set->generator != NULL && g_str_equal(set->generator->name, "genstat")
               ? g_strdup_printf(_("%s (reimplementation)"), name)
               : g_steal_pointer(&name);
}

const char *veil_scoreboard_column_name(guint column)
{
    return column < VEIL_TRAIT_COUNT ? veil_trait_name(column)
                                     : later_columns[column - VEIL_TRAIT_COUNT].name;
}

const char *veil_scoreboard_column_title(guint column)
{
    return column < VEIL_TRAIT_COUNT ? veil_trait_title(column)
                                     : _(later_columns[column - VEIL_TRAIT_COUNT].title);
}

char *veil_scoreboard_show_score(const VeilScoreboardRow *row, guint column)
{
    const VeilSpread score = row->scores[column];
    if (column >= VEIL_COLUMN_NOVELTY || isnan(score.mean))
        return g_strdup(veil_number_show_percent(score.mean, 0).text);
    if (!(score.sd > 0))
        return g_strdup(veil_number_show(score.mean, 3).text);
    /* Two digits of the larger, and as many places for the other. */
    const int decimals = CLAMP(1 - (int)floor(log10(fmax(fabs(score.mean), score.sd))), 2, 9);
    return g_strdup_printf("%s ± %s", veil_number_show_fixed(score.mean, decimals).text,
                           veil_number_show_fixed(score.sd, decimals).text);
}

static void begin_sentence(GString *text)
{
    if (text->len > 0)
        g_string_append_c(text, ' ');
}

static gboolean is_clearly_lower(const VeilScoreboardRow *row, const VeilScoreboardRow *other,
                                 VeilTrait trait)
{
    const VeilSpread a = row->scores[trait];
    const VeilSpread b = other->scores[trait];
    return b.mean - a.mean > 2 * hypot(a.sd, b.sd) + 1e-9;
}

static guint count_clear_wins(const VeilScoreboardRow *row, const VeilScoreboardRow *other)
{
    guint wins = 0;
    for (VeilTrait trait = 0; trait < VEIL_TRAIT_COUNT; trait++)
        wins += is_clearly_lower(row, other, trait);
    return wins;
}

/* Clear wins less clear losses. */
static int find_lead(const VeilScoreboardRow *row, const VeilScoreboardRow *other)
{
    return (int)count_clear_wins(row, other) - (int)count_clear_wins(other, row);
}

/* The row that leads the others most in all, leaving out `except`. */
static const VeilScoreboardRow *find_best(const VeilScoreboard *board,
                                          const VeilScoreboardRow *except)
{
    const VeilScoreboardRow *best = NULL;
    int most = G_MININT;
    for (guint i = 0; i < board->row_count; i++) {
        int lead = 0;
        for (guint other = 0; other < board->row_count; other++)
            lead += find_lead(&board->rows[i], &board->rows[other]);
        if (&board->rows[i] != except && lead > most) {
            most = lead;
            best = &board->rows[i];
        }
    }
    return best;
}

static void append_ranking(const VeilScoreboardRow *best, const VeilScoreboardRow *next,
                           GString *text)
{
    if (find_lead(best, next) <= 0)
        g_string_append_printf(text, _("Between %s and %s it is too close to call."), best->label,
                               next->label);
    else
        g_string_append_printf(text,
                               _("%s comes closest to the reference: it is clearly ahead of %s on "
                                 "%u of the five MMDs, and clearly behind on %u."),
                               best->label, next->label, count_clear_wins(best, next),
                               count_clear_wins(next, best));
}

static void append_against_floor(const VeilScoreboard *board, const VeilScoreboardRow *row,
                                 GString *text)
{
    const guint losses = count_clear_wins(&board->floor, row);
    begin_sentence(text);
    if (losses > 0)
        g_string_append_printf(
            text,
            _("%s is clearly further from the reference than real graphs on %u of the five "
              "MMDs."),
            row->label, losses);
    else if (count_clear_wins(row, &board->floor) > 0)
        g_string_append_printf(text,
                               _("%s scores below the floor, so check that it was not made from "
                                 "the reference itself."),
                               row->label);
    else
        g_string_append_printf(
            text, _("Between %s and real graphs it is too close to call on all five MMDs."),
            row->label);
}

static void append_copying(const VeilScoreboard *board, const VeilScoreboardRow *row, GString *text)
{
    const double novelty = row->scores[VEIL_COLUMN_NOVELTY].mean;
    const double fair = board->floor.scores[VEIL_COLUMN_NOVELTY].mean;
    if (!(novelty < FAIR_NOVELTY * fair))
        return;
    begin_sentence(text);
    g_string_append_printf(text,
                           _("Of the samples of %s, %s copy a training graph, against %s of the "
                             "reference; MMD does not penalise copying."),
                           row->label, veil_number_show_percent(1 - novelty, 0).text,
                           veil_number_show_percent(1 - fair, 0).text);
}

char *veil_scoreboard_summarise(const VeilScoreboard *board)
{
    const VeilScoreboardRow *best = find_best(board, NULL);
    if (best == NULL)
        return g_strdup(_("There are no samples to score yet."));
    GString *text = g_string_new(NULL);
    if (board->count < FEWEST_TO_CALL) {
        g_string_append(text, _("With so few graphs it is too close to call."));
    } else {
        const VeilScoreboardRow *next = find_best(board, best);
        if (next != NULL)
            append_ranking(best, next, text);
        append_against_floor(board, best, text);
    }
    for (guint i = 0; i < board->row_count; i++)
        append_copying(board, &board->rows[i], text);
    return g_string_free(text, FALSE);
}

static const char *explain_floor(VeilFloorKind kind)
{
    if (kind == VEIL_FLOOR_TRAINING)
        return _("The floor is what as many training graphs score; its novelty and uniqueness are "
                 "the reference’s own.");
    if (kind == VEIL_FLOOR_HALVES)
        return _("Without the training graphs, novelty is unknown and the floor compares random "
                 "halves of the reference; being smaller, they score about twice as high as real "
                 "graphs at the full count would.");
    return _("There is no floor, because the reference is a single graph and the training graphs "
             "are unknown.");
}

static gboolean has_gap(const VeilScoreboard *board, guint column)
{
    for (guint i = 0; board->has_column[column] && i <= board->row_count; i++)
        if (isnan(veil_scoreboard_row(board, i)->scores[column].mean))
            return TRUE;
    return FALSE;
}

static void explain_gnn(const VeilScoreboard *board, GString *text)
{
    begin_sentence(text);
    g_string_append_printf(
        text,
        _("The graph network (GNN) scores are over %u draws of at most %u graphs; for F1 PR, "
          "higher is closer. The bandwidth of MMD RBF comes from distances within the reference "
          "alone, so it cannot be compared with published figures."),
        board->gnn_draws, VEIL_MAX_SCORED_VECTORS);
    if (has_gap(board, VEIL_COLUMN_RANDOM_MMD_RBF) ||
        has_gap(board, VEIL_COLUMN_PRETRAINED_MMD_RBF))
        g_string_append_printf(text, " %s", _("MMD RBF needs reference graphs that differ."));
    if (has_gap(board, VEIL_COLUMN_RANDOM_F1_PR) || has_gap(board, VEIL_COLUMN_PRETRAINED_F1_PR)) {
        begin_sentence(text);
        g_string_append_printf(text, _("F1 PR needs at least %u graphs on each side."),
                               VEIL_SCORED_NEIGHBOURS + 1);
    }
}

char *veil_scoreboard_explain(const VeilScoreboard *board)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(
        text,
        ngettext("Each squared maximum mean discrepancy (MMD; lower is closer) is the mean of %u "
                 "draws of %s graph, ± the standard deviation over draws with replacement.",
                 "Each squared maximum mean discrepancy (MMD; lower is closer) is the mean of %u "
                 "draws of %s graphs, ± the standard deviation over draws with replacement.",
                 board->count),
        board->draws, veil_number_show_count(board->count).text);
    g_string_append_printf(text, " %s", explain_floor(board->floor_kind));
    if (board->has_column[VEIL_COLUMN_RANDOM_MMD_RBF] ||
        board->has_column[VEIL_COLUMN_PRETRAINED_MMD_RBF])
        explain_gnn(board, text);
    return g_string_free(text, FALSE);
}
