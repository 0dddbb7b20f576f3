/* What happened to the patients that a model predicted for, in terms of the model's classes. */
#pragma once

#include "release/predict.h"

typedef struct {
    char *label;         /* the outcome's column; NULL for the one that was matched */
    GStrv class_matches; /* each CLASS=VALUE */
    char *positive;      /* NULL for the model's */
} VeilValidationSettings;

extern const VeilSetting veil_validation_settings[];

/* One spelling in the outcome's column, other than a missing value. */
typedef struct {
    char *text;
    guint label; /* its class, or VEIL_UNSET if the model has no such class */
    guint32 rows;
} VeilOutcomeValue;

typedef struct {
    char *column;   /* the table's name for it */
    GArray *values; /* VeilOutcomeValue, in order of first appearance */
    guint *labels;  /* each row's class, or VEIL_UNSET */
    guint32 missing_rows;
    guint32 unknown_rows;
} VeilOutcomes;

/* Refuses a table without the column, and a column that the model predicts from. */
VeilOutcomes *veil_outcomes_read(const VeilPredictions *predictions,
                                 const VeilValidationSettings *settings, VeilJob *job,
                                 GError **error);
void veil_outcomes_free(VeilOutcomes *outcomes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilOutcomes, veil_outcomes_free)

/* The values that are no class of the model's, in quotation marks. The caller frees it. */
char *veil_outcomes_quote_unknown(const VeilOutcomes *outcomes);
