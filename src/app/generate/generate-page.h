/* Real and generated graphs side by side, their statistics, and their scores. A cohort with a table
 * brings up the rehearsal of its stand-in instead.
 *
 * Action: "generate.kind", with "stand-in" or "graphs". */
#pragma once

#include "app/frame/workspace.h"
#include "generate/session.h"

#include <adwaita.h>

#define VEIL_TYPE_GENERATE_PAGE (veil_generate_page_get_type())
G_DECLARE_FINAL_TYPE(VeilGeneratePage, veil_generate_page, VEIL, GENERATE_PAGE, AdwBin)

GtkWidget *veil_generate_page_new(VeilWorkspace *workspace);

/* Whether the name of `source` says that it holds graphs or their statistics, not a table. */
gboolean veil_generate_page_can_open(const char *source);
void veil_generate_page_open(VeilGeneratePage *self, const char *source);

/* What is shown, or NULL. */
const VeilGenerationSession *veil_generate_page_get_session(VeilGeneratePage *self);

/* Shows a finished session of a sample family, with its settings in the form. */
void veil_generate_page_adopt(VeilGeneratePage *self, const VeilGenerationSession *session);
