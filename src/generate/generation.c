#include "generate/generation.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "generators/denoise.h"
#include "generators/list.h"
#include "generators/reports.h"
#include "graph/simple.h"

#include <math.h>

#define AT(field) offsetof(VeilGenerationSettings, field)

static const char *preset_name_at(guint index)
{
    static const char *const names[] = {"compact", "authors"};
    return index < G_N_ELEMENTS(names) ? names[index] : NULL;
}

static const char *mechanism_name_at(guint index)
{
    static const char *const names[] = {"statistics", "randomised-response"};
    return index < G_N_ELEMENTS(names) ? names[index] : NULL;
}

static const char *preset_title_at(guint index)
{
    static const char *const titles[] = {N_("Compact"), N_("Authors’")};
    return titles[index];
}

static const char *mechanism_title_at(guint index)
{
    static const char *const titles[] = {N_("Counts"), N_("Each link")};
    return titles[index];
}

const VeilSetting veil_generation_settings[] = {
    {.name = "method",
     .type = VEIL_SETTING_CHOICE,
     .offset = AT(method),
     .choice = veil_generator_name_at,
     .placeholder = "NAME",
     .title = N_("Generator"),
     .help = N_("The generator, by default the first of these")},
    {.name = "count",
     .type = VEIL_SETTING_COUNT,
     .offset = AT(count),
     .min = 1,
     .max = VEIL_MAX_GRAPHS,
     .placeholder = "N",
     .title = N_("Graphs"),
     .help = N_("How many graphs to generate (default: as many as the source has)")},
    {.name = "effort",
     .type = VEIL_SETTING_NUMBER,
     .offset = AT(effort),
     .fallback = "1",
     .min = 0.001,
     .max = 1000,
     .placeholder = "X",
     .title = N_("Effort"),
     .help = N_("Multiplies the work of training or annealing")},
    {.name = "preset",
     .type = VEIL_SETTING_CHOICE,
     .offset = AT(preset),
     .fallback = "compact",
     .choice = preset_name_at,
     .choice_title = preset_title_at,
     .placeholder = "NAME",
     .title = N_("Network size"),
     .help = N_("The size of genstat’s network; the authors’ trains for hours")},
    VEIL_LOCAL_EPSILON_SETTING(AT(epsilon)),
    VEIL_LOCAL_DELTA_SETTING(AT(delta)),
    {.name = "mechanism",
     .type = VEIL_SETTING_CHOICE,
     .offset = AT(mechanism),
     .fallback = "statistics",
     .choice = mechanism_name_at,
     .choice_title = mechanism_title_at,
     .placeholder = "NAME",
     .title = N_("Noisy reports"),
     .help = N_("What the nodes report under --epsilon")},
    {.name = "seed",
     .type = VEIL_SETTING_SEED,
     .offset = AT(seed),
     .fallback = "0",
     .placeholder = "N",
     .title = N_("Seed"),
     .help = N_("The same seed gives the same result")},
    {0},
};

static gboolean choose_privacy(const VeilGenerationSource *source,
                               const VeilGenerationSettings *settings, VeilLocalPrivacy *privacy,
                               GError **error)
{
    const gboolean flips = settings->mechanism == VEIL_MECHANISM_RANDOMISED_RESPONSE;
    *privacy = source->graphs != NULL ? (VeilLocalPrivacy){0} : source->privacy;
    if (isinf(settings->epsilon))
        return !flips || veil_fail(error, VEIL_ERROR_USAGE,
                                   _("Randomised response needs a privacy loss. Give --epsilon."));
    if (source->graphs == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Noise is added when statistics are collected, and cannot be added to a "
                           "statistics file. Give --epsilon to the stats command instead."));
    *privacy = flips ? (VeilLocalPrivacy){0, settings->epsilon, settings->seeded_noise}
                     : veil_local_privacy_split(settings->epsilon, settings->seeded_noise);
    return TRUE;
}

