/* A guarantee in plain words: its warnings first, then the promise and what it covers and does not.
 */
#pragma once

#include "privacy/guarantee.h"

#include <adwaita.h>

#define VEIL_TYPE_GUARANTEE_VIEW (veil_guarantee_view_get_type())
G_DECLARE_FINAL_TYPE(VeilGuaranteeView, veil_guarantee_view, VEIL, GUARANTEE_VIEW, AdwBin)

/* `subject` says whose guarantee it is. With a NULL guarantee, says that there is none yet. */
void veil_guarantee_view_show(VeilGuaranteeView *self, const char *subject,
                              const VeilGuarantee *guarantee);

/* Words the promise otherwise than for a study's run, until the next guarantee is shown. */
void veil_guarantee_view_set_promise(VeilGuaranteeView *self, const char *promise);
