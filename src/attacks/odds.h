/* Converts between a release's epsilon and an attack's odds. A release is a Gaussian mechanism of
 * strength mu, so at a false-alarm rate a no attack catches more than Phi(Phi^-1(a) + mu) of the
 * patients that it was made from (Dong, Roth and Su, 2022). Rounding always overstates the risk. */
#pragma once

#include <glib.h>

#define VEIL_USUAL_FALSE_ALARMS 0.01

/* The share of patients that the best attack catches; 1 for an infinite epsilon. */
double veil_odds_for_epsilon(double epsilon, double delta, double false_alarms);

/* The largest epsilon of three significant digits at which that share is at most `caught`, which
 * is below 1. It is 0 if there is none: guessing alone catches `false_alarms`. */
double veil_odds_to_epsilon(double caught, double delta, double false_alarms);

/* A share as a whole number out of 100, rounded upward. */
guint veil_odds_out_of_100(double share);
