/* What the benchmarks share: clocks, and one way to print a figure beside its target. */
#pragma once

#include <glib.h>

/* Seconds from an arbitrary start: on the clock, and of this thread's processor time. */
double veil_bench_now(void);
double veil_bench_processor_now(void);

/* The most that this process has held so far. */
double veil_bench_peak_mebibytes(void);
/* The same for the largest of the programs that it has run. */
double veil_bench_child_peak_mebibytes(void);

/* Sorts `values`. */
double veil_bench_median(double *values, size_t count);

/* One line, which ends in "met" or "MISSED". A miss fails nothing, since a busy machine can cause
 * one. `unit` is such as "ms" or "×". */
void veil_bench_at_most(const char *work, double measured, double target, const char *unit);
void veil_bench_at_least(const char *work, double measured, double target, const char *unit);

/* One line for a figure without a target, such as a baseline. */
void veil_bench_note(const char *work, double measured, const char *unit);
