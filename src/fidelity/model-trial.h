/* How a model that is trained on a stand-in does on real patients whom the stand-in was not made
 * from, beside the same model trained on real ones. It is not private. */
#pragma once

#include "fidelity/fidelity.h"
#include "stand-in/synthesis.h"

enum {
    VEIL_TRIAL_STEPS = 100
};

/* With more than two classes, each figure is the mean over those that were tested, each against the
 * rest. The mean of their intervals is then wider than it need be. All are NaN if none was. */
typedef struct {
    double auc, auc_low, auc_high;
    double found[VEIL_TRIAL_STEPS + 1]; /* the share of cases, at each share of false alarms */
} VeilTrialScores;

/* A plain value. */
typedef struct {
    guint32 trained;  /* real patients, from whom the stand-in was made */
    guint32 tested;   /* the others */
    guint32 positive; /* of two classes, the rarer */
    VeilTrialScores scores[VEIL_TWIN_COUNT];
} VeilModelTrial;

/* Holds back a quarter of each class, makes a stand-in of the rest, and fits a logistic regression
 * to each. `columns` are the rows' own, and `synthesis` is a rehearsal's. */
gboolean veil_model_trial_run(const VeilRows *rows, const GArray *columns,
                              const VeilSynthesis *synthesis, VeilModelTrial *trial, VeilJob *job,
                              GError **error);

/* Fits the rows of `train` and scores those of `test`. All have an outcome. */
gboolean veil_model_trial_score(VeilAligned train, VeilAligned test, guint32 positive,
                                VeilTrialScores *scores, VeilJob *job, GError **error);
