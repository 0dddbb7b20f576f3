/* Where a lesson's results appear: on a real page without its settings, or as a figure alone.
 * Its pages have workspaces of their own, so the user's work is never touched. */
#pragma once

#include "lesson/lesson-run.h"
#include "project/findings.h"

#include <adwaita.h>

#define VEIL_TYPE_LESSON_STAGE (veil_lesson_stage_get_type())
G_DECLARE_FINAL_TYPE(VeilLessonStage, veil_lesson_stage, VEIL, LESSON_STAGE, AdwBin)

/* `is_alone` leaves out all of the page but its main figure. */
void veil_lesson_stage_show(VeilLessonStage *self, const VeilStepRun *run, gboolean is_alone);

/* Shows a message in place of any result. `title` and `text` are plain, and may be NULL. */
void veil_lesson_stage_show_message(VeilLessonStage *self, const char *title, const char *text);

/* What a project would keep of the run. It has no cohort if the run's page keeps nothing. */
VeilFindings veil_step_run_to_findings(const VeilStepRun *run);
