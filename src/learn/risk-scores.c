#include "learn/risk-scores.h"

#include "learn/scores.h"

#include <math.h>

#define Z_95 1.959963984540054
/* A float cannot come nearer to 1, so a risk of 0 or 1 counts as this far from it. */
#define LEAST_RISK 6e-8

enum {
    ENOUGH_FOR_DELONG = 20,
    BISECTIONS = 50,
    NEWTON_STEPS = 100
};

static double logit(double share)
{
    return log(share / (1 - share));
}

static double logistic(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

/* From the share of the other side that each patient outranks. `ranked` is highest first. */
static double find_delong_variance(const VeilRanked *ranked, const VeilRiskScores *scores)
{
    const double cases = (double)scores->cases;
    const double others = (double)(scores->patients - scores->cases);
    double cases_above = 0;
    double others_above = 0;
    double case_squares = 0;
    double other_squares = 0;
    for (size_t first = 0, end = 0; first < scores->patients; first = end) {
        double tied_cases = 0;
        do
            tied_cases += ranked[end++].is_positive ? 1 : 0;
        while (end < scores->patients && ranked[end].score == ranked[first].score);
        const double tied_others = (double)(end - first) - tied_cases;
        const double of_case = 1 - (others_above + tied_others / 2) / others - scores->auc;
        const double of_other = (cases_above + tied_cases / 2) / cases - scores->auc;
        case_squares += tied_cases * of_case * of_case;
        other_squares += tied_others * of_other * of_other;
        cases_above += tied_cases;
        others_above += tied_others;
    }
    return case_squares / (cases * fmax(cases - 1, 1)) +
           other_squares / (others * fmax(others - 1, 1));
}

/* The true AUC, between the one seen and `far`, from which the one seen is just 1.96 standard
 * errors away, by Hanley and McNeil's variance with the two sides' sizes averaged. */
static double find_score_bound(const VeilRiskScores *scores, double far)
{
    const double pairs = (double)scores->cases * (double)(scores->patients - scores->cases);
    const double more = (double)scores->patients / 2 - 1;
    double near = scores->auc;
    for (int i = 0; i < BISECTIONS; i++) {
        const double auc = (near + far) / 2;
        const double variance =
            auc * (1 - auc) * (1 + more * ((1 - auc) / (2 - auc) + auc / (1 + auc))) / pairs;
        if (fabs(auc - scores->auc) <= Z_95 * sqrt(variance))
            near = auc;
        else
            far = auc;
    }
    return near;
}

static void add_auc(VeilRiskScores *scores, const double *risks, const guint8 *outcomes)
{
    g_autofree VeilRanked *ranked = g_new(VeilRanked, scores->patients);
    for (size_t i = 0; i < scores->patients; i++)
        ranked[i] = (VeilRanked){risks[i], outcomes[i] != 0};
    const double auc = scores->auc = veil_auc(ranked, scores->patients);
    const double variance = scores->auc_variance = find_delong_variance(ranked, scores);
    scores->auc_low = scores->auc_high = auc;
    if (variance > 0) {
        const double margin = Z_95 * sqrt(variance) / (auc * (1 - auc));
        scores->auc_low = logistic(logit(auc) - margin);
        scores->auc_high = logistic(logit(auc) + margin);
    }
    if (variance == 0 || MIN(scores->cases, scores->patients - scores->cases) < ENOUGH_FOR_DELONG) {
        scores->auc_low = fmin(scores->auc_low, find_score_bound(scores, 0));
        scores->auc_high = fmax(scores->auc_high, find_score_bound(scores, 1));
    }
}

/* Without an overlap, a steeper line always fits better. */
static gboolean do_sides_overlap(const double *logits, const guint8 *outcomes, size_t count)
{
    double least[2] = {INFINITY, INFINITY};
    double most[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        const size_t side = outcomes[i] != 0;
        least[side] = fmin(least[side], logits[i]);
        most[side] = fmax(most[side], logits[i]);
    }
    return least[1] < most[0] && least[0] < most[1];
}

/* A line through the log odds, with Newton's step from it. */
typedef struct {
    double intercept, slope;
    double loss;
    double intercept_step, slope_step;
    double slope_variance;
} Line;

static Line try_line(double intercept, double slope, const double *logits, const guint8 *outcomes,
                     size_t count)
{
    Line line = {.intercept = intercept, .slope = slope};
    double residuals[2] = {0};
    double weights[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const double log_odds = intercept + slope * logits[i];
        const double against = outcomes[i] != 0 ? -log_odds : log_odds;
        const double risk = logistic(log_odds);
        const double residual = (outcomes[i] != 0) - risk;
        const double weight = risk * (1 - risk);
        line.loss += fmax(against, 0) + log1p(exp(-fabs(against)));
        residuals[0] += residual;
        residuals[1] += residual * logits[i];
        weights[0] += weight;
        weights[1] += weight * logits[i];
        weights[2] += weight * logits[i] * logits[i];
    }
    const double determinant = weights[0] * weights[2] - weights[1] * weights[1];
    line.intercept_step = (weights[2] * residuals[0] - weights[1] * residuals[1]) / determinant;
    line.slope_step = (weights[0] * residuals[1] - weights[1] * residuals[0]) / determinant;
    line.slope_variance = weights[0] / determinant;
    return line;
}

static void add_slope(VeilRiskScores *scores, const double *risks, const guint8 *outcomes)
{
    const size_t count = scores->patients;
    g_autofree double *logits = g_new(double, count);
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        logits[i] = logit(fmin(fmax(risks[i], LEAST_RISK), 1 - LEAST_RISK));
        mean += logits[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        logits[i] -= mean;
    if (!do_sides_overlap(logits, outcomes, count))
        return;

    Line line = try_line(logit(scores->observed), 0, logits, outcomes, count);
    double stride = 1;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        const double error = sqrt(line.slope_variance);
        if (fabs(line.slope_step) < 1e-7 * error && fabs(line.intercept_step) < 1e-7) {
            scores->calibration_slope = line.slope;
            scores->slope_low = line.slope - Z_95 * error;
            scores->slope_high = line.slope + Z_95 * error;
            return;
        }
        const Line next = try_line(line.intercept + stride * line.intercept_step,
                                   line.slope + stride * line.slope_step, logits, outcomes, count);
        /* The last steps gain less than the sum's rounding. */
        const gboolean is_better = next.loss <= line.loss * (1 + 1e-10);
        line = is_better ? next : line;
        stride = is_better ? 1 : stride / 2;
    }
}

VeilRiskScores veil_risk_scores(const double *risks, const guint8 *outcomes, size_t count)
{
    VeilRiskScores scores = {count, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (count == 0)
        return scores;
    double squares = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const double miss = risks[i] - (outcomes[i] != 0);
        scores.cases += outcomes[i] != 0;
        squares += miss * miss;
        total += risks[i];
    }
    scores.brier = squares / (double)count;
    scores.mean_risk = total / (double)count;
    scores.observed = (double)scores.cases / (double)count;
    if (scores.cases > 0 && scores.cases < count) {
        add_auc(&scores, risks, outcomes);
        add_slope(&scores, risks, outcomes);
    }
    return scores;
}
