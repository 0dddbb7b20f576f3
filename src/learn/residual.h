/* How wrong a prediction is, bounded without clipping. Clipping shortens a rare outcome's residual
 * most, and so lowers its risk. This divisor never reads the outcome, so the residual is still zero
 * on average at the true risk. */
#pragma once

#include <glib.h>

/* Turns a patient's logits, in place, into their outcome less their probabilities, divided by the
 * greatest length that any outcome would give. */
void veil_bounded_residual(float *logits, size_t class_count, guint32 label);

/* Helmert's orthonormal contrasts: class_count - 1 numbers that hold all of a row but its mean. */
void veil_contrasts_from_classes(const float *classes, size_t class_count, float *contrasts);
void veil_contrasts_to_classes(const float *contrasts, size_t class_count, float *classes);
