#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "lesson/handout.h"

typedef struct {
    char *output;
    char *copy;
} Options;

static const VeilSetting settings[] = {
    {.name = "output",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, output),
     .placeholder = "FILE.pdf",
     .help = N_("Write the lesson’s handout")},
    {.name = "copy",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, copy),
     .placeholder = "FILE.lesson",
     .help = N_("Save a copy of the lesson, to start your own from")},
    {0},
};

static gboolean list_lessons(VeilInvocation *invocation, GError **error)
{
    g_autoptr(VeilTextTable) table = veil_text_table_new("ll");
    veil_json_begin_array(invocation->json, "lessons");
    for (guint i = 0; veil_lesson_source_at(i) != NULL; i++) {
        g_autoptr(VeilLesson) lesson = veil_lesson_open(veil_lesson_source_at(i), error);
        if (lesson == NULL)
            return FALSE;
        veil_text_table_add(table, veil_lesson_source_at(i));
        veil_text_table_add(table, lesson->title);
        json_builder_begin_object(invocation->json);
        veil_json_add_text(invocation->json, "source", veil_lesson_source_at(i));
        veil_json_add_text(invocation->json, "title", lesson->title);
        json_builder_end_object(invocation->json);
    }
    json_builder_end_array(invocation->json);
    veil_text_table_append_to(table, invocation->text);
    return TRUE;
}

static void report_step(VeilInvocation *invocation, const VeilStepRun *run)
{
    const VeilLessonStep *step = run->step;
    const VeilLessonClaim *claim = veil_step_run_find_false_claim(run);
    g_autofree char *why = veil_step_run_fill(run, step->why);
    g_auto(GStrv) paragraphs = g_strsplit(why, "\n", -1);
    g_string_append_c(invocation->text, '\n');
    veil_text_append_paragraph(invocation->text, "", step->title);
    for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++)
        veil_text_append_paragraph(invocation->text, "  ", *paragraph);
    if (claim != NULL) {
        g_autoptr(GError) warning = NULL;
        veil_fail_on_line(&warning, run->lesson->name, claim->line, veil_false_claim_notice());
        veil_print_warning(warning->message);
    }

    JsonBuilder *json = invocation->json;
    json_builder_begin_object(json);
    veil_json_add_text(json, "title", step->title);
    veil_json_add_text(json, "why", why);
    veil_json_add_flag(json, "claims_hold", claim == NULL);
    veil_json_begin_object(json, "values");
    for (guint i = 0; i < step->values->len; i++)
        veil_json_add_number(json, g_array_index(step->values, VeilLessonValue, i).name,
                             veil_step_run_get_value(run, i));
    json_builder_end_object(json);
    json_builder_end_object(json);
}

static gboolean check_target(const char *path, const char *suffix, GError **error)
{
    if (path == NULL)
        return TRUE;
    g_autofree char *name = g_filename_display_name(path);
    return veil_file_has_suffix(path, suffix) ||
           veil_fail(error, VEIL_ERROR_SETTING, _("End the name “%s” in %s."), name, suffix);
}

static gboolean run_lesson(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    if (invocation->operands == NULL || invocation->operands[0] == NULL)
        return options->output == NULL && options->copy == NULL
                   ? list_lessons(invocation, error)
                   : veil_fail(error, VEIL_ERROR_USAGE,
                               _("Name a lesson. “graphveil-cli lesson” lists them."));
    if (!check_target(options->output, ".pdf", error) ||
        !check_target(options->copy, VEIL_LESSON_SUFFIX, error))
        return FALSE;
    g_autoptr(VeilLesson) lesson = veil_lesson_open(invocation->operands[0], error);
    g_autoptr(GPtrArray) runs = lesson != NULL ? veil_lesson_run_all(lesson, job, error) : NULL;
    guint pages = 0;
    if (runs == NULL ||
        (options->output != NULL &&
         !veil_handout_write(runs, options->output, &pages, job, error)) ||
        (options->copy != NULL && !veil_lesson_save(lesson, options->copy, error)))
        return FALSE;
    veil_text_append_paragraph(invocation->text, "", lesson->title);
    veil_json_add_text(invocation->json, "title", lesson->title);
    veil_json_add_count(invocation->json, "pages", pages);
    veil_json_begin_array(invocation->json, "steps");
    for (guint i = 0; i < runs->len; i++)
        report_step(invocation, runs->pdata[i]);
    json_builder_end_array(invocation->json);
    return TRUE;
}

const VeilCommand veil_lesson_command = {
    .name = "lesson",
    .usage = "[LESSON] [-o FILE.pdf]",
    .summary = N_("List the lessons, or check and compute one, and write its handout"),
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{settings, 0}},
    .outputs = {{.option = "output", .start = VEIL_PDF_START},
                {.option = "copy", .start = VEIL_LESSON_START}},
    .run = run_lesson,
};
