/* Working memory for one pass of a network, kept from step to step. */
#pragma once

#include "base/matrix.h"

/* Starts as all zeros. */
typedef struct {
    GArray *blocks;
    guint used;
} VeilScratch;

void veil_scratch_clear(VeilScratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilScratch, veil_scratch_clear)

/* Takes back every matrix that was lent. */
void veil_scratch_reset(VeilScratch *scratch);

/* The matrix is not initialised. */
VeilMatrix veil_scratch_borrow(VeilScratch *scratch, size_t rows, size_t columns);
