#pragma once

#include "base/job.h"
#include "base/matrix.h"
#include "base/random.h"

/* Fills the two columns of `scores` with each row's place along the two directions of greatest
 * variance, by subspace iteration on a sample of rows. A direction with no variance gives zeros. */
gboolean veil_principal_components(VeilMatrix features, VeilMatrix scores, VeilRandom *random,
                                   VeilJob *job, GError **error);
