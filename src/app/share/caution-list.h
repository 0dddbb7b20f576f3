/* The warnings about a release's rows: the first two, and the rest folded away. It hides itself if
 * there are none. */
#pragma once

#include "privacy/guarantee.h"
#include "release/intake.h"

#include <adwaita.h>

#define VEIL_TYPE_CAUTION_LIST (veil_caution_list_get_type())
G_DECLARE_FINAL_TYPE(VeilCautionList, veil_caution_list, VEIL, CAUTION_LIST, AdwBin)

/* Either may be NULL. */
void veil_caution_list_show(VeilCautionList *self, const VeilIntake *intake,
                            const VeilGuarantee *guarantee);
