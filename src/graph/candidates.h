/* A patient's k nearest so far, as a heap with the farthest on top. Ties go to the lower index. */
#pragma once

#include "graph/graph.h"

typedef struct {
    double distance;
    guint32 patient;
} VeilCandidate;

static inline gboolean veil_candidate_is_nearer(VeilCandidate a, VeilCandidate b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.patient < b.patient);
}

/* Fills `length` places with placeholders that are farther than any patient. */
void veil_candidates_reset(VeilCandidate *heap, size_t length);

void veil_candidates_replace_farthest(VeilCandidate *heap, size_t length, VeilCandidate candidate);

/* Empties the heap, nearest first, into the list of `patient` in a graph where all read `k`. */
void veil_candidates_list(VeilCandidate *heap, guint32 patient, guint k, VeilGraph *graph);

/* Refuses a `k` outside 1 .. patients - 1, and a graph past the limits. */
gboolean veil_candidates_check_size(size_t patients, guint k, GError **error);
