/* A release: one model made to be shared. Full batches, public ranges, noise keyed by the operating
 * system, and a charge in the ledger before any of it starts. */
#pragma once

#include "study/released.h"
#include "study/study.h"

/* Start from veil_settings_init(veil_release_settings, …). There is no seed and no batch size. */
typedef struct {
    char *cohort; /* its name in the ledger */
    gboolean are_other_patients;
    guint method; /* an index for veil_method_at() */
    double epsilon;
    double delta;
    double threshold; /* NaN names the likeliest class */
    char *positive;   /* the class that the threshold is for, by name */

    /* For experts. Where one is unset, the method uses its own default. */
    VeilNumberList hidden;
    guint steps;
    double clip;
    double learning_rate;
} VeilReleaseSettings;

extern const VeilSetting veil_release_settings[];

/* Says why a method cannot be released. */
gboolean veil_release_check_method(const VeilMethod *method, GError **error);

/* Refuses what can never be released: another method, no public ranges, repeated patients, or a
 * class that the ranges do not list. It does not read the ledger. */
gboolean veil_release_check(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                            GError **error);

/* For veil_study_run(): the same recipe at the release's epsilon, then without privacy. It is
 * seeded and not charged, and trains on 60% of the patients where the release takes 80%. */
VeilStudySettings veil_release_plan_rehearsal(const VeilReleaseSettings *settings);

/* Charges the ledger, and only then trains. A release that is stopped or fails stays charged. The
 * ledger keeps a copy of the model, so a failure to save it loses nothing. */
VeilReleased *veil_release_run(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                               VeilJob *job, GError **error);

/* The mechanism alone, without the ledger or its part of the card, so that tests can replay it. */
VeilReleased *veil_release_train(const VeilCohort *cohort, const VeilReleaseSettings *settings,
                                 const VeilRandom *secret, const VeilNoiseTap *tap, VeilJob *job,
                                 GError **error);

/* The names in the ledger under which this cohort's table was released, the latest first. */
GStrv veil_release_find_names(const VeilCohort *cohort, VeilJob *job, GError **error);
