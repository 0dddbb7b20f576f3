/* What the last step does alike for a model and for a stand-in: it says where each was saved, and
 * saves more. Each `path` is one that the user has chosen. */
#pragma once

#include "app/share/sharing.h"

void veil_result_show_files(const VeilSharing *sharing, VeilShareParts part, GtkLabel *headline,
                            GtkLabel *card_note);

/* Whether `part` may be saved there. If not, the frame says why. */
gboolean veil_result_check_destination(const VeilSharing *sharing, VeilShareParts part,
                                       const char *path);

/* Saves `part` with its card in a job, notes the files in the delivery, and shows them. */
void veil_result_save_again(VeilSharing *sharing, VeilShareParts part, const char *path);

void veil_result_save_card(VeilSharing *sharing, VeilShareParts part, const char *path);
void veil_result_save_graph(VeilSharing *sharing, const char *path);

/* Asks for the particulars of a report on the last release. */
void veil_result_ask_for_report(VeilSharing *sharing);
