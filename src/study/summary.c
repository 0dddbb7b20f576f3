/* What a study's results show, in words. */
#include "base/i18n.h"
#include "base/number.h"
#include "methods/list.h"
#include "study/rates.h"

#include <math.h>

/* Privacy that costs less than this is called affordable. */
static const double affordable_loss = 0.02;

typedef struct {
    const VeilStudy *study;
    VeilScore score;
    gboolean skips_void; /* results whose guarantee protects nothing must not be recommended */
} Reading;

char *veil_study_point_title(const VeilStudyPoint *point)
{
    if (isinf(point->epsilon))
        /* Translators: a method, such as "gcn". */
        return g_strdup_printf(_("%s without privacy"), point->label);
    /* Translators: a method, such as "gcn", and a number. */
    return g_strdup_printf(_("%s at ε = %s"), point->label, veil_number_spell(point->epsilon).text);
}

const char *veil_study_notice(void)
{
    return _("This is a study, for the data holder only: its results are exact and not private. "
             "Each ε is what one such run would cost.");
}

const char *veil_study_rewiring_notice(const VeilCohort *cohort, const VeilStudySettings *settings)
{
    if (cohort->is_synthetic || settings->homophilies.count == 0)
        return NULL;
    return _("Rewiring reads every outcome, so new patients would not get these scores.");
}

static double get_mean(const Reading *reading, const VeilStudyPoint *point)
{
    return point->scores[reading->score].mean;
}

static VeilNumberText show_score(const Reading *reading, double value)
{
    return !veil_scores[reading->score].is_share ? veil_number_show(value, 3)
                                                 : veil_number_show_percent(value, 1);
}

/* The spread over repeats, but no less than the luck of the draw among so few test patients. */
static double get_variance(const Reading *reading, const VeilStudyPoint *point)
{
    const VeilSpread spread = point->scores[reading->score];
    const double tested = (double)reading->study->test_count * MIN(point->repeats_done, 5);
    return fmax(spread.sd * spread.sd / point->repeats_done,
                spread.mean * (1 - spread.mean) / tested);
}

static gboolean beats_guessing(const Reading *reading, const VeilStudyPoint *point)
{
    return get_mean(reading, point) - reading->study->guessing[reading->score] >
           2 * sqrt(get_variance(reading, point));
}

static gboolean beats(const Reading *reading, const VeilStudyPoint *a, const VeilStudyPoint *b)
{
    return get_mean(reading, a) - get_mean(reading, b) >
           2 * sqrt(get_variance(reading, a) + get_variance(reading, b));
}

/* The best finished point at `epsilon`, other than `except` but at its k; NULL if there is none. */
static const VeilStudyPoint *find_best(const Reading *reading, double epsilon,
                                       const VeilStudyPoint *except)
{
    const VeilStudyPoint *best = NULL;
    for (guint i = 0; i < reading->study->point_count; i++) {
        const VeilStudyPoint *point = &reading->study->points[i];
        if (point->epsilon != epsilon || point == except ||
            (except != NULL && point->k != except->k) || isnan(get_mean(reading, point)) ||
            (reading->skips_void && veil_study_point_is_void(point)))
            continue;
        if (best == NULL || get_mean(reading, point) > get_mean(reading, best))
            best = point;
    }
    return best;
}

/* The winner at the smallest epsilon where privacy is affordable, or else at the largest. */
static const VeilStudyPoint *find_focus(const Reading *reading, const VeilStudyPoint *open)
{
    const VeilNumberList *epsilons = &reading->study->settings.epsilons;
    const VeilStudyPoint *affordable = NULL;
    const VeilStudyPoint *loosest = NULL;
    for (guint i = 0; i < epsilons->count; i++) {
        const VeilStudyPoint *best = find_best(reading, epsilons->values[i], NULL);
        if (best == NULL || isinf(best->epsilon))
            continue;
        if (loosest == NULL || best->epsilon > loosest->epsilon)
            loosest = best;
        if (open != NULL && get_mean(reading, best) >= get_mean(reading, open) - affordable_loss &&
            beats_guessing(reading, best) &&
            (affordable == NULL || best->epsilon < affordable->epsilon))
            affordable = best;
    }
    return affordable != NULL ? affordable : loosest;
}

