#include "generate/sample-run.h"

#include "base/i18n.h"
#include "base/number.h"
#include "collection/collection-file.h"
#include "generators/list.h"

#include <glib/gstdio.h>
#include <math.h>

/* A sample is laid out again at most this often, so that watching costs the run little. */
#define REDRAW_MICROSECONDS 120000

VeilSampleRun *veil_sample_run_new(const char *name)
{
    VeilSampleRun *sample_run = g_atomic_rc_box_new0(VeilSampleRun);
    sample_run->name = g_strdup(name);
    sample_run->losses = g_array_new(FALSE, FALSE, sizeof(VeilLoss));
    return sample_run;
}

void veil_gallery_copy(VeilStressLayout *const *from, VeilStressLayout **into)
{
    for (guint i = 0; i < VEIL_GALLERY_SIZE; i++)
        into[i] = from[i] != NULL ? veil_stress_layout_ref(from[i]) : NULL;
}

void veil_gallery_clear(VeilStressLayout **layouts)
{
    for (guint i = 0; i < VEIL_GALLERY_SIZE; i++)
        g_clear_pointer(&layouts[i], veil_stress_layout_unref);
}

VeilGenerationSource veil_generation_source_copy(const VeilGenerationSource *source)
{
    VeilGenerationSource copy = *source;
    copy.graphs = source->graphs != NULL ? veil_collection_ref(source->graphs) : NULL;
    copy.statistics = source->statistics != NULL ? veil_statistics_ref(source->statistics) : NULL;
    return copy;
}

static VeilSampleRun *copy_unfinished(const VeilSampleRun *sample_run)
{
    VeilSampleRun *copy = veil_sample_run_new(sample_run->name);
    copy->generator = sample_run->generator;
    copy->settings = sample_run->settings;
    copy->seen = veil_generation_source_copy(&sample_run->seen);
    veil_gallery_copy(sample_run->layouts, copy->layouts);
    g_array_append_vals(copy->losses, sample_run->losses->data, sample_run->losses->len);
    return copy;
}

static void clear_sample_run(VeilSampleRun *sample_run)
{
    g_free(sample_run->name);
    g_free(sample_run->path);
    veil_generation_source_clear(&sample_run->seen);
    veil_gallery_clear(sample_run->layouts);
    g_array_unref(sample_run->losses);
    veil_profiles_unref(sample_run->profiles);
    g_free(sample_run->twins);
}

VEIL_DEFINE_SHARED(VeilSampleRun, veil_sample_run, clear_sample_run)

static gboolean finish(VeilSampleRun *sample_run, const VeilCollection *samples,
                       const VeilProfiles *training, VeilJob *job, GError **error)
{
    sample_run->profiles = veil_profiles_new(samples, job, error);
    if (sample_run->profiles != NULL)
        sample_run->twins = veil_find_twins(sample_run->profiles, training, job, error);
    return sample_run->twins != NULL;
}

gint64 veil_file_stamp(const char *path)
{
    GStatBuf status;
    if (path == NULL || g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 + status.st_size;
}

VeilSampleRun *veil_sample_run_open(const char *path, const VeilProfiles *training, VeilJob *job,
                                    GError **error)
{
    g_autoptr(VeilCollection) samples = veil_collection_open(path, job, error);
    if (samples == NULL)
        return NULL;
    g_autoptr(VeilSampleRun) sample_run = veil_sample_run_new(samples->name);
    sample_run->path = g_strdup(path);
    sample_run->stamp = veil_file_stamp(path);
    return finish(sample_run, samples, training, job, error) ? g_steal_pointer(&sample_run) : NULL;
}

/* ---- Watching a run ---- */

typedef struct {
    GMutex lock;
    VeilSampleRun *sample_run;
    VeilGraph *latest[VEIL_GALLERY_SIZE];
    gint64 due[VEIL_GALLERY_SIZE];
    VeilJob *job;
    VeilSampleRunShowFunc show;
    gpointer show_data;
} Watch;

static void clear_watch(Watch *watch)
{
    g_mutex_clear(&watch->lock);
    for (guint i = 0; i < VEIL_GALLERY_SIZE; i++)
        veil_graph_unref(watch->latest[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, clear_watch)

/* Only one thread at a time works on a sample, so only the change of layout needs the lock. */
static gboolean redraw(VeilJob *job, size_t index, gpointer data, GError **error)
{
    Watch *watch = data;
    VeilStressLayout **place = &watch->sample_run->layouts[index];
    if (watch->latest[index] == NULL || (*place != NULL && (*place)->graph == watch->latest[index]))
        return TRUE;
    VeilStressLayout *laid_out = veil_stress_layout_new(watch->latest[index], *place, job, error);
    if (laid_out == NULL)
        return FALSE;
    watch->due[index] = g_get_monotonic_time() + REDRAW_MICROSECONDS;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watch->lock);
    veil_stress_layout_unref(*place);
    *place = laid_out;
    watch->show(copy_unfinished(watch->sample_run), watch->show_data);
    return TRUE;
}

static void on_sample(guint index, const VeilGraph *graph, gpointer data)
{
    Watch *watch = data;
    veil_graph_unref(watch->latest[index]);
    watch->latest[index] = veil_graph_ref(graph);
    if (g_get_monotonic_time() >= watch->due[index])
        redraw(watch->job, index, watch, NULL);
}

static void on_loss(double progress, double loss, gpointer data)
{
    Watch *watch = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watch->lock);
    g_array_append_vals(watch->sample_run->losses, &(VeilLoss){progress, loss}, 1);
}

static char *name_run(const VeilGenerator *generator, double epsilon)
{
    return isinf(epsilon) ? g_strdup(generator->name)
                          : g_strdup_printf(_("%s at ε %s"), generator->name,
                                            veil_number_show_upward(epsilon, 3).text);
}

VeilSampleRun *veil_sample_run_run(const VeilGenerationSettings *settings,
                                   const VeilProfiles *training, const VeilGenerationSource *source,
                                   VeilSampleRunShowFunc show, gpointer show_data, VeilJob *job,
                                   GError **error)
{
    const VeilGenerator *generator = veil_generator_at(settings->method);
    g_autofree char *name = name_run(generator, settings->epsilon);
    g_autoptr(VeilSampleRun) sample_run = veil_sample_run_new(name);
    sample_run->generator = generator;
    sample_run->settings = *settings;
    sample_run->seen = veil_generation_source_copy(source);
    show(copy_unfinished(sample_run), show_data);

    g_auto(Watch) watch = {
        .sample_run = sample_run, .job = job, .show = show, .show_data = show_data};
    g_mutex_init(&watch.lock);
    const VeilGenerateRun watcher = {.shown_count = VEIL_GALLERY_SIZE,
                                     .show = on_sample,
                                     .note_loss = on_loss,
                                     .watcher_data = &watch};
    VeilGenerationSettings remaining = *settings;
    if (source->graphs == NULL)
        remaining.epsilon = INFINITY; /* the noise is in the statistics already */
    g_autoptr(VeilGeneration) generation =
        veil_generation_run(source, &remaining, &watcher, job, error);
    if (generation == NULL || !veil_job_for_each(job, VEIL_GALLERY_SIZE, redraw, &watch, error) ||
        !finish(sample_run, generation->samples, training, job, error))
        return NULL;
    sample_run->seen.privacy = generation->privacy;
    sample_run->discarded = generation->discarded;
    return g_steal_pointer(&sample_run);
}
