/* Hashes by which the ledger recognises a table's patients. They never enter a shared file. Ledgers
 * store them, so the way that rows are hashed must not change. */
#pragma once

#include "privacy/row-sketch.h"
#include "table/table.h"

typedef struct {
    VeilRowSketch *sketch;  /* of the file's rows, before any filter */
    char *fingerprint;      /* of the rows that were kept, in any order */
    char *file_fingerprint; /* the same of all the file's rows */
} VeilPatientMarks;

/* The sketch is of `table`, and the fingerprints of `guessed`, which may be the same. `marks`
 * starts as zeros, and needs clearing even after a stop. */
gboolean veil_table_mark_patients(const VeilTable *table, const VeilTable *guessed,
                                  VeilPatientMarks *marks, VeilJob *job, GError **error);
void veil_patient_marks_clear(VeilPatientMarks *marks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilPatientMarks, veil_patient_marks_clear)
