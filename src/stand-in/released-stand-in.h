/* A stand-in that was released: its table and its card, exactly as they are saved. Only a release
 * makes one, so a rehearsal cannot be saved. Immutable and counted by reference. */
#pragma once

#include "cohort/cohort.h"
#include "privacy/stand-in-card.h"

typedef struct {
    VeilStandInCard *card;
    GBytes *csv;
    gint64 number; /* under which the ledger keeps a copy, or 0 if it could not */
} VeilReleasedStandIn;

/* Takes both references. */
VeilReleasedStandIn *veil_released_stand_in_new(VeilStandInCard *card, GBytes *csv);
VEIL_DECLARE_SHARED(VeilReleasedStandIn, veil_released_stand_in)

/* The copy that the ledger keeps with a finished entry. */
VeilReleasedStandIn *veil_released_stand_in_load_from_ledger(gint64 number, GError **error);

/* As a cohort with its own population graph, as if the saved CSV had been opened. */
VeilCohort *veil_released_stand_in_open(const VeilReleasedStandIn *released, VeilJob *job,
                                        GError **error);

/* Call it before the charge. It refuses another ending than .csv or .graphml, and a path or a
 * card's path that holds an input or anything but an earlier stand-in. With `is_agreed`, the user
 * has agreed to replace the file at `path` itself. `inputs` ends in NULL. */
gboolean veil_stand_in_check_destination(const char *path, gboolean is_agreed,
                                         const char *const *inputs, GError **error);

/* GraphML if `path` ends in .graphml; otherwise CSV, with the card beside it. */
gboolean veil_released_stand_in_save(const VeilReleasedStandIn *released, const char *path,
                                     VeilJob *job, GError **error);
/* The same, where GraphML links each patient to its `k` nearest by `distance`. */
gboolean veil_released_stand_in_save_linked(const VeilReleasedStandIn *released, const char *path,
                                            guint k, VeilDistance distance, VeilJob *job,
                                            GError **error);
