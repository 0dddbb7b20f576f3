/* The stated limits. Sizes that come from a file are checked against them before allocating. */
#pragma once

#include <glib.h>

#define VEIL_MAX_PATIENTS 1000000U
#define VEIL_MAX_ENCODED_COLUMNS 20000U
#define VEIL_MAX_CLASSES 100
#define VEIL_MAX_INPUT_BYTES (G_GUINT64_CONSTANT(2) << 30)
#define VEIL_MAX_EDGES 50000000U
#define VEIL_MAX_GRAPH_NODES 2000U /* in one graph of a collection */
#define VEIL_MAX_GRAPHS 1000000U
#define VEIL_MAX_COLLECTION_NODES 20000000U

/* As many of the `wanted` threads as fit under a cap on the address space (ulimit -v). OpenBLAS
 * maps a large buffer for each thread, and tries again for ever when it cannot. */
guint veil_grant_threads(guint wanted);

/* Bytes that this process could still allocate, by the system's count and its own limits. */
double veil_free_memory(void);

/* Refuses work whose estimate exceeds free memory. `work` is a translated noun phrase that can
 * start a sentence, such as "This study". */
gboolean veil_check_memory(double bytes, const char *work, GError **error);

/* The same for a list whose final length is not known. Call it as each item is added. */
gboolean veil_check_growth(size_t count, size_t item_bytes, const char *work, GError **error);
