/* The mechanism of a stand-in: a Gaussian copula whose means depend on the outcome. It is handed
 * declared rows, and no table. docs/proofs.md has the proof. */
#pragma once

#include "privacy/noise.h"
#include "ranges/rows.h"
#include "stand-in/stand-in.h"

enum {
    VEIL_MAX_STAND_IN_COLUMNS = 250 /* besides the outcome */
};

typedef struct {
    double epsilon; /* finite */
    double delta;
    const VeilRandom *random;
    gboolean is_rehearsal;   /* `random` is seeded, and the noise need not be exact */
    const VeilNoiseTap *tap; /* lets tests replay it; may be NULL */
} VeilSynthesis;

/* Refuses too many columns, or too little memory. It reads no cell. */
gboolean veil_synthesis_check(const VeilRows *rows, GError **error);

/* The part of `delta` that goes to finding unlisted categories, and is added up apart from the
 * Gaussian noise. It follows from the dictionary alone, and is 0 if that leaves nothing to find. */
double veil_synthesis_find_own_delta(const VeilRanges *dictionary, double delta);

/* Leaves out the ledger. Once the check has passed, it fails only if it is stopped. */
VeilStandIn *veil_synthesise(const VeilRows *rows, const VeilSynthesis *synthesis, VeilJob *job,
                             GError **error);
