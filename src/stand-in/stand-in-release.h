/* The release of a stand-in. Its noise is keyed by the operating system, and the ledger is charged
 * before any of it starts. */
#pragma once

#include "release/release.h"
#include "stand-in/released-stand-in.h"

typedef struct {
    char *cohort; /* its name in the ledger */
    gboolean are_other_patients;
    double epsilon;
    double delta;
} VeilStandInSettings;

/* With the delta of its own that this dictionary needs. */
VeilCost veil_stand_in_find_cost(const VeilRanges *dictionary, double epsilon, double delta);

/* Refuses what veil_stand_in_release_run() would refuse now, and charges nothing. Given the
 * settings of a `model` for the same cohort, it checks the two releases together. */
gboolean veil_stand_in_release_check(const VeilIntake *intake, const VeilStandInSettings *settings,
                                     const VeilReleaseSettings *model, GError **error);

/* Charges the ledger, and only then makes the stand-in. A release that is stopped stays charged.
 * The ledger keeps a copy, so a failure to save it loses nothing. */
VeilReleasedStandIn *veil_stand_in_release_run(const VeilIntake *intake,
                                               const VeilStandInSettings *settings, VeilJob *job,
                                               GError **error);
