/* A reimplementation of GenStat: a variational autoencoder that learns from statistics alone. */
#pragma once

#include "generators/generator.h"

extern const VeilGenerator veil_generator_genstat;
