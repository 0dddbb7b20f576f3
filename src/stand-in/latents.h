/* The hidden normal numbers behind a stand-in's cells. An ordered column has one. Any other has a
 * few that each decide for or against one level, commonest first. Blanks have their own. */
#pragma once

#include "stand-in/margin.h"

typedef struct {
    guint column;
    gboolean is_order; /* its rank gives the cell. Otherwise the highest get `cell`. */
    guint32 cell;
    double share;    /* that get it, of the patients who are still undecided */
    float *scores;   /* what each cell, and a blank, shows of it; standardised */
    double variance; /* of those */
} VeilLatent;

typedef struct {
    const VeilMargin *margins;
    guint column_count;
    GArray *list; /* VeilLatent, column by column */
} VeilLatents;

/* Borrows the margins, which are measured. `count` is the noisy number of patients. */
VeilLatents veil_latents_new(const VeilMargin *margins, guint column_count, double count);
void veil_latents_clear(VeilLatents *latents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilLatents, veil_latents_clear)

static inline const VeilLatent *veil_latents_get(const VeilLatents *latents, size_t index)
{
    return &g_array_index(latents->list, VeilLatent, index);
}

/* Gives the rows of `hidden` their cells by rank, so that each column has its margin. A row of
 * `places` gets one for each column: the cell, plus a fraction for where in it. */
gboolean veil_latents_place(const VeilLatents *latents, VeilMatrix hidden, const VeilRandom *random,
                            VeilMatrix places, VeilJob *job, GError **error);

/* The scores of such places. The caller clears them. */
VeilMatrix veil_latents_score(const VeilLatents *latents, VeilMatrix places);
