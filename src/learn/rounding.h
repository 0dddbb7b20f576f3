/* Ghost clipping with exact sums. An example's gradient in a dense layer is the outer product of
 * its inputs and its output gradients, so rounding those two makes every cell a whole number. */
#pragma once

#include "learn/clipping.h"
#include "privacy/exact-sum.h"

/* Adds each example's gradient, clipped to the sum's sensitivity and rounded toward zero. One that
 * is not finite counts as zero. Each example is one row, of dense inputs. */
void veil_tape_add_rounded(const VeilTape *tape, VeilExactSum *sum);
