/* Made-up patients whose risk follows from their age and ejection fraction, and a model of them. */
#pragma once

#include <glib.h>

/* Writes a scratch table of those two columns and the outcome, and returns its path. The patients
 * are always the same. `classes` name those without and with it, and `more` is further lines. */
char *veil_test_write_hospital(const char *name, const char *header, const char *const *classes,
                               guint patients, const char *more);

/* The path of a model of "outcome", "well" or "ill", from "age" and "ef". It is always the same. */
char *veil_test_release_hospital(void);
