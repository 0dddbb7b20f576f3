/* The pages of "Can I Share This?", and the state that they share. */
#pragma once

#include "app/frame/dialog-frame.h"
#include "app/share/delivery.h"
#include "privacy/cost.h"

/* The flow owns it, and outlives its pages. */
typedef struct {
    GtkWidget *flow;
    VeilDialogFrame *frame;
    VeilWorkspace *workspace;
    VeilCohort *cohort; /* as the workspace had it when the flow was made */
    VeilShareParts parts;

    /* What the user has declared of the file. */
    char *source; /* NULL if the cohort has no table */
    VeilTableSettings table;
    char *identifier; /* a column, or NULL */
    gboolean is_one_row_each;
    VeilRanges *columns;  /* all that the file has */
    VeilRanges *template; /* the columns that can be used, the outcome first */

    char *ranges_text;  /* what was typed and is sound, for a project to keep; or NULL */
    VeilRanges *ranges; /* of the columns that are used, the outcome's first */
    VeilIntake *intake; /* the file read by these settings; NULL once one changes */

    VeilReleaseSettings settings; /* its epsilon is that of all the parts together */
    double stand_in_share;        /* of the budget, when both are shared */
    VeilCost model_cost;          /* these two follow from it, in veil_sharing_split() */
    VeilCost stand_in_cost;
    double false_alarms;      /* the attacker's rate, at which all odds are given */
    VeilRehearsal *rehearsal; /* the model's, or NULL */

    gboolean is_releasing;
    VeilDelivery *delivery; /* of the last release, or NULL */
} VeilSharing;

void veil_sharing_init(VeilSharing *sharing);
void veil_sharing_clear(VeilSharing *sharing);

/* The release may have another outcome column than the workspace's cohort. Needs the template. */
gboolean veil_sharing_has_cohorts_outcome(const VeilSharing *sharing);

/* Works out what each part costs. Needs the intake. */
gboolean veil_sharing_split(VeilSharing *sharing, GError **error);
VeilSpending veil_sharing_add_up(const VeilSharing *sharing);

/* The settings with the model's own epsilon. It borrows from `sharing`. */
VeilReleaseSettings veil_sharing_plan_model(const VeilSharing *sharing);

/* Shows on `label` whether the cohort is large enough for the stand-in, and what would help. */
void veil_sharing_advise(const VeilSharing *sharing, GtkLabel *label);

/* ---- Pages ---- */

typedef struct {
    GtkWidget *(*create)(VeilSharing *sharing);
    /* The page has come on show, and makes again whatever is out of date. */
    void (*enter)(GtkWidget *page);
    /* Next was pressed. Calls veil_sharing_advance(), now or after a job, or says why not. NULL for
     * a page that leads on by a button of its own. */
    void (*leave)(GtkWidget *page);
} VeilSharePage;

extern const VeilSharePage veil_choice_page;
extern const VeilSharePage veil_file_page;
extern const VeilSharePage veil_ranges_page;
extern const VeilSharePage veil_privacy_page;
extern const VeilSharePage veil_model_rehearsal_page;
extern const VeilSharePage veil_stand_in_rehearsal_page;
extern const VeilSharePage veil_ledger_page;
extern const VeilSharePage veil_model_result_page;
extern const VeilSharePage veil_stand_in_result_page;

void veil_sharing_advance(VeilSharing *sharing);

/* Enters the page that is on show again. */
void veil_sharing_refresh(VeilSharing *sharing);

/* Whether Next can be pressed on `page`. It can when the page is entered. */
void veil_sharing_allow_leaving(VeilSharing *sharing, gpointer page, gboolean is_allowed);
