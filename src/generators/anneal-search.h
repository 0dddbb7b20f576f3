/* Simulated annealing of one graph towards one target, in stages so that it can be watched. */
#pragma once

#include "generators/anneal-energy.h"

typedef struct {
    VeilAnnealGraph graph;
    VeilEnergy *energy;
    VeilGraph *partners; /* for each node, those that it may be joined to */
    double budget;       /* of work, as veil_energy_try() counts it */
    guint64 spent;
} VeilSearch;

/* Starts from a random graph with about the target's degrees. `trust` is from VeilStatistics. NULL
 * only if the job is stopped. */
VeilSearch *veil_search_new(const VeilGraphStatistics *target, const double *trust, double budget,
                            guint64 seed, VeilJob *job, GError **error);
void veil_search_free(VeilSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilSearch, veil_search_free)

/* Goes on until `share` of the budget is spent or the target is met. How a search is cut into
 * stages makes no difference to its result. */
gboolean veil_search_run(VeilSearch *search, double share, VeilJob *job, GError **error);

/* The energy for each node, in wrong edge ends. */
double veil_search_loss(const VeilSearch *search);
