/* The commands that reproduce a report's results. */
#include "base/i18n.h"
#include "base/text.h"
#include "report/report-parts.h"

enum {
    LINE_LENGTH = VEIL_DOCUMENT_CODE_WIDTH - 2 /* the rest is for a quote and a backslash */
};

static glong measure_word(const char *word)
{
    return g_utf8_strlen(word, (gssize)strcspn(word, " "));
}

char *veil_report_fold_command(const char *command)
{
    g_autofree char *valid = g_utf8_make_valid(command, -1);
    GString *folded = g_string_new(NULL);
    gboolean is_quoted = FALSE;
    gboolean is_escaped = FALSE;
    glong length = 0;
    for (const char *next = valid; *next != '\0'; next = g_utf8_next_char(next)) {
        if (*next == ' ' && !is_quoted && length + 1 + measure_word(next + 1) > LINE_LENGTH) {
            g_string_append(folded, " \\\n");
            length = 0;
            continue;
        }
        if (length >= LINE_LENGTH && !is_escaped) {
            g_string_append(folded, is_quoted ? "'\\\n'" : "\\\n");
            length = is_quoted;
        }
        const gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(folded, character);
        length += g_unichar_iswide(character) ? 2 : 1;
        is_quoted ^= character == '\'' && !is_escaped;
        is_escaped = character == '\\' && !is_quoted && !is_escaped;
    }
    return g_string_free(folded, FALSE);
}

static gboolean may_take_cells(const char *option)
{
    static const char *const options[] = {"--missing", "--where", "--group", "--outcome-from",
                                          NULL};
    return g_strv_contains(options, option);
}

char *veil_report_withhold_cells(const char *command)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return g_strdup("…");
    GString *shown = g_string_new(words[0]);
    for (char **word = words + 1; *word != NULL; word++) {
        if (may_take_cells(word[-1]))
            g_string_append(shown, " …");
        else
            veil_command_append(shown, *word);
    }
    return g_string_free(shown, FALSE);
}

/* Takes `command`. */
static void add_command(VeilDocument *document, char *command)
{
    g_autofree char *shown = veil_report_withhold_cells(command);
    g_autofree char *folded = veil_report_fold_command(shown);
    veil_document_add(document, VEIL_TEXT_CODE, folded);
    g_free(command);
}

void veil_report_add_commands(const VeilReport *report, VeilDocument *document)
{
    const VeilFindings *findings = report->findings;
    if (report->graph_heading == NULL && report->commands->len == 0)
        return;
    veil_document_add(document, VEIL_TEXT_SUBHEADING, _("Repeating the results"));
    veil_document_add(document, VEIL_TEXT_INTRODUCTION,
                      _("Given the same files, these commands repeat the studies and pictures. "
                        "Where one has “…”, the data holder fills in a value that the report "
                        "withholds, since it may be a patient’s."));
    const VeilStudy *study = veil_findings_get(findings, &veil_trade_off_analysis);
    const VeilCohort *studied = study != NULL ? study->cohort : findings->cohort;
    if (studied != NULL && veil_cohort_has_ranges(studied) && studied->settings.ranges == NULL)
        veil_document_add(document, VEIL_TEXT_INTRODUCTION,
                          _("The public ranges were typed in the window. Save them as a file, and "
                            "add it with --ranges."));
    if (report->graph_heading != NULL) {
        GString *command = g_string_new("graphveil-cli graph");
        veil_cohort_append_options(findings->cohort, command);
        add_command(document, g_string_free(command, FALSE));
    }
    for (guint i = 0; i < report->commands->len; i++)
        add_command(document, g_strdup(report->commands->pdata[i]));
}