static gboolean run_on_statistics(const VeilGenerator *generator,
                                  const VeilGenerationSource *source, const VeilGenerateRun *run,
                                  VeilSamples *samples, GError **error)
{
    g_autoptr(VeilStatistics) statistics =
        veil_local_privacy_has_noise(&source->privacy)
            ? veil_statistics_denoise(source->statistics, &source->privacy, run->job, error)
            : veil_statistics_ref(source->statistics);
    return statistics != NULL && generator->from_statistics(statistics, run, samples, error);
}

/* Under noise, the generator is handed only what the nodes have reported. */
static gboolean run_generator(const VeilGeneration *generation, const VeilGenerationSource *source,
                              guint64 seed, const VeilGenerateRun *run, VeilSamples *samples,
                              GError **error)
{
    const VeilGenerator *generator = generation->generator;
    VeilLocalPrivacy privacy = generation->privacy;
    if (generator->from_graphs != NULL && (source->graphs == NULL || privacy.degree_epsilon > 0))
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("%s needs whole graphs, and statistics hold none. Choose another "
                           "generator, or give it the collection (for privacy, with --mechanism "
                           "randomised-response)."),
                         generator->name);
    if (source->graphs == NULL)
        return run_on_statistics(generator, source, run, samples, error);

    g_autoptr(VeilCollection) graphs = NULL;
    if (veil_local_privacy_has_noise(&privacy) && privacy.degree_epsilon == 0) {
        graphs = veil_collection_new_randomised(source->graphs, &privacy, seed, run->job, error);
        privacy = (VeilLocalPrivacy){0};
    } else {
        graphs = veil_collection_ref(source->graphs);
    }
    if (graphs == NULL)
        return FALSE;
    if (generator->from_graphs != NULL)
        return generator->from_graphs(graphs, run, samples, error);
    g_auto(VeilGenerationSource) collected = {0};
    return veil_generation_source_collect(graphs, &privacy, seed, &collected, run->job, error) &&
           run_on_statistics(generator, &collected, run, samples, error);
}

/* A generator's own numbering could give away the order of the source's nodes. */
static gboolean renumber(VeilCollection *samples, const VeilGenerateRun *run, GError **error)
{
    g_autoptr(VeilRandom) random = veil_random_new_child(run->random, "renumbering", 0);
    for (guint i = 0; i < veil_collection_size(samples); i++) {
        if (!veil_job_check(run->job, error))
            return FALSE;
        g_autoptr(VeilGraph) drawn = samples->graphs->pdata[i];
        if (run->show != NULL && i < run->shown_count)
            run->show(i, drawn, run->watcher_data);
        samples->graphs->pdata[i] = veil_graph_new_shuffled(drawn, random);
    }
    return TRUE;
}

VeilGeneration *veil_generation_run(const VeilGenerationSource *source,
                                    const VeilGenerationSettings *settings,
                                    const VeilGenerateRun *watcher, VeilJob *job, GError **error)
{
    g_autoptr(VeilRandom) random = veil_random_new(settings->seed);
    VeilGenerateRun run = watcher != NULL ? *watcher : (VeilGenerateRun){0};
    run.count =
        settings->count != VEIL_UNSET ? settings->count : veil_generation_source_size(source);
    run.effort = settings->effort;
    run.authors_size = settings->preset == VEIL_PRESET_AUTHORS;
    run.random = random;
    run.job = job;

    g_autoptr(VeilGeneration) generation = g_new0(VeilGeneration, 1);
    generation->generator =
        veil_generator_at(settings->method != VEIL_UNSET ? settings->method : 0);
    generation->samples = veil_collection_new(generation->generator->name);
    generation->samples->shares_edges =
        source->graphs != NULL ? source->graphs->shares_edges : source->is_patient_data;
    VeilSamples samples = {.graphs = generation->samples};
    if (!choose_privacy(source, settings, &generation->privacy, error) ||
        !run_generator(generation, source, settings->seed, &run, &samples, error) ||
        !renumber(generation->samples, &run, error))
        return NULL;
    generation->discarded = samples.discarded;
    return g_steal_pointer(&generation);
}

void veil_generation_free(VeilGeneration *generation)
{
    if (generation == NULL)
        return;
    veil_collection_unref(generation->samples);
    g_free(generation);
}
