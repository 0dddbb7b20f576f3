/* The only wrapper of FFTW, whose planner is not thread-safe. Equal input gives equal bits. */
#pragma once

#include <complex.h>
#include <glib.h>

/* Room for 2^bits real values, or in their place the 2^(bits - 1) + 1 terms of their spectrum. */
typedef struct {
    guint bits;
    size_t length;
    double *values;
    double complex *spectrum;
} VeilSignal;

enum {
    VEIL_MAX_SIGNAL_BITS = 18
};

/* All zeros. */
VeilSignal *veil_signal_new(guint bits);
void veil_signal_free(VeilSignal *signal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilSignal, veil_signal_free)

void veil_signal_to_spectrum(VeilSignal *signal);
/* There and back multiplies the values by their number. */
void veil_signal_to_values(VeilSignal *signal);
