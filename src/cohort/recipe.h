/* A recipe: the settings of an import, kept as JSON. docs/formats.md gives the format. */
#pragma once

#include "cohort/cohort.h"

#define VEIL_RECIPE_SUFFIX ".recipe.json"

/* It holds the names of columns and the values in conditions, but no row and no path of a table. */
gboolean veil_recipe_save(const char *path, const VeilTableSettings *table,
                          const VeilCohortSettings *cohort, GError **error);

/* Sets each setting that the recipe has, unless `given` names it. `given` may be NULL. So may
 * `cohort`, for new patients: the steps that shape the outcome are then left out. After a failure,
 * some settings may have been changed. */
gboolean veil_recipe_merge(const char *path, VeilTableSettings *table, VeilCohortSettings *cohort,
                           const char *const *given, GError **error);
