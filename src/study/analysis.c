#include "study/analysis.h"

#include "study/study.h"

void veil_analysis_init_settings(const VeilAnalysis *analysis, gpointer settings)
{
    memset(settings, 0, analysis->settings_size);
    veil_settings_init(veil_study_settings, settings);
    veil_settings_init(analysis->settings, settings);
    veil_analysis_set_options(analysis, analysis->defaults, NULL, settings);
}

gboolean veil_analysis_settings_equal(const VeilAnalysis *analysis, gconstpointer a,
                                      gconstpointer b)
{
    return veil_settings_equal(veil_study_settings, a, b) &&
           veil_settings_equal(analysis->settings, a, b);
}

void veil_analysis_set_options(const VeilAnalysis *analysis, const char *options,
                               const char *const *kept, gpointer settings)
{
    g_auto(GStrv) words = g_strsplit(options != NULL ? options : "", " ", -1);
    for (char **word = words; *word != NULL; word += 2) {
        const VeilSetting *setting = veil_settings_find(analysis->settings, word[0]);
        if (setting == NULL)
            setting = veil_settings_find(veil_study_settings, word[0]);
        if ((kept == NULL || !g_strv_contains(kept, word[0])) &&
            !veil_setting_parse(setting, settings, word[1], NULL))
            g_error("A preset has the impossible %s %s", word[0], word[1]);
    }
}

void veil_analysis_apply_preset(const VeilAnalysis *analysis, const VeilPreset *preset,
                                const VeilCohort *cohort, const char *const *kept,
                                gpointer settings)
{
    veil_analysis_set_options(analysis, preset->options, kept, settings);
    if (cohort->is_synthetic)
        veil_analysis_set_options(analysis, preset->synthetic_options, kept, settings);
}

const VeilPreset *veil_analysis_find_preset(const VeilAnalysis *analysis, const char *name)
{
    for (const VeilPreset *preset = analysis->presets; preset != NULL && preset->name != NULL;
         preset++)
        if (g_str_equal(preset->name, name))
            return preset;
    return NULL;
}

gpointer veil_result_new(const VeilAnalysis *analysis)
{
    VeilResult *result = g_atomic_rc_box_alloc0(analysis->result_size);
    result->analysis = analysis;
    return result;
}

gpointer veil_result_ref(gconstpointer result)
{
    return result != NULL ? g_atomic_rc_box_acquire((gpointer)result) : NULL;
}

static void clear_result(gpointer data)
{
    VeilResult *result = data;
    result->analysis->clear(result);
    veil_cohort_unref(result->cohort);
}

void veil_result_unref(gpointer result)
{
    if (result != NULL)
        g_atomic_rc_box_release_full(result, clear_result);
}

guint veil_result_get_headline(const VeilResult *result)
{
    return result != NULL ? result->analysis->get_headline(result) : VEIL_UNSET;
}

const VeilStudyPoint *veil_result_get_point(const VeilResult *result, guint index)
{
    return result != NULL && index < result->point_count
               ? result->analysis->get_point(result, index)
               : NULL;
}

char *veil_result_to_command(gconstpointer data)
{
    const VeilResult *result = data;
    const VeilStudySettings *settings = veil_result_get_settings(result);
    GString *command = g_string_new("graphveil-cli ");
    veil_cohort_append_options(result->cohort, g_string_append(command, result->analysis->command));
    VeilStudySettings study = *settings;
    if (result->analysis->refuses_repeats != NULL)
        veil_setting_reset(veil_settings_find(veil_study_settings, "repeats"), &study);
    veil_study_append_options(&study, command);
    for (const VeilSetting *own = result->analysis->settings; own->name != NULL; own++)
        if (veil_settings_find(veil_study_settings, own->name) == NULL)
            veil_settings_append_options((const VeilSetting[2]){*own}, settings, command);
    return g_string_free(command, FALSE);
}