/* The largest epsilon below `limit` up to which nothing beats guessing; 0 if there is none. */
static double find_useless_epsilon(const Reading *reading, double limit)
{
    const VeilStudy *study = reading->study;
    double useless = 0;
    for (guint i = 0; i < study->point_count; i++) {
        const VeilStudyPoint *point = &study->points[i];
        if (!isnan(get_mean(reading, point)) && !veil_study_point_is_void(point) &&
            beats_guessing(reading, point))
            limit = fmin(limit, point->epsilon);
    }
    for (guint i = 0; i < study->point_count; i++) {
        const VeilStudyPoint *point = &study->points[i];
        if (!isnan(get_mean(reading, point)) && !veil_study_point_is_void(point) &&
            point->epsilon < limit)
            useless = fmax(useless, point->epsilon);
    }
    return useless;
}

static char *describe_winner(const Reading *reading, const VeilStudyPoint *best)
{
    const VeilNumberText epsilon = veil_number_show_upward(best->epsilon, 3);
    const VeilNumberText score = show_score(reading, get_mean(reading, best));
    const VeilStudyPoint *second = find_best(reading, best->epsilon, best);
    if (!beats_guessing(reading, best))
        return g_strdup_printf(
            _("At ε = %s the best result, %s for %s, is no better than guessing (%s)"),
            epsilon.text, score.text, best->label,
            show_score(reading, reading->study->guessing[reading->score]).text);
    if (second == NULL)
        return g_strdup_printf(_("At ε = %s, %s scores %s"), epsilon.text, best->label, score.text);
    const VeilNumberText second_score = show_score(reading, get_mean(reading, second));
    if (beats(reading, best, second))
        return g_strdup_printf(_("At ε = %s, %s (%s) is ahead of %s (%s)"), epsilon.text,
                               best->label, score.text, second->label, second_score.text);
    return g_strdup_printf(_("At ε = %s, %s (%s) and %s (%s) are too close to call"), epsilon.text,
                           best->label, score.text, second->label, second_score.text);
}

/* Where one class is rare, a model can be right about most patients by missing that class. */
static void warn_of_misses(GString *sentence, const VeilStudy *study, const VeilStudyPoint *point)
{
    const VeilDecision decision = veil_decision_for_cohort(study->cohort);
    const VeilRates rates = veil_study_rate(study, (guint)(point - study->points), decision);
    if (!veil_rates_hide_misses(&rates))
        return;
    g_autofree char *positive = veil_cohort_name_class(study->cohort, decision.positive);
    g_string_append_c(sentence, ' ');
    /* Translators: a share, a method, a share, and a class such as "death = yes". */
    g_string_append_printf(
        sentence,
        _("The %s accuracy of %s hides that it finds only %s of patients with %s (sensitivity)."),
        veil_rate_show(rates.of[VEIL_RATE_ACCURACY].value).text, point->label,
        veil_rate_show(rates.of[VEIL_RATE_SENSITIVITY].value).text, positive);
}

/* Takes `sentence`, which is about `point`. */
static char *end_sentence(GString *sentence, const VeilStudy *study, const VeilStudyPoint *point)
{
    if (veil_study_point_is_void(point))
        g_string_append(sentence, _("; but on this graph that ε protects nothing"));
    else if (isfinite(point->epsilon) && point->method->trains_as != NULL)
        /* Translators: a method that trains without the graph, and reads it to predict. */
        g_string_append_printf(sentence, _(". The ε of %s does not cover its predictions"),
                               point->method->name);
    g_string_append_c(sentence, '.');
    warn_of_misses(sentence, study, point);
    return g_string_free(sentence, FALSE);
}

