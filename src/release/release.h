/* A release: one model made to be shared. Its noise is keyed by the operating system, and the
 * ledger is charged before any of it starts. */
#pragma once

#include "privacy/ledger.h"
#include "release/intake.h"
#include "release/release-train.h"

/* Says why a method cannot be released. */
gboolean veil_release_check_method(const VeilMethod *method, GError **error);

/* Refuses settings that can never be released, such as a class that the ranges do not list. It
 * reads neither the ledger nor any patient. */
gboolean veil_release_check(const VeilRows *rows, const VeilReleaseSettings *settings,
                            GError **error);

/* Charges the ledger, and only then trains. A release that is stopped or fails stays charged. The
 * result is the model as it reads back from its own text. The ledger keeps a copy, so a failure to
 * save it loses nothing. */
VeilReleased *veil_release_run(const VeilIntake *intake, const VeilReleaseSettings *settings,
                               VeilJob *job, GError **error);

/* What veil_release_run() would charge, for veil_ledger_check(). It borrows from both. */
VeilLedgerCharge veil_release_make_charge(const VeilIntake *intake,
                                          const VeilReleaseSettings *settings);
