/* A lesson's file: read, and then every stop and text used as the window would. */
#include "fuzz.h"

#include "lesson/lesson-run.h"

static void use_step(const VeilLessonStep *step)
{
    g_assert_cmpuint(step->right, <, g_strv_length(step->choices));
    g_assert_cmpuint(MAX(step->start, step->end), <, step->stop_count);
    g_assert_nonnull(step->slider->title);
    for (guint stop = 0; stop < step->stop_count; stop++) {
        const VeilLessonSetup setup = veil_lesson_step_get_setup(step, stop);
        g_assert_true(setup.cohort.ranges == NULL && setup.cohort.edges == NULL);
        veil_fuzz_take_text(veil_lesson_step_show_stop(step, stop));
    }
    const VeilStepRun unmeasured = {.step = step};
    const char *const texts[] = {step->predict, step->task, step->reading, step->why};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        veil_fuzz_take_text(veil_step_run_fill(&unmeasured, texts[i]));
    veil_step_run_find_false_claim(&unmeasured);
}

static void run(const VeilFuzzInput *input)
{
    GError *error = NULL;
    g_autoptr(VeilLesson) lesson =
        veil_lesson_parse("lesson", input->file, (const char *[]){"de", NULL}, &error);
    if (!VEIL_FUZZ_TRY(lesson, &error))
        return;
    veil_fuzz_accepted++;
    veil_fuzz_take_text(g_strdup(lesson->title));
    for (guint i = 0; i < lesson->step_count; i++)
        use_step(&lesson->steps[i]);
}

const VeilFuzzTarget veil_fuzz_lesson = {.name = "lesson", .run = run};
