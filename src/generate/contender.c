#include "generate/contender.h"

#include "base/i18n.h"
#include "base/number.h"
#include "collection/collection-file.h"

#include <glib/gstdio.h>
#include <math.h>

/* A sample is laid out again at most this often, so that watching costs the run little. */
#define REDRAW_MICROSECONDS 120000

VeilContender *veil_contender_new(const char *name)
{
    VeilContender *contender = g_atomic_rc_box_new0(VeilContender);
    contender->name = g_strdup(name);
    contender->losses = g_array_new(FALSE, FALSE, sizeof(VeilLoss));
    return contender;
}

void veil_gallery_copy(VeilSketch *const *from, VeilSketch **into)
{
    for (guint i = 0; i < VEIL_GALLERY_SIZE; i++)
        into[i] = from[i] != NULL ? veil_sketch_ref(from[i]) : NULL;
}

void veil_gallery_clear(VeilSketch **sketches)
{
    for (guint i = 0; i < VEIL_GALLERY_SIZE; i++)
        g_clear_pointer(&sketches[i], veil_sketch_unref);
}

VeilGenerationSource veil_generation_source_copy(const VeilGenerationSource *source)
{
    VeilGenerationSource copy = *source;
    copy.graphs = source->graphs != NULL ? veil_collection_ref(source->graphs) : NULL;
    copy.statistics = source->statistics != NULL ? veil_statistics_ref(source->statistics) : NULL;
    return copy;
}

static VeilContender *copy_unfinished(const VeilContender *contender)
{
    VeilContender *copy = veil_contender_new(contender->name);
    copy->generator = contender->generator;
    copy->settings = contender->settings;
    copy->seen = veil_generation_source_copy(&contender->seen);
    veil_gallery_copy(contender->sketches, copy->sketches);
    g_array_append_vals(copy->losses, contender->losses->data, contender->losses->len);
    return copy;
}

VeilContender *veil_contender_ref(const VeilContender *contender)
{
    return g_atomic_rc_box_acquire((gpointer)contender);
}

static void clear_contender(gpointer data)
{
    VeilContender *contender = data;
    g_free(contender->name);
    g_free(contender->path);
    veil_generation_source_clear(&contender->seen);
    veil_gallery_clear(contender->sketches);
    g_array_unref(contender->losses);
    veil_profiles_unref(contender->profiles);
    g_free(contender->twins);
}

void veil_contender_unref(VeilContender *contender)
{
    if (contender != NULL)
        g_atomic_rc_box_release_full(contender, clear_contender);
}

static gboolean finish(VeilContender *contender, const VeilCollection *samples,
                       const VeilProfiles *training, VeilJob *job, GError **error)
{
    contender->profiles = veil_profiles_new(samples, job, error);
    if (contender->profiles != NULL)
        contender->twins = veil_find_twins(contender->profiles, training, job, error);
    return contender->twins != NULL;
}

gint64 veil_file_stamp(const char *path)
{
    GStatBuf status;
    if (path == NULL || g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 + status.st_size;
}

VeilContender *veil_contender_open(const char *path, const VeilProfiles *training, VeilJob *job,
                                   GError **error)
{
    g_autoptr(VeilCollection) samples = veil_collection_open(path, job, error);
    if (samples == NULL)
        return NULL;
    g_autoptr(VeilContender) contender = veil_contender_new(samples->name);
    contender->path = g_strdup(path);
    contender->stamp = veil_file_stamp(path);
    return finish(contender, samples, training, job, error) ? g_steal_pointer(&contender) : NULL;
}

/* ---- Watching a run ---- */

typedef struct {
    GMutex lock;
    VeilContender *contender;
    VeilGraph *latest[VEIL_GALLERY_SIZE];
    gint64 due[VEIL_GALLERY_SIZE];
    VeilJob *job;
    VeilContenderShowFunc show;
    gpointer show_data;
} Watch;

static void clear_watch(Watch *watch)
{
    g_mutex_clear(&watch->lock);
    for (guint i = 0; i < VEIL_GALLERY_SIZE; i++)
        veil_graph_unref(watch->latest[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, clear_watch)

/* Only one thread at a time works on a sample, so only the change of sketch needs the lock. */
static gboolean redraw(VeilJob *job, size_t index, gpointer data, GError **error)
{
    Watch *watch = data;
    VeilSketch **place = &watch->contender->sketches[index];
    if (watch->latest[index] == NULL || (*place != NULL && (*place)->graph == watch->latest[index]))
        return TRUE;
    VeilSketch *sketch = veil_sketch_new(watch->latest[index], *place, job, error);
    if (sketch == NULL)
        return FALSE;
    watch->due[index] = g_get_monotonic_time() + REDRAW_MICROSECONDS;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watch->lock);
    veil_sketch_unref(*place);
    *place = sketch;
    watch->show(copy_unfinished(watch->contender), watch->show_data);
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
    g_array_append_vals(watch->contender->losses, &(VeilLoss){progress, loss}, 1);
}

static char *name_run(const VeilGenerator *generator, double epsilon)
{
    return isinf(epsilon) ? g_strdup(generator->name)
                          : g_strdup_printf(_("%s at ε %s"), generator->name,
                                            veil_number_show_upward(epsilon, 3).text);
}

VeilContender *veil_contender_run(const VeilWorkbench *bench, const VeilGenerationSource *source,
                                  VeilContenderShowFunc show, gpointer show_data, VeilJob *job,
                                  GError **error)
{
    const VeilGenerationSettings *settings = &bench->plan.run;
    const VeilGenerator *generator = veil_generator_at(settings->method);
    g_autofree char *name = name_run(generator, settings->epsilon);
    g_autoptr(VeilContender) contender = veil_contender_new(name);
    contender->generator = generator;
    contender->settings = *settings;
    contender->seen = veil_generation_source_copy(source);
    show(copy_unfinished(contender), show_data);

    g_auto(Watch) watch = {
        .contender = contender, .job = job, .show = show, .show_data = show_data};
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
        !finish(contender, generation->samples, bench->training, job, error))
        return NULL;
    contender->seen.privacy = generation->privacy;
    contender->discarded = generation->discarded;
    return g_steal_pointer(&contender);
}
