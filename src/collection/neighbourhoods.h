#pragma once

#include "base/job.h"
#include "collection/collection.h"

/* Before a cohort on the command line, it names that cohort's neighbourhoods. */
#define VEIL_NEIGHBOURHOODS_PREFIX "neighbourhoods:"

/* For each node in turn, the graph among it and its neighbours (its ego network), whichever way
 * the edges point. The node itself comes first. `name` is that of the cohort. */
VeilCollection *veil_collection_new_neighbourhoods(const VeilGraph *graph, const char *name,
                                                   VeilJob *job, GError **error);
