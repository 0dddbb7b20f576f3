/* The exact privacy of Gaussian noise (Balle and Wang, 2018). Its strength mu is the sensitivity
 * over the standard deviation; over several releases the squares of the strengths add up. */
#pragma once

/* The chance that a standard normal number exceeds x. */
double veil_normal_tail(double x);

/* The x that it exceeds with that chance, rounded upward, and within ± 40. */
double veil_normal_tail_point(double chance);

/* delta = Phi(mu/2 - epsilon/mu) - e^epsilon Phi(-mu/2 - epsilon/mu), for any real epsilon and a
 * positive strength, rounded upward. */
double veil_gaussian_delta(double epsilon, double strength);

/* The least epsilon, from 0, whose delta is at most `delta`, rounded upward. */
double veil_gaussian_epsilon(double strength, double delta);

/* The greatest strength whose veil_gaussian_epsilon() is at most `epsilon`, which is finite. */
double veil_gaussian_strength(double epsilon, double delta);
