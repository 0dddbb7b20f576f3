/* What a study's results show, in words. */
#include "base/i18n.h"
#include "base/number.h"
#include "methods/list.h"
#include "study/rates.h"

#include <math.h>

/* Privacy that costs less than this is called affordable. */
static const double affordable_loss = 0.02;
/* Homophily is near chance below this share of the way from there to 1. */
static const double weak_homophily = 0.25;

typedef struct {
    const VeilStudy *study;
    VeilScore score;
    gboolean skips_void; /* results whose guarantee protects nothing must not be recommended */
    VeilUnit unit; /* epsilons of different units cannot be compared, so one is read at a time */
} Reading;

char *veil_study_point_title(const VeilStudyPoint *point)
{
    if (isinf(point->epsilon))
        /* Translators: a method, such as "gcn". */
        return g_strdup_printf(_("%s without privacy"), point->label);
    /* Translators: a method, such as "gcn", and a number. */
    return g_strdup_printf(_("%s at ε = %s"), point->label, veil_number_spell(point->epsilon).text);
}

const char *veil_study_point_name_unit(const VeilStudyPoint *point)
{
    const gboolean is_per_row = point->method->unit == VEIL_UNIT_PATIENT &&
                                (point->guarantee.caveats & VEIL_CAVEAT_REPEATED_PATIENTS) != 0;
    return is_per_row ? _("row") : veil_unit_title(point->method->unit);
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

static gboolean aims_low(const Reading *reading)
{
    return veil_scores[reading->score].aim == VEIL_AIM_LOW;
}

/* By how much `point` is better than the score `other`. */
static double get_lead(const Reading *reading, const VeilStudyPoint *point, double other)
{
    return (aims_low(reading) ? -1 : 1) * (get_mean(reading, point) - other);
}

static gboolean is_better(const Reading *reading, const VeilStudyPoint *a, const VeilStudyPoint *b)
{
    return get_lead(reading, a, get_mean(reading, b)) > 0;
}

/* Brier's squared errors move about half as far as hits and misses do. */
static double get_scale(const Reading *reading)
{
    return aims_low(reading) ? 0.5 : 1;
}

static VeilNumberText show_score(const Reading *reading, double value)
{
    return !veil_scores[reading->score].is_share ? veil_number_show(value, 3)
                                                 : veil_number_show_percent(value, 1);
}

/* Such as "1 per node". */
static char *show_epsilon(const VeilStudyPoint *point)
{
    const VeilNumberText epsilon = veil_number_show_upward(point->epsilon, 3);
    return isinf(point->epsilon)
               ? g_strdup(epsilon.text)
               : g_strdup_printf(_("%s per %s"), epsilon.text, veil_study_point_name_unit(point));
}

/* The spread over repeats, but no less than the luck of the draw among so few test patients. */
static double get_variance(const Reading *reading, const VeilStudyPoint *point)
{
    const VeilSpread spread = point->scores[reading->score];
    const double tested = (double)reading->study->test_count * MIN(point->repeats_done, 5);
    return fmax(spread.sd * spread.sd / point->repeats_done,
                pow(get_scale(reading), 2) * spread.mean * (1 - spread.mean) / tested);
}

static gboolean beats_guessing(const Reading *reading, const VeilStudyPoint *point)
{
    return get_lead(reading, point, reading->study->guessing[reading->score]) >
           2 * sqrt(get_variance(reading, point));
}

static gboolean beats(const Reading *reading, const VeilStudyPoint *a, const VeilStudyPoint *b)
{
    return get_lead(reading, a, get_mean(reading, b)) >
           2 * sqrt(get_variance(reading, a) + get_variance(reading, b));
}

/* Without privacy there is no unit, so any reading takes those results. */
static gboolean is_read(const Reading *reading, const VeilStudyPoint *point)
{
    return !isnan(get_mean(reading, point)) &&
           (isinf(point->epsilon) || point->method->unit == reading->unit) &&
           !(reading->skips_void && veil_study_point_is_void(point));
}

/* The best finished point at `epsilon`, other than `except` but at its k; NULL if there is none. */
static const VeilStudyPoint *find_best(const Reading *reading, double epsilon,
                                       const VeilStudyPoint *except)
{
    const VeilStudyPoint *best = NULL;
    for (guint i = 0; i < reading->study->point_count; i++) {
        const VeilStudyPoint *point = &reading->study->points[i];
        if (point->epsilon != epsilon || point == except ||
            (except != NULL && point->k != except->k) || !is_read(reading, point))
            continue;
        if (best == NULL || is_better(reading, point, best))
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
        if (open != NULL &&
            get_lead(reading, best, get_mean(reading, open)) >=
                -affordable_loss * get_scale(reading) &&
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
        if (is_read(reading, point) && beats_guessing(reading, point))
            limit = fmin(limit, point->epsilon);
    }
    for (guint i = 0; i < study->point_count; i++) {
        const VeilStudyPoint *point = &study->points[i];
        if (is_read(reading, point) && point->epsilon < limit)
            useless = fmax(useless, point->epsilon);
    }
    return useless;
}

static char *describe_winner(const Reading *reading, const VeilStudyPoint *best)
{
    g_autofree char *epsilon = show_epsilon(best);
    const VeilNumberText score = show_score(reading, get_mean(reading, best));
    const VeilStudyPoint *second = find_best(reading, best->epsilon, best);
    if (!beats_guessing(reading, best))
        return g_strdup_printf(
            _("At ε = %s the best result, %s for %s, is not clearly better than guessing (%s)"),
            epsilon, score.text, best->label,
            show_score(reading, reading->study->guessing[reading->score]).text);
    if (second == NULL)
        return g_strdup_printf(_("At ε = %s, %s scores %s"), epsilon, best->label, score.text);
    const VeilNumberText second_score = show_score(reading, get_mean(reading, second));
    if (beats(reading, best, second))
        return g_strdup_printf(_("At ε = %s, %s (%s) is ahead of %s (%s)"), epsilon, best->label,
                               score.text, second->label, second_score.text);
    return g_strdup_printf(_("At ε = %s, %s (%s) and %s (%s) are too close to call"), epsilon,
                           best->label, score.text, second->label, second_score.text);
}

static char *name_positive(const VeilStudy *study)
{
    return veil_cohort_name_class(study->cohort, veil_decision_for_cohort(study->cohort).positive);
}

/* Where one class is rare, a model can be right about most patients by missing that class. */
static void warn_of_misses(GString *sentence, const VeilStudy *study, const VeilStudyPoint *point)
{
    const VeilDecision decision = veil_decision_for_cohort(study->cohort);
    const VeilRates rates = veil_study_rate(study, (guint)(point - study->points), decision);
    if (!veil_rates_hide_misses(&rates))
        return;
    g_autofree char *positive = name_positive(study);
    g_string_append_c(sentence, ' ');
    /* Translators: a share, a method, a share, and a class such as "death = yes". */
    g_string_append_printf(
        sentence,
        _("The %s accuracy of %s hides that it finds only %s of patients with %s (sensitivity)."),
        veil_rate_show(rates.of[VEIL_RATE_ACCURACY].value).text, point->label,
        veil_rate_show(rates.of[VEIL_RATE_SENSITIVITY].value).text, positive);
}

/* `sentence` is about `point`. */
static void end_sentence(GString *sentence, const VeilStudyPoint *point)
{
    if (veil_study_point_is_void(point))
        g_string_append(sentence, _("; but on this graph that ε protects nothing"));
    else if (isfinite(point->epsilon) && point->method->trains_as != NULL)
        /* Translators: a method that trains without the graph, and reads it to predict. */
        g_string_append_printf(sentence, _(". The ε of %s does not cover its predictions"),
                               point->method->name);
    g_string_append_c(sentence, '.');
}

static gboolean reads_graph(const VeilStudyPoint *point)
{
    return point->method->trains_as != NULL ||
           (point->hops > 0 && point->variant != VEIL_VARIANT_ENCODER_ONLY);
}

/* ---- Studies that vary homophily: results are compared only on the same graph ---- */

enum {
    HELPED = 4 /* in a rank for telling */
};

static gboolean ignores_graph(const VeilStudyPoint *point)
{
    return point->method == veil_method_find("mlp");
}

/* The finished result without a graph that `point` should be held against, or NULL. For an epsilon
 * of another unit than its own, that is the one without privacy. */
static const VeilStudyPoint *find_baseline(const Reading *reading, const VeilStudyPoint *point)
{
    const double epsilon = point->method->unit == VEIL_UNIT_PATIENT ? point->epsilon : INFINITY;
    for (guint i = 0; i < reading->study->point_count; i++) {
        const VeilStudyPoint *other = &reading->study->points[i];
        if (ignores_graph(other) && !ignores_graph(point) && other->epsilon == epsilon &&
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

/* A graph method is preferred, then a guarantee that holds, then one that the graph helps. The
 * unit settles ties, since scores and epsilons may only be compared within one. */
static int rank_for_telling(const Reading *reading, const VeilStudyPoint *point)
{
    const VeilStudyPoint *baseline = find_baseline(reading, point);
    const gboolean is_helped =
        baseline != NULL ? beats(reading, point, baseline) : beats_guessing(reading, point);
    const gboolean is_private = isfinite(point->epsilon) != 0;
    return 32 * reads_graph(point) + 16 * !veil_study_point_is_void(point) + 8 * is_private +
           HELPED * is_helped + is_private * (int)(VEIL_UNIT_EDGE - point->method->unit);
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
        const gboolean is_helped = (rank & HELPED) != 0;
        if (leader == NULL || rank > best_rank ||
            (rank == best_rank && (point->epsilon == leader->epsilon
                                       ? is_better(reading, point, leader)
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
        return g_strdup_printf(_("%s at homophily %s, not clearly better than guessing"),
                               score.text, homophily.text);
    if (baseline == NULL)
        return g_strdup_printf(_("%s at homophily %s"), score.text, homophily.text);
    const VeilNumberText other = show_score(reading, get_mean(reading, baseline));
    g_autofree char *plain = baseline->epsilon == point->epsilon
                                 ? g_strdup(other.text)
                                 : g_strdup_printf(_("%s without privacy"), other.text);
    return g_strdup_printf(beats(reading, point, baseline)
                               ? _("%s at homophily %s, ahead of no graph (%s)")
                           : beats(reading, baseline, point)
                               ? _("%s at homophily %s, behind no graph (%s)")
                               : _("%s at homophily %s, too close to call against no graph (%s)"),
                           score.text, homophily.text, plain);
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
        const double fall = get_lead(reading, high, get_mean(reading, low));
        if (fall > furthest && beats(reading, high, low)) {
            furthest = fall;
            steepest = high;
        }
    }
    return steepest;
}

static void describe_homophily(GString *sentence, const Reading *reading,
                               const VeilStudyPoint *leader)
{
    g_autofree char *epsilon = show_epsilon(leader);
    g_autofree char *high = describe_standing(reading, leader);
    /* Translators: the last %s is such as "97.0% at homophily 0.9". Clauses follow. */
    g_string_printf(sentence, _("At ε = %s, %s scores %s"), epsilon, leader->family_label, high);
    if (find_end(reading, leader, -1) != leader) {
        g_autofree char *low = describe_standing(reading, find_end(reading, leader, -1));
        g_string_append_printf(sentence, _(", and %s"), low);
    }
    end_sentence(sentence, leader);
    const VeilStudyPoint *steepest = find_steepest(reading, leader);
    if (steepest == NULL)
        return;
    g_autofree char *own_epsilon = show_epsilon(steepest);
    g_string_append_printf(
        g_string_append_c(sentence, ' '), _("At ε = %s, %s goes from %s to %s"), own_epsilon,
        steepest->family_label, show_score(reading, get_mean(reading, steepest)).text,
        show_score(reading, get_mean(reading, find_end(reading, steepest, -1))).text);
    end_sentence(sentence, steepest);
}

/* ---- Whether the graph helps: told from results without privacy, which have no unit ---- */

/* Of the results that read the graph, or of the rest: the best without privacy, or NULL. */
static const VeilStudyPoint *find_best_open(const Reading *reading, gboolean with_graph)
{
    const VeilStudy *study = reading->study;
    const VeilStudyPoint *best =
        !with_graph && !isnan(veil_study_get_logistic(study, reading->score)) ? &study->logistic
                                                                              : NULL;
    for (guint i = 0; i < study->point_count; i++) {
        const VeilStudyPoint *point = &study->points[i];
        if (isinf(point->epsilon) && is_read(reading, point) && reads_graph(point) == with_graph &&
            (best == NULL || is_better(reading, point, best)))
            best = point;
    }
    return best;
}

/* The homophily of links drawn at random. */
static double find_chance_homophily(const VeilCohort *cohort)
{
    g_autofree guint32 *sizes = g_new0(guint32, cohort->class_count);
    double alike = 0;
    double pairs = 0;
    for (guint32 patient = 0, labelled = 0; patient < cohort->patient_count; patient++) {
        if (cohort->labels[patient] != VEIL_NO_LABEL) {
            alike += sizes[cohort->labels[patient]]++;
            pairs += labelled++;
        }
    }
    return alike / pairs;
}

static void explain_graph(GString *text, const Reading *reading)
{
    const VeilCohort *cohort = reading->study->cohort;
    const VeilStudyPoint *linked = find_best_open(reading, TRUE);
    const VeilStudyPoint *alone = find_best_open(reading, FALSE);
    if (linked == NULL || alone == NULL || isnan(linked->homophily) ||
        beats(reading, linked, alone))
        return;
    const double chance = find_chance_homophily(cohort);
    const gboolean is_weak = linked->homophily - chance < weak_homophily * (1 - chance);
    const gboolean is_derived =
        cohort->graph_kind == VEIL_GRAPH_NEAREST && isnan(linked->target_homophily);
    g_string_append_c(text, ' ');
    g_string_append_printf(
        text,
        is_weak      ? _("The graph brings no clear gain: only %s of neighbours share an outcome "
                              "(homophily), where chance gives %s.")
        : is_derived ? _("The graph brings no clear gain: %s of neighbours share an outcome "
                         "(homophily; chance gives %s), but the links only repeat the patients’ "
                         "own columns.")
                     : _("The graph brings no clear gain: %s of neighbours share an outcome "
                         "(homophily; chance gives %s), too few to add to the patients’ own "
                         "columns."),
        veil_number_show_percent(linked->homophily, 0).text,
        veil_number_show_percent(chance, 0).text);
}

/* ---- The whole summary ---- */

/* Calibration does not say which model is of most use, so the cohort's usual score does. */
static Reading begin_reading(const VeilStudy *study, VeilScore score)
{
    const VeilAim aim = veil_scores[score].aim;
    const gboolean ranks = aim == VEIL_AIM_HIGH || aim == VEIL_AIM_LOW;
    return (Reading){study, ranks ? score : veil_score_for_cohort(study->cohort), TRUE,
                     VEIL_UNIT_PATIENT};
}

/* Leaves `reading` at the first unit that has a private result. Results whose guarantee is void
 * are read too, from here on, if there are no others. */
static const VeilStudyPoint *settle_focus(Reading *reading)
{
    if (veil_study_varies_homophily(&reading->study->settings))
        return find_leader(reading);
    const VeilStudyPoint *open = find_best(reading, INFINITY, NULL);
    for (int pass = 0; pass < 2; pass++) {
        reading->skips_void = pass == 0;
        for (int unit = 0; unit <= VEIL_UNIT_EDGE; unit++) {
            reading->unit = (VeilUnit)unit;
            const VeilStudyPoint *focus = find_focus(reading, open);
            if (focus != NULL)
                return focus;
        }
    }
    return open;
}

const VeilStudyPoint *veil_study_find_focus(const VeilStudy *study, VeilScore score)
{
    Reading reading = begin_reading(study, score);
    return settle_focus(&reading);
}

static void describe_price(GString *text, const Reading *reading, const VeilStudyPoint *focus)
{
    const VeilStudyPoint *open = find_best(reading, INFINITY, NULL);
    g_autofree char *winner = describe_winner(reading, focus);
    g_string_append(text, winner);
    /* Translators: these clauses continue a sentence about the best result. */
    if (open != NULL && open != focus)
        g_string_append_printf(text, _("; the best without privacy is %s"),
                               show_score(reading, get_mean(reading, open)).text);
    const double logistic = veil_study_get_logistic(reading->study, reading->score);
    if (!isnan(logistic))
        g_string_append_printf(text, _("; plain logistic regression scores %s"),
                               show_score(reading, logistic).text);
    const double useless = find_useless_epsilon(reading, focus->epsilon);
    if (useless > 0 && beats_guessing(reading, focus))
        g_string_append_printf(text,
                               _("; at ε = %s the results are not clearly better than guessing"),
                               veil_number_show(useless, 3).text);
    end_sentence(text, focus);
}

/* Each gets a sentence of its own. */
static void describe_further_units(GString *text, Reading reading)
{
    const VeilStudyPoint *open = find_best(&reading, INFINITY, NULL);
    while (reading.unit < VEIL_UNIT_EDGE) {
        reading.unit++;
        const VeilStudyPoint *focus = find_focus(&reading, open);
        if (focus == NULL)
            continue;
        g_autofree char *winner = describe_winner(&reading, focus);
        g_string_append_printf(text, " %s", winner);
        end_sentence(text, focus);
    }
}

static void describe_calibration(GString *text, const VeilStudy *study, const VeilStudyPoint *point)
{
    g_autofree char *epsilon = show_epsilon(point);
    g_autofree char *positive = name_positive(study);
    /* Translators: the third %s is a class, such as "death = yes". */
    g_string_append_printf(
        text, _("At ε = %s, %s gives %s a mean risk of %s, where %s is observed"), epsilon,
        point->label, positive,
        veil_number_show_percent(point->scores[VEIL_SCORE_MEAN_RISK].mean, 1).text,
        veil_number_show_percent(point->scores[VEIL_SCORE_OBSERVED].mean, 1).text);
    const double slope = point->scores[VEIL_SCORE_CALIBRATION_SLOPE].mean;
    if (!isnan(slope))
        g_string_append_printf(text,
                               _("; its calibration slope is %s (1 is right, and less means risks "
                                 "that are too extreme)"),
                               veil_number_show_fixed(slope, 2).text);
    end_sentence(text, point);
}

char *veil_study_explain_calibration(const VeilStudy *study)
{
    if (isnan(study->guessing[VEIL_SCORE_OBSERVED]))
        return g_strdup(_("This study is older than the scores Brier, Slope and Risk."));
    g_autofree char *positive = name_positive(study);
    /* Translators: a class, such as "death = yes", and a share. */
    return g_strdup_printf(
        _("A lower Brier score is better. Slope and Risk are the calibration slope and the mean "
          "risk of %s, and should be 1 and the observed share (%s)."),
        positive, veil_number_show_percent(study->guessing[VEIL_SCORE_OBSERVED], 1).text);
}

char *veil_study_summarise(const VeilStudy *study, VeilScore score)
{
    Reading reading = begin_reading(study, score);
    const VeilStudyPoint *focus = settle_focus(&reading);
    if (focus == NULL && !study->is_complete)
        return g_strdup(_("No run has finished yet."));
    if (focus == NULL ||
        (reading.score != score && isnan(focus->scores[VEIL_SCORE_MEAN_RISK].mean)))
        return g_strdup(_("This study does not have that score."));

    GString *text = g_string_new(NULL);
    if (reading.score != score) {
        describe_calibration(text, study, focus);
    } else if (veil_study_varies_homophily(&study->settings)) {
        describe_homophily(text, &reading, focus);
    } else {
        describe_price(text, &reading, focus);
        describe_further_units(text, reading);
        explain_graph(text, &reading);
    }
    warn_of_misses(text, study, focus);
    return g_string_free(text, FALSE);
}