/* ---- Studies that vary homophily: results are compared only on the same graph ---- */

static gboolean ignores_graph(const VeilStudyPoint *point)
{
    return point->method == veil_method_find("mlp");
}

/* The finished result without a graph that `point` should be held against, or NULL. */
static const VeilStudyPoint *find_baseline(const Reading *reading, const VeilStudyPoint *point)
{
    for (guint i = 0; i < reading->study->point_count; i++) {
        const VeilStudyPoint *other = &reading->study->points[i];
        if (ignores_graph(other) && !ignores_graph(point) && other->epsilon == point->epsilon &&
            other->k == point->k && other->target_homophily == point->target_homophily &&
            !isnan(get_mean(reading, other)))
            return other;
    }
    return NULL;
}

/* The finished result at the lowest (-1) or highest (1) homophily on the curve of `point`. */
static const VeilStudyPoint *find_end(const Reading *reading, const VeilStudyPoint *point, int side)
{
    for (guint i = 0; i < reading->study->point_count; i++) {
        const VeilStudyPoint *other = &reading->study->points[i];
        if (other->family == point->family && other->epsilon == point->epsilon &&
            !isnan(get_mean(reading, other)) &&
            side * (other->target_homophily - point->target_homophily) > 0)
            point = other;
    }
    return point;
}

/* A graph method is preferred, then a guarantee that holds, then one that the graph helps. */
static int rank_for_telling(const Reading *reading, const VeilStudyPoint *point)
{
    const VeilStudyPoint *baseline = find_baseline(reading, point);
    const gboolean is_helped =
        baseline != NULL ? beats(reading, point, baseline) : beats_guessing(reading, point);
    return 8 * !ignores_graph(point) + 4 * !veil_study_point_is_void(point) +
           2 * (isfinite(point->epsilon) != 0) + is_helped;
}

/* Of the curves' high ends: the best at the smallest epsilon where the graph helps, or else at the
 * largest. */
static const VeilStudyPoint *find_leader(const Reading *reading)
{
    const VeilStudyPoint *leader = NULL;
    int best_rank = -1;
    for (guint i = 0; i < reading->study->point_count; i++) {
        const VeilStudyPoint *point = &reading->study->points[i];
        if (isnan(get_mean(reading, point)) || find_end(reading, point, 1) != point)
            continue;
        const int rank = rank_for_telling(reading, point);
        const gboolean is_helped = rank % 2 == 1;
        if (leader == NULL || rank > best_rank ||
            (rank == best_rank && (point->epsilon == leader->epsilon
                                       ? get_mean(reading, point) > get_mean(reading, leader)
                                       : (point->epsilon < leader->epsilon) == is_helped))) {
            leader = point;
            best_rank = rank;
        }
    }
    return leader;
}

/* Such as "97.0% at homophily 0.9, ahead of no graph (82.0%)". */
static char *describe_standing(const Reading *reading, const VeilStudyPoint *point)
{
    const VeilStudyPoint *baseline = find_baseline(reading, point);
    const VeilNumberText score = show_score(reading, get_mean(reading, point));
    const VeilNumberText homophily = veil_number_show(point->target_homophily, 3);
    if (!beats_guessing(reading, point))
        return g_strdup_printf(_("%s at homophily %s, no better than guessing"), score.text,
                               homophily.text);
    if (baseline == NULL)
        return g_strdup_printf(_("%s at homophily %s"), score.text, homophily.text);
    const VeilNumberText plain = show_score(reading, get_mean(reading, baseline));
    return g_strdup_printf(beats(reading, point, baseline)
                               ? _("%s at homophily %s, ahead of no graph (%s)")
                           : beats(reading, baseline, point)
                               ? _("%s at homophily %s, behind no graph (%s)")
                               : _("%s at homophily %s, too close to call against no graph (%s)"),
                           score.text, homophily.text, plain.text);
}

