/* The steps of "Can I Share This?", and what they hand on to each other. */
#pragma once

#include "app/dialog-frame.h"
#include "study/release.h"

/* The dialog owns it, and outlives its steps. */
typedef struct {
    GtkWidget *dialog;
    VeilDialogFrame *frame;
    VeilWorkspace *workspace;
    VeilCohort *cohort; /* as the workspace had it when the dialog was made */
    VeilIntake *intake; /* the file, read again by the typed ranges */
    char *ranges_text;  /* those that are finished, for a project to keep; or NULL */
    VeilReleaseSettings settings;
    double false_alarms; /* the attacker's rate, at which all odds are given */
    VeilReleased *released;
    char *model_path; /* where that was saved; NULL if it could not be */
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

extern const VeilShareStep veil_ranges_step;
extern const VeilShareStep veil_privacy_step;
extern const VeilShareStep veil_rehearsal_step;
extern const VeilShareStep veil_ledger_step;
extern const VeilShareStep veil_result_step;

void veil_sharing_advance(VeilSharing *sharing);

/* Whether the button that leads on from `step` can be pressed. It can when the step is entered. */
void veil_sharing_allow_leaving(VeilSharing *sharing, gpointer step, gboolean is_allowed);

/* Whether `path` may be written, being neither the patients' table nor the ledger. If not, says so.
 */
gboolean veil_sharing_check_destination(VeilSharing *sharing, const char *path);
