/* Writing an earlier release again from the ledger's copy, which costs no privacy. */
#pragma once

#include "base/job.h"

/* Saves the model or the stand-in of a finished entry. It spares `inputs`, which ends in NULL, and
 * any file of another kind unless the user has agreed to replace it. */
gboolean veil_save_ledger_copy(gint64 number, const char *path, gboolean is_agreed,
                               const char *const *inputs, VeilJob *job, GError **error);
