#include "lesson/lesson-setup.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cohort/open.h"
#include "cohort/samples.h"
#include "cohort/synthetic.h"
#include "collection/families.h"
#include "study/run.h"

#define AT(field) offsetof(VeilLessonSetup, field)

/* Limits, so that a lesson from anyone runs in seconds and in little memory. */
enum {
    MOST_PATIENTS = 10000,
    MOST_FEATURES = 500,
    MOST_GRAPHS = 1000,
};

typedef struct {
    const VeilSetting *table;
    size_t offset;
    const char *const *names; /* those that may be set; NULL for all */
} Group;

static const char *const cohort_names[] = {"k", "patients", "features", "classes", NULL};
static const char *const generation_names[] = {"method",    "count", "effort", "epsilon",
                                               "mechanism", "seed",  NULL};

static const struct {
    const char *name;
    Group groups[4];
} pages[VEIL_LESSON_PAGE_COUNT] = {
    {"two-tables", {{veil_two_tables_settings, AT(tables), NULL}}},
    {"trade-off",
     {{veil_study_settings, AT(attack), NULL}, {veil_cohort_settings, AT(cohort), cohort_names}}},
    {"homophily",
     {{veil_study_settings, AT(attack), NULL}, {veil_cohort_settings, AT(cohort), cohort_names}}},
    {"audit",
     {{veil_membership_settings, AT(attack), NULL},
      {veil_study_settings, AT(attack), NULL},
      {veil_cohort_settings, AT(cohort), cohort_names}}},
    {"newcomer",
     {{veil_newcomer_settings, AT(newcomer), NULL},
      {veil_cohort_settings, AT(cohort), cohort_names}}},
    {"generate", {{veil_generation_settings, AT(generation), generation_names}}},
};

const char *veil_lesson_page_name_at(guint page)
{
    return page < VEIL_LESSON_PAGE_COUNT ? pages[page].name : NULL;
}

/* The usual one first; NULL past the last. */
static const char *data_at(VeilLessonPage page, guint index)
{
    if (page == VEIL_LESSON_TWO_TABLES)
        return NULL;
    if (page == VEIL_LESSON_GENERATE)
        return veil_family_at(index) != NULL ? veil_family_at(index)->source : NULL;
    if (index == 0)
        return VEIL_SYNTHETIC_SOURCE;
    return veil_sample_get(index - 1) != NULL ? veil_sample_get(index - 1)->source : NULL;
}

static gboolean choose_data(VeilLessonSetup *setup, const char *data, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; (setup->data = data_at(setup->page, i)) != NULL; i++) {
        if (data == NULL || g_str_equal(data, setup->data))
            return TRUE;
        g_string_append_printf(known, "%s%s", i > 0 ? ", " : "", setup->data);
    }
    if (known->len == 0)
        return data == NULL ||
               veil_fail(error, VEIL_ERROR_SETTING, _("This page takes no data. Leave it out."));
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("A lesson can use only bundled data, and not “%s”. This page takes: %s."),
                     data, known->str);
}

gboolean veil_lesson_setup_init(VeilLessonSetup *setup, VeilLessonPage page, const char *data,
                                GError **error)
{
    *setup = (VeilLessonSetup){.page = page};
    veil_analysis_init_settings(&veil_membership_analysis, &setup->attack);
    if (page != VEIL_LESSON_AUDIT)
        veil_settings_init(veil_study_settings, &setup->attack.study);
    veil_settings_init(veil_cohort_settings, &setup->cohort);
    veil_settings_init(veil_two_tables_settings, &setup->tables);
    veil_settings_init(veil_newcomer_settings, &setup->newcomer);
    veil_settings_init(veil_generation_settings, &setup->generation);
    setup->generation.method = 0;
    setup->generation.seeded_noise = TRUE; /* so that the text and the handout agree */
    if (!choose_data(setup, data, error))
        return FALSE;
    if (g_strcmp0(setup->data, VEIL_SYNTHETIC_SOURCE) == 0)
        setup->cohort.k = VEIL_SYNTHETIC_K;
    return TRUE;
}

