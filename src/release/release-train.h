/* The mechanism of a release: full batches, exact sums and exact noise. It is handed declared rows,
 * and no table. */
#pragma once

#include "release/released.h"
#include "study/study.h"

/* Start from veil_settings_init(veil_release_settings, …). There is no seed and no batch size. */
typedef struct {
    char *cohort; /* its name in the ledger */
    gboolean are_other_patients;
    guint method; /* an index for veil_method_at() */
    double epsilon;
    double delta;
    double threshold; /* NaN for the noisy prevalence */
    char *positive;   /* the class that must not be missed, by name; or NULL */

    /* For experts, and only of networks. Where one is unset, the method uses its own default. */
    VeilNumberList hidden;
    guint steps;
    double clip;
    double learning_rate;
} VeilReleaseSettings;

extern const VeilSetting veil_release_settings[];

/* The class that the settings name, or VEIL_UNSET. */
guint32 veil_release_find_positive(const VeilRows *rows, const VeilReleaseSettings *settings);

/* For veil_study_run() on veil_cohort_new_from_rows(): the same recipe at the release's epsilon,
 * then without privacy. It is seeded and not charged, and trains on 60% of the patients where the
 * release takes 80% or all. */
VeilStudySettings veil_release_plan_rehearsal(const VeilReleaseSettings *settings);

gboolean veil_release_check_memory(const VeilRows *rows, const VeilReleaseSettings *settings,
                                   GError **error);

/* Leaves out the ledger and its part of the card. `tap` lets tests replay it, and may be NULL. */
VeilReleased *veil_release_train(const VeilRows *rows, const VeilReleaseSettings *settings,
                                 const VeilRandom *secret, const VeilNoiseTap *tap, VeilJob *job,
                                 GError **error);
