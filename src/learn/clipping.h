/* Ghost clipping: each example's gradient is clipped over all parameters jointly, and summed,
 * from the layers' inputs and output gradients alone. */
#pragma once

#include "learn/scratch.h"
#include "learn/sparse.h"

enum {
    VEIL_MAX_LAYERS = 16
};

/* What a backward pass leaves of one layer. No two uses share a layer or a matrix. */
typedef struct {
    VeilDense layer;
    VeilMatrix inputs;
    VeilMatrix gradients;  /* at its outputs */
    const guint32 *starts; /* example e has rows starts[e] .. starts[e + 1] - 1; NULL: just row e */

    /* If set, example e read row sparse_rows[e] of this, and `inputs` has no columns. */
    const VeilSparse *sparse;
    const guint32 *sparse_rows;
} VeilLayerUse;

typedef struct {
    size_t example_count;
    guint use_count;
    VeilLayerUse uses[VEIL_MAX_LAYERS];
} VeilTape;

void veil_tape_record(VeilTape *tape, VeilLayerUse use);

/* Adds the examples' gradients to `sum`, each scaled to a length of at most `clip`; one that is not
 * finite counts as zero. An infinite `clip` adds them as they are. Overwrites the tape. */
void veil_tape_add_clipped(const VeilTape *tape, double clip, VeilScratch *scratch, float *sum);
