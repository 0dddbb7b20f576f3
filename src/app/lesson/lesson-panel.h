/* The words of a lesson's step: its question, its task or its explanation. A term in them opens its
 * sentence from the glossary. Its buttons use the actions of app/lesson/lesson-view.h.
 *
 * Signal: "chosen" (the index of a choice). The choices are named "choice-0" and so on. */
#pragma once

#include "lesson/lesson-run.h"

#include <adwaita.h>

#define VEIL_TYPE_LESSON_PANEL (veil_lesson_panel_get_type())
G_DECLARE_FINAL_TYPE(VeilLessonPanel, veil_lesson_panel, VEIL, LESSON_PANEL, GtkBox)

typedef enum {
    VEIL_PHASE_PREDICT,
    VEIL_PHASE_TRY,
    VEIL_PHASE_WHY,
    VEIL_PHASE_COUNT
} VeilLessonPhase;

typedef struct {
    guint step;
    VeilLessonPhase phase;
    guint choice; /* VEIL_UNSET if none was made */
} VeilLessonPlace;

/* Turns to another place, whose text veil_lesson_panel_fill() must then give. */
void veil_lesson_panel_turn(VeilLessonPanel *self, const VeilLesson *lesson, VeilLessonPlace place);

/* Puts the numbers of `run`, which may be NULL, into the text. */
void veil_lesson_panel_fill(VeilLessonPanel *self, const VeilLesson *lesson, VeilLessonPlace place,
                            const VeilStepRun *run);

/* Closes the sentence of a term. FALSE if none was open. */
gboolean veil_lesson_panel_close_term(VeilLessonPanel *self);

/* Shows a lesson's `text` in `label`, whose terms then open in the panel. */
void veil_lesson_panel_set_text(VeilLessonPanel *self, GtkLabel *label, const VeilStepRun *run,
                                const char *text);
