/* What a step of a lesson may set on each page, and one computation with those settings. */
#pragma once

#include "audit/membership.h"
#include "generate/session.h"
#include "lesson/newcomer.h"
#include "lesson/two-tables.h"

typedef enum {
    VEIL_LESSON_TWO_TABLES,
    VEIL_LESSON_TRADE_OFF,
    VEIL_LESSON_HOMOPHILY,
    VEIL_LESSON_AUDIT,
    VEIL_LESSON_NEWCOMER,
    VEIL_LESSON_GENERATE,
    VEIL_LESSON_PAGE_COUNT
} VeilLessonPage;

/* NULL past the last. Those that the window has too are named as there. */
const char *veil_lesson_page_name_at(guint page);

/* Holds nothing that needs freeing: no setting that takes a text or a path can be set. */
typedef struct {
    VeilLessonPage page;
    const char *data;          /* static: a bundled sample or "synthetic"; NULL for two tables */
    VeilCohortSettings cohort; /* its shape and k */
    VeilMembershipSettings attack; /* whose `study` serves the two pages of studies too */
    VeilGenerationSettings generation;
    VeilTwoTablesSettings tables;
    VeilNewcomerSettings newcomer;
} VeilLessonSetup;

/* The page's defaults. `data` is NULL for its usual data; anything that is not bundled fails. */
gboolean veil_lesson_setup_init(VeilLessonSetup *setup, VeilLessonPage page, const char *data,
                                GError **error);

/* Returns the setting that was set, or NULL if the page has no such one or `text` is refused. */
const VeilSetting *veil_lesson_setup_set(VeilLessonSetup *setup, const char *name, const char *text,
                                         GError **error);

/* A plain value that owns its parts. It has the page's result, and a cohort if that needs one. */
typedef struct {
    VeilCohort *cohort;
    VeilTwoTables *tables;
    VeilStudy *study;
    VeilMembership *audit;
    VeilNewcomer *newcomer;
    VeilGenerationSession *session;
} VeilTrial;

/* Reuses what it can of `earlier`, which is of the same page and data, and may be empty. */
gboolean veil_trial_run(VeilTrial *trial, const VeilLessonSetup *setup, const VeilTrial *earlier,
                        VeilJob *job, GError **error);
VeilTrial veil_trial_copy(const VeilTrial *trial);
void veil_trial_clear(VeilTrial *trial);

static inline gboolean veil_trial_is_done(const VeilTrial *trial)
{
    return trial->tables != NULL || trial->study != NULL || trial->audit != NULL ||
           trial->newcomer != NULL || trial->session != NULL;
}
