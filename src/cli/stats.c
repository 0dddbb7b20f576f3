#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/collection-options.h"
#include "cli/commands.h"
#include "generate/generation.h"
#include "generators/reports.h"

#include <math.h>

typedef struct {
    VeilCollectionOptions files;
    double epsilon;
    double delta;
    VeilCohortOptions cohort;
} Options;

static const VeilSetting settings[] = {
    VEIL_LOCAL_EPSILON_SETTING(offsetof(Options, epsilon)),
    VEIL_LOCAL_DELTA_SETTING(offsetof(Options, delta)),
    {0},
};

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    g_auto(VeilGenerationSource) source = {0};
    if (!veil_collection_options_check(&options->files, error) ||
        !veil_invocation_open_source(invocation, &options->cohort, &source, job, error))
        return FALSE;
    if (source.graphs == NULL)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("That is a statistics file already. Choose a collection of graphs."));
    /* Checked even with a seed, since this file is made to be shared. */
    if (isfinite(options->epsilon) && !veil_collection_check_nodes_listed(source.graphs, error))
        return FALSE;
    const VeilLocalPrivacy privacy =
        isfinite(options->epsilon)
            ? veil_local_privacy_split(options->epsilon, options->files.seed != NULL)
            : (VeilLocalPrivacy){0};
    g_auto(VeilGenerationSource) collected = {0};
    if (!veil_generation_source_collect(source.graphs, &privacy, invocation->common.seed,
                                        &collected, job, error) ||
        !veil_generation_source_save(&collected, options->files.output, error))
        return FALSE;
    const guint count = veil_generation_source_size(&collected);
    veil_json_add_count(invocation->json, "graphs", count);
    g_string_append_printf(invocation->text,
                           ngettext("Wrote the statistics of %s graph.\n",
                                    "Wrote the statistics of %s graphs.\n", count),
                           veil_number_show_count(count).text);
    veil_invocation_report_privacy(invocation, &privacy);
    return TRUE;
}

const VeilCommand veil_readstat_command = {
    .name = "stats",
    .usage = "COLLECTION -o FILE",
    .summary = N_("Write the statistics of a collection, exact or under local privacy"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{veil_collection_option_settings, offsetof(Options, files)},
               {settings, 0},
               VEIL_COHORT_OPTION_GROUPS(offsetof(Options, cohort))},
    .outputs = {{.option = "output", .start = VEIL_STATISTICS_START}},
    .run = run,
};
