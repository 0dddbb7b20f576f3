/* What one press of Release made, and the files that it was saved in. */
#pragma once

#include "report/report.h"

typedef enum {
    VEIL_SHARE_MODEL = 1,
    VEIL_SHARE_STAND_IN = 2,
    VEIL_SHARE_BOTH = VEIL_SHARE_MODEL | VEIL_SHARE_STAND_IN
} VeilShareParts;

typedef struct {
    char *path; /* either is NULL if that file could not be written */
    char *card_path;
} VeilSavedFile;

typedef struct {
    VeilShared shared;
    char *ledger_name;
    VeilSavedFile model;
    VeilSavedFile stand_in;
} VeilDelivery;

VeilDelivery *veil_delivery_copy(const VeilDelivery *delivery);
void veil_delivery_free(VeilDelivery *delivery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilDelivery, veil_delivery_free)

/* Both give 0 for NULL. */
VeilShareParts veil_delivery_get_parts(const VeilDelivery *delivery);
VeilShareParts veil_delivery_get_unsaved(const VeilDelivery *delivery);

/* For a job. Writes one part, and its privacy card beside it under a name that is free. It notes
 * each file that was written, even if it then fails. */
gboolean veil_delivery_save(VeilDelivery *delivery, VeilShareParts part, const char *path,
                            VeilJob *job, GError **error);

gboolean veil_delivery_write_card(const VeilDelivery *delivery, VeilShareParts part,
                                  const char *path, VeilJob *job, GError **error);

/* What the cohort had spent once all the parts were charged, as a sentence. The caller frees it. */
char *veil_delivery_describe_total(const VeilDelivery *delivery);
