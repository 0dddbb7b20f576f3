/* Sentences of the privacy card that the window, the report and the command line share. They come
 * from the model alone. The caller frees each. */
#pragma once

#include "release/released.h"

/* When the model flags a patient. */
char *veil_card_describe_decision(const VeilReleased *released);

/* How common the outcomes were; or, for a model that does not know, that it gives only scores. */
char *veil_card_describe_prevalence(const VeilReleased *released);

/* Which columns of undeclared type it reads as categories; NULL if every type was declared. */
char *veil_card_describe_types(const VeilReleased *released);

/* Who was counted by outcome and prediction, and with how much noise. */
char *veil_card_describe_counts(const VeilReleased *released);