/* The other curve at the leader's epsilon that clearly falls furthest, by its high end; or NULL. */
static const VeilStudyPoint *find_steepest(const Reading *reading, const VeilStudyPoint *leader)
{
    const VeilStudyPoint *steepest = NULL;
    double furthest = 0;
    for (guint i = 0; i < reading->study->point_count; i++) {
        const VeilStudyPoint *high = &reading->study->points[i];
        if (high == leader || high->epsilon != leader->epsilon ||
            high->target_homophily != leader->target_homophily)
            continue;
        const VeilStudyPoint *low = find_end(reading, high, -1);
        const double fall = get_mean(reading, high) - get_mean(reading, low);
        if (fall > furthest && beats(reading, high, low)) {
            furthest = fall;
            steepest = high;
        }
    }
    return steepest;
}

static char *summarise_homophily(const Reading *reading)
{
    const VeilStudyPoint *leader = find_leader(reading);
    if (leader == NULL)
        return g_strdup(_("No run has finished yet."));
    GString *sentence = g_string_new(NULL);
    g_autofree char *high = describe_standing(reading, leader);
    /* Translators: the last %s is such as "97.0% at homophily 0.9". Clauses follow. */
    g_string_printf(sentence, _("At ε = %s, %s scores %s"),
                    veil_number_show_upward(leader->epsilon, 3).text, leader->family_label, high);
    if (find_end(reading, leader, -1) != leader) {
        g_autofree char *low = describe_standing(reading, find_end(reading, leader, -1));
        g_string_append_printf(sentence, _(", and %s"), low);
    }
    const VeilStudyPoint *steepest = find_steepest(reading, leader);
    if (steepest != NULL)
        g_string_append_printf(
            sentence, _("; %s falls from %s to %s"), steepest->family_label,
            show_score(reading, get_mean(reading, steepest)).text,
            show_score(reading, get_mean(reading, find_end(reading, steepest, -1))).text);
    return end_sentence(sentence, reading->study, leader);
}

/* Results whose guarantee is void are read too, from here on, if there are no others. */
static const VeilStudyPoint *settle_focus(Reading *reading, const VeilStudyPoint *open)
{
    const VeilStudyPoint *focus = find_focus(reading, open);
    if (focus == NULL) {
        reading->skips_void = FALSE;
        focus = find_focus(reading, open);
    }
    return focus != NULL ? focus : open;
}

const VeilStudyPoint *veil_study_find_focus(const VeilStudy *study, VeilScore score)
{
    Reading reading = {study, score, TRUE};
    if (veil_study_varies_homophily(&study->settings))
        return find_leader(&reading);
    return settle_focus(&reading, find_best(&reading, INFINITY, NULL));
}

char *veil_study_summarise(const VeilStudy *study, VeilScore score)
{
    Reading reading = {study, score, TRUE};
    if (veil_study_varies_homophily(&study->settings))
        return summarise_homophily(&reading);
    const VeilStudyPoint *open = find_best(&reading, INFINITY, NULL);
    const VeilStudyPoint *focus = settle_focus(&reading, open);
    if (focus == NULL)
        return g_strdup(_("No run has finished yet."));

    g_autofree char *winner = describe_winner(&reading, focus);
    GString *sentence = g_string_new(winner);
    /* Translators: these clauses continue a sentence about the best result. */
    if (open != NULL && open != focus)
        g_string_append_printf(sentence, _("; the best without privacy is %s"),
                               show_score(&reading, get_mean(&reading, open)).text);
    const double useless = find_useless_epsilon(&reading, focus->epsilon);
    if (useless > 0 && beats_guessing(&reading, focus))
        g_string_append_printf(sentence, _("; at ε = %s the results are no better than guessing"),
                               veil_number_show(useless, 3).text);
    return end_sentence(sentence, study, focus);
}
