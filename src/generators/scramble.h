#pragma once

#include <glib.h>

/* SplitMix64's mixing of bits: a quick hash, and of a counter a quick random stream. Not for
 * anything that protects privacy. */
static inline guint64 veil_scramble(guint64 bits)
{
    bits += G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * G_GUINT64_CONSTANT(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}
