/* The steps of "Can I Share This?", and the state that they share. */
#pragma once

#include "app/frame/dialog-frame.h"
#include "release/release.h"

typedef struct {
    VeilReleased *released;
    char *model_path; /* either is NULL if that file could not be written */
    char *card_path;
} VeilSavedModel;

/* The dialog owns it, and outlives its steps. */
typedef struct {
    GtkWidget *dialog;
    VeilDialogFrame *frame;
    VeilWorkspace *workspace;
    VeilCohort *cohort; /* as the workspace had it when the dialog was made */

    /* What the user has declared of the file. */
    char *source; /* NULL if the cohort has no table */
    VeilTableSettings table;
    char *identifier; /* a column, or NULL */
    gboolean is_one_row_each;
    VeilRanges *template; /* the columns that can be used, the outcome first */

    char *ranges_text;  /* what was typed and is sound, for a project to keep; or NULL */
    VeilRanges *ranges; /* of the columns that are used, the outcome's first */
    VeilIntake *intake; /* the file read by these settings; NULL once one changes */
    VeilReleaseSettings settings;
    double false_alarms; /* the attacker's rate, at which all odds are given */
    VeilSavedModel *saved;
} VeilSharing;

typedef struct {
    const char *name;
    const char *title; /* this and the label of the button that leads on are marked with N_() */
    const char *onward;
    GtkWidget *(*create)(VeilSharing *sharing);
    void (*enter)(GtkWidget *step); /* may be NULL */
    /* The button was pressed. Calls veil_sharing_advance(), now or after a job, or says why not. */
    void (*leave)(GtkWidget *step);
} VeilShareStep;

extern const VeilShareStep veil_file_step;
extern const VeilShareStep veil_ranges_step;
extern const VeilShareStep veil_privacy_step;
extern const VeilShareStep veil_rehearsal_step;
extern const VeilShareStep veil_ledger_step;
extern const VeilShareStep veil_result_step;

void veil_sharing_advance(VeilSharing *sharing);

/* The release may have another outcome column than the workspace's cohort. Needs the template. */
gboolean veil_sharing_has_cohorts_outcome(const VeilSharing *sharing);

/* Whether the button that leads on from `step` can be pressed. It can when the step is entered. */
void veil_sharing_allow_leaving(VeilSharing *sharing, gpointer step, gboolean is_allowed);

/* For a job. Writes the model, and its privacy card beside it under a name that is free. Publishes
 * a VeilSavedModel even if it fails, so that a full disk does not lose the model. */
gboolean veil_sharing_save_model(const VeilReleased *released, const char *path, VeilJob *job,
                                 GError **error);
void veil_saved_model_free(VeilSavedModel *saved);

gboolean veil_sharing_write_card(const VeilReleased *released, const char *path, VeilJob *job,
                                 GError **error);
