#include "learn/scores.h"

#include <math.h>
#include <stdlib.h>

static size_t predict(VeilMatrix logits, size_t row)
{
    const float *values = veil_matrix_row(logits, row);
    size_t best = 0;
    for (size_t i = 1; i < logits.columns; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

double veil_accuracy(VeilMatrix logits, const guint32 *nodes, const gint32 *labels)
{
    size_t right = 0;
    for (size_t row = 0; row < logits.rows; row++)
        right += predict(logits, row) == (size_t)labels[nodes[row]];
    return logits.rows > 0 ? (double)right / (double)logits.rows : NAN;
}

double veil_balanced_accuracy(VeilMatrix logits, const guint32 *nodes, const gint32 *labels)
{
    g_autofree guint *members = g_new0(guint, logits.columns);
    g_autofree guint *found = g_new0(guint, logits.columns);
    for (size_t row = 0; row < logits.rows; row++) {
        const size_t label = (size_t)labels[nodes[row]];
        members[label]++;
        found[label] += predict(logits, row) == label;
    }
    double total = 0;
    guint present = 0;
    for (size_t label = 0; label < logits.columns; label++) {
        if (members[label] > 0) {
            total += (double)found[label] / members[label];
            present++;
        }
    }
    return present > 0 ? total / present : NAN;
}

double veil_log_odds(const float *logits, size_t class_count, size_t class_index)
{
    double largest = -INFINITY;
    for (size_t i = 0; i < class_count; i++)
        if (i != class_index)
            largest = fmax(largest, logits[i]);
    double others = 0;
    for (size_t i = 0; i < class_count; i++)
        if (i != class_index)
            others += exp(logits[i] - largest);
    const double odds = logits[class_index] - largest - log(others);
    return isnan(odds) ? 0 : odds;
}

double veil_log_loss(VeilMatrix logits, const guint32 *nodes, const gint32 *labels)
{
    double total = 0;
    for (size_t row = 0; row < logits.rows; row++) {
        const float *values = veil_matrix_row(logits, row);
        const double largest = values[predict(logits, row)];
        double sum = 0;
        for (size_t i = 0; i < logits.columns; i++)
            sum += exp(values[i] - largest);
        total += largest + log(sum) - values[labels[nodes[row]]];
    }
    return logits.rows > 0 ? total / (double)logits.rows : NAN;
}

static int compare_ranked(const void *a, const void *b)
{
    const double first = ((const VeilRanked *)a)->score;
    const double second = ((const VeilRanked *)b)->score;
    return (first < second) - (first > second);
}

double veil_auc(VeilRanked *items, size_t count)
{
    if (count > 0)
        qsort(items, count, sizeof *items, compare_ranked);
    double positives = 0;
    double negatives = 0;
    double area = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double tied_positives = 0;
        do
            tied_positives += items[end++].is_positive ? 1 : 0;
        while (end < count && items[end].score == items[first].score);
        const double tied_negatives = (double)(end - first) - tied_positives;
        area += tied_negatives * (positives + tied_positives / 2);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    return positives > 0 && negatives > 0 ? area / (positives * negatives) : NAN;
}

double veil_class_auc(VeilMatrix logits, const guint32 *nodes, const gint32 *labels)
{
    g_autofree VeilRanked *items = g_new(VeilRanked, logits.rows);
    double total = 0;
    guint defined = 0;
    for (size_t label = 0; label < logits.columns; label++) {
        for (size_t row = 0; row < logits.rows; row++)
            items[row] = (VeilRanked){
                veil_log_odds(veil_matrix_row(logits, row), logits.columns, label),
                (size_t)labels[nodes[row]] == label,
            };
        const double auc = veil_auc(items, logits.rows);
        if (!isnan(auc)) {
            total += auc;
            defined++;
        }
    }
    return defined > 0 ? total / defined : NAN;
}
