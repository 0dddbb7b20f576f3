/* How good predictions are. Row i of `logits` is for nodes[i]; `labels` holds one for every node.
 * A score that the nodes cannot define, such as the AUC of a single class, is NaN. */
#pragma once

#include "base/matrix.h"

double veil_accuracy(VeilMatrix logits, const guint32 *nodes, const gint32 *labels);

/* The mean, over the classes present, of the share of each that is found. */
double veil_balanced_accuracy(VeilMatrix logits, const guint32 *nodes, const gint32 *labels);

/* The mean, over the classes present, of the area under the ROC curve of each against the rest. */
double veil_class_auc(VeilMatrix logits, const guint32 *nodes, const gint32 *labels);

/* The mean cross-entropy. */
double veil_log_loss(VeilMatrix logits, const guint32 *nodes, const gint32 *labels);

/* ln(p / (1 - p)) for one class, which stays finite where p rounds to 1. */
double veil_log_odds(const float *logits, size_t class_count, size_t class_index);

typedef struct {
    double score;
    gboolean is_positive;
} VeilRanked;

/* The chance that a positive outranks a negative, a tie counting half. Sorts `items`, highest
 * first. */
double veil_auc(VeilRanked *items, size_t count);
