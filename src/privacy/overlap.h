/* How many of the examples that one node touches fall into a batch of DP-GCN. The number is
 * hypergeometric (Daigavane et al., 2021). */
#pragma once

#include "privacy/mechanism.h"

typedef struct {
    double share; /* of the most that a node touches, and so of the sensitivity */
    double log_chance;
} VeilOverlap;

/* Every VeilOverlap that can occur, smallest first. Those within 0.2% of each other are counted as
 * the largest of them, which keeps the list short and can only overstate the privacy loss. */
GArray *veil_overlaps_new(const VeilMechanism *mechanism);
