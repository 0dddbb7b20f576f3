#include "learn/scratch.h"

#include "base/vector.h"

typedef struct {
    float *cells;
    size_t capacity;
} Block;

static void clear_block(gpointer block)
{
    g_aligned_free(((Block *)block)->cells);
}

void veil_scratch_clear(VeilScratch *scratch)
{
    g_clear_pointer(&scratch->blocks, g_array_unref);
}

void veil_scratch_reset(VeilScratch *scratch)
{
    scratch->used = 0;
}

VeilMatrix veil_scratch_borrow(VeilScratch *scratch, size_t rows, size_t columns)
{
    if (scratch->blocks == NULL) {
        scratch->blocks = g_array_new(FALSE, TRUE, sizeof(Block));
        g_array_set_clear_func(scratch->blocks, clear_block);
    }
    if (scratch->used == scratch->blocks->len)
        g_array_set_size(scratch->blocks, scratch->used + 1);
    Block *block = &g_array_index(scratch->blocks, Block, scratch->used++);
    if (block->capacity < MAX(rows * columns, 1)) {
        block->capacity = MAX(rows * columns, 1);
        g_aligned_free(block->cells);
        block->cells = g_aligned_alloc(block->capacity, sizeof(float), VEIL_CACHE_LINE);
    }
    return (VeilMatrix){rows, columns, block->cells};
}
