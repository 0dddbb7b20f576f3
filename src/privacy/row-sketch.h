/* A sketch of a file's rows, by which the ledger knows the same patients again after a filter, a
 * reordering, a few edits or a cut. It takes a byte for each row, and is patient-derived: it stays
 * in the ledger, and no shared file may depend on it. docs/sharing.md gives its limits. */
#pragma once

#include <glib.h>

typedef struct VeilRowSketch VeilRowSketch;

/* Takes one well-mixed hash for each row, in any order. Sketches are stored, so a row must have the
 * same hash in every version of the program. */
VeilRowSketch *veil_row_sketch_new(const guint64 *row_hashes, gsize count);
void veil_row_sketch_free(VeilRowSketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilRowSketch, veil_row_sketch_free)

/* Whether the files hold the same rows, as often each. */
gboolean veil_row_sketch_equal(const VeilRowSketch *a, const VeilRowSketch *b);

/* Whether they are equal, or about half of either's rows, or more, are in the other, and chance
 * cannot explain it. */
gboolean veil_row_sketch_matches(const VeilRowSketch *a, const VeilRowSketch *b);

GBytes *veil_row_sketch_to_bytes(const VeilRowSketch *sketch);
/* NULL if the bytes are not a valid sketch. */
VeilRowSketch *veil_row_sketch_from_bytes(GBytes *bytes);
