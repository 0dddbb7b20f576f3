/* Draws a training graph's statistics, then searches for a graph that has them. */
#pragma once

#include "generators/generator.h"

extern const VeilGenerator veil_generator_anneal;
