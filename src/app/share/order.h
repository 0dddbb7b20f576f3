/* What one press of Release asks for: a model, a stand-in or both, and where they go. */
#pragma once

#include "app/share/delivery.h"
#include "stand-in/stand-in-release.h"

typedef struct {
    VeilShareParts parts;
    VeilIntake *intake;
    VeilRehearsal *rehearsal;  /* of the model; may be NULL */
    VeilReleaseSettings model; /* names the cohort, even if no model is ordered */
    double stand_in_epsilon;
    char *model_path; /* NULL until it is chosen, as is the next */
    char *stand_in_path;
} VeilOrder;

void veil_order_free(VeilOrder *order);

/* For a job. Checks all the parts together against the ledger, and charges nothing. */
gboolean veil_order_check(const VeilOrder *order, GError **error);

/* A job's work, whose data is the order. If any part was made it publishes a VeilDelivery, even
 * when it fails, so that neither a full disk nor the other part loses what was paid for. */
gboolean veil_order_carry_out(VeilJob *job, gpointer data, GError **error);
