/* The calculator's text, in the user's language. */
#pragma once

#include "release/released.h"

/* An object, by the keys that calculator.js uses. The page fills in {0} and {1}. */
JsonNode *veil_calculator_words_new(const VeilReleased *released);
