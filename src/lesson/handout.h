/* A lesson's PDF handout: its questions, then each step's figure and explanation, then its
 * terms. */
#pragma once

#include "lesson/lesson-run.h"

/* Writes the runs from veil_lesson_run_all() as a PDF. `pages` may be NULL. */
gboolean veil_handout_write(const GPtrArray *runs, const char *path, guint *pages, VeilJob *job,
                            GError **error);
