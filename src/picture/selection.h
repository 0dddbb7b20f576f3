/* Some of a cohort's patients. Immutable once shared, and counted by reference. */
#pragma once

#include "base/shared.h"
#include "picture/variable.h"

typedef struct {
    guint32 patient_count; /* of the cohort */
    guint32 count;
    guint32 first; /* the lowest of those selected, if there are any */
    guint8 has[];
} VeilSelection;

/* An empty selection. */
VeilSelection *veil_selection_new(guint32 patient_count);
/* A selection that may still be changed. A NULL `selection` is nobody. */
VeilSelection *veil_selection_copy(const VeilSelection *selection, guint32 patient_count);
void veil_selection_set(VeilSelection *selection, guint32 patient, gboolean is_selected);

VEIL_DECLARE_SHARED(VeilSelection, veil_selection)

/* Those whose identifier is `query`, in any case; or else who meet it as a condition on one of
 * `variables`, such as "age >= 70" or "sex = F"; or else whose identifier contains it. Without
 * identifiers, a number is a row's. Fails, with a hint, if nobody is found. */
VeilSelection *veil_selection_search(const VeilCohort *cohort, const GPtrArray *variables,
                                     const char *query, VeilJob *job, GError **error);
