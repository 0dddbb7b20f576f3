/* Draws made-up patients from hidden normal numbers, whose means depend on the class. It reads
 * nothing but noisy statistics. */
#pragma once

#include "stand-in/moments.h"

/* Patients who have their classes and independent hidden numbers, but no cells yet. */
typedef struct {
    VeilClasses classes;
    VeilMatrix normals;
    VeilRandom *random;
} VeilBlanks;

/* Borrows the shares of `real`. */
VeilBlanks veil_blanks_new(const VeilClasses *real, guint32 count, size_t latent_count,
                           const VeilRandom *random);
void veil_blanks_clear(VeilBlanks *blanks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilBlanks, veil_blanks_clear)

typedef struct {
    double *means;        /* a row for each class */
    double *correlations; /* a row for each latent */
} VeilCopula;

void veil_copula_clear(VeilCopula *copula);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilCopula, veil_copula_clear)

/* Finds the copula under which `blanks` have these moments. Clipping and coarse cells weaken both
 * means and correlations, so it draws, measures and corrects, several times. `unrelated` are the
 * scores that the blanks' own normals give. */
gboolean veil_copula_fit(const VeilLatents *latents, const VeilMoments *moments,
                         const VeilBlanks *blanks, VeilMatrix unrelated, VeilCopula *copula,
                         VeilJob *job, GError **error);

/* Fills `places` as veil_latents_place() does. */
gboolean veil_copula_draw(const VeilCopula *copula, const VeilLatents *latents,
                          const VeilBlanks *blanks, VeilMatrix places, VeilJob *job,
                          GError **error);
