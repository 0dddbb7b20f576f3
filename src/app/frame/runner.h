/* Decides when a page's work runs, and when its result is out of date. A new graph marks a result
 * out of date, and other patients clear it. Cheap work starts by itself. */
#pragma once

#include "app/frame/workspace.h"
#include "app/widgets/job-bar.h"

typedef enum {
    VEIL_RUN_EMPTY, /* no result, and nothing decided */
    VEIL_RUN_READY, /* no result, and too costly to start unasked */
    VEIL_RUN_RUNNING,
    VEIL_RUN_CURRENT,
    VEIL_RUN_OUT_OF_DATE,
    VEIL_RUN_STOPPED, /* before there was anything to show */
    VEIL_RUN_FAILED,  /* likewise */
} VeilRunState;

/* For a page whose work is no analysis. Starts the work if it is due and cheap, and otherwise shows
 * whether it is due. */
void veil_run_catch_up(VeilJobBar *bar, gboolean is_due, gboolean is_cheap,
                       void (*start)(gpointer data), gpointer data);

/* Whether Run may go ahead. If not, it asks the user to correct `mistake`. */
gboolean veil_run_check_form(VeilWorkspace *workspace, AdwPreferencesRow *mistake);

/* What a page supplies. Texts are marked with N_(). */
typedef struct {
    gboolean (*is_shown)(GtkWidget *page);
    void (*show)(GtkWidget *page);  /* after each change of the result or the message */
    char *(*invite)(guint minutes); /* the text under "Ready to run" */
    const char *refused;            /* the heading of a failure without a result */
    const char *unfinished;         /* and with one */
} VeilRunnerPage;

/* The page changes `settings`, and then calls veil_runner_note_edit(). It only reads the rest. */
typedef struct {
    const VeilAnalysis *analysis;
    gpointer settings;
    VeilCohort *cohort; /* may be NULL */
    VeilResult *result; /* may be NULL, or have nothing to show yet */
    VeilRunState state;
    char *message; /* of a state that is shown in words, or NULL */

    VeilWorkspace *workspace;
    VeilJobBar *bar; /* NULL while another runner has it */
    const VeilRunnerPage *hooks;
    GtkWidget *page;
    VeilCohort *run_cohort; /* what the last run was started with; NULL if there was none */
    gpointer run_settings;
    gboolean is_result_older; /* than the last run */
    gboolean is_restored;     /* a project's result is not run again until something changes */
} VeilRunner;

/* It borrows the workspace and the page, and has no bar yet. */
VeilRunner *veil_runner_new(const VeilAnalysis *analysis, VeilWorkspace *workspace,
                            const VeilRunnerPage *hooks, GtkWidget *page);
void veil_runner_free(VeilRunner *self);

/* A runner works only while it has a bar. Taking that away, with NULL, drops its job. */
void veil_runner_set_bar(VeilRunner *self, VeilJobBar *bar);

/* Brings the page in line with the cohort and the settings. Call it when the page is shown. */
void veil_runner_catch_up(VeilRunner *self);
void veil_runner_note_edit(VeilRunner *self);
/* Returns whether it has other patients than the last. Catch up afterwards. */
gboolean veil_runner_set_cohort(VeilRunner *self, const VeilCohort *cohort);

/* At the user's request: on the cohort, or on the default synthetic one in its place. */
void veil_runner_start(VeilRunner *self);
void veil_runner_start_on_synthetic(VeilRunner *self);

/* Forgets the result, and shows why there is none. */
void veil_runner_fail(VeilRunner *self, const char *message);
/* Puts the message, which there must be, on a status page. */
void veil_runner_fill_message(const VeilRunner *self, AdwStatusPage *page, const char *icon);

/* For the workspace's "keep-view" and "restored". Catch up after restoring. */
void veil_runner_keep_form(const VeilRunner *self, const char *name);
void veil_runner_restore(VeilRunner *self, const char *name, const VeilCohort *cohort);
