/* The one-run audit of Steinke, Nasr and Jagielski (2023). A fair coin puts each of many canaries
 * into one run or leaves it out; guessing the coins too well proves a lower bound on epsilon. It
 * catches gross faults in sampling, clipping or noise. A low bound proves nothing. */
#pragma once

#include "base/number.h"
#include "methods/method.h"

enum {
    VEIL_CANARY_COUNT = 5000,
    VEIL_CANARY_GUESSES = 1000, /* half "in", for the highest scores, and half "out" */
};

typedef struct {
    guint right;          /* of the guesses */
    double epsilon_lower; /* with 95% confidence */
    VeilGuarantee guarantee;
} VeilCanaryOutcome;

/* The largest epsilon that `right` of `guesses` among `canaries` rule out with 95% confidence. */
double veil_canary_bound(guint canaries, guint guesses, guint right, double delta);

/* For people, rounded downward. */
VeilNumberText veil_canary_show_bound(const VeilCanaryOutcome *outcome);

/* A canary is a gradient of ten times the clip, or a link for a method that protects links. The run
 * works on the cohort's encoded features, with the canaries as further patients. */
gboolean veil_audit_canaries(const VeilMethod *method, const VeilFit *fit,
                             VeilCanaryOutcome *outcome, GError **error);