static gboolean check_size(const VeilLessonSetup *setup, GError **error)
{
    const guint graphs = setup->generation.count;
    if (setup->cohort.patients <= MOST_PATIENTS && setup->cohort.features <= MOST_FEATURES &&
        (graphs == VEIL_UNSET || graphs <= MOST_GRAPHS))
        return TRUE;
    return veil_fail(error, VEIL_ERROR_LIMIT,
                     _("A lesson may use up to %s patients, %s features and %s graphs."),
                     veil_number_show_count(MOST_PATIENTS).text,
                     veil_number_show_count(MOST_FEATURES).text,
                     veil_number_show_count(MOST_GRAPHS).text);
}

const VeilSetting *veil_lesson_setup_set(VeilLessonSetup *setup, const char *name, const char *text,
                                         GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Group *group = pages[setup->page].groups; group->table != NULL; group++) {
        for (const VeilSetting *setting = group->table; setting->name != NULL; setting++) {
            if (group->names != NULL && !g_strv_contains(group->names, setting->name))
                continue;
            if (g_str_equal(setting->name, name))
                return veil_setting_parse(setting, (char *)setup + group->offset, text, error) &&
                               check_size(setup, error)
                           ? setting
                           : NULL;
            if (group == pages[setup->page].groups ||
                veil_settings_find(group[-1].table, setting->name) == NULL || group->names != NULL)
                g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", setting->name);
        }
    }
    return veil_fail_null(error, VEIL_ERROR_SETTING,
                          _("This page has no setting “%s”. It has: %s."), name, known->str);
}

/* ---- Trials ---- */

static VeilCohort *get_cohort(const VeilLessonSetup *setup, const VeilCohort *earlier, VeilJob *job,
                              GError **error)
{
    const VeilCohortSettings *shape = &setup->cohort;
    if (earlier != NULL && earlier->k == shape->k &&
        earlier->settings.patients == shape->patients &&
        earlier->settings.features == shape->features &&
        earlier->settings.classes == shape->classes)
        return veil_cohort_ref(earlier);
    return veil_cohort_open(setup->data, NULL, shape, job, error);
}

gboolean veil_trial_run(VeilTrial *trial, const VeilLessonSetup *setup, const VeilTrial *earlier,
                        VeilJob *job, GError **error)
{
    *trial = (VeilTrial){0};
    if (setup->page == VEIL_LESSON_TWO_TABLES) {
        trial->tables = veil_two_tables_run(&setup->tables, job, error);
    } else if (setup->page == VEIL_LESSON_GENERATE) {
        const VeilSessionPlan plan = {.source = (char *)setup->data, .run = setup->generation};
        trial->session = veil_session_new(&plan, earlier->session, FALSE, job, error);
    } else if ((trial->cohort = get_cohort(setup, earlier->cohort, job, error)) == NULL) {
        return FALSE;
    } else if (setup->page == VEIL_LESSON_NEWCOMER) {
        trial->newcomer =
            veil_newcomer_new(trial->cohort, &setup->newcomer, earlier->newcomer, job, error);
    } else if (setup->page == VEIL_LESSON_AUDIT) {
        trial->audit = veil_membership_run(trial->cohort, &setup->attack, job, error);
    } else {
        trial->study = veil_study_run(trial->cohort, &setup->attack.study, job, error);
    }
    return veil_trial_is_done(trial);
}

VeilTrial veil_trial_copy(const VeilTrial *trial)
{
    return (VeilTrial){
        .cohort = trial->cohort != NULL ? veil_cohort_ref(trial->cohort) : NULL,
        .tables = trial->tables != NULL ? veil_two_tables_ref(trial->tables) : NULL,
        .study = trial->study != NULL ? veil_result_ref(trial->study) : NULL,
        .audit = trial->audit != NULL ? veil_result_ref(trial->audit) : NULL,
        .newcomer = trial->newcomer != NULL ? veil_newcomer_ref(trial->newcomer) : NULL,
        .session = trial->session != NULL ? veil_session_ref(trial->session) : NULL,
    };
}

void veil_trial_clear(VeilTrial *trial)
{
    g_clear_pointer(&trial->cohort, veil_cohort_unref);
    g_clear_pointer(&trial->tables, veil_two_tables_unref);
    g_clear_pointer(&trial->study, veil_result_unref);
    g_clear_pointer(&trial->audit, veil_result_unref);
    g_clear_pointer(&trial->newcomer, veil_newcomer_unref);
    g_clear_pointer(&trial->session, veil_session_unref);
}
