/* Telling a saved stand-in from any other table. Its pictures are marked as safe to share, so a
 * file counts only if every byte is as it was written: a CSV by the digest on the card beside it,
 * and GraphML by the seal on its last line. */
#pragma once

#include "privacy/stand-in-card.h"
#include "table/table.h"

/* The card beside the file at `path` if it was written for these bytes, or else NULL. Where a card
 * lies there in vain, `notes` is told why; it may be NULL. */
VeilStandInCard *veil_stand_in_find_card(const char *path, GBytes *bytes, GPtrArray *notes);

/* The same for the card within a graph file. */
VeilStandInCard *veil_stand_in_find_graph_card(const VeilTable *table, GBytes *bytes,
                                               GPtrArray *notes);

/* Ends finished GraphML with the digest of all that goes before. */
void veil_stand_in_seal_graph(GString *xml);
