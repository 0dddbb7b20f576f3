#include "report/report.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "project/project.h"

typedef struct {
    VeilReportSettings report;
    char *output;
    char *cohort;
    gboolean is_card_only;
} Options;

static const VeilSetting settings[] = {
    {.name = "output",
     .short_name = 'o',
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, output),
     .placeholder = "FILE.pdf",
     .help = N_("Where to write the report")},
    {.name = "cohort",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, cohort),
     .placeholder = "NAME",
     .help = N_("The cohort’s name in the ledger, in place of the one found from its table")},
    {.name = "card-only",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, is_card_only),
     .help = N_("Write only the privacy card, which holds nothing exact")},
    {0},
};

static gboolean check_output(const char *output, GError **error)
{
    if (output == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Say where to write the report, with -o FILE.pdf."));
    g_autofree char *name = g_filename_display_name(output);
    return veil_file_has_suffix(output, ".pdf") ||
           veil_fail(error, VEIL_ERROR_SETTING,
                     _("The report is a PDF, so end the name “%s” in .pdf."), name);
}

static void add_pages(JsonBuilder *json, const char *name, guint first, guint last)
{
    json_builder_set_member_name(json, name);
    json_builder_begin_array(json);
    for (guint page = first; page > 0 && page <= last; page++)
        json_builder_add_int_value(json, page);
    json_builder_end_array(json);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    if (!check_output(options->output, error))
        return FALSE;
    /* The card owes nothing to the project, which is then not even opened. */
    g_autoptr(VeilProject) project =
        options->is_card_only ? NULL : veil_project_load(invocation->operands[0], job, error);
    if (project == NULL && !options->is_card_only)
        return FALSE;
    const VeilReportRequest request = {.findings = project != NULL ? &project->findings : NULL,
                                       .ledger_name = options->cohort,
                                       .is_card_only = options->is_card_only,
                                       .settings = &options->report};
    VeilReportContents contents;
    if (!veil_report_write(&request, options->output, &contents, job, error))
        return FALSE;
    if (options->cohort != NULL && contents.releases == 0)
        veil_print_warning(_("The ledger has no release under that name, and the report says so. "
                             "“graphveil-cli ledger” lists the names."));
    if (contents.is_other_table)
        veil_print_warning(_("The project’s table is not the one that was released, so the counts "
                             "are not the release’s, and the report says so. Save a project with "
                             "the same file and options as the release."));

    veil_json_add_count(invocation->json, "pages", contents.pages);
    add_pages(invocation->json, "exact_pages", contents.first_exact, contents.last_exact);
    add_pages(invocation->json, "card_pages", contents.first_card, contents.pages);
    veil_json_add_count(invocation->json, "releases", contents.releases);
    g_string_append_printf(invocation->text,
                           ngettext("Wrote %u page.\n", "Wrote %u pages.\n", contents.pages),
                           contents.pages);
    if (contents.last_exact > 0)
        g_string_append_printf(invocation->text,
                               _("Pages %u to %u hold exact patient-derived figures. The privacy "
                                 "card starts on page %u.\n"),
                               contents.first_exact, contents.last_exact, contents.first_card);
    return TRUE;
}

const VeilCommand veil_report_command = {
    .name = "report",
    .usage = "PROJECT -o FILE.pdf",
    .summary = N_("Write a project’s report for an ethics board, with its privacy card"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{settings, 0}, {veil_report_settings, offsetof(Options, report)}},
    .outputs = {{.option = "output", .start = VEIL_PDF_START}},
    .run = run,
};
