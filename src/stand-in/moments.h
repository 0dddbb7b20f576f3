/* How a stand-in's columns go together: each class's mean scores, and the products of what is left.
 * The real patients are measured with noise, and made-up ones in the same way without. */
#pragma once

#include "stand-in/latents.h"

/* Some patients' classes. */
typedef struct {
    guint32 patient_count;
    const guint8 *labels;
    guint32 class_count;
    const double *shares; /* with noise, and none is 0 */
} VeilClasses;

/* Matrices have a column for each latent. */
typedef struct {
    double score_reach;    /* to which a patient's scores are clipped */
    double residual_reach; /* the same, once their class's centre is taken off */
    double attenuation;    /* what is left of a score after clipping */
    double *variances;     /* for each class, of the noise in its difference */
    double *differences;   /* a row for each class: its mean less everybody's */
    double *centres;       /* the same, shrunk and freed of clipping */
    double *correlations;  /* a row for each latent */
    double least_spread;   /* the smallest eigenvalue that the noise lets one believe */
} VeilMoments;

void veil_moments_clear(VeilMoments *moments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilMoments, veil_moments_clear)

/* Spends all that is left in the purse, and takes out what noise it can. `count` is the noisy
 * number of the real patients. `unrelated` are the scores of `made`, whose columns are independent.
 */
gboolean veil_moments_release(const VeilLatents *latents, const VeilClasses *real, double count,
                              const VeilClasses *made, VeilMatrix unrelated, VeilPurse *purse,
                              VeilRandom *random, VeilMoments *moments, VeilJob *job,
                              GError **error);

/* The differences, and the mean products, of made-up scores. The caller frees them. */
double *veil_moments_find_differences(const VeilMoments *moments, const VeilClasses *made,
                                      VeilMatrix scores);
double *veil_moments_find_products(const VeilMoments *moments, const VeilClasses *made,
                                   VeilMatrix scores);
