#include "generate/source.h"

#include "collection/collection-file.h"
#include "generators/measure.h"
#include "generators/reports.h"

gboolean veil_generation_source_open(const char *path, VeilGenerationSource *source,
                                     GPtrArray *warnings, VeilJob *job, GError **error)
{
    *source = (VeilGenerationSource){0};
    /* A pipe can be read only once. */
    const gboolean is_file = veil_collection_is_file(path);
    g_autoptr(VeilTextFile) file = is_file ? veil_text_file_open(path, job, error) : NULL;
    if (is_file && file == NULL)
        return FALSE;
    if (is_file && veil_statistics_file_detect(file)) {
        VeilStatisticsFile contents;
        if (!veil_statistics_file_read(file, &contents, warnings, job, error))
            return FALSE;
        *source = (VeilGenerationSource){NULL, contents.statistics, contents.privacy,
                                         contents.is_patient_data};
        return TRUE;
    }
    source->graphs = is_file ? veil_collection_read(path, file, job, error)
                             : veil_collection_open(path, job, error);
    for (guint i = 0; source->graphs != NULL && i < source->graphs->warnings->len; i++)
        g_ptr_array_add(warnings, g_strdup(source->graphs->warnings->pdata[i]));
    return source->graphs != NULL;
}

gboolean veil_generation_source_collect(const VeilCollection *graphs,
                                        const VeilLocalPrivacy *privacy, guint64 seed,
                                        VeilGenerationSource *source, VeilJob *job, GError **error)
{
    *source = (VeilGenerationSource){
        .statistics = veil_local_privacy_has_noise(privacy)
                          ? veil_statistics_collect(graphs, privacy, seed, job, error)
                          : veil_statistics_measure(graphs, job, error),
        .privacy = *privacy,
        .is_patient_data = graphs->shares_edges,
    };
    return source->statistics != NULL;
}

gboolean veil_generation_source_save(const VeilGenerationSource *source, const char *path,
                                     GError **error)
{
    const VeilStatisticsFile contents = {(VeilStatistics *)source->statistics, source->privacy,
                                         source->is_patient_data};
    return veil_statistics_file_save(&contents, path, error);
}

guint veil_generation_source_size(const VeilGenerationSource *source)
{
    return source->graphs != NULL ? veil_collection_size(source->graphs)
                                  : veil_statistics_size(source->statistics);
}

void veil_generation_source_clear(VeilGenerationSource *source)
{
    veil_collection_unref((VeilCollection *)source->graphs);
    veil_statistics_unref((VeilStatistics *)source->statistics);
    *source = (VeilGenerationSource){0};
}
