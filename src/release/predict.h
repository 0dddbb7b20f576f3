/* A released model applied to a new table. Each prediction reads the patient's own row, so it is
 * part of their record and not private. */
#pragma once

#include "release/matching.h"

typedef struct {
    VeilReleased *model;
    VeilMatching *matching;
    VeilTable *table;         /* only its names and cells may be relied on */
    VeilMatrix probabilities; /* a row for each of the table's, a column for each class */
    guint32 *classes;         /* as the model's decision names them */
    guint id_column;          /* of the table, or VEIL_UNSET */
    GStrv warnings;           /* on the file, and on cells that were clamped or not understood */
} VeilPredictions;

typedef struct {
    const char *source;             /* a path, or `sample:NAME` */
    const VeilTableSettings *table; /* may be NULL */
    gboolean allows_mismatch;       /* what would be refused as VEIL_ERROR_MISMATCH only warns */
    char *const *matches;           /* each MODEL_COLUMN=TABLE_COLUMN; may be NULL */
} VeilPredictionRequest;

/* Reads the table by the model's dictionary, matching columns by name, in any order. Names those
 * that are absent. Refuses one that does not seem to hold what the model learnt from. */
VeilPredictions *veil_released_predict(const VeilReleased *model,
                                       const VeilPredictionRequest *request, VeilJob *job,
                                       GError **error);
/* The same from memory. */
VeilPredictions *veil_released_predict_bytes(const VeilReleased *model, GBytes *bytes,
                                             const VeilPredictionRequest *request, VeilJob *job,
                                             GError **error);
/* The same from a table that has been read. */
VeilPredictions *veil_matching_predict(const VeilMatching *matching, gboolean allows_mismatch,
                                       VeilJob *job, GError **error);
void veil_predictions_free(VeilPredictions *predictions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilPredictions, veil_predictions_free)

/* Sentences on the threshold, scores and hashed columns, as far as they apply. The caller frees
 * them. */
char *veil_predictions_explain(const VeilPredictions *predictions);

/* The sentence for a model that gives no risks. */
const char *veil_scores_notice(void);

/* One row for each patient: the identifier if there is one, the prediction and each probability.
 * Write it as patient data. The caller frees it. */
char *veil_predictions_to_csv(const VeilPredictions *predictions);
