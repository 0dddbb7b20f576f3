/* A lesson under way: its words, its results, and the slider that computes them.
 *
 * Actions: "lesson.forward" and "lesson.back" (also Page Down and Page Up); "lesson.escape".
 * Signal: "finished", on going forward from the last explanation.
 * Its widgets are named "slider", "reading", "forward" and "back". */
#pragma once

#include "lesson/lesson-run.h"

#include <adwaita.h>

#define VEIL_TYPE_LESSON_VIEW (veil_lesson_view_get_type())
G_DECLARE_FINAL_TYPE(VeilLessonView, veil_lesson_view, VEIL, LESSON_VIEW, GtkGrid)

/* Takes a reference. A lesson that was left unfinished goes on from where it was. */
void veil_lesson_view_start(VeilLessonView *self, const VeilLesson *lesson);

/* NULL until a lesson has been started. */
const VeilLesson *veil_lesson_view_get_lesson(VeilLessonView *self);

/* What is on show; NULL while it is being computed, or if that failed. */
const VeilStepRun *veil_lesson_view_get_run(VeilLessonView *self);

/* Presenting shows few controls, and only the page's main figure. */
void veil_lesson_view_set_presenting(VeilLessonView *self, gboolean is_presenting);
