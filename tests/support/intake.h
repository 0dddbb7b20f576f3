/* Reading small tables as a release does. */
#pragma once

#include "release/intake.h"

/* `options` are pairs such as "--label outcome", parted by spaces. */
void veil_test_set_options(const char *options, VeilTableSettings *table,
                           VeilCohortSettings *roles);

/* `lines` are those of a ranges file, below a header with every field. Without `--id`, each row is
 * said to be a person. */
VeilIntake *veil_test_take_in(const char *table, const char *lines, const char *options,
                              GError **error);
VeilIntake *veil_test_take_in_bytes(GBytes *table, const char *lines, const char *options,
                                    GError **error);
